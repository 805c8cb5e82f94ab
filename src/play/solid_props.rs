//! Collision with meshes and voxel models, by their own shapes.
//!
//! The part of a prop from a body's step height up to its head is a wall. Whatever lies under or over the middle of the
//! body is a floor or a ceiling. Both come from clipping the prop's faces to a box.

use glam::{Vec2, Vec3};

use super::body::{Body, MAX_SINK};
use super::clearance::{Clearance, ClearanceFace};
use super::colliders::{Collider, ColliderOwner, REACH_IN_RADII};
use crate::math::{Aabb, Fixed};
use crate::scene::{Cylinder, Scene, Shape, Target};

/// Heights that differ by less than this many map units count as equal.
const EPSILON: f32 = 1.0 / 64.0;

const X_AXIS: usize = 0;
const Y_AXIS: usize = 1;
const Z_AXIS: usize = 2;

/// The box around a body that extends `half_width` to each side, and `margin` above and below it.
fn box_around(body: &Body, half_width: f32, margin: f32) -> Aabb {
    let Cylinder { base, height, .. } = body.cylinder();
    let extent = Vec2::splat(half_width).extend(margin);
    Aabb { min: base - extent, max: base + extent + Vec3::Z * height }
}

/// How far a body can rise or sink in one substep.
fn vertical_reach(body: &Body) -> f32 {
    body.step_height + 2.0 * MAX_SINK.to_num::<f32>()
}

/// The indices of the solid props whose bounding spheres are near a body. A prop that shows a body is not among them,
/// since it collides as that body's cylinder.
pub fn near(scene: &Scene, body: &Body) -> Vec<usize> {
    let space = box_around(body, REACH_IN_RADII * body.radius, vertical_reach(body));
    scene.prop_grid.list_within(space.min.truncate(), space.max.truncate(), &|index| {
        let sphere = scene.spheres[index];
        let is_near = sphere.centre.clamp(space.min, space.max).distance(sphere.centre) < sphere.radius;
        is_near && scene.props[index].prop.solid && !scene.bodies.shown_by_props.contains(index)
    })
}

/// The walls that a prop has for a body. There are none if the body's centre already overlaps one, so that the body
/// cannot get stuck in the prop.
pub fn outline(scene: &Scene, index: usize, body: &Body) -> Vec<Collider> {
    /// A node no larger than this, in map units, is treated as a solid cylinder.
    const MAX_CYLINDER_SIZE: f32 = 6.0;

    let mut space = box_around(body, REACH_IN_RADII * body.radius, -EPSILON);
    let step_height = body.step_height.min(body.present_height() - 4.0 * EPSILON);
    space.min.z += step_height + 2.0 * EPSILON;
    let pieces = pieces_within(scene, index, space, MAX_CYLINDER_SIZE.min(body.radius * 3.0 / 8.0));

    let owner = ColliderOwner::Object(Target::Prop(scene.prop_id(index)));
    let collider = |ends: [Vec3; 2], radius: f32| Collider {
        ends: ends.map(|end| end.truncate().as_dvec2()),
        radius: radius.into(),
        pushes: true,
        owner,
    };
    let mut colliders = Vec::new();
    for node in pieces.nodes {
        colliders.push(collider([node.centre(); 2], node.size().truncate().max_element() / 2.0));
    }
    for face in pieces.faces {
        for ends in edges_of(&clip(face, space, Z_AXIS)) {
            colliders.push(collider(ends, 0.0));
        }
    }

    let least_distance = f64::from(body.radius / 16.0);
    let is_outside =
        colliders.iter().all(|collider| collider.distance(body.place.to_dvec2()) > least_distance);
    if is_outside { colliders } else { Vec::new() }
}

