//! glTF 2.0, as JSON or as a binary GLB. The tree of nodes is flattened into one mesh.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`json`], [`integers`] | The objects of the JSON |
//! | [`file`](mod@file), [`accessors`] | The bytes that the JSON points to, and the numbers in them |
//! | [`nodes`] | Which nodes are in the scene, and where |
//! | [`totals`] | Counts the model against the limits, before anything is built |
//! | [`geometry`] | Copies each node's triangles |
//! | [`materials`], [`pictures`] | Colours and textures |

mod accessors;
mod file;
mod geometry;
mod integers;
mod json;
mod materials;
mod nodes;
mod pictures;
mod totals;

use std::path::Path;

use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings};
use crate::load::files::Files;
use crate::load::mesh::normals::{FLAT_GROUP, fill_in_normals};
use crate::mesh::{Mesh, Soup};
use crate::scene::{Model, Shape};
use file::GltfFile;
use geometry::SceneGeometry;
use totals::SceneTotals;

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let mut warnings = Warnings::default();
    let soup = read_soup(&GltfFile::open(files, path)?, &mut warnings);
    let soup = soup.map_err(|cause| Error::new(path, cause))?;
    Ok(Model::new(Shape::Mesh(Mesh::new(soup)), warnings.into_list()))
}

fn read_soup(file: &GltfFile, warnings: &mut Warnings) -> Result<Soup, Cause> {
    let json = &file.json;
    let scene_nodes = nodes::in_scene(json).map_err(|cause| format!("the tree of nodes: {cause}"))?;
    let totals = SceneTotals::new(json, &scene_nodes)?;
    if totals.counts.triangles == 0 {
        return Err(nothing_to_draw(&totals));
    }
    let materials = materials::read_all(json)?;
    materials::add_warnings(json, file.path, warnings);
    let pictures = pictures::list(file, &materials, &totals.materials, warnings)?;

    let transforms = nodes::transforms(json, &scene_nodes);
    let SceneGeometry { mut soup, mut left_out } =
        geometry::build(file, &materials, &transforms, totals.counts)?;
    if soup.faces.iter().all(|face| soup.area_vector(face).length() == 0.0) {
        return Err(nothing_to_draw(&totals));
    }
    let groups = vec![FLAT_GROUP; soup.faces.len()];
    fill_in_normals(&mut soup, &groups);
    pictures::apply(file, &materials, &pictures, &mut soup, warnings);
    file.record_names();

    left_out.extend(materials::left_out(&materials, &totals.materials));
    if totals.has_points_or_lines {
        left_out.insert("points and lines");
    }
    if !json.animations.is_empty() {
        left_out.insert("animations");
    }
    if !left_out.is_empty() {
        let left_out: Vec<&str> = left_out.into_iter().collect();
        warnings.add(Error::at(file.path, "left out", left_out.join("; ")));
    }
    Ok(soup)
}

fn nothing_to_draw(totals: &SceneTotals) -> Cause {
    if totals.has_points_or_lines {
        "has only points and lines, which are not drawn".into()
    } else {
        "has no triangles in its scene".into()
    }
}
