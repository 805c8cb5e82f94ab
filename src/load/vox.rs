//! MagicaVoxel files: models of up to 256³, placed by a graph of transforms, groups and shapes.
//!
//! The graph is flattened into one volume for each key frame.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use glam::{I64Vec3, IVec3, UVec3, Vec3};

use super::Error;
use super::bytes::{Cause, Reader};
use super::error::excerpt;
use crate::palette::Opacity;
use crate::scene::{Model, Shape, VoxelFrame};
use crate::voxel::{Builder, Volume};

const MAX_DEPTH: usize = 256;
/// The limit on node visits, summed over all frames.
const MAX_NODES: usize = 1 << 20;
const MAX_VOXELS: usize = 1 << 27;
const MAX_FRAMES: usize = 1024;

pub fn read(path: &Path, bytes: &[u8]) -> Result<Model, Error> {
    let file = File::parse(path, bytes)?;
    let (mut frames, mut first_base) = (Vec::new(), None);
    let mut flattener =
        Flattener { file: &file, parts: Vec::new(), ancestors: Vec::new(), nodes: 0, voxels: 0 };
    for key in file.keys().into_iter().take(MAX_FRAMES) {
        let flattened = flattener.flatten(key).map_err(|cause| Error::at(path, "the scene graph", cause))?;
        frames.push(match flattened {
            Some((volume, corner)) => {
                let base = corner.as_dvec3() + volume.base().as_dvec3();
                VoxelFrame {
                    volume,
                    offset: (base - *first_base.get_or_insert(base)).as_vec3(),
                    layers: Vec::new(),
                }
            }
            None => {
                let volume = Volume::from_builder(Builder::new(UVec3::ONE), file.colours, [false; 256]);
                VoxelFrame { volume, offset: Vec3::ZERO, layers: Vec::new() }
            }
        });
    }
    if first_base.is_none() {
        return Err(Error::new(path, "has no visible voxels"));
    }
    let left_out = (file.keys().len() > MAX_FRAMES)
        .then(|| format!("{}: only the first {MAX_FRAMES} frames are loaded", path.display()));
    let mut warnings = Vec::from_iter(left_out);
    let used = file
        .parts
        .iter()
        .filter(|_| !file.glass.is_empty())
        .flat_map(|part| part.voxels)
        .map(|voxel| voxel[3]);
    let opacities = used.filter_map(|number| file.glass.get(&number));
    if let (count @ 1.., sum) =
        opacities.fold((0u32, 0.0), |(count, sum), &own| (count + 1, sum + f64::from(own)))
    {
        warnings.push(format!("{}: its glass has one opacity and no refraction", path.display()));
        for frame in &mut frames {
            let [solid, glass] = [false, true].map(|is_glass| {
                part_of(&frame.volume, |number| file.glass.contains_key(&number) == is_glass)
            });
            frame.layers =
                vec![(solid, Opacity::OPAQUE), (glass, Opacity::new((sum / f64::from(count)) as f32))];
        }
    }
    Ok(Model::new(Shape::Voxels(frames), warnings))
}

/// A copy of a volume with only the cells whose numbers are kept.
fn part_of(volume: &Volume, keeps: impl Fn(u8) -> bool) -> Volume {
    let (mut builder, mut used) = (Builder::new(volume.size().into()), [false; 256]);
    volume.for_each(|cell, number| {
        if keeps(number) {
            builder.set(cell.into(), number);
            used[usize::from(number)] = true;
        }
    });
    Volume::from_builder(builder, volume.colours, used)
}

/// One of the file's models.
struct Part<'a> {
    size: IVec3,
    /// Each voxel's x, y, z and palette index.
    voxels: &'a [[u8; 4]],
    /// The lowest and highest solid cell, if there is one.
    extent: Option<[IVec3; 2]>,
}

