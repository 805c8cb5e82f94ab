//! The chunks of a MagicaVoxel file. After a signature and a version, one chunk, `MAIN`, holds all the others.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::IVec3;

use super::attributes::Attributes;
use super::graph::VoxNode;
use crate::load::bytes::{Cause, Reader};
use crate::load::error::{Error, excerpt};
use crate::load::mesh::colours::to_srgb;
use crate::load::text;
use crate::math::sort_by;
use crate::palette::Rgb;

/// The length of the signature and the version.
const SIGNATURE_BYTES: usize = 8;
/// The length of those and of the header of `MAIN`.
pub const HEADER_BYTES: usize = SIGNATURE_BYTES + 12;
/// The limit on the chunks in `MAIN`: the four bytes of each of the most voxels allowed, and 1 MiB for all else.
const MAX_MAIN_BYTES: usize = 513 << 20;
/// Even the clearest glass keeps this opacity, so that it can be seen.
const MIN_GLASS_OPACITY: f32 = 0.125;

/// A voxel's x, y, z and colour number. Number 0 is empty.
pub type VoxelRecord = [u8; 4];
/// The place of the colour number in a [`VoxelRecord`].
pub const NUMBER: usize = 3;

/// One of the file's models.
pub struct VoxModel<'a> {
    pub size: IVec3,
    pub voxels: &'a [VoxelRecord],
    /// The lowest and highest solid cell, if there is one.
    pub extent: Option<[IVec3; 2]>,
}

pub struct VoxFile<'a> {
    pub models: Vec<VoxModel<'a>>,
    /// The nodes of the scene graph, by their ids.
    pub nodes: HashMap<i32, VoxNode>,
    pub hidden_layers: HashSet<i32>,
    pub colours: [Rgb; 256],
    /// The opacity of each colour number that is glass.
    pub glass: HashMap<u8, f32>,
    /// The glow of each colour number, where 255 is full light.
    pub glows: [u8; 256],
    /// The size in the latest `SIZE` chunk, which applies to the next `XYZI` chunk.
    next_size: Option<IVec3>,
}

/// Checks a file's first [`HEADER_BYTES`], so that one that is too large need not be read.
pub fn check_header(path: &Path, header: &[u8]) -> Result<(), Error> {
    if !header.starts_with(b"VOX ") {
        return Err(Error::new(path, "is not a MagicaVoxel file: it does not start with `VOX `"));
    }
    let children_length = Reader(header).at(HEADER_BYTES - 4).and_then(|mut last_field| last_field.size());
    match children_length.map_err(|cause| Error::at(path, "chunk MAIN", cause))? {
        0 => Err(Error::new(path, "has no models")),
        1..=MAX_MAIN_BYTES => Ok(()),
        _ => Err(Error::at(path, "chunk MAIN", "it is past the limit of 513 MiB, or 134 million voxels")),
    }
}

impl<'a> VoxFile<'a> {
    pub fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut file = Self {
            models: Vec::new(),
            nodes: HashMap::new(),
            hidden_layers: HashSet::new(),
            colours: default_colours(),
            glass: HashMap::new(),
            glows: [0; 256],
            next_size: None,
        };
        let main = Reader(bytes).at(SIGNATURE_BYTES).and_then(|mut rest| VoxChunk::read(&mut rest));
        let mut chunks = main.map_err(|cause| Error::at(path, "chunk MAIN", cause))?.children;