/// Raises a clearance's floor to a prop's surface under the body, and lowers its ceiling to the surface over it.
pub fn narrow(clearance: &mut Clearance, scene: &Scene, index: usize, body: &Body) {
    /// A node no larger than this, in map units, is treated as a solid box.
    const MAX_BOX_SIZE: f32 = 2.0;
    /// The cosine of the steepest slope that a body can climb, which is about 45°.
    const MIN_NORMAL_Z: f32 = 0.7;

    let feet = body.feet.to_num::<f32>();
    let head = feet + body.present_height();
    let prop_face =
        ClearanceFace { owner: Some(Target::Prop(scene.prop_id(index))), ..ClearanceFace::default() };
    let mut narrow_by_box = |bounds: Aabb, step_height: f32| {
        let bottom = Fixed::saturating_from_num(bounds.min.z);
        let top = Fixed::saturating_from_num(bounds.max.z);
        if top > clearance.floor && top <= feet + EPSILON + step_height {
            clearance.floor = top;
            clearance.floor_face = prop_face;
        } else if bottom < clearance.ceiling && bottom >= head - EPSILON {
            clearance.ceiling = bottom;
            clearance.ceiling_face = prop_face;
        }
    };

    // Only the middle of the body counts. Its rim may rest against a wall of the prop, which is no floor.
    let space = box_around(body, body.radius / 2.0, vertical_reach(body));
    let pieces = pieces_within(scene, index, space, MAX_BOX_SIZE);
    for node in pieces.nodes {
        narrow_by_box(node, body.step_height);
    }
    for face in pieces.faces {
        let normal = (face[1] - face[0]).cross(face[2] - face[0]).normalize_or_zero();
        let step_height = if normal.z.abs() > MIN_NORMAL_Z { body.step_height } else { 0.0 };
        let clipped = clip(clip(face, space, X_AXIS), space, Y_AXIS);
        narrow_by_box(Aabb::around(clipped.into_iter()), step_height);
    }
}

/// Some parts of a prop, in world space.
struct PropPieces {
    /// The nodes of its BVH or octree that are too small to look into.
    nodes: Vec<Aabb>,
    /// Convex polygons.
    faces: Vec<Vec<Vec3>>,
}

/// The pieces of a prop that may be within a box. Nodes of up to `detail` map units are not divided.
fn pieces_within(scene: &Scene, index: usize, space: Aabb, detail: f32) -> PropPieces {
    let instance = &scene.props[index];

    let mut nodes = Vec::new();
    let mut enters_node = |bounds: Aabb| {
        let bounds = bounds.placed(&instance.to_world);
        if !bounds.overlaps(space) {
            return false;
        }
        let is_small = bounds.size().max_element() <= detail;
        if is_small {
            nodes.push(bounds);
        }
        !is_small
    };

    let mut faces = Vec::new();
    let mut add_face = |corners: &[Vec3]| {
        let in_world = corners.iter().map(|&corner| instance.to_world.transform_point3(corner));
        if Aabb::around(in_world.clone()).overlaps(space) {
            faces.push(in_world.collect());
        }
    };

    match scene.shape_of(index) {
        Shape::Mesh(mesh) => {
            scene.posed(index, mesh).search(&mut enters_node, &mut |corners| add_face(&corners))
        }
        Shape::Voxels(frames) => {
            let volume = &frames[instance.prop.frame % frames.len()].volume;
            volume.search(&mut enters_node, &mut |cube| {
                for axis in [X_AXIS, Y_AXIS, Z_AXIS] {
                    add_face(&face_of(cube, axis, cube.min[axis]));
                    add_face(&face_of(cube, axis, cube.max[axis]));
                }
            });
        }
    }
    PropPieces { nodes, faces }
}

/// The corners of the face of a box that lies at a `position` along an `axis`.
fn face_of(Aabb { min, max }: Aabb, axis: usize, position: f32) -> [Vec3; 4] {
    let u_axis = (axis + 1) % 3;
    let v_axis = (axis + 2) % 3;
    let corner = |u: f32, v: f32| {
        let mut corner = Vec3::splat(position);
        corner[u_axis] = u;
        corner[v_axis] = v;
        corner
    };
    [
        corner(min[u_axis], min[v_axis]),
        corner(max[u_axis], min[v_axis]),
        corner(max[u_axis], max[v_axis]),
        corner(min[u_axis], max[v_axis]),
    ]
}

fn edges_of(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// Clips a convex polygon to a box's range along one axis.
fn clip(corners: Vec<Vec3>, space: Aabb, axis: usize) -> Vec<Vec3> {
    let above_min = clip_to_half_space(&corners, |corner| corner[axis] - space.min[axis]);
    clip_to_half_space(&above_min, |corner| space.max[axis] - corner[axis])
}

/// The part of a convex polygon whose `depth` is not negative (Sutherland-Hodgman).
fn clip_to_half_space(corners: &[Vec3], depth: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for [from, to] in edges_of(corners) {
        let from_depth = depth(from);
        let to_depth = depth(to);
        if from_depth >= 0.0 {
            kept.push(from);
        }
        if from_depth * to_depth < 0.0 {
            kept.push(from.lerp(to, from_depth / (from_depth - to_depth)));
        }
    }
    kept
}
