//! The nodes of the scene graph. A transform has one child, a group has many, and a shape shows a model.

use glam::{I64Vec3, IVec3};

use super::attributes::Attributes;
use crate::load::bytes::{Cause, Reader};
use crate::math::sort_by_key;

pub enum VoxNode {
    Transform { is_hidden: bool, child: i32, layer: i32, transforms: Track<GridTransform> },
    Group { children: Vec<i32> },
    Shape { model_indices: Track<i32> },
}

impl VoxNode {
    pub fn read_transform(mut body: Reader) -> Result<Self, Cause> {
        let is_hidden = Attributes::read(&mut body)?.is_hidden();
        let child = body.i32()?;
        let _reserved = body.i32()?;
        let layer = body.i32()?;
        let mut keys = Vec::new();
        for _ in 0..body.size()? {
            let attributes = Attributes::read(&mut body)?;
            keys.push(TimedValue { time: attributes.time()?, value: GridTransform::read(&attributes)? });
        }
        Ok(Self::Transform { is_hidden, child, layer, transforms: Track::new(keys) })
    }

    pub fn read_group(mut body: Reader) -> Result<Self, Cause> {
        Attributes::read(&mut body)?;
        let mut children = Vec::new();
        for _ in 0..body.size()? {
            children.push(body.i32()?);
        }
        Ok(Self::Group { children })
    }

    pub fn read_shape(mut body: Reader) -> Result<Self, Cause> {
        Attributes::read(&mut body)?;
        let mut keys = Vec::new();
        for _ in 0..body.size()? {
            let model_index = body.i32()?;
            let time = Attributes::read(&mut body)?.time()?;
            keys.push(TimedValue { time, value: model_index });
        }
        Ok(Self::Shape { model_indices: Track::new(keys) })
    }

    /// The times of the node's key frames, if it changes at all.
    pub fn key_times(&self) -> Vec<i32> {
        match self {
            Self::Transform { transforms, .. } => transforms.key_times(),
            Self::Group { .. } => Vec::new(),
            Self::Shape { model_indices } => model_indices.key_times(),
        }
    }
}

/// Key frames, sorted by time and with one for each time.
pub struct Track<T>(Vec<TimedValue<T>>);

struct TimedValue<T> {
    time: i32,
    value: T,
}

impl<T: Copy> Track<T> {
    fn new(mut keys: Vec<TimedValue<T>>) -> Self {
        sort_by_key(&mut keys, |key| key.time);
        keys.dedup_by_key(|key| key.time);
        Self(keys)
    }

    /// The value of the last key frame at or before `time`, or else of the first key frame.
    pub fn at(&self, time: i32) -> Option<T> {
        let keys_reached = self.0.partition_point(|key| key.time <= time);
        self.0.get(keys_reached.saturating_sub(1)).map(|key| key.value)
    }

    fn key_times(&self) -> Vec<i32> {
        if self.0.len() > 1 { self.0.iter().map(|key| key.time).collect() } else { Vec::new() }
    }
}

/// An axis-aligned rotation or reflection, followed by a translation in voxels.
#[derive(Clone, Copy)]
pub struct GridTransform {
    /// The rows of the matrix. Each is a unit vector along one axis.
    pub rows: [IVec3; 3],
    pub translation: I64Vec3,
}

impl GridTransform {
    pub const IDENTITY: Self = Self { rows: IVec3::AXES, translation: I64Vec3::ZERO };

    /// `_r` packs the matrix. Bits 0-1 and 2-3 give the non-zero column of the first two rows, and bits 4-6 give
    /// each row's sign.
    fn read(key: &Attributes) -> Result<Self, Cause> {
        const NO_ROTATION: i32 = 0b01_00;
        let [code] = key.numbers("_r", [NO_ROTATION])?;
        let first_column = code as usize & 3;
        let second_column = (code as usize >> 2) & 3;
        if first_column == second_column || first_column.max(second_column) == 3 || !(0..128).contains(&code)
        {
            return Err(format!("_r is {code}, but no rotation has that code"));
        }
        let third_column = 3 - first_column - second_column;

        let mut rows = [first_column, second_column, third_column].map(|column| IVec3::AXES[column]);
        for (row_index, row) in rows.iter_mut().enumerate() {
            if (code >> (4 + row_index)) & 1 == 1 {
                *row = -*row;
            }
        }
        let translation = IVec3::from(key.numbers("_t", [0; 3])?).as_i64vec3();
        Ok(Self { rows, translation })
    }

    pub fn rotate(&self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.as_i64vec3().dot(vector)).into()
    }

    /// The transform that applies `inner` first, and then this one.
    pub fn compose(&self, inner: &Self) -> Self {
        let rows = self.rows.map(|row| inner.rows[0] * row.x + inner.rows[1] * row.y + inner.rows[2] * row.z);
        Self { rows, translation: self.rotate(inner.translation) + self.translation }
    }
}
