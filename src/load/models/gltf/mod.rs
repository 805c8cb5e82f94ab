//! glTF 2.0, as JSON or as a binary GLB. All its meshes become one, and its tree of nodes becomes that one's skeleton.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`json`], [`deserialise`], [`split`] | The objects of the JSON |
//! | [`file`](mod@file), [`accessors`] | The bytes that the JSON points to, and the numbers in them |
//! | [`draco`] | Decodes compressed primitives, so that no other step meets one |
//! | [`nodes`] | Which nodes are in the scene, and where |
//! | [`totals`] | Counts the model against the limits, before anything is built |
//! | [`geometry`], [`primitive`], [`joints`] | Copies each node's triangles, and binds their vertices to joints |
//! | [`clips`], [`animation_json`] | Animations |
//! | [`materials`], [`pictures`], [`mixing`] | Colours and textures |

mod accessors;
mod animation_json;
mod clips;
mod deserialise;
mod draco;
mod file;
mod geometry;
mod joints;
mod json;
mod materials;
mod mixing;
mod nodes;
mod pictures;
mod primitive;
mod split;
mod totals;

use std::collections::BTreeSet;
use std::path::Path;

use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings};
use crate::load::files::Files;
use crate::load::options::Options;
use crate::scene::Model;
use clips::ClipReader;
use file::GltfFile;
use geometry::SceneGeometry;
use json::GltfDocument;
use totals::SceneTotals;

pub fn read(files: &dyn Files, path: &Path, options: &Options) -> Result<Model, Error> {
    let mut warnings = Warnings::default();
    let mut file = GltfFile::open(files, path)?;
    draco::decompress(&mut file).map_err(|cause| Error::new(path, cause))?;
    let geometry = read_scene(&file, &mut warnings);
    let SceneGeometry { mut rig, soup, origin, .. } = geometry.map_err(|cause| Error::new(path, cause))?;
    for second_path in &options.animation_files {
        let added =
            clips::add_from_second_file(&GltfFile::open(files, second_path)?, &mut rig, &mut warnings);
        added.map_err(|cause| Error::new(second_path, cause))?;
    }
    Ok(Model { is_in_metres: true, ..Model::with_rig(rig, soup, origin, warnings.into_list()) })
}

fn read_scene(file: &GltfFile, warnings: &mut Warnings) -> Result<SceneGeometry, Cause> {
    let json = &file.json;
    let scene_nodes = nodes::in_scene(json).map_err(|cause| format!("the tree of nodes: {cause}"))?;
    let totals = SceneTotals::new(json, &scene_nodes)?;
    if totals.counts.triangles == 0 {
        return Err(nothing_to_draw(json, &totals));
    }
    clips::check_limits(json)?;
    let materials = materials::read_all(json)?;
    materials::add_warnings(json, file.path, warnings);
    let pictures = pictures::list(file, &materials, &totals.materials, warnings)?;

    let mut geometry = geometry::build(file, &materials, &scene_nodes, totals.counts)?;
    let SceneGeometry { rig, soup, places, .. } = &mut geometry;
    let mut left_out = BTreeSet::new();
    ClipReader { file, places, warnings, left_out: &mut left_out }.add_to(rig)?;
    if rig.clips.is_empty() && soup.faces.iter().all(|face| soup.area_vector(face).length() == 0.0) {
        return Err(nothing_to_draw(json, &totals));
    }
    pictures::apply(file, &materials, &pictures, soup, warnings);
    file.record_names();

    left_out.extend(materials::left_out(&materials, &totals.materials));
    if totals.has_points_or_lines {
        left_out.insert("points and lines");
    }
    if !left_out.is_empty() {
        let left_out: Vec<&str> = left_out.into_iter().collect();
        warnings.add(Error::at(file.path, "left out", left_out.join("; ")));
    }
    Ok(geometry)
}

fn nothing_to_draw(json: &GltfDocument, totals: &SceneTotals) -> Cause {
    if totals.has_points_or_lines {
        "has only points and lines, which are not drawn".into()
    } else if !json.animations.is_empty() {
        "has no triangles, only animations: give it to a model with `animations_from`".into()
    } else {
        "has no triangles in its scene".into()
    }
}
