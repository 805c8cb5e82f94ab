//! The tree of nodes: which of them are in the scene, and where.

use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::json::{GltfDocument, GltfNode, ItemIndex, item};
use crate::load::bytes::Cause;
use crate::mesh::animation::{LocalTransform, Skeleton, SkeletonNode};

/// A node that is in the scene.
#[derive(Clone, Copy)]
pub struct SceneNode {
    pub index: ItemIndex,
    parent: Option<ItemIndex>,
    /// Whether its mesh shows. The file can hide a node, with all that are under it.
    pub is_visible: bool,
}

/// The nodes of the scene, each after its parent.
pub fn in_scene(json: &GltfDocument) -> Result<Vec<SceneNode>, Cause> {
    let mut stack: Vec<SceneNode> =
        roots(json)?.into_iter().map(|index| SceneNode { index, parent: None, is_visible: true }).collect();
    let mut is_visited = vec![false; json.nodes.len()];
    let mut scene_nodes = Vec::new();

    while let Some(mut scene_node) = stack.pop() {
        let index = scene_node.index;
        let node = item(&json.nodes, "node", index)?;
        if is_visited[index as usize] {
            return Err(format!("node {index} contains itself, or has two parents"));
        }
        is_visited[index as usize] = true;
        scene_node.is_visible &= node.is_visible();
        scene_nodes.push(scene_node);
        for &child in &node.children {
            stack.push(SceneNode { index: child, parent: Some(index), is_visible: scene_node.is_visible });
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

/// The skeleton, and for each of the file's nodes its index there. After its root come the `scene_nodes`, in their order.
pub fn skeleton(json: &GltfDocument, scene_nodes: &[SceneNode]) -> (Skeleton, Vec<Option<usize>>) {
    let y_up_to_z_up = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y);
    let mut nodes = vec![SkeletonNode::new(0, DAffine3::from_mat3(y_up_to_z_up))];
    let mut places = vec![None; json.nodes.len()];
    for &SceneNode { index, parent, .. } in scene_nodes {
        let parent = parent.and_then(|parent| places[parent as usize]).unwrap_or(0);
        places[index as usize] = Some(nodes.len());
        nodes.push(skeleton_node(&json.nodes[index as usize], parent));
    }
    (Skeleton { nodes }, places)
}

fn skeleton_node(node: &GltfNode, parent: usize) -> SkeletonNode {
    let name = node.name.clone();
    if let Some(matrix) = &node.matrix {
        let matrix = DAffine3::from_mat4(DMat4::from_cols_array(matrix));
        return SkeletonNode { name, ..SkeletonNode::new(parent, matrix) };
    }
    let scale = node.scale.unwrap_or([1.0; 3]);
    let rotation = node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let rest = LocalTransform::new(scale, rotation, node.translation.unwrap_or_default());
    SkeletonNode { name, rest, ..SkeletonNode::new(parent, rest.matrix()) }
}
