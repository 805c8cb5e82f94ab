//! Quake II's models: one list of triangles, and key frames that each hold every vertex as three bytes.
//!
//! The file also picks each vertex's normal from a table in the game. Here normals are computed from the triangles.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::bytes::{Cause, Reader};
use super::error::{Warnings, excerpt};
use super::obj::texture_as_used;
use super::{Error, Files, picture};
use crate::math::Aabb;
use crate::mesh::{Animation, Face, KeyFrames, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};

pub const FRAMES_PER_SECOND: f32 = 10.0;
const MAX_TRIANGLES: usize = 65_536;
/// The limit on the vertices of all frames together.
const MAX_VERTICES: usize = 1 << 24;

/// Where a list starts in the file, and how many records it has.
#[derive(Clone, Copy)]
struct List {
    start: usize,
    count: usize,
}

impl List {
    fn records<const SIZE: usize>(self, bytes: &[u8]) -> Result<&[[u8; SIZE]], Cause> {
        Reader(bytes).at(self.start)?.records(self.count)
    }
}

struct Header {
    skin_size: Vec2,
    frame_bytes: usize,
    vertices: usize,
    /// The skins, the texture coordinates, the triangles and the frames.
    lists: [List; 4],
}

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let (bytes, mut warnings) = (files.read(path)?, Warnings::default());
    if !bytes.starts_with(b"IDP2") {
        return Err(Error::new(path, "is not a Quake II model: it does not start with IDP2"));
    }
    let header = header(&bytes).map_err(|cause| Error::at(path, "the header", cause))?;
    let soup = triangles(&bytes, &header).map_err(|cause| Error::at(path, "the triangles", cause))?;
    let mut key_frames = KeyFrames { soup, frames: Vec::new(), animations: Vec::new() };
    for number in 0..header.lists[3].count {
        let added = add_frame(&bytes, &header, number, &mut key_frames);
        added.map_err(|cause| Error::at(path, format!("frame {number}"), cause))?;
    }

    let names = header.lists[0].records::<64>(&bytes).map_err(|cause| Error::at(path, "the skins", cause))?;
    let skin = find_skin(files, path, names.first().map(|name| text_of(name)).as_deref())
        .and_then(|skin| picture::read(files, &skin));
    let first = Soup { positions: key_frames.frames[0].0.clone(), ..key_frames.soup.clone() };
    let skin = skin
        .map(|skin| texture_as_used(&first, first.faces.iter(), &skin))
        .map_err(|error| warnings.add(error));
    key_frames.soup.materials.push(skin.unwrap_or_else(|()| Texture::plain([204; 3])));
    let model = Model::new(Shape::Mesh(key_frames.pose(0, 0.0)), warnings.into_list());
    Ok(Model { key_frames: Some(key_frames.into()), ..model })
}

/// The frames of the animation with this name or, with no name, of the first. `None` if the model has none.
pub fn animation_of(model: &Model, name: Option<&str>) -> Result<Option<Range<usize>>, Cause> {
    let Some(name) = name else {
        return Ok(model.animations().next().filter(|_| model.frames() > 1).map(|own| own.1));
    };
    let names = Vec::from_iter(model.animations().take(64).map(|own| excerpt(own.0))).join(", ");
    let others =
        if names.is_empty() { "only an MD2 has named animations".into() } else { format!("it has {names}") };
    model.animation(name).map(Some).ok_or_else(|| format!("has no animation `{}`: {others}", excerpt(name)))
}

fn header(bytes: &[u8]) -> Result<Header, Cause> {
    let (mut reader, mut fields) = (Reader(bytes).at(4)?, [0; 14]);
    fields.iter_mut().try_for_each(|field| reader.size().map(|size| *field = size))?;
    let [version, width, height, frame_bytes, skins, vertices, uvs, triangles, _, frames, starts @ ..] =
        fields;
    if version != 8 {
        return Err(format!("the version is {version}, and only 8 is read"));
    } else if !(1..=MAX_TRIANGLES).contains(&triangles)
        || !(1..=MAX_VERTICES).contains(&frames.saturating_mul(vertices))
    {
        let limits =
            format!("1 to {MAX_TRIANGLES} triangles, and 1 to {MAX_VERTICES} vertices in all frames");
        return Err(format!(
            "there are {triangles} triangles and {frames} frames of {vertices} vertices; the limits are {limits}"
        ));
    } else if frame_bytes < 40 + 4 * vertices {
        return Err(format!("a frame of {frame_bytes} bytes cannot hold {vertices} vertices"));
    }
    let lists = [0, 1, 2, 3].map(|at| List { start: starts[at], count: [skins, uvs, triangles, frames][at] });
    Ok(Header {
        skin_size: Vec2::new(width as f32, height as f32).max(Vec2::ONE),
        frame_bytes,
        vertices,
        lists,
    })
}

