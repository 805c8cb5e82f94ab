//! The bytes of an MD2 file: a header, one list of triangles, and key frames that each hold every vertex as three bytes.

use std::path::Path;

use glam::{Vec2, Vec3};

use crate::load::bytes::{Cause, Reader};
use crate::load::error::Error;
use crate::load::files::Files;
use crate::mesh::{Face, Soup};

const MAX_FRAMES: usize = 4096;
const MAX_TRIANGLES: usize = 65_536;
/// The limit on the vertices of all frames together.
const MAX_VERTICES: usize = 1 << 24;
const MAX_SKINS: usize = 1024;
/// The limit on the size of a frame's scale and offset.
const MAX_SCALE: f32 = 1e6;

const HEADER_BYTES: u64 = 68;
const SKIN_NAME_BYTES: usize = 64;
const FRAME_NAME_BYTES: usize = 16;
/// A frame starts with its scale, its offset and its name.
const FRAME_HEADER_BYTES: usize = 24 + FRAME_NAME_BYTES;
/// A vertex is x, y, z and the index of a normal.
const VERTEX_BYTES: usize = 4;

/// Where a list starts in the file, and how many records it has.
#[derive(Clone, Copy)]
struct RecordList {
    start: usize,
    count: usize,
}

impl RecordList {
    fn records<const SIZE: usize>(self, bytes: &[u8]) -> Result<&[[u8; SIZE]], Cause> {
        Reader(bytes).at(self.start)?.records(self.count)
    }
}

struct Md2Header {
    /// The width and height that the texture coordinates assume.
    skin_size: Vec2,
    /// The length of one frame.
    frame_bytes: usize,
    /// The number of vertices in each frame.
    vertex_count: usize,
    skins: RecordList,
    uvs: RecordList,
    triangles: RecordList,
    frames: RecordList,
}

pub struct Md2File {
    /// The faces and their texture coordinates, which all frames share. It has no positions or normals.
    pub soup: Soup,
    /// There is at least one frame.
    pub frames: Vec<Md2Frame>,
    /// The names of the skins.
    pub skins: Vec<String>,
    /// The width and height that the texture coordinates assume.
    pub skin_size: Vec2,
}

pub struct Md2Frame {
    pub name: String,
    pub positions: Vec<Vec3>,
}

pub fn read(files: &dyn Files, path: &Path) -> Result<Md2File, Error> {
    let start = files.read_part(path, 0, HEADER_BYTES)?;
    let Some(header) = start.strip_prefix(b"IDP2") else {
        return Err(Error::new(path, "is not a Quake II model: it does not start with IDP2"));
    };
    let header = read_header(Reader(header)).map_err(|cause| Error::at(path, "the header", cause))?;

    let bytes = files.read(path)?;
    let soup = read_triangles(&bytes, &header).map_err(|cause| Error::at(path, "the triangles", cause))?;
    let mut frames = Vec::new();
    for number in 0..header.frames.count {
        let frame = read_frame(&bytes, &header, number);
        frames.push(frame.map_err(|cause| Error::at(path, format!("frame {number}"), cause))?);
    }

    let skins = header.skins.records::<SKIN_NAME_BYTES>(&bytes);
    let skins = skins.map_err(|cause| Error::at(path, "the skins", cause))?;
    let skins = skins.iter().map(|name| text_of(name)).collect();
    Ok(Md2File { soup, frames, skins, skin_size: header.skin_size })
}

/// Holds the frames to their limits. Each takes a pass over the triangles, for its normals.
pub fn check_frame_count(frame_count: usize, triangle_count: usize) -> Result<(), Cause> {
    if frame_count > MAX_FRAMES || frame_count * triangle_count > 2 * MAX_VERTICES {
        let limits = format!("{MAX_FRAMES} frames, and {} triangles in all frames", 2 * MAX_VERTICES);
        return Err(format!(
            "there are {frame_count} frames of {triangle_count} triangles; the limits are {limits}"
        ));
    }
    Ok(())
}