/// An axis-aligned rotation or reflection, followed by a translation in voxels.
#[derive(Clone, Copy)]
struct Transform {
    rows: [I64Vec3; 3],
    translation: I64Vec3,
}

enum Node {
    /// `keys` holds each key frame's time and transform.
    Transform {
        is_hidden: bool,
        child: i32,
        layer: i32,
        keys: Vec<(i32, Transform)>,
    },
    Group(Vec<i32>),
    /// Each key frame's time and model index.
    Shape(Vec<(i32, i32)>),
}

struct File<'a> {
    parts: Vec<Part<'a>>,
    nodes: HashMap<i32, Node>,
    hidden_layers: HashSet<i32>,
    colours: [[u8; 3]; 256],
    /// The opacity of each colour number that is glass.
    glass: HashMap<u8, f32>,
}

impl<'a> File<'a> {
    fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(b"VOX ") {
            return Err(Error::new(path, "is not a MagicaVoxel file: it does not start with `VOX `"));
        }
        let (parts, nodes, hidden_layers, glass) = Default::default();
        let mut file = Self { parts, nodes, hidden_layers, glass, colours: default_colours() };
        let main = Reader(bytes).at(8).and_then(|mut rest| chunk(&mut rest));
        let (_, _, mut chunks) = main.map_err(|cause| Error::at(path, "chunk MAIN", cause))?;
        let mut size = None;
        while !chunks.0.is_empty() {
            let offset = chunks.0.as_ptr().addr() - bytes.as_ptr().addr();
            let name = &chunks.0[..chunks.0.len().min(4)];
            let read = chunk(&mut chunks).and_then(|(name, body, _)| file.add_chunk(name, body, &mut size));
            if let Err(cause) = read {
                let name = excerpt(&String::from_utf8_lossy(name));
                return Err(Error::at(path, format!("chunk {name} at byte {offset}"), cause));
            }
        }
        if file.parts.is_empty() { Err(Error::new(path, "has no models")) } else { Ok(file) }
    }

    /// `size` is the latest SIZE chunk, which applies to the next XYZI chunk.
    fn add_chunk(
        &mut self,
        tag: [u8; 4],
        mut body: Reader<'a>,
        size: &mut Option<IVec3>,
    ) -> Result<(), Cause> {
        match &tag {
            b"SIZE" => *size = Some(IVec3::new(body.i32()?, body.i32()?, body.i32()?)),
            b"XYZI" => {
                let (size, count) = (size.ok_or("no SIZE chunk comes before it")?, body.size()?);
                let voxels = body.records::<4>(count)?;
                let extent = extent_of(voxels);
                if let Some([_, highest]) = extent.filter(|extent| extent[1].cmpge(size).any()) {
                    return Err(format!("voxels reach {highest}, outside the model's size of {size}"));
                }
                self.parts.push(Part { size, voxels, extent });
            }
            b"RGBA" => {
                for (colour, &[red, green, blue, _]) in self.colours[1..].iter_mut().zip(body.records(255)?) {
                    *colour = [red, green, blue];
                }
            }
            b"LAYR" => {
                let (id, attributes) = (body.i32()?, Attributes::read(&mut body)?);
                self.hidden_layers.extend(attributes.is_hidden().then_some(id));
            }
            b"MATL" => {
                // A damaged material does no harm.
                let (number, attributes) =
                    (body.i32().unwrap_or(0), Attributes::read(&mut body).unwrap_or(Attributes(Vec::new())));
                let is_glass =
                    attributes.text("_type").is_some_and(|kind| matches!(&*kind, "_glass" | "_blend"));
                let clearness = ["_trans", "_alpha", "_weight"]
                    .iter()
                    .find_map(|key| super::text::number(&attributes.text(key)?));
                let opacity =
                    clearness.filter(|&own| is_glass && own > 0.0).map(|own| (1.0 - own).max(0.125));
                self.glass.extend(u8::try_from(number).ok().zip(opacity));
            }
            b"nTRN" | b"nGRP" | b"nSHP" => {
                let id = body.i32()?;
                self.nodes.insert(id, Node::read(tag, body)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// The key frame times. In a file with no scene graph, each model is one frame.
    fn keys(&self) -> BTreeSet<i32> {
        if self.nodes.is_empty() {
            return (0..self.parts.len() as i32).collect();
        }
        let mut times = BTreeSet::from([0]);
        for node in self.nodes.values() {
            match node {
                Node::Transform { keys, .. } if keys.len() > 1 => times.extend(keys.iter().map(|key| key.0)),
                Node::Shape(keys) if keys.len() > 1 => times.extend(keys.iter().map(|key| key.0)),
                _ => {}
            }
        }
        times
    }
}

fn cell_of(&[x, y, z, _]: &[u8; 4]) -> IVec3 {
    IVec3::new(x.into(), y.into(), z.into())
}

/// The lowest and highest solid cell.
fn extent_of(voxels: &[[u8; 4]]) -> Option<[IVec3; 2]> {
    // Process eight voxels (32 bytes) at a time, so that the compiler vectorises the loop.
    let (mut low, mut high, first) = ([u8::MAX; 32], [0; 32], voxels.first()?);
    let (eights, rest) = voxels.as_flattened().as_chunks::<32>();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(first[at % 4]));
    for eight in eights.iter().chain([&last]) {
        for at in 0..32 {
            (low[at], high[at]) = (low[at].min(eight[at]), high[at].max(eight[at]));
        }
    }
    let (low, high) = (low.as_chunks::<4>().0, high.as_chunks::<4>().0);
    if low.iter().any(|voxel| voxel[3] == 0) {
        return extent_of(&Vec::from_iter(voxels.iter().copied().filter(|voxel| voxel[3] != 0)));
    }
    Some([low.iter().map(cell_of).reduce(IVec3::min)?, high.iter().map(cell_of).reduce(IVec3::max)?])
}

/// Reads a chunk, and returns its name, its content and its children.
fn chunk<'a>(from: &mut Reader<'a>) -> Result<([u8; 4], Reader<'a>, Reader<'a>), Cause> {
    let (name, content, children) = (from.array()?, from.size()?, from.size()?);
    Ok((name, Reader(from.take(content)?), Reader(from.take(children)?)))
}

/// Reads a count and then that many items. Nothing is preallocated, because the count may be corrupt.
fn list<'a, T>(
    from: &mut Reader<'a>,
    mut item: impl FnMut(&mut Reader<'a>) -> Result<T, Cause>,
) -> Result<Vec<T>, Cause> {
    (0..from.size()?).map(|_| item(from)).collect()
}

struct Attributes<'a>(Vec<[&'a [u8]; 2]>);