        while !chunks.0.is_empty() {
            let start = chunks.0;
            if let Err(cause) = VoxChunk::read(&mut chunks).and_then(|chunk| file.add_chunk(chunk)) {
                let name = excerpt(&String::from_utf8_lossy(&start[..start.len().min(4)]));
                let offset = start.as_ptr().addr() - bytes.as_ptr().addr();
                return Err(Error::at(path, format!("chunk {name} at byte {offset}"), cause));
            }
        }
        if file.models.is_empty() {
            return Err(Error::new(path, "has no models"));
        }
        Ok(file)
    }

    fn add_chunk(&mut self, VoxChunk { name, mut body, .. }: VoxChunk<'a>) -> Result<(), Cause> {
        match &name {
            b"SIZE" => self.next_size = Some(IVec3::new(body.i32()?, body.i32()?, body.i32()?)),
            b"XYZI" => self.add_model(body)?,
            b"RGBA" => self.set_colours(body)?,
            b"LAYR" => self.add_layer(body)?,
            b"MATL" => self.add_material(body),
            b"nTRN" => self.add_node(body, VoxNode::read_transform)?,
            b"nGRP" => self.add_node(body, VoxNode::read_group)?,
            b"nSHP" => self.add_node(body, VoxNode::read_shape)?,
            _ => {}
        }
        Ok(())
    }

    fn add_model(&mut self, mut body: Reader<'a>) -> Result<(), Cause> {
        let size = self.next_size.ok_or("no SIZE chunk comes before it")?;
        let count = body.size()?;
        let voxels = body.records(count)?;
        let extent = extent_of(voxels);
        if let Some([_, highest]) = extent
            && highest.cmpge(size).any()
        {
            return Err(format!("voxels reach {highest}, outside the model's size of {size}"));
        }
        self.models.push(VoxModel { size, voxels, extent });
        Ok(())
    }

    /// The chunk's first colour is number 1.
    fn set_colours(&mut self, mut body: Reader) -> Result<(), Cause> {
        for (colour, &[red, green, blue, _]) in self.colours[1..].iter_mut().zip(body.records(255)?) {
            *colour = [red, green, blue];
        }
        Ok(())
    }

    fn add_layer(&mut self, mut body: Reader) -> Result<(), Cause> {
        let id = body.i32()?;
        if Attributes::read(&mut body)?.is_hidden() {
            self.hidden_layers.insert(id);
        }
        Ok(())
    }

    /// Only glass and emission are read. A damaged material does no harm, so it is skipped.
    fn add_material(&mut self, mut body: Reader) {
        let Ok(Ok(number)) = body.i32().map(u8::try_from) else { return };
        let attributes = Attributes::read(&mut body).unwrap_or_default();
        // Each version of MagicaVoxel has its own key for an amount.
        let amount =
            |keys: &[&str]| keys.iter().find_map(|key| text::number(&attributes.text(key)?)).unwrap_or(0.0);

        match attributes.text("_type").as_deref() {
            Some("_glass" | "_blend") => {
                let transparency = amount(&["_trans", "_alpha", "_weight"]);
                if transparency > 0.0 {
                    self.glass.insert(number, (1.0 - transparency).max(MIN_GLASS_OPACITY));
                }
            }
            Some("_emit") => {
                let emission = amount(&["_emit", "_weight"]) * (1.0 + amount(&["_flux"]));
                self.glows[usize::from(number)] = (to_srgb(emission.clamp(0.0, 1.0)) * 255.0).round() as u8;
            }
            _ => {}
        }
    }

    fn add_node(
        &mut self,
        mut body: Reader,
        read: fn(Reader) -> Result<VoxNode, Cause>,
    ) -> Result<(), Cause> {
        let id = body.i32()?;
        self.nodes.insert(id, read(body)?);
        Ok(())
    }

    /// The time of each frame, in order. In a file with no scene graph, each model is one frame.
    pub fn key_times(&self) -> Vec<i32> {
        if self.nodes.is_empty() {
            return (0..self.models.len() as i32).collect();
        }
        let mut times = vec![0];
        for node in self.nodes.values() {
            times.extend(node.key_times());
        }
        sort_by(&mut times, Ord::cmp);
        times.dedup();
        times
    }

    /// The mean opacity of the voxels that are glass, if any is.
    pub fn mean_glass_opacity(&self) -> Option<f32> {
        if self.glass.is_empty() {
            return None;
        }
        // An array spares hashing every voxel's number.
        let opacities: [Option<f32>; 256] =
            std::array::from_fn(|number| self.glass.get(&(number as u8)).copied());
        let mut sum = 0.0;
        let mut count = 0u32;
        for voxel in self.models.iter().flat_map(|model| model.voxels) {
            if let Some(opacity) = opacities[usize::from(voxel[NUMBER])] {
                sum += f64::from(opacity);
                count += 1;
            }
        }
        if count == 0 { None } else { Some((sum / f64::from(count)) as f32) }
    }
}

struct VoxChunk<'a> {
    name: [u8; 4],
    body: Reader<'a>,
    /// The chunks inside this one.
    children: Reader<'a>,
}

impl<'a> VoxChunk<'a> {
    fn read(from: &mut Reader<'a>) -> Result<Self, Cause> {
        let name = from.array()?;
        let body_length = from.size()?;
        let children_length = from.size()?;
        let body = Reader(from.take(body_length)?);
        let children = Reader(from.take(children_length)?);
        Ok(Self { name, body, children })
    }
}

/// The lowest and highest solid cell.
fn extent_of(voxels: &[VoxelRecord]) -> Option<[IVec3; 2]> {
    /// Eight voxels are compared at a time, byte by byte, so that the compiler vectorises the loop.
    const BLOCK_BYTES: usize = 32;
    let first_voxel = voxels.first()?;
    let (blocks, rest) = voxels.as_flattened().as_chunks::<BLOCK_BYTES>();
    let padded_rest = std::array::from_fn(|byte| rest.get(byte).copied().unwrap_or(first_voxel[byte % 4]));

    let mut lowest = [u8::MAX; BLOCK_BYTES];
    let mut highest = [0; BLOCK_BYTES];
    for block in blocks.iter().chain([&padded_rest]) {
        for byte in 0..BLOCK_BYTES {
            lowest[byte] = lowest[byte].min(block[byte]);
            highest[byte] = highest[byte].max(block[byte]);
        }
    }

    let lowest: &[VoxelRecord] = lowest.as_chunks().0;
    let highest: &[VoxelRecord] = highest.as_chunks().0;
    let has_empty_voxels = lowest.iter().any(|voxel| voxel[NUMBER] == 0);
    if has_empty_voxels {
        let solid: Vec<VoxelRecord> = voxels.iter().copied().filter(|voxel| voxel[NUMBER] != 0).collect();
        return extent_of(&solid);
    }
    let lowest_cell = lowest.iter().map(cell_of).reduce(IVec3::min)?;
    let highest_cell = highest.iter().map(cell_of).reduce(IVec3::max)?;
    Some([lowest_cell, highest_cell])
}

fn cell_of(&[x, y, z, _]: &VoxelRecord) -> IVec3 {
    IVec3::new(x.into(), y.into(), z.into())
}

/// MagicaVoxel's default palette: a 6x6x6 colour cube from white down, then red, green, blue and grey ramps.
fn default_colours() -> [Rgb; 256] {
    /// The levels of a ramp: the multiples of 17 that the cube lacks.
    const RAMP_LEVELS: [u8; 10] = [238, 221, 187, 170, 136, 119, 85, 68, 34, 17];
    const CUBE_STEP: u8 = 51;

    // Number 0 is empty, and the cube leaves out black.
    let mut colours = vec![[0; 3]];
    for index in (1..216u8).rev() {
        colours.push([index / 36, index / 6 % 6, index % 6].map(|step| step * CUBE_STEP));
    }
    for hue in [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]] {
        for level in RAMP_LEVELS {
            colours.push(hue.map(|channel| channel * level));
        }
    }
    std::array::from_fn(|number| colours[number])
}
