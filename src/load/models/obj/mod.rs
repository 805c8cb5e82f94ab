//! Wavefront OBJ files, including the malformed ones that real exporters write.
//!
//! `tobj` parses the geometry and the materials. It gets a well-formed file's lines as they are. It is strict, and its
//! errors name no line, so a file that it cannot take is read again, and each line is repaired or else refused.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`statements`] | Splits the text into statements, without comments |
//! | [`parse`], [`stream`] | Has `tobj` parse the geometry, and notes what `tobj` drops |
//! | [`parts`] | Joins the parts in which a large file was parsed |
//! | [`repair`] | Rewrites the statements of a malformed file |
//! | [`faces`] | Turns polygons into triangles |
//! | [`mtl`], [`materials`], [`textures`] | Material libraries, and their pictures |

mod faces;
mod materials;
mod mtl;
mod parse;
mod parts;
mod repair;
mod statements;
mod stream;
mod textures;

use std::path::Path;

use glam::Vec3;

use crate::load::error::{Error, Warnings};
use crate::load::files::Files;
use crate::load::mesh::colours::{DEFAULT_GREY, flag_vertex_colours, to_rgb};
use crate::load::mesh::far_origin;
use crate::load::mesh::to_z_up;
use crate::load::text;
use crate::math::Aabb;
use crate::mesh::{MaterialFlags, Mesh, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};
use materials::ObjMaterial;
use parse::{ParseFailure, ParsedObj};
use repair::ObjRepairer;

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let parsed = parse_precisely(&text::decode(&files.read(path)?));
    let (obj, origin) = parsed.map_err(|failure| failure.into_error(path))?;
    let mut warnings = Warnings::default();
    obj.add_warnings(path, &mut warnings);
    let materials = materials::read(files, path, &obj.notes.libraries, &obj.notes.materials, &mut warnings);

    let colours = obj.vertex_colours();
    let mut soup = faces::build(obj, &materials);
    let textures = textures::load(files, &soup, &materials, &mut warnings);
    let textures = textures.map_err(|cause| Error::new(path, cause))?;
    let has_picture: Vec<bool> = textures.iter().map(Option::is_some).collect();
    assign_materials(&mut soup, &materials, textures);
    add_vertex_colours(&mut soup, &materials, &has_picture, &colours);

    let mut mesh = Mesh::new(soup);
    if mesh.area == 0.0 {
        return Err(Error::new(path, "has no faces with any area"));
    }
    mesh.origin = to_z_up(origin.into());
    Ok(Model::new(Shape::Mesh(mesh), warnings.into_list()))
}

/// Returns the geometry, and the point in the file's coordinates that its positions are relative to.
///
/// A small model that is far from zero is parsed a second time, with positions relative to its centre.
fn parse_precisely(text: &str) -> Result<(ParsedObj, Vec3), ParseFailure> {
    let parse_repaired = |origin| parse::parse(text, Some(ObjRepairer::new(text, origin)));
    let obj = match parse::parse(text, None) {
        Err(ParseFailure::Malformed) => parse_repaired(Vec3::ZERO)?,
        parsed => parsed?,
    };

    let bounds = Aabb::around(obj.mesh.positions.as_chunks().0.iter().map(|&position| position.into()));
    let Some(centre) = far_origin(bounds) else { return Ok((obj, Vec3::ZERO)) };
    drop(obj);
    Ok((parse_repaired(centre)?, centre))
}

/// Gives each material its texture, or else its plain colour.
fn assign_materials(soup: &mut Soup, materials: &[ObjMaterial], textures: Vec<Option<Texture>>) {
    for (material, texture) in materials.iter().zip(textures) {
        let plain = || Texture::plain(material.colour.map_or(DEFAULT_GREY, to_rgb));
        soup.materials.push(texture.unwrap_or_else(plain));
        soup.material_flags.push(MaterialFlags { opacity: material.opacity, ..MaterialFlags::default() });
    }
}

/// `colours` has the colour of each vertex, and `has_picture` says which materials have one.
fn add_vertex_colours(
    soup: &mut Soup,
    materials: &[ObjMaterial],
    has_picture: &[bool],
    colours: &[Option<Vec3>],
) {
    if colours.is_empty() {
        return;
    }
    // Some files write colours from 0 to 1, and others from 0 to 255.
    let brightest = colours.iter().flatten().map(|colour| colour.max_element()).fold(0.0, f32::max);
    let full_scale = if brightest > 1.5 { 255.0 } else { 1.0 };
    for colour in colours {
        let scaled = colour.map_or(Vec3::ONE, |colour| colour / full_scale);
        soup.colours.push(scaled.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0));
    }

    // A face that has colours and no material shows them as they are, and not on the default grey.
    let white_material = soup.materials.len() as u32;
    soup.materials.push(Texture::plain([255; 3]));
    soup.material_flags.push(MaterialFlags::default());
    for face in &mut soup.faces {
        let has_colour =
            face.positions.iter().any(|&vertex| matches!(colours.get(vertex as usize), Some(Some(_))));
        if has_colour && materials[face.material as usize].colour.is_none() {
            face.material = white_material;
        }
    }

    // A scan often has its colours twice, in a picture and at the vertices. Their product would be too dark.
    flag_vertex_colours(soup);
    for (flags, &has_picture) in soup.material_flags.iter_mut().zip(has_picture) {
        flags.has_vertex_colours &= !has_picture;
    }
}