impl<'a> Attributes<'a> {
    fn read(from: &mut Reader<'a>) -> Result<Self, Cause> {
        let text = |from: &mut Reader<'a>| from.size().and_then(|length| from.take(length));
        list(from, |from| Ok([text(from)?, text(from)?])).map(Self)
    }

    fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        self.0.iter().rfind(|pair| pair[0] == key.as_bytes()).map(|pair| String::from_utf8_lossy(pair[1]))
    }

    fn is_hidden(&self) -> bool {
        self.numbers("_hidden", [0]) == Ok([1])
    }

    fn numbers<const COUNT: usize>(&self, key: &str, default: [i32; COUNT]) -> Result<[i32; COUNT], Cause> {
        let Some(value) = self.text(key) else { return Ok(default) };
        let numbers: Option<Vec<i32>> = value.split_whitespace().map(|word| word.parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| format!("{key} is `{}`, not {COUNT} whole numbers", excerpt(&value)))
    }

    fn key(&self) -> Result<i32, Cause> {
        Ok(self.numbers("_f", [0])?[0].max(0))
    }
}

impl Node {
    fn read(name: [u8; 4], mut body: Reader) -> Result<Self, Cause> {
        let is_hidden = Attributes::read(&mut body)?.is_hidden();
        Ok(match &name {
            b"nGRP" => Self::Group(list(&mut body, Reader::i32)?),
            b"nSHP" => Self::Shape(key_frames(&mut body, |from| {
                let model = from.i32()?;
                Ok((Attributes::read(from)?.key()?, model))
            })?),
            _ => {
                let (child, _, layer) = (body.i32()?, body.i32()?, body.i32()?);
                let keys = key_frames(&mut body, |from| {
                    let attributes = Attributes::read(from)?;
                    Ok((attributes.key()?, Transform::read(&attributes)?))
                })?;
                Self::Transform { is_hidden, child, layer, keys }
            }
        })
    }
}

