//! Collision with meshes and voxel models, by their own shapes.
//!
//! The part of a prop from a body's step height up to its head is a wall. Whatever lies under or over the middle of the
//! body is a floor or a ceiling. Both come from clipping the prop's faces to a box.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::{Body, MAX_SINK};
use super::colliders::{Collider, Owner};
use super::collision::{Face, Opening};
use crate::math::{Aabb, Fixed};
use crate::scene::{Cylinder, Scene, Shape, Target};

/// Heights that differ by less than this many map units count as equal.
const EPSILON: f32 = 1.0 / 64.0;

/// The box around a body that extends `half_width` to each side, and `margin` above and below it.
fn box_around(body: &Body, half_width: f32, margin: f32) -> Aabb {
    let (Cylinder { base, height, .. }, half) = (body.cylinder(), Vec2::splat(half_width).extend(margin));
    Aabb { min: base - half, max: base + half + Vec3::Z * height }
}

/// How far a body can rise or sink in one substep.
fn vertical_reach(body: &Body) -> f32 {
    body.step_height + 2.0 * MAX_SINK.to_num::<f32>()
}

/// The indices of the solid props whose bounding spheres are near a body.
pub fn near(scene: &Scene, body: &Body) -> impl Iterator<Item = usize> {
    let space = box_around(body, 1.75 * body.radius, vertical_reach(body));
    let spheres = scene.spheres.iter().enumerate();
    spheres
        .filter(move |(index, sphere)| {
            sphere.centre.clamp(space.min, space.max).distance(sphere.centre) < sphere.radius
                && scene.props[*index].prop.solid
                && !scene.bodies.shown_by_props.contains_key(index)
        })
        .map(|(index, _)| index)
}

/// The walls that a prop has for a body. There are none if the body's centre already overlaps one, so that the body
/// cannot get stuck in the prop.
pub fn outline(scene: &Scene, index: usize, body: &Body) -> Vec<Collider> {
    /// A node no larger than this, in map units, is treated as a solid cylinder.
    const MAX_CYLINDER_SIZE: f32 = 6.0;
    let mut space = box_around(body, 1.75 * body.radius, -EPSILON);
    space.min.z += body.step_height.min(body.present_height() - 4.0 * EPSILON) + 2.0 * EPSILON;
    let (owner, mut colliders) = (Owner::Object(Target::Prop(scene.prop_id(index))), Vec::new());
    let mut add = |ends: [Vec3; 2], radius: f32| {
        colliders.push(Collider {
            ends: ends.map(|end| end.xy().as_dvec2()),
            radius: radius.into(),
            pushes: true,
            owner,
        })
    };
    search(scene, index, space, MAX_CYLINDER_SIZE.min(body.radius * 3.0 / 8.0), |piece| match piece {
        Piece::Node(bounds) => add([bounds.centre(); 2], bounds.size().xy().max_element() / 2.0),
        Piece::Face(corners) => edges_of(&clip(corners, space, 2)).for_each(|ends| add(ends, 0.0)),
    });
    let is_outside = colliders
        .iter()
        .all(|collider| collider.distance(body.place.to_dvec2()) > f64::from(body.radius / 16.0));
    if is_outside { colliders } else { Vec::new() }
}

/// Raises an opening's floor to a prop's surface under the body, and lowers its ceiling to the surface over it.
pub fn narrow(opening: &mut Opening, scene: &Scene, index: usize, body: &Body) {
    /// A node no larger than this, in map units, is treated as a solid box.
    const MAX_BOX_SIZE: f32 = 2.0;
    /// The cosine of the steepest slope that a body can climb, which is about 45°.
    const MIN_NORMAL_Z: f32 = 0.7;
    // Only the middle of the body counts. Its rim may rest against a wall of the prop, which is no floor.
    let space = box_around(body, body.radius / 2.0, vertical_reach(body));
    let (feet, head) = (body.feet.to_num::<f32>(), body.feet.to_num::<f32>() + body.present_height());
    let face = Face { owner: Some(Target::Prop(scene.prop_id(index))), ..Face::default() };
    search(scene, index, space, MAX_BOX_SIZE, |piece| {
        let (bounds, is_walkable) = match piece {
            Piece::Node(bounds) => (bounds, true),
            Piece::Face(corners) => {
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
                (
                    Aabb::around(clip(clip(corners, space, 0), space, 1).into_iter()),
                    normal.z.abs() > MIN_NORMAL_Z,
                )
            }
        };
        let [bottom, top] = [bounds.min.z, bounds.max.z].map(Fixed::saturating_from_num);
        if top > opening.floor && top <= feet + EPSILON + if is_walkable { body.step_height } else { 0.0 } {
            (opening.floor, opening.floor_face) = (top, face);
        } else if bottom < opening.ceiling && bottom >= head - EPSILON {
            (opening.ceiling, opening.ceiling_face) = (bottom, face);
        }
    });
}

/// A part of a prop, in world space.
enum Piece {
    /// A node of its BVH or octree that is too small to look into.
    Node(Aabb),
    /// A convex polygon.
    Face(Vec<Vec3>),
}

/// Visits the pieces of a prop that may be within a box. Nodes of up to `detail` map units are not divided.
fn search(scene: &Scene, index: usize, space: Aabb, detail: f32, mut visit: impl FnMut(Piece)) {
    let (placed, mut nodes, mut faces) = (&scene.props[index], Vec::new(), Vec::new());
    let mut enters = |bounds: Aabb| {
        let bounds = bounds.placed(&placed.to_world);
        let is_small = bounds.size().max_element() <= detail;
        nodes.extend((is_small && bounds.overlaps(space)).then_some(Piece::Node(bounds)));
        !is_small && bounds.overlaps(space)
    };
    let mut add = |corners: &[Vec3]| {
        let corners = corners.iter().map(|&corner| placed.to_world.transform_point3(corner));
        faces.extend(Aabb::around(corners.clone()).overlaps(space).then(|| Piece::Face(corners.collect())));
    };
    match scene.shape_of(index) {
        Shape::Mesh(mesh) => mesh.search(&mut enters, &mut |corners| add(&corners)),
        Shape::Voxels(frames) => {
            let volume = &frames[placed.prop.frame % frames.len()].volume;
            volume.search(&mut enters, &mut |cube| faces_of(cube).for_each(|face| add(&face)));
        }
    }
    nodes.into_iter().chain(faces).for_each(&mut visit);
}

fn faces_of(Aabb { min, max }: Aabb) -> impl Iterator<Item = [Vec3; 4]> {
    (0..6).map(move |face| {
        [[min, min], [max, min], [max, max], [min, max]].map(|[across, up]| {
            let (mut corner, axis) = ([min, max][face % 2], face / 2);
            (corner[(axis + 1) % 3], corner[(axis + 2) % 3]) = (across[(axis + 1) % 3], up[(axis + 2) % 3]);
            corner
        })
    })
}

fn edges_of(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Clips a convex polygon to a box's range along one axis (Sutherland-Hodgman).
fn clip(mut corners: Vec<Vec3>, space: Aabb, axis: usize) -> Vec<Vec3> {
    for (limit, inwards) in [(space.min[axis], 1.0), (space.max[axis], -1.0)] {
        for [from, to] in edges_of(&std::mem::take(&mut corners)) {
            let [before, after] = [from, to].map(|corner| (corner[axis] - limit) * inwards);
            corners.extend((before >= 0.0).then_some(from));
            corners.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
        }
    }
    corners
}
