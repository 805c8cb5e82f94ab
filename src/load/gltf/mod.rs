//! glTF 2.0, as JSON or as a binary GLB. The tree of nodes is flattened into one mesh.
//!
//! `gltf-json` parses the JSON. Its indices and ranges are checked here, where they are used.

mod file;
mod materials;

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};

use super::bytes::Cause;
use super::error::Warnings;
use super::obj::{NONE, bake, fill_in_normals, to_srgb, to_z_up};
use super::{Error, Files};
use crate::mesh::{Face, Finish, Mesh, Soup};
use crate::scene::{Model, Shape};
use file::File;
use materials::Material;

const MAX_TRIANGLES: usize = 20_000_000;
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// The limit on primitives and joints, counted once for each node that uses them.
const MAX_PARTS: usize = 10_000_000;

pub fn read(files: &dyn Files, path: &Path) -> Result<Model, Error> {
    let bytes = files.read(path)?;
    let (file, mut warnings) = (File::parse(files, path, &bytes)?, Warnings::default());
    // The last is for primitives that name none.
    let default = gltf_json::Material::default();
    let materials = file.root.materials.iter().chain([&default]).enumerate().map(|(index, own)| {
        Material::new(&file, own).map_err(|cause| Error::at(path, format!("material {index}"), cause))
    });
    let materials = &materials.collect::<Result<Vec<_>, _>>()?;
    let transforms = &transforms(&file).map_err(|cause| Error::at(path, "the tree of nodes", cause))?;
    let (soup, colours, left_out, parts) = Default::default();
    let mut builder = Builder { file: &file, materials, transforms, soup, colours, left_out, parts };
    for (number, (node, transform)) in file.root.nodes.iter().zip(transforms).enumerate() {
        if let Some(transform) = transform {
            builder
                .add_node(node, *transform)
                .map_err(|cause| Error::at(path, format!("node {number}"), cause))?;
        }
    }

    let Builder { mut soup, colours, mut left_out, .. } = builder;
    if soup.faces.iter().all(|face| soup.area_vector(face).length() == 0.0) {
        let cause = if left_out.contains(POINTS_AND_LINES) {
            "has only points and lines, which are not drawn"
        } else {
            "has no triangles in its scene"
        };
        return Err(Error::new(path, cause));
    }
    // A face that has no normals is flat, which is smoothing group 0.
    let groups = vec![0; soup.faces.len()];
    fill_in_normals(&mut soup, &groups);
    materials::apply(&file, materials, &mut soup, &mut warnings);
    let tint = |(own, finish): (&Material, &Finish)| {
        (own.picture.is_none() && finish.opacity.is_opaque()).then_some(own.colour)
    };
    let tints = Vec::from_iter(materials.iter().zip(&soup.finishes).map(tint));
    bake(&mut soup, &colours, &tints);
    soup.finishes
        .push(Finish { is_two_sided: materials.iter().any(|own| own.is_two_sided), ..Finish::default() });
    left_out.extend((!file.root.animations.is_empty()).then_some("animations"));
    if !left_out.is_empty() {
        warnings.add(Error::new(path, format!("left out: {}", Vec::from_iter(left_out).join("; "))));
    }
    Ok(Model::new(Shape::Mesh(Mesh::new(soup)), warnings.into_list()))
}

const POINTS_AND_LINES: &str = "points and lines";

