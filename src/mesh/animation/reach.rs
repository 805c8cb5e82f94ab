//! One bounding sphere for every pose of a rig, so that a prop can be culled without being posed.
//!
//! However the joints turn, a hand is never farther from the shoulder than the arm is long. So the lengths of the bones
//! are added up from the root, each at the most that any clip makes it. That holds between keys and through any
//! cross-fade. The price is a sphere about twice as wide as one pose needs.

use glam::{DAffine3, DMat3, DVec3};

use super::clip::Property;
use super::keys::Keys;
use super::rig::Rig;
use super::skeleton::SkeletonNode;
use crate::math::{Aabb, Sphere};

/// The extremes that the clips take one node to.
struct NodeLimits {
    least_translation: DVec3,
    greatest_translation: DVec3,
    greatest_scale: f64,
    /// Whether any clip rotates or scales it.
    turns: bool,
    /// The greatest sum of its morph targets' weights, without their signs.
    total_weight: f64,
}

impl NodeLimits {
    fn at_rest(node: &SkeletonNode) -> Self {
        Self {
            least_translation: node.rest.translation,
            greatest_translation: node.rest.translation,
            greatest_scale: stretch_of(node.rest_matrix.matrix3),
            turns: false,
            total_weight: node.rest_weights.iter().map(|&weight| f64::from(weight.abs())).sum(),
        }
    }

    fn widen(&mut self, property: Property, keys: &Keys) {
        self.turns |= matches!(property, Property::Rotation | Property::Scale);
        if property == Property::Rotation {
            return;
        }
        for key in 0..keys.times.len() {
            let mut total_weight = 0.0;
            for component in 0..keys.width {
                let value = keys.value(key, component);
                let overshoot = keys.overshoot(key, component);
                if property == Property::Translation {
                    let least = &mut self.least_translation[component];
                    *least = least.min(value - overshoot);
                    let greatest = &mut self.greatest_translation[component];
                    *greatest = greatest.max(value + overshoot);
                } else if property == Property::Scale {
                    self.greatest_scale = self.greatest_scale.max(value.abs() + overshoot);
                } else {
                    total_weight += value.abs() + overshoot;
                }
            }
            self.total_weight = self.total_weight.max(total_weight);
        }
    }
}

/// Where a node's space can be, in model space.
#[derive(Clone, Copy)]
struct NodeReach {
    /// Its origin stays within `radius` of this point.
    centre: DVec3,
    radius: f64,
    /// Its axes, unless it or an ancestor turns.
    axes: Option<DMat3>,
    /// The most that it stretches any length.
    stretch: f64,
}

impl NodeReach {
    /// The same, moved to a point of the node's space that can be anywhere within `radius` of `centre`.
    fn moved_to(mut self, centre: DVec3, radius: f64) -> Self {
        self.radius += radius * self.stretch;
        match self.axes {
            Some(axes) => self.centre += axes * centre,
            None => self.radius += centre.length() * self.stretch,
        }
        self
    }

    fn of_child(self, child: &SkeletonNode, limits: &NodeLimits) -> Self {
        let middle = limits.least_translation.midpoint(limits.greatest_translation);
        let mut reach = self.moved_to(middle, middle.distance(limits.greatest_translation));
        reach.stretch *= limits.greatest_scale;
        reach.axes = if limits.turns { None } else { self.axes.map(|axes| axes * child.rest_matrix.matrix3) };
        reach
    }
}

/// The sphere in model space.
pub fn sphere_of_all_poses(rig: &Rig) -> Sphere {
    /// The sphere is enlarged by this factor, to allow for rounding.
    const MARGIN: f32 = 1.001;
    /// A sphere of this radius is never culled, and its square still fits a float.
    const MAX_RADIUS: f32 = 1e18;

    let nodes = &rig.skeleton.nodes;
    let mut limits: Vec<NodeLimits> = nodes.iter().map(NodeLimits::at_rest).collect();
    for channel in rig.clips.iter().flat_map(|clip| &clip.channels) {
        limits[channel.node].widen(channel.property, &channel.keys);
    }

    let model_space =
        NodeReach { centre: DVec3::ZERO, radius: 0.0, axes: Some(DMat3::IDENTITY), stretch: 1.0 };
    let mut reaches: Vec<NodeReach> = Vec::new();
    let mut morph_distances = Vec::new();
    for (node, limits) in nodes.iter().zip(&limits) {
        let parent = reaches.get(node.parent).unwrap_or(&model_space);
        reaches.push(parent.of_child(node, limits));
        morph_distances.push(limits.total_weight * longest_offset(node));
    }

    // A skinned vertex is a weighted mean of points in its joints' spheres, so it is in any sphere that holds those.
    let mut merged: Option<Sphere> = None;
    for (joint, bounds) in rig.joints.iter().zip(bounds_by_joint(rig)) {
        if bounds == Aabb::EMPTY {
            continue;
        }
        let DAffine3 { matrix3, translation } = joint.inverse_bind;
        let centre = matrix3 * bounds.centre().as_dvec3() + translation;
        let radius = (f64::from(bounds.sphere().radius) + morph_distances[joint.part]) * stretch_of(matrix3);
        let reach = reaches[joint.node].moved_to(centre, radius);
        let sphere = Sphere { centre: reach.centre.as_vec3(), radius: reach.radius as f32 * MARGIN };
        merged = Some(merged.map_or(sphere, |merged| merged.merge(sphere)));
    }
    match merged {
        Some(sphere) if sphere.centre.length() + sphere.radius < MAX_RADIUS => sphere,
        _ => Sphere { radius: MAX_RADIUS, ..Sphere::default() },
    }
}

/// For each joint, the box around the vertices that it pulls on, in the bind pose.
fn bounds_by_joint(rig: &Rig) -> Vec<Aabb> {
    let mut boxes = vec![Aabb::EMPTY; rig.joints.len()];
    for (index, vertex) in rig.skin.vertices.iter().enumerate() {
        for weight in rig.skin.weights_of(index) {
            boxes[weight.joint as usize].include(vertex.position);
        }
    }
    boxes
}

/// The farthest that one of a node's morph targets moves a vertex.
fn longest_offset(node: &SkeletonNode) -> f64 {
    let offsets = node.morph_targets.iter().flat_map(|(_, target)| &target.offsets);
    offsets.map(|offset| offset.position.length_squared()).fold(0.0, f32::max).sqrt().into()
}

/// No length is stretched by more than this factor. It is exact if the matrix does not shear.
fn stretch_of(matrix: DMat3) -> f64 {
    let dot_products = (matrix.transpose() * matrix).abs();
    (dot_products * DVec3::ONE).max_element().sqrt()
}
