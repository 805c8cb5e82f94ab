//! The tree of nodes: which of them are in the scene, and where.

use glam::{DMat4, DQuat, Quat, Vec3};

use super::json::{GltfDocument, GltfNode, ItemIndex, item};
use crate::load::bytes::Cause;

/// A node that is in the scene.
#[derive(Clone, Copy)]
pub struct SceneNode {
    pub index: ItemIndex,
    parent: Option<ItemIndex>,
}

/// The nodes of the scene, each after its parent.
pub fn in_scene(json: &GltfDocument) -> Result<Vec<SceneNode>, Cause> {
    let mut stack: Vec<SceneNode> =
        roots(json)?.into_iter().map(|index| SceneNode { index, parent: None }).collect();
    let mut is_visited = vec![false; json.nodes.len()];
    let mut scene_nodes = Vec::new();

    while let Some(scene_node) = stack.pop() {
        let index = scene_node.index;
        let node = item(&json.nodes, "node", index)?;
        if is_visited[index as usize] {
            return Err(format!("node {index} contains itself, or has two parents"));
        }
        is_visited[index as usize] = true;
        scene_nodes.push(scene_node);
        for &child in &node.children {
            stack.push(SceneNode { index: child, parent: Some(index) });
        }
    }
    Ok(scene_nodes)
}

/// The roots of the default scene, or else of the first scene, or else of all trees.
fn roots(json: &GltfDocument) -> Result<Vec<ItemIndex>, Cause> {
    if json.scene.is_some() || !json.scenes.is_empty() {
        return Ok(item(&json.scenes, "scene", json.scene.unwrap_or(0))?.nodes.clone());
    }
    let mut is_child = vec![false; json.nodes.len()];
    for &child in json.nodes.iter().flat_map(|node| &node.children) {
        if let Some(flag) = is_child.get_mut(child as usize) {
            *flag = true;
        }
    }
    Ok((0..json.nodes.len() as ItemIndex).filter(|&index| !is_child[index as usize]).collect())
}

/// Each node's transform to the scene's space. It is `None` for a node that is not in the scene.
pub fn transforms(json: &GltfDocument, scene_nodes: &[SceneNode]) -> Vec<Option<DMat4>> {
    let mut transforms: Vec<Option<DMat4>> = vec![None; json.nodes.len()];
    for &SceneNode { index, parent } in scene_nodes {
        let parent_to_scene =
            parent.and_then(|parent| transforms[parent as usize]).unwrap_or(DMat4::IDENTITY);
        transforms[index as usize] = Some(parent_to_scene * to_parent(&json.nodes[index as usize]));
    }
    transforms
}

fn to_parent(node: &GltfNode) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return DMat4::from_cols_array(&matrix.map(f64::from));
    }
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |rotation| Quat::from_array(rotation).as_dquat());
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    DMat4::from_scale_rotation_translation(scale.as_dvec3(), rotation, translation.as_dvec3())
}
