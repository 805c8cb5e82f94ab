//! Quake II's models. The first key frame is the mesh at rest, and each key frame is a morph target of that.
//!
//! The file also picks each vertex's normal from a table in the game. Here normals are computed from the triangles.

mod file;
mod skin;

use std::ops::Range;
use std::path::Path;

use glam::{DAffine3, Vec3};

use crate::load::error::{Error, Warnings};
use crate::load::files::Files;
use crate::load::mesh::clips::{morph_target, name_after_file};
use crate::load::mesh::colours::DEFAULT_GREY;
use crate::load::mesh::textures::{cut_holes, texture_as_used};
use crate::load::options::Options;
use crate::load::picture;
use crate::mesh::animation::{
    Channel, Clip, FRAMES_PER_SECOND, Interpolation, Joint, JointWeight, Keys, MeshVertex, Property, Rig,
    Skeleton, SkeletonNode, Skin,
};
use crate::mesh::{Face, Soup};
use crate::palette::{HALF_ALPHA, Texture};
use crate::scene::Model;
use file::{Md2File, Md2Frame};

pub fn read(files: &dyn Files, path: &Path, options: &Options) -> Result<Model, Error> {
    let mut file = file::read(files, path)?;
    let mut clips = group_into_clips(&file.frames, 0);
    for second_path in &options.animation_files {
        add_second_file(files, second_path, &mut file, &mut clips)?;
    }
    let rig = build_rig(&file, clips);

    let mut warnings = Warnings::default();
    let picture = match &options.skin {
        Some(skin_path) => Ok(picture::read(files, skin_path)?),
        None => skin::find(files, path, &file).and_then(|skin_path| picture::read(files, &skin_path)),
    };
    let positions = rig.skin.vertices.iter().map(|vertex| vertex.position).collect();
    let normals = rig.skin.vertices.iter().map(|vertex| vertex.normal).collect();
    let mut soup = Soup { positions, normals, ..file.soup };
    let texture = match picture {
        Ok(mut picture) => {
            cut_holes(&mut picture, HALF_ALPHA.into());
            let faces: Vec<&Face> = soup.faces.iter().collect();
            texture_as_used(&soup, &faces, picture, &[])
        }
        Err(error) => {
            warnings.add(error);
            Texture::plain(DEFAULT_GREY)
        }
    };
    soup.materials.push(texture);
    Ok(Model::with_rig(rig, soup, Vec3::ZERO, warnings.into_list()))
}

/// Adds the frames of another MD2 of the same mesh.
fn add_second_file(
    files: &dyn Files,
    path: &Path,
    model: &mut Md2File,
    clips: &mut Vec<Clip>,
) -> Result<(), Error> {
    let frames = file::read(files, path)?.frames;
    let found = frames[0].positions.len();
    let needed = model.frames[0].positions.len();
    if found != needed {
        return Err(Error::new(
            path,
            format!("has {found} vertices, but the model that is to play it has {needed}"),
        ));
    }
    let frame_count = model.frames.len() + frames.len();
    file::check_frame_count(frame_count, model.soup.faces.len()).map_err(|cause| Error::new(path, cause))?;

    let first_new = clips.len();
    clips.extend(group_into_clips(&frames, model.frames.len()));
    name_after_file(clips, first_new, path);
    model.frames.extend(frames);
    Ok(())
}

/// The clips of some frames, of which the first is to be number `first_frame`. They have no channels yet.
fn group_into_clips(frames: &[Md2Frame], first_frame: usize) -> Vec<Clip> {
    let mut clips: Vec<Clip> = Vec::new();
    let mut previous_number = None;
    for (frame, Md2Frame { name, .. }) in (first_frame..).zip(frames) {
        let (stem, digits) =
            name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        let number: Option<u64> = digits.parse().ok();
        let is_next = number.is_some() && previous_number.map(|previous| previous + 1) == number;
        previous_number = number;

        // Quake II has `pain101` to `pain104` and then `pain201`, but others count from `run001` to past `run100`.
        let clip_number = digits[..digits.len().saturating_sub(2)].trim_start_matches('0');
        let stem_name = stem.trim_end_matches(['_', '.', ' ']);
        let clip_name =
            if clip_number.is_empty() { stem_name.into() } else { format!("{stem}{clip_number}") };
        match clips.last_mut() {
            Some(clip) if clip.name == clip_name || (clip.name == stem_name && is_next) => {
                clip.frames.end += 1
            }
            _ => clips.push(Clip {
                name: clip_name,
                frames: frame..frame + 1,
                seconds: 0.0,
                closes_loop: true,
                channels: Vec::new(),
            }),
        }
    }
    clips
}

/// A rig of one node, which has all the vertices and all the morph targets.
fn build_rig(file: &Md2File, mut clips: Vec<Clip>) -> Rig {
    let triangles: Vec<[u32; 3]> = file.soup.faces.iter().map(|face| face.positions).collect();
    let vertices_of = |frame: &Md2Frame| -> Vec<MeshVertex> {
        let normals = vertex_normals(&frame.positions, &triangles);
        frame
            .positions
            .iter()
            .zip(normals)
            .map(|(&position, normal)| MeshVertex { position, normal })
            .collect()
    };
    let mut skin = Skin::default();
    for vertex in vertices_of(&file.frames[0]) {
        skin.push(vertex, &[JointWeight { joint: 0, weight: 1.0 }]);
    }

    let mut node = SkeletonNode::new(0, DAffine3::IDENTITY);
    node.rest_weights = vec![0.0; file.frames.len()];
    for (index, frame) in file.frames.iter().enumerate() {
        let mut offsets = vertices_of(frame);
        for (offset, at_rest) in offsets.iter_mut().zip(&skin.vertices) {
            offset.position -= at_rest.position;
            offset.normal -= at_rest.normal;
        }
        if let Some(target) = morph_target(0, &offsets) {
            node.morph_targets.push((index, target));
        }
    }

    for clip in &mut clips {
        let keys = keys_of(clip.frames.clone(), file.frames.len());
        clip.seconds = clip.frames.len() as f32 / FRAMES_PER_SECOND;
        clip.channels.push(Channel { node: 0, property: Property::Weights, keys });
    }
    let joints = vec![Joint { node: 0, part: 0, inverse_bind: DAffine3::IDENTITY }];
    Rig { skeleton: Skeleton { nodes: vec![node] }, joints, skin, clips }
}

/// A normal for each position: the mean of the normals of the triangles that meet there, weighted by their areas.
fn vertex_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        let [a, b, c] = corners.map(|vertex| positions[vertex as usize]);
        let area_vector = (b - a).cross(c - a);
        for &vertex in corners {
            sums[vertex as usize] += area_vector;
        }
    }
    sums.iter().map(|sum| sum.normalize_or(Vec3::Z)).collect()
}

/// Keys that give each of some `frames` the whole weight in turn, and then the first again.
fn keys_of(frames: Range<usize>, target_count: usize) -> Keys {
    let key_count = frames.len() + 1;
    let times = (0..key_count).map(|key| key as f32 / FRAMES_PER_SECOND).collect();
    let mut components = vec![0.0; key_count * target_count];
    for (key, frame) in frames.cycle().take(key_count).enumerate() {
        components[key * target_count + frame] = 1.0;
    }
    Keys { interpolation: Interpolation::Linear, times, width: target_count, components }
}
