//! The Build engine's voxel files: for each column, runs of surface voxels from the top down.

use std::path::Path;

use glam::UVec3;

use crate::load::bytes::{Cause, Reader};
use crate::load::error::Error;
use crate::load::files::Files;
use crate::palette::{Palette, Rgb};
use crate::scene::Model;
use crate::voxel::{OctreeBuilder, Volume};

const MAX_SIDE: usize = 1024;
/// A mip level starts with its length and its size.
const HEADER_BYTES: usize = 16;
/// The pivot follows the size, and is not used.
const PIVOT_BYTES: usize = 12;
const PALETTE_BYTES: usize = 768;

/// The start of the first mip level.
struct KvxHeader {
    /// The length of the level, without this field.
    length: usize,
    /// The size in voxels, along x, y and z.
    size: [usize; 3],
}

/// Voxels that lie one under another.
struct VoxelRun<'a> {
    /// The cell of the first voxel.
    top: UVec3,
    /// The palette index of each voxel. There is at least one.
    indices: &'a [u8],
}

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let in_level = |cause| Error::at(path, "the first mip level", cause);
    let header = read_header(Reader(&files.read_part(path, 0, HEADER_BYTES as u64)?)).map_err(in_level)?;
    if header.size.contains(&0) {
        return Err(Error::new(path, "has no voxels"));
    }

    let bytes = files.read(path)?;
    let Some((levels, palette)) = bytes.split_last_chunk::<PALETTE_BYTES>() else {
        return Err(Error::new(path, "is too short for a KVX file, which ends with a palette of 768 bytes"));
    };
    let runs = read_runs(Reader(levels), &header).map_err(in_level)?;
    if runs.is_empty() {
        return Err(Error::new(path, "has no voxels"));
    }
    Ok(to_volume(&runs, palette).into())
}

fn read_header(mut header: Reader) -> Result<KvxHeader, Cause> {
    let length = header.size()?;
    let size = [header.size()?, header.size()?, header.size()?];
    if size.iter().any(|&side| side > MAX_SIDE) {
        return Err(format!("it is {}x{}x{} voxels; the limit is 1,024 a side", size[0], size[1], size[2]));
    }
    Ok(KvxHeader { length, size })
}

/// Two tables lead to the runs. One has the offset of each slice along x, and the other has, for each slice, the
/// offset within it of each column. Each list of offsets has one more at its end.
fn read_runs<'a>(mut levels: Reader<'a>, header: &KvxHeader) -> Result<Vec<VoxelRun<'a>>, Cause> {
    let [slice_count, columns_per_slice, _] = header.size;
    let level = Reader(levels.take(4 + header.length)?);
    // A slice's offset counts from the start of the tables.
    let tables = level.at(HEADER_BYTES + PIVOT_BYTES)?;
    let mut slice_offsets = tables;
    let mut column_offsets = tables.at(4 * (slice_count + 1))?;

    let mut runs = Vec::new();
    let mut unread_bytes = header.length;
    for x in 0..slice_count {
        let slice = tables.at(slice_offsets.size()?)?;
        let mut start = usize::from(column_offsets.u16()?);
        for y in 0..columns_per_slice {
            let end = usize::from(column_offsets.u16()?);
            let column_bytes = end.checked_sub(start).ok_or("a column ends before it starts")?;
            let mut column = Reader(slice.at(start)?.take(column_bytes)?);
            unread_bytes = unread_bytes.checked_sub(column_bytes).ok_or("its columns overlap")?;

            while !column.0.is_empty() {
                let [top, count, _visible_faces] = column.array()?;
                let indices = column.take(count.into())?;
                if !indices.is_empty() {
                    runs.push(VoxelRun { top: UVec3::new(x as u32, y as u32, top.into()), indices });
                }
            }
            start = end;
        }
    }
    Ok(runs)
}

fn to_volume(runs: &[VoxelRun], palette: &[u8; PALETTE_BYTES]) -> Volume {
    let mut low = UVec3::MAX;
    let mut high = UVec3::ZERO;
    let mut is_used = [false; 256];
    for run in runs {
        low = low.min(run.top);
        high = high.max(run.top + UVec3::Z * (run.indices.len() as u32 - 1));
        for &index in run.indices {
            is_used[usize::from(index)] = true;
        }
    }

    let six_bit_colours = palette.as_chunks::<3>().0;
    let mut colours: [Rgb; 256] = std::array::from_fn(|index| six_bit_colours[index].map(to_eight_bits));
    let index_for_zero = move_colour_zero(&mut colours, &mut is_used);

    let mut builder = OctreeBuilder::new(high - low + 1);
    for run in runs {
        for (z, &index) in (run.top.z..).zip(run.indices) {
            // The file's y and z axes point the opposite way to ours.
            let cell = UVec3::new(run.top.x - low.x, high.y - run.top.y, high.z - z);
            builder.set(cell, if index == 0 { index_for_zero } else { index });
        }
    }
    Volume::from_builder(builder, colours, is_used)
}

/// Widens a channel of a VGA palette. The top two bits are repeated at the bottom, so that 63 becomes 255.
fn to_eight_bits(six_bits: u8) -> u8 {
    (six_bits << 2) | ((six_bits & 63) >> 4)
}

/// Index 0 is a colour in KVX, but means "empty" in a volume. So that colour moves to an unused index, or else the
/// nearest colour stands in for it. Returns the index that takes its place.
fn move_colour_zero(colours: &mut [Rgb; 256], is_used: &mut [bool; 256]) -> u8 {
    let index = match (1..=255).find(|&index| !is_used[usize::from(index)]) {
        Some(unused) => {
            colours[usize::from(unused)] = colours[0];
            unused
        }
        None => Palette::new(&colours[1..]).nearest(colours[0]).saturating_add(1),
    };
    is_used[usize::from(index)] |= is_used[0];
    index
}