/// Each node's transform to the scene's space. It is `None` for a node that is not in the scene.
fn transforms(file: &File) -> Result<Vec<Option<DMat4>>, Cause> {
    let (root, mut all) = (&file.root, vec![None; file.root.nodes.len()]);
    let roots = match root.scene.or((!root.scenes.is_empty()).then(|| Index::new(0))) {
        Some(scene) => file.get("scene", scene)?.nodes.clone(),
        None => {
            let children =
                BTreeSet::from_iter(root.nodes.iter().flat_map(|node| node.children.iter().flatten()));
            (0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect()
        }
    };
    let mut stack = Vec::from_iter(roots.into_iter().map(|node| (node, DMat4::IDENTITY)));
    while let Some((index, parent)) = stack.pop() {
        let node = file.get("node", index)?;
        let own =
            node.matrix.map(|matrix| DMat4::from_cols_array(&matrix.map(f64::from))).unwrap_or_else(|| {
                let [scale, shift] = [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or_default()]
                    .map(|own| own.map(f64::from).into());
                DMat4::from_scale_rotation_translation(
                    scale,
                    DQuat::from_array(node.rotation.unwrap_or_default().0.map(f64::from)),
                    shift,
                )
            });
        if all[index.value()].replace(parent * own).is_some() {
            return Err(format!("node {index} contains itself, or has two parents"));
        }
        stack.extend(node.children.iter().flatten().map(|&child| (child, parent * own)));
    }
    Ok(all)
}

/// A vertex has the same index in the soup's positions, normals and texture coordinates, and in `colours`.
struct Builder<'a> {
    file: &'a File<'a>,
    materials: &'a [Material],
    transforms: &'a [Option<DMat4>],
    soup: Soup,
    colours: Vec<Option<Vec3>>,
    left_out: BTreeSet<&'static str>,
    parts: usize,
}

