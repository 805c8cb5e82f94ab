//! Week 10: culling.

use given::{Camera, NEAR, Plane, Prop, Screen, Sphere, Vec3, View, World};

use crate::week02::view;
use crate::week08::{model_matrix, transform};
use crate::week09::draw_lit_prop;

/// The smallest sphere that holds some points and is centred on the middle of their bounding box. There is at least one point.
pub fn bounding_sphere(points: &[Vec3]) -> Sphere {
    let mut low = points[0];
    let mut high = points[0];
    for point in points {
        for axis in 0..3 {
            low[axis] = low[axis].min(point[axis]);
            high[axis] = high[axis].max(point[axis]);
        }
    }
    let centre = (low + high) / 2.0;

    let mut radius: f32 = 0.0;
    for &point in points {
        radius = radius.max((point - centre).length());
    }
    Sphere { centre, radius }
}

/// The smallest sphere in world space that holds a sphere in a prop's model space.
pub fn place(sphere: Sphere, prop: &Prop) -> Sphere {
    let stretch = prop.scale.x.max(prop.scale.y).max(prop.scale.z);
    let centre = transform(&model_matrix(prop), sphere.centre);
    Sphere { centre, radius: sphere.radius * stretch }
}

/// The smallest sphere that holds two others.
pub fn merge(a: Sphere, b: Sphere) -> Sphere {
    let apart = (b.centre - a.centre).length();
    if apart <= (a.radius - b.radius).abs() {
        return if a.radius > b.radius { a } else { b };
    }
    let radius = (apart + a.radius + b.radius) / 2.0;
    let centre = a.centre + (b.centre - a.centre) * ((radius - a.radius) / apart);
    Sphere { centre, radius }
}

/// The planes of the view frustum in world space, in this order: left, right, top, bottom and near.
pub fn frustum(view: &View) -> [Plane; 5] {
    let side = |inwards: Vec3, half_size: f32| {
        let normal = (inwards * view.focal + view.forward * half_size).normalised();
        Plane { normal, offset: -normal.dot(view.eye) }
    };
    let left = side(view.right, view.centre.x);
    let right = side(-view.right, view.centre.x);
    let top = side(-view.up, view.centre.y);
    let bottom = side(view.up, view.centre.y);
    let near = Plane { normal: view.forward, offset: -view.forward.dot(view.eye) - NEAR };
    [left, right, top, bottom, near]
}

/// Whether a sphere is wholly outside at least one of some planes.
pub fn is_outside(planes: &[Plane], sphere: Sphere) -> bool {
    planes.iter().any(|plane| plane.normal.dot(sphere.centre) + plane.offset < -sphere.radius)
}

/// The indices of the spheres that are not outside, in order. Each run of eight spheres is first tested as one merged
/// sphere, and the last run may be shorter. Add one to `tests` for every call of `is_outside`.
pub fn cull(planes: &[Plane], spheres: &[Sphere], tests: &mut usize) -> Vec<usize> {
    let mut kept = Vec::new();
    for (number, run) in spheres.chunks(8).enumerate() {
        let merged = run.iter().copied().fold(run[0], merge);
        *tests += 1;
        if is_outside(planes, merged) {
            continue;
        }
        for (index, &sphere) in (8 * number..).zip(run) {
            *tests += 1;
            if !is_outside(planes, sphere) {
                kept.push(index);
            }
        }
    }
    kept
}

/// Given: the props that are in view, lit.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let mesh_spheres: Vec<Sphere> =
        world.meshes.iter().map(|mesh| bounding_sphere(&mesh.positions)).collect();
    let prop_spheres: Vec<Sphere> =
        world.props.iter().map(|prop| place(mesh_spheres[prop.mesh], prop)).collect();
    let planes = frustum(&view(camera, screen.width, screen.height));
    for index in cull(&planes, &prop_spheres, &mut 0) {
        draw_lit_prop(screen, world, camera, &world.props[index]);
    }
}