/// Reads a list of key frames, sorted by time and with one for each time.
fn key_frames<T>(
    from: &mut Reader,
    item: fn(&mut Reader) -> Result<(i32, T), Cause>,
) -> Result<Vec<(i32, T)>, Cause> {
    let mut keys = list(from, item)?;
    keys.sort_by_key(|key| key.0);
    keys.dedup_by_key(|key| key.0);
    Ok(keys)
}

/// The value of the last key frame at or before `time`, or else of the first key frame.
fn key_at<T: Copy>(keys: &[(i32, T)], time: i32) -> Option<T> {
    keys.get(keys.partition_point(|key| key.0 <= time).saturating_sub(1)).map(|key| key.1)
}

impl Transform {
    const IDENTITY: Self = Self { rows: I64Vec3::AXES, translation: I64Vec3::ZERO };

    /// `_r` packs a rotation matrix. Bits 0-1 and 2-3 give the non-zero column of the first two rows, and bits 4-6
    /// give each row's sign.
    fn read(key: &Attributes) -> Result<Self, Cause> {
        let [code] = key.numbers("_r", [4])?;
        let (first, second) = (code as usize & 3, code as usize >> 2 & 3);
        if first == second || first.max(second) == 3 || !(0..128).contains(&code) {
            return Err(format!("_r is {code}, but no rotation has that code"));
        }
        let columns = [first, second, 3 - first - second];
        let rows = [0, 1, 2]
            .map(|row| I64Vec3::AXES[columns[row]] * if code >> (4 + row) & 1 == 1 { -1 } else { 1 });
        Ok(Self { rows, translation: IVec3::from(key.numbers("_t", [0; 3])?).as_i64vec3() })
    }

    fn rotate(&self, vector: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(vector)).into()
    }

    fn compose(&self, inner: &Self) -> Self {
        let rows = self.rows.map(|row| inner.rows[0] * row.x + inner.rows[1] * row.y + inner.rows[2] * row.z);
        Self { rows, translation: self.rotate(inner.translation) + self.translation }
    }

    /// Transforms a cell of a model, which rotates about its centre. Doubling makes cell centres integers.
    fn cell(&self, part: &Part, cell: IVec3) -> I64Vec3 {
        (self.rotate((cell.as_i64vec3() - (part.size / 2).as_i64vec3()) * 2 + 1) >> 1) + self.translation
    }
}

/// Merges the models of the scene graph into one volume.
struct Flattener<'a> {
    file: &'a File<'a>,
    parts: Vec<(&'a Part<'a>, Transform)>,
    /// The nodes from the root to the current one.
    ancestors: Vec<i32>,
    nodes: usize,
    voxels: usize,
}