/// Reads the header, after its signature, and holds its counts to the limits.
fn read_header(mut header: Reader) -> Result<Md2Header, Cause> {
    let version = header.size()?;
    if version != 8 {
        return Err(format!("the version is {version}, and only 8 is read"));
    }
    let skin_width = header.size()?;
    let skin_height = header.size()?;
    let frame_bytes = header.size()?;
    let skin_count = header.size()?;
    let vertex_count = header.size()?;
    let uv_count = header.size()?;
    let triangle_count = header.size()?;
    let _opengl_command_count = header.size()?;
    let frame_count = header.size()?;
    let skins = RecordList { start: header.size()?, count: skin_count };
    let uvs = RecordList { start: header.size()?, count: uv_count };
    let triangles = RecordList { start: header.size()?, count: triangle_count };
    let frames = RecordList { start: header.size()?, count: frame_count };

    let total_vertices = frame_count.saturating_mul(vertex_count);
    if !(1..=MAX_TRIANGLES).contains(&triangle_count) || !(1..=MAX_VERTICES).contains(&total_vertices) {
        let counts =
            format!("{triangle_count} triangles and {frame_count} frames of {vertex_count} vertices");
        let limits =
            format!("1 to {MAX_TRIANGLES} triangles, and 1 to {MAX_VERTICES} vertices in all frames");
        return Err(format!("there are {counts}; the limits are {limits}"));
    }
    check_frame_count(frame_count, triangle_count)?;
    if skin_count > MAX_SKINS {
        return Err(format!("there are {skin_count} skins; the limit is {MAX_SKINS}"));
    }
    if frame_bytes < FRAME_HEADER_BYTES + VERTEX_BYTES * vertex_count {
        return Err(format!("a frame of {frame_bytes} bytes cannot hold {vertex_count} vertices"));
    }

    let skin_size = Vec2::new(skin_width as f32, skin_height as f32).max(Vec2::ONE);
    Ok(Md2Header { skin_size, frame_bytes, vertex_count, skins, uvs, triangles, frames })
}

/// Returns the faces and their texture coordinates, which all frames share.
fn read_triangles(bytes: &[u8], header: &Md2Header) -> Result<Soup, Cause> {
    let mut soup = Soup::default();
    for record in header.uvs.records::<4>(bytes)? {
        let mut record = Reader(record);
        let texel = Vec2::new(record.i16()?.into(), record.i16()?.into());
        soup.uvs.push((texel + 0.5) / header.skin_size);
    }
    if soup.uvs.is_empty() {
        soup.uvs.push(Vec2::ZERO);
    }

    for (number, record) in header.triangles.records::<12>(bytes)?.iter().enumerate() {
        let mut record = Reader(record);
        let positions = read_corners(&mut record)?;
        let uvs = read_corners(&mut record)?;
        let has_positions = positions.iter().all(|&index| (index as usize) < header.vertex_count);
        let has_uvs = uvs.iter().all(|&index| (index as usize) < soup.uvs.len());
        if !has_positions || !has_uvs {
            return Err(format!(
                "triangle {number} names a vertex or a texture coordinate that does not exist"
            ));
        }
        soup.faces.push(Face { positions, normals: positions, uvs, material: 0 });
    }
    Ok(soup)
}

/// Reads an index for each corner of a triangle. They run clockwise in the file, and counter-clockwise here.
fn read_corners(record: &mut Reader) -> Result<[u32; 3], Cause> {
    let first = record.u16()?;
    let second = record.u16()?;
    let third = record.u16()?;
    Ok([first, third, second].map(u32::from))
}

fn read_frame(bytes: &[u8], header: &Md2Header, number: usize) -> Result<Md2Frame, Cause> {
    let all_frames = Reader(bytes).at(header.frames.start)?;
    let mut frame = all_frames.at(number.saturating_mul(header.frame_bytes))?;
    let scale = read_vector(&mut frame)?;
    let offset = read_vector(&mut frame)?;
    let name = text_of(frame.take(FRAME_NAME_BYTES)?);

    let vertices = frame.records::<VERTEX_BYTES>(header.vertex_count)?;
    let to_position = |&[x, y, z, _]: &[u8; 4]| Vec3::new(x.into(), y.into(), z.into()) * scale + offset;
    Ok(Md2Frame { name, positions: vertices.iter().map(to_position).collect() })
}

fn read_vector(frame: &mut Reader) -> Result<Vec3, Cause> {
    let vector = Vec3::new(frame.f32()?, frame.f32()?, frame.f32()?);
    if !vector.abs().cmple(Vec3::splat(MAX_SCALE)).all() {
        return Err("its scale or its offset is NaN or beyond ±1e6".into());
    }
    Ok(vector)
}

/// The text before the first zero byte.
fn text_of(bytes: &[u8]) -> String {
    let before_zero = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(before_zero).into()
}
