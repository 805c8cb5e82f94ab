//! Quake II's models: one list of triangles, and key frames that each hold every vertex as three bytes.
//!
//! The file also picks each vertex's normal from a table in the game. Here normals are computed from the triangles.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use crate::load::bytes::{Cause, Reader};
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::files::Files;
use crate::load::mesh::colours::DEFAULT_GREY;
use crate::load::mesh::textures::texture_as_used;
use crate::load::picture;
use crate::math::Aabb;
use crate::mesh::{AnimationClip, Face, KeyFrames, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};

pub const FRAMES_PER_SECOND: f32 = 10.0;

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

/// The extensions that are tried for a skin, in order.
const SKIN_EXTENSIONS: [&str; 5] = ["pcx", "png", "tga", "jpg", "bmp"];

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

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let start = files.read_part(path, 0, HEADER_BYTES)?;
    let Some(header) = start.strip_prefix(b"IDP2") else {
        return Err(Error::new(path, "is not a Quake II model: it does not start with IDP2"));
    };
    let header = read_header(Reader(header)).map_err(|cause| Error::at(path, "the header", cause))?;

    let bytes = files.read(path)?;
    let soup = read_triangles(&bytes, &header).map_err(|cause| Error::at(path, "the triangles", cause))?;
    let mut key_frames = KeyFrames { soup, frames: Vec::new(), animations: Vec::new() };
    for number in 0..header.frames.count {
        let added = add_frame(&bytes, &header, number, &mut key_frames);
        added.map_err(|cause| Error::at(path, format!("frame {number}"), cause))?;
    }

    let skins = header.skins.records::<SKIN_NAME_BYTES>(&bytes);
    let skins = skins.map_err(|cause| Error::at(path, "the skins", cause))?;
    let skin_names: Vec<String> = skins.iter().map(|name| text_of(name)).collect();
    let mut warnings = Warnings::default();
    let skin = load_skin(files, path, &skin_names, &key_frames).unwrap_or_else(|error| {
        warnings.add(error);
        Texture::plain(DEFAULT_GREY)
    });
    key_frames.soup.materials.push(skin);

    let mut model = Model::new(Shape::Mesh(key_frames.pose(0, 0.0)), warnings.into_list());
    model.key_frames = Some(key_frames.into());
    Ok(model)
}

/// The frames of the animation with this name or, with no name, of the first. `None` if the model has none.
pub fn animation_of(model: &Model, name: Option<&str>) -> Result<Option<Range<usize>>, Cause> {
    const MAX_NAMES_LISTED: usize = 64;
    let Some(name) = name else {
        if model.frames() <= 1 {
            return Ok(None);
        }
        return Ok(model.animations().next().map(|(_, frames)| frames));
    };
    if let Some(frames) = model.animation(name) {
        return Ok(Some(frames));
    }

    let names: Vec<String> =
        model.animations().take(MAX_NAMES_LISTED).map(|(name, _)| excerpt(name)).collect();
    let hint = if names.is_empty() {
        "only an MD2 has named animations".into()
    } else {
        format!("it has {}", names.join(", "))
    };
    Err(format!("has no animation `{}`: {hint}", excerpt(name)))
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

fn add_frame(
    bytes: &[u8],
    header: &Md2Header,
    number: usize,
    key_frames: &mut KeyFrames,
) -> Result<(), Cause> {
    let all_frames = Reader(bytes).at(header.frames.start)?;
    let mut frame = all_frames.at(number.saturating_mul(header.frame_bytes))?;
    let scale = read_vector(&mut frame)?;
    let offset = read_vector(&mut frame)?;
    let frame_name = text_of(frame.take(FRAME_NAME_BYTES)?);

    let vertices = frame.records::<VERTEX_BYTES>(header.vertex_count)?;
    let to_position = |&[x, y, z, _]: &[u8; 4]| Vec3::new(x.into(), y.into(), z.into()) * scale + offset;
    let positions: Vec<Vec3> = vertices.iter().map(to_position).collect();
    let bounds = Aabb::around(positions.iter().copied());
    key_frames.frames.push((positions, bounds));

    let name = animation_name(&frame_name);
    match key_frames.animations.last_mut() {
        Some(animation) if animation.name == name => animation.frames.end += 1,
        _ => key_frames.animations.push(AnimationClip { name: name.into(), frames: number..number + 1 }),
    }
    Ok(())
}

fn read_vector(frame: &mut Reader) -> Result<Vec3, Cause> {
    let vector = Vec3::new(frame.f32()?, frame.f32()?, frame.f32()?);
    if !vector.abs().cmple(Vec3::splat(MAX_SCALE)).all() {
        return Err("its scale or its offset is NaN or beyond ±1e6".into());
    }
    Ok(vector)
}

/// A frame's name is its animation's and then a number of up to two digits: `run6`, or `pain304` of `pain3`.
fn animation_name(frame_name: &str) -> &str {
    let digit_count = frame_name.bytes().rev().take(2).take_while(u8::is_ascii_digit).count();
    frame_name[..frame_name.len() - digit_count].trim_end_matches(['_', '.', ' '])
}

/// The text before the first zero byte.
fn text_of(bytes: &[u8]) -> String {
    let before_zero = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(before_zero).into()
}

fn load_skin(
    files: &dyn Files,
    path: &Path,
    names: &[String],
    key_frames: &KeyFrames,
) -> Result<Texture, Error> {
    // Only the first skin is drawn. Looking for the others records them as files of this model.
    for name in names.iter().skip(1) {
        find_named_skin(files, path, name);
    }
    let picture = picture::read(files, &find_skin(files, path, names.first())?)?;

    let (first_positions, _) = &key_frames.frames[0];
    let first_pose = Soup { positions: first_positions.clone(), ..key_frames.soup.clone() };
    let faces: Vec<&Face> = first_pose.faces.iter().collect();
    Ok(texture_as_used(&first_pose, &faces, &picture))
}

/// The skin that the file names. Failing that, it is a picture named like the model, or `skin`.
fn find_skin(files: &dyn Files, path: &Path, name: Option<&String>) -> Result<PathBuf, Error> {
    let model_name = Path::new(path.file_name().unwrap_or_default());
    let found = name
        .and_then(|name| find_named_skin(files, path, name))
        .or_else(|| find_in_any_format(files, path, model_name))
        .or_else(|| find_in_any_format(files, path, Path::new("skin")));

    found.ok_or_else(|| {
        let wanted = name.cloned().unwrap_or_else(|| model_name.with_extension("pcx").display().to_string());
        Error::new(path, format!("the skin `{}` is missing", excerpt(&wanted)))
    })
}

fn find_named_skin(files: &dyn Files, path: &Path, name: &str) -> Option<PathBuf> {
    files.find(path, name).or_else(|| find_in_any_format(files, path, Path::new(name)))
}

fn find_in_any_format(files: &dyn Files, path: &Path, name: &Path) -> Option<PathBuf> {
    SKIN_EXTENSIONS
        .iter()
        .find_map(|extension| files.find(path, &name.with_extension(extension).to_string_lossy()))
}