impl Flattener<'_> {
    /// The volume at one time, and the position of its minimum corner. `None` if it has no voxels.
    fn flatten(&mut self, time: i32) -> Result<Option<(Volume, I64Vec3)>, Cause> {
        self.parts.clear();
        if self.file.nodes.is_empty() {
            self.place(time, Transform::IDENTITY)
        } else {
            self.walk(0, Transform::IDENTITY, time)
        }?;
        let extents = self.parts.iter().filter_map(|(part, at)| Some(part.extent?.map(|c| at.cell(part, c))));
        let corners = extents.flatten();
        let bounds = corners.clone().reduce(I64Vec3::min).zip(corners.reduce(I64Vec3::max));
        let Some((low, high)) = bounds else { return Ok(None) };
        let size = high - low + 1;
        if size.max_element() > i64::from(Volume::MAX_SIDE) {
            return Err(format!("it is {}x{}x{} voxels; the limit is 4,096 a side", size.x, size.y, size.z));
        }
        let (mut builder, mut used) = (Builder::new(size.as_uvec3()), [false; 256]);
        for (part, transform) in &self.parts {
            let origin = (transform.cell(part, IVec3::ZERO) - low).as_ivec3();
            // Each of the volume's axes is one of the model's, forwards or backwards.
            let axes = transform.rows.map(|row| (row.abs().max_position(), row.element_sum() as i32));
            for voxel in part.voxels.iter().filter(|voxel| voxel[3] != 0) {
                let along =
                    |axis: usize| (origin[axis] + i32::from(voxel[axes[axis].0 % 4]) * axes[axis].1) as u32;
                builder.set(UVec3::new(along(0), along(1), along(2)), voxel[3]);
                used[usize::from(voxel[3])] = true;
            }
            if builder.is_overfull() {
                return Err("its voxels are spread over more than the limit of 2 million 4x4x4 bricks".into());
            }
        }
        Ok(Some((Volume::from_builder(builder, self.file.colours, used), low)))
    }

    fn walk(&mut self, id: i32, transform: Transform, time: i32) -> Result<(), Cause> {
        self.nodes += 1;
        if self.ancestors.contains(&id) {
            return Err(format!("node {id} contains itself"));
        } else if self.ancestors.len() == MAX_DEPTH || self.nodes > MAX_NODES {
            return Err(format!("it is past the limit of {MAX_DEPTH} levels or {MAX_NODES} nodes"));
        }
        self.ancestors.push(id);
        match self.file.nodes.get(&id).ok_or_else(|| format!("node {id} does not exist"))? {
            Node::Transform { is_hidden, layer, .. }
                if *is_hidden || self.file.hidden_layers.contains(layer) => {}
            Node::Transform { child, keys, .. } => self.walk(
                *child,
                transform.compose(&key_at(keys, time).unwrap_or(Transform::IDENTITY)),
                time,
            )?,
            Node::Group(children) => {
                children.iter().try_for_each(|&child| self.walk(child, transform, time))?
            }
            Node::Shape(keys) => key_at(keys, time).map_or(Ok(()), |model| self.place(model, transform))?,
        }
        self.ancestors.pop();
        Ok(())
    }

    fn place(&mut self, model: i32, transform: Transform) -> Result<(), Cause> {
        let part =
            self.file.parts.get(model as usize).ok_or_else(|| format!("model {model} does not exist"))?;
        self.voxels += part.voxels.len();
        self.parts.extend(part.extent.map(|_| (part, transform)));
        if self.voxels > MAX_VOXELS {
            return Err(format!("it has over {MAX_VOXELS} voxels, which is the limit"));
        }
        Ok(())
    }
}

/// MagicaVoxel's default palette: a 6x6x6 colour cube from white down, then red, green, blue and grey ramps.
fn default_colours() -> [[u8; 3]; 256] {
    let cube = (1..216).rev().map(|index: u8| [index / 36, index / 6 % 6, index % 6].map(|step| step * 51));
    let steps = || (1..15u8).rev().filter(|step| step % 3 != 0).map(|step| step * 17);
    let ramps = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
        .into_iter()
        .flat_map(|hue| steps().map(move |step| hue.map(|on| on * step)));
    let mut colours = [[0; 3]; 256];
    colours[1..].iter_mut().zip(cube.chain(ramps)).for_each(|(slot, colour)| *slot = colour);
    colours
}
