//! Wavefront OBJ files, including the malformed ones that real exporters write.
//!
//! `tobj` parses the geometry and the materials, but it needs well-formed text, and it keeps neither line numbers
//! nor smoothing groups. So `sanitise` rewrites each statement before `tobj` sees it, and records what `tobj` drops.
//! `surface` then combines the two into triangles.

mod materials;
mod mtl;
mod parse;
mod sanitise;
mod statements;
mod surface;
mod textures;

use std::path::Path;

use glam::Vec3;

use super::error::Warnings;
use super::mesh::{colours::to_rgb, to_z_up, vertex_colours::bake};
use super::{Error, Files, text};
use crate::mesh::{Finish, Mesh, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};
use materials::ObjMaterial;

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let mut warnings = Warnings::default();
    let (parts, mut metadata) = parse::parse(path, &text::decode(&files.read(path)?), &mut warnings)?;
    if metadata.polygons.is_empty() {
        return Err(Error::new(path, "has no faces: expected `f` lines with three or more corners"));
    }
    let materials = materials::read(files, path, &metadata.libraries, &metadata.materials, &mut warnings);
    let (origin, colours) = (to_z_up(metadata.origin.into()), std::mem::take(&mut metadata.colours));
    let mut soup = surface::build(parts, metadata, &materials);
    let textures =
        textures::load(files, &soup, &materials, &mut warnings).map_err(|cause| Error::new(path, cause))?;
    assign_textures(&mut soup, &materials, textures, &colours);
    for material in &materials {
        soup.finishes.push(Finish { opacity: material.opacity, ..Finish::default() });
    }
    let mut mesh = Mesh::new(soup);
    if mesh.area == 0.0 {
        return Err(Error::new(path, "has no faces with any area"));
    }
    mesh.origin = origin;
    Ok(Model::new(Shape::Mesh(mesh), warnings.into_list()))
}

/// Gives each material its texture, or else its plain colour, or else its vertices' colours.
fn assign_textures(
    soup: &mut Soup,
    materials: &[ObjMaterial],
    textures: Vec<Option<Texture>>,
    colours: &[Option<Vec3>],
) {
    /// The colour of a face that has no material.
    const DEFAULT_GREY: Vec3 = Vec3::splat(0.8);
    let mut tints = Vec::new();
    for (material, texture) in materials.iter().zip(textures) {
        tints.push(texture.is_none().then(|| material.colour.unwrap_or(Vec3::ONE)));
        let colour = to_rgb(material.colour.unwrap_or(DEFAULT_GREY));
        soup.materials.push(texture.unwrap_or_else(|| Texture::plain(colour)));
    }
    bake(soup, colours, &tints);
}
