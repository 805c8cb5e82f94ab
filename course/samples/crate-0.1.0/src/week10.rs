//! Week 10: culling.

use given::{Camera, NEAR, Plane, Prop, Screen, Sphere, Vec3, View, World};

use crate::week02::view;
use crate::week08::{model_matrix, transform};
use crate::week09::draw_lit_prop;

/// The smallest sphere that holds some points and is centred on the middle of their bounding box. There is at least one point.
pub fn bounding_sphere(points: &[Vec3]) -> Sphere {
    let mut centre = Vec3::default();
    for axis in 0..3 {
        let parts = points.iter().map(|point| point[axis]);
        centre[axis] = (parts.clone().fold(f32::MAX, f32::min) + parts.fold(f32::MIN, f32::max)) / 2.0;
    }
    Sphere { centre, radius: points.iter().map(|&point| (point - centre).length()).fold(0.0, f32::max) }
}

/// The smallest sphere in world space that holds a sphere in a prop's model space.
pub fn place(sphere: Sphere, prop: &Prop) -> Sphere {
    let stretch = prop.scale.x.max(prop.scale.y).max(prop.scale.z);
    Sphere { centre: transform(&model_matrix(prop), sphere.centre), radius: sphere.radius * stretch }
}

/// The smallest sphere that holds two others.
pub fn merge(a: Sphere, b: Sphere) -> Sphere {
    let apart = (b.centre - a.centre).length();
    if apart <= (a.radius - b.radius).abs() {
        return if a.radius > b.radius { a } else { b };
    }
    let radius = (apart + a.radius + b.radius) / 2.0;
    Sphere { centre: b.centre + (a.centre - b.centre).normalised() * (radius - b.radius), radius }
}

/// The planes of the view frustum in world space, in this order: left, right, top, bottom and near.
pub fn frustum(view: &View) -> [Plane; 5] {
    let side = |inwards: Vec3, half_size: f32| {
        let normal = (inwards * view.focal + view.forward * half_size).normalised();
        Plane { normal, offset: -normal.dot(view.eye) }
    };
    let near = Plane { normal: view.forward, offset: -view.forward.dot(view.eye) - NEAR };
    [
        side(view.right, view.centre.x),
        side(-view.right, view.centre.x),
        side(-view.up, view.centre.y),
        side(view.up, view.centre.y),
        near,
    ]
}

/// Whether a sphere is wholly outside at least one of some planes.
pub fn is_outside(planes: &[Plane], sphere: Sphere) -> bool {
    planes.iter().any(|plane| plane.normal.dot(sphere.centre) + plane.offset < -sphere.radius)
}

/// The indices of the spheres that are not outside, in order. Each run of eight spheres is first tested as one merged
/// sphere, and the last run may be shorter. Add one to `tests` for every call of `is_outside`.
pub fn cull(planes: &[Plane], spheres: &[Sphere], tests: &mut usize) -> Vec<usize> {
    let mut is_kept = |sphere: Sphere| {
        *tests += 1;
        !is_outside(planes, sphere)
    };
    let mut kept = Vec::new();
    for (number, group) in spheres.chunks(8).enumerate() {
        if is_kept(group.iter().rev().copied().reduce(merge).unwrap()) {
            kept.extend((8 * number..8 * number + group.len()).filter(|&index| is_kept(spheres[index])));
        }
    }
    kept
}

/// Given: the props that are in view, lit.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let of_meshes = Vec::from_iter(world.meshes.iter().map(|mesh| bounding_sphere(&mesh.positions)));
    let spheres = Vec::from_iter(world.props.iter().map(|prop| place(of_meshes[prop.mesh], prop)));
    for index in cull(&frustum(&view(camera, screen.width, screen.height)), &spheres, &mut 0) {
        draw_lit_prop(screen, world, camera, &world.props[index]);
    }
}