fn triangles(bytes: &[u8], header: &Header) -> Result<Soup, Cause> {
    let to_uv = |&[a, b, c, d]: &[u8; 4]| {
        (Vec2::from([[a, b], [c, d]].map(|pair| f32::from(i16::from_le_bytes(pair)))) + 0.5)
            / header.skin_size
    };
    let mut soup =
        Soup { uvs: header.lists[1].records(bytes)?.iter().map(to_uv).collect(), ..Soup::default() };
    soup.uvs.resize(soup.uvs.len().max(1), Vec2::ZERO);
    for (number, record) in header.lists[2].records::<12>(bytes)?.iter().enumerate() {
        // The corners run clockwise in the file.
        let [positions, uvs] = [[0, 4, 2], [6, 10, 8]]
            .map(|three| three.map(|at| u32::from(u16::from_le_bytes([record[at], record[at + 1]]))));
        if positions.iter().any(|&at| at as usize >= header.vertices)
            || uvs.iter().any(|&at| at as usize >= soup.uvs.len())
        {
            return Err(format!(
                "triangle {number} names a vertex or a texture coordinate that does not exist"
            ));
        }
        soup.faces.push(Face { positions, normals: positions, uvs, material: 0 });
    }
    Ok(soup)
}

fn add_frame(bytes: &[u8], header: &Header, number: usize, key_frames: &mut KeyFrames) -> Result<(), Cause> {
    let mut frame = Reader(bytes).at(header.lists[3].start)?.at(number.saturating_mul(header.frame_bytes))?;
    let numbers = Vec::from_iter(frame.records(6)?.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    if !numbers.iter().all(|number| number.abs() <= 1e6) {
        return Err("its scale or its offset is NaN or beyond ±1e6".into());
    }
    let (scale, offset, name) =
        (Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]), text_of(frame.take(16)?));
    let position = |&[x, y, z, _]: &[u8; 4]| Vec3::from([x, y, z].map(f32::from)) * scale + offset;
    let positions = Vec::from_iter(frame.records(header.vertices)?.iter().map(position));
    let bounds = Aabb::around(positions.iter().copied());
    key_frames.frames.push((positions, bounds));

    // A frame's name is its animation's and then a number of up to two digits: `run6`, or `pain304` of `pain3`.
    let digits = name.bytes().rev().take(2).take_while(u8::is_ascii_digit).count();
    let name = name[..name.len() - digits].trim_end_matches(['_', '.', ' ']);
    match key_frames.animations.last_mut().filter(|last| last.name == name) {
        Some(last) => last.frames.end += 1,
        None => key_frames.animations.push(Animation { name: name.into(), frames: number..number + 1 }),
    }
    Ok(())
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

/// The skin that the file names, in any picture format. Failing that, it is one named like the model, or `skin`.
fn find_skin(files: &dyn Files, path: &Path, name: Option<&str>) -> Result<PathBuf, Error> {
    let stems = name.iter().map(Path::new).chain(path.file_name().map(Path::new)).chain([Path::new("skin")]);
    let mut names = stems
        .flat_map(|stem| ["pcx", "png", "tga", "jpg", "bmp"].map(|extension| stem.with_extension(extension)));
    let found = name
        .and_then(|name| files.find(path, name))
        .or_else(|| names.find_map(|name| files.find(path, &name.to_string_lossy())));
    let wanted = name.map(String::from).unwrap_or_else(|| {
        path.with_extension("pcx").file_name().unwrap_or_default().to_string_lossy().into()
    });
    found.ok_or_else(|| Error::new(path, format!("the skin `{}` is missing", excerpt(&wanted))))
}
