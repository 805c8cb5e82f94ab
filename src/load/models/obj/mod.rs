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
use crate::load::mesh::colours::{DEFAULT_GREY, to_rgb};
use crate::load::mesh::far_origin;
use crate::load::mesh::{to_z_up, vertex_colours};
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
    assign_materials(&mut soup, &materials, textures, &colours);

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

/// Gives each material its texture, or else its plain colour, tinted by any colours that its vertices have.
fn assign_materials(
    soup: &mut Soup,
    materials: &[ObjMaterial],
    textures: Vec<Option<Texture>>,
    colours: &[Option<Vec3>],
) {
    let mut tints = Vec::new();
    for (material, texture) in materials.iter().zip(textures) {
        soup.material_flags.push(MaterialFlags { opacity: material.opacity, ..MaterialFlags::default() });
        if let Some(texture) = texture {
            soup.materials.push(texture);
            tints.push(None);
        } else {
            soup.materials.push(Texture::plain(material.colour.map_or(DEFAULT_GREY, to_rgb)));
            tints.push(Some(material.colour.unwrap_or(Vec3::ONE)));
        }
    }
    vertex_colours::bake(soup, colours, &tints);
}
