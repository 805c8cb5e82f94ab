//! MagicaVoxel files: models of up to 256³, placed by a graph of transforms, groups and shapes.
//!
//! The graph is flattened into one volume for each key frame.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`file`](mod@file), [`attributes`] | The chunks of the file, and the dictionaries in them |
//! | [`graph`] | The nodes of the scene graph |
//! | [`flatten`] | Places the models of each frame, and merges them |

mod attributes;
mod file;
mod flatten;
mod graph;

use std::path::Path;

use glam::{UVec3, Vec3};

use crate::load::error::Error;
use crate::load::files::Files;
use crate::palette::Opacity;
use crate::scene::{Model, Shape, VoxelFrame};
use crate::voxel::{OctreeBuilder, Volume};
use file::VoxFile;

const MAX_FRAMES: usize = 1024;

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    file::check_header(path, &files.read_part(path, 0, file::HEADER_BYTES as u64)?)?;
    let bytes = files.read(path)?;
    let file = VoxFile::parse(path, &bytes)?;

    let mut warnings = Vec::new();
    let mut times = file.key_times();
    if times.len() > MAX_FRAMES {
        times.truncate(MAX_FRAMES);
        warnings.push(format!("{}: only the first {MAX_FRAMES} frames are loaded", path.display()));
    }
    let mut frames = build_frames(path, &file, &times)?;
    for frame in &mut frames {
        frame.volume.glows = file.glows;
    }

    if let Some(opacity) = file.mean_glass_opacity() {
        warnings.push(format!("{}: its glass has one opacity and no refraction", path.display()));
        for frame in &mut frames {
            let solid = frame.volume.filtered(|number| !file.glass.contains_key(&number));
            let glass = frame.volume.filtered(|number| file.glass.contains_key(&number));
            frame.layers = vec![(solid, Opacity::OPAQUE), (glass, Opacity::new(opacity))];
        }
    }
    Ok(Model::new(Shape::Voxels(frames), warnings))
}

fn build_frames(path: &Path, file: &VoxFile, times: &[i32]) -> Result<Vec<VoxelFrame>, Error> {
    let in_graph = |cause| Error::at(path, "the scene graph", cause);
    let arrangements = flatten::arrange(file, times).map_err(in_graph)?;
    if arrangements.iter().all(Option::is_none) {
        return Err(Error::new(path, "has no visible voxels"));
    }

    let mut frames = Vec::new();
    let mut first_base = None;
    for arrangement in arrangements {
        let Some(arrangement) = arrangement else {
            let volume = Volume::from_builder(OctreeBuilder::new(UVec3::ONE), file.colours, [false; 256]);
            frames.push(VoxelFrame { volume, offset: Vec3::ZERO, layers: Vec::new() });
            continue;
        };
        let volume = arrangement.merge(file.colours).map_err(in_graph)?;
        let base = arrangement.low_corner.as_dvec3() + volume.base().as_dvec3();
        let offset = base - *first_base.get_or_insert(base);
        frames.push(VoxelFrame { volume, offset: offset.as_vec3(), layers: Vec::new() });
    }
    Ok(frames)
}