impl Builder<'_> {
    fn add_node(&mut self, node: &Node, transform: DMat4) -> Result<(), Cause> {
        let (file, mut joints) = (self.file, Vec::new());
        let Some(mesh) = node.mesh else { return Ok(()) };
        if let Some(skin) = node.skin.map(|skin| file.get("skin", skin)).transpose()? {
            self.left_out.insert("the motion of skins, which stand in their rest pose");
            let inverses = skin
                .inverse_bind_matrices
                .map(|own| file.elements::<16>(own))
                .transpose()?
                .unwrap_or_default();
            joints.extend(skin.joints.iter().enumerate().map(|(at, joint)| {
                let to_scene = self.transforms.get(joint.value()).copied().flatten().unwrap_or_default();
                to_scene * inverses.get(at).map_or(DMat4::IDENTITY, DMat4::from_cols_array)
            }));
        }
        let primitives = &file.get("mesh", mesh)?.primitives;
        self.parts += primitives.len() + joints.len();
        if self.parts > MAX_PARTS {
            return Err(format!("the model is past the limit of {MAX_PARTS} primitives and joints"));
        }
        primitives
            .iter()
            .try_for_each(|own| self.add_primitive(own, transform, &joints))
            .map_err(|cause| format!("mesh {mesh}: {cause}"))
    }

    fn add_primitive(
        &mut self,
        primitive: &Primitive,
        transform: DMat4,
        joints: &[DMat4],
    ) -> Result<(), Cause> {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            self.left_out.insert(POINTS_AND_LINES);
            return Ok(());
        };
        let material =
            primitive.material.map(|own| self.file.get("material", own).map(|_| own.value())).transpose()?;
        let (first, material) = (self.soup.positions.len(), material.unwrap_or(self.materials.len() - 1));
        self.add_vertices(primitive, &self.materials[material], transform, joints)?;
        let (count, stored) = (
            self.soup.positions.len() - first,
            primitive.indices.map(|own| self.file.elements::<1>(own)).transpose()?,
        );
        let indices = stored.map_or_else(
            || Vec::from_iter(0..count),
            |own| own.into_iter().map(|[index]| index as usize).collect(),
        );
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(format!("it has the index {index}, but only {count} vertices"));
        }
        let triangles =
            if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
        if self.soup.faces.len() + triangles > MAX_TRIANGLES {
            return Err("the model is past the limit of 20 million triangles".into());
        }
        let is_mirrored = joints.first().unwrap_or(&transform).determinant() < 0.0;
        for at in 0..triangles {
            let [a, b, c] = match mode {
                Mode::Triangles => [3 * at, 3 * at + 1, 3 * at + 2],
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                _ => [at + 1, at + 2, 0],
            };
            let corners =
                if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|at| (first + indices[at]) as u32);
            let has_normals = corners.iter().all(|&corner| self.soup.normals[corner as usize] != Vec3::ZERO);
            let uvs = if self.materials[material].picture.is_some() { corners } else { [0; 3] };
            self.soup.faces.push(Face {
                positions: corners,
                normals: if has_normals { corners } else { [NONE; 3] },
                uvs,
                material: material as u32,
            });
        }
        Ok(())
    }

    fn add_vertices(
        &mut self,
        primitive: &Primitive,
        material: &Material,
        transform: DMat4,
        joints: &[DMat4],
    ) -> Result<(), Cause> {
        let (file, first, soup) = (self.file, self.soup.positions.len(), &mut self.soup);
        let positions = attribute::<3>(file, primitive, Semantic::Positions)?;
        let normals = attribute::<3>(file, primitive, Semantic::Normals)?;
        if first + positions.len() > MAX_VERTICES {
            return Err("the model is past the limit of 60 million vertices".into());
        }
        let [bones, weights] = [Semantic::Joints(0), Semantic::Weights(0)]
            .map(|own| if joints.is_empty() { Ok(Vec::new()) } else { attribute::<4>(file, primitive, own) });
        let (bones, weights, for_normals) =
            (bones?, weights?, |own| DMat3::from_mat4(own).inverse().transpose());
        let rigid = (transform, for_normals(transform));
        for (at, &position) in positions.iter().enumerate() {
            // A skinned vertex follows a weighted sum of its joints, and not its own node.
            let (transform, normal_transform) =
                bones.get(at).zip(weights.get(at)).map_or(rigid, |(bones, weights)| {
                    let sum = bones
                        .iter()
                        .zip(weights)
                        .filter_map(|(&bone, &weight)| Some(*joints.get(bone as usize)? * weight))
                        .sum();
                    (sum, for_normals(sum))
                });
            let position = (transform * DVec3::from(position).extend(1.0)).truncate();
            if !position.abs().cmple(DVec3::splat(1e9)).all() {
                return Err(format!("vertex {at} is NaN or beyond ±1e9"));
            }
            let normal = (normal_transform * DVec3::from(normals.get(at).copied().unwrap_or_default()))
                .normalize_or_zero();
            soup.positions.push(to_z_up(position.as_vec3().into()));
            soup.normals.push(to_z_up(normal.as_vec3().into()));
        }
        if let Some(mapping) = &material.picture {
            let stored = attribute::<2>(file, primitive, Semantic::TexCoords(mapping.set))?;
            soup.uvs.resize(first, Default::default());
            soup.uvs
                .extend((0..positions.len()).map(|at| {
                    mapping.uv(DVec2::from(stored.get(at).copied().unwrap_or_default()).as_vec2())
                }));
        }
        let colours = attribute::<3>(file, primitive, Semantic::Colors(0))?;
        if colours.as_flattened().iter().any(|&channel| channel < 0.99) {
            self.left_out.extend(material.picture.as_ref().map(|_| "vertex colours under a picture"));
            self.colours.resize(first, None);
            let to_colour = |own: &[f64; 3]| {
                Some(DVec3::from(*own).as_vec3().max(Vec3::ZERO).min(Vec3::ONE).map(to_srgb))
            };
            self.colours.extend(colours.iter().take(positions.len()).map(to_colour));
        }
        Ok(())
    }
}

/// It is empty if the primitive lacks that attribute.
fn attribute<const N: usize>(
    file: &File,
    primitive: &Primitive,
    semantic: Semantic,
) -> Result<Vec<[f64; N]>, Cause> {
    primitive.attributes.get(&Valid(semantic)).map_or(Ok(Vec::new()), |&accessor| file.elements(accessor))
}
