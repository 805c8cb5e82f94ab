//! Reading an accessor: a typed array in a buffer view, with optional sparse replacements.

use super::file::GltfFile;
use super::json::{Accessor, GltfDocument, ItemIndex, Sparse, item};
use crate::load::bytes::{Cause, check_length};

/// The limit on the elements of one accessor.
const MAX_ELEMENTS: u64 = 60_000_000;

/// OpenGL's numbers for two types of component.
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

/// How many elements an accessor has.
#[derive(Clone, Copy, Default)]
pub struct ElementCount {
    pub total: usize,
    /// The elements that no buffer holds. They are zero, and cost the file nothing.
    pub implicit: usize,
}

/// Counts an accessor's elements from the JSON alone, and checks that its buffer views are long enough for them.
pub fn count(json: &GltfDocument, index: ItemIndex) -> Result<ElementCount, Cause> {
    let accessor = item(&json.accessors, "accessor", index)?;
    count_elements(json, accessor).map_err(|cause| format!("accessor {index}: {cause}"))
}

fn count_elements(json: &GltfDocument, accessor: &Accessor) -> Result<ElementCount, Cause> {
    if accessor.count > MAX_ELEMENTS {
        return Err(format!("its {} elements are past the limit of 60 million", accessor.count));
    }
    let total = accessor.count as usize;
    let format = ElementFormat::of(accessor)?;

    let mut implicit = total;
    if let Some(sparse) = &accessor.sparse {
        let replaced = sparse.count.min(accessor.count) as usize;
        StridedArray::new(json, sparse.values.buffer_view, sparse.values.byte_offset, replaced, format)?;
        implicit -= replaced;
    }
    if let Some(view) = accessor.buffer_view {
        StridedArray::new(json, view, accessor.byte_offset, total, format)?;
        implicit = 0;
    }
    Ok(ElementCount { total, implicit })
}

/// Reads up to `max_count` elements, and the first `N` components of each. Any component that an element lacks is 1.
pub fn read<const N: usize>(
    file: &GltfFile,
    index: ItemIndex,
    max_count: usize,
) -> Result<Vec<[f64; N]>, Cause> {
    let accessor = item(&file.json.accessors, "accessor", index)?;
    let count = accessor.count.min(max_count as u64) as usize;
    read_elements(file, accessor, count).map_err(|cause| format!("accessor {index}: {cause}"))
}

fn read_elements<const N: usize>(
    file: &GltfFile,
    accessor: &Accessor,
    count: usize,
) -> Result<Vec<[f64; N]>, Cause> {
    let format = ElementFormat::of(accessor)?;
    let mut elements = match accessor.buffer_view {
        Some(view) => StridedArray::new(&file.json, view, accessor.byte_offset, count, format)?.read(file)?,
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = &accessor.sparse {
        replace_sparse(file, accessor, sparse, &mut elements)?;
    }
    Ok(elements)
}

fn replace_sparse<const N: usize>(
    file: &GltfFile,
    accessor: &Accessor,
    Sparse { count, indices, values }: &Sparse,
    elements: &mut [[f64; N]],
) -> Result<(), Cause> {
    let count = (*count).min(elements.len() as u64) as usize;
    let component = ComponentType::from_code(indices.component_type);
    let component = component.ok_or("its sparse indices have no valid type")?;
    let index_format = ElementFormat { component, component_count: 1, is_normalised: false };
    let value_format = ElementFormat::of(accessor)?;
    let indices =
        StridedArray::new(&file.json, indices.buffer_view, indices.byte_offset, count, index_format)?;
    let values = StridedArray::new(&file.json, values.buffer_view, values.byte_offset, count, value_format)?;

    for ([index], value) in indices.read(file)?.into_iter().zip(values.read(file)?) {
        if index as u64 >= accessor.count {
            return Err("a sparse index is past its end".into());
        }
        if let Some(element) = elements.get_mut(index as usize) {
            *element = value;
        }
    }
    Ok(())
}

/// Where some elements are in a buffer view.
struct StridedArray {
    view: ItemIndex,
    /// The offset of the first element in the view.
    start: u64,
    /// The offset at which the last element ends.
    end: u64,
    /// The bytes from one element to the next.
    stride: u64,
    format: ElementFormat,
}

impl StridedArray {
    fn new(
        json: &GltfDocument,
        view: ItemIndex,
        start: u64,
        count: usize,
        format: ElementFormat,
    ) -> Result<Self, Cause> {
        let buffer_view = item(&json.buffer_views, "buffer view", view)?;
        let element_bytes = (format.component.bytes() * format.component_count) as u64;
        let stride = buffer_view.byte_stride.max(element_bytes);
        let length = match count as u64 {
            0 => 0,
            count => (count - 1).saturating_mul(stride).saturating_add(element_bytes),
        };
        let end = start.saturating_add(length);
        check_length(end, buffer_view.byte_length)?;
        Ok(Self { view, start, end, stride, format })
    }

    fn read<const N: usize>(&self, file: &GltfFile) -> Result<Vec<[f64; N]>, Cause> {
        let bytes = &file.view(self.view)?[self.start as usize..self.end as usize];
        let stride = usize::try_from(self.stride).unwrap_or(usize::MAX);
        Ok(bytes.chunks(stride).map(|element| self.format.decode(element)).collect())
    }
}

#[derive(Clone, Copy)]
struct ElementFormat {
    component: ComponentType,
    component_count: usize,
    /// Whether the greatest integer of the type stands for 1.
    is_normalised: bool,
}

impl ElementFormat {
    fn of(accessor: &Accessor) -> Result<Self, Cause> {
        const NOT_VALID: &str = "its type is not valid";
        let component = ComponentType::from_code(accessor.component_type).ok_or(NOT_VALID)?;
        let component_count = match accessor.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            _ => return Err(NOT_VALID.into()),
        };
        Ok(Self { component, component_count, is_normalised: accessor.normalized })
    }

    #[inline]
    fn decode<const N: usize>(self, element: &[u8]) -> [f64; N] {
        let mut numbers = [1.0; N];
        for (place, number) in numbers.iter_mut().take(self.component_count).enumerate() {
            *number = self.decode_component(&element[place * self.component.bytes()..]);
        }
        numbers
    }

    #[inline]
    fn decode_component(self, bytes: &[u8]) -> f64 {
        let scaled = |integer: f64, greatest: f64| {
            if self.is_normalised { (integer / greatest).max(-1.0) } else { integer }
        };
        match self.component {
            ComponentType::I8 => scaled(bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => scaled(bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => scaled(i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            ComponentType::U16 => scaled(u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            ComponentType::U32 => {
                scaled(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), u32::MAX.into())
            }
            ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

#[derive(Clone, Copy)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    /// The type that has this number in OpenGL.
    fn from_code(code: u32) -> Option<Self> {
        match code {
            5120 => Some(Self::I8),
            5121 => Some(Self::U8),
            5122 => Some(Self::I16),
            5123 => Some(Self::U16),
            UNSIGNED_INT => Some(Self::U32),
            FLOAT => Some(Self::F32),
            _ => None,
        }
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}
