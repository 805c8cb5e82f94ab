//! The depth of `grid`, `triangles` and `octree`, against the engine's on the same world.

use std::fmt::Write;

use finesine::load::{self, Blueprint};
use finesine::{Camera, Frame, Prop, Renderer, Scene, Volume};
use tiny::{grid, octree, triangles};

/// Times along each program's own flight.
const TIMES: [f32; 4] = [0.0, 0.27, 0.52, 0.81];

/// Asserts that all but one pixel in 500 has the engine's depth, to within 0.5%. The rest allow for outlines, where
/// rounding decides which of two surfaces a pixel shows.
fn assert_same_depth(scene: &Scene, camera: &Camera, width: usize, depths: impl Iterator<Item = f32>) {
    let depths: Vec<f32> = depths.collect();
    let mut frame = Frame::new(width, depths.len() / width).unwrap().with_depth();
    Renderer::new().render(scene, camera, &mut frame);
    let differs = |&at: &usize| {
        let ours = depths[at];
        let engines = frame.depth(at % width, at / width).unwrap();
        ours != engines && !(0.995..1.005).contains(&(ours / engines))
    };
    let differing = (0..depths.len()).filter(differs).count();
    let drawn = depths.iter().filter(|depth| depth.is_finite()).count();
    println!("{differing} of {drawn} drawn pixels differ");
    assert!(drawn > depths.len() / 10, "only {drawn} pixels are drawn from {camera:?}");
    assert!(differing < drawn / 500, "{differing} of {drawn} pixels differ from {camera:?}");
}

fn engine_camera(eye: [f32; 3], yaw: f32, pitch: f32) -> Camera {
    let mut camera = Camera::new(eye, yaw.to_degrees());
    camera.pitch = pitch.to_degrees();
    camera
}

#[test]
fn grid_has_the_engines_depth() {
    // Each empty cell is a room, so the engine finds the walls for itself.
    let mut blueprint = Blueprint::new();
    for y in 0..grid::MAP.len() as i32 {
        for x in (0..grid::MAP[0].len() as i32).filter(|&x| !grid::is_solid([x, y])) {
            let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            let outline = corners.map(|corner| corner.map(|part| part as f32 * grid::CELL));
            blueprint.room(&outline).set("ceiling", grid::CELL).set("ceiling_texture", "sky");
        }
    }
    let scene = blueprint.build().unwrap();
    let beside_a_wall = grid::Camera { eye: [70.0, 400.0, 50.0], yaw: 0.0 };
    for pose in TIMES.map(grid::flight).iter().chain([&beside_a_wall]) {
        let depths = grid::render(pose).into_iter().map(|pixel| pixel.depth);
        assert_same_depth(&scene, &engine_camera(pose.eye, pose.yaw, 0.0), grid::WIDTH, depths);
    }
}

#[test]
fn triangles_has_the_engines_depth() {
    let meshes = triangles::world();
    let mut text = String::new();
    for triangle in meshes.iter().flat_map(|mesh| &mesh.triangles) {
        // An OBJ file has Y up.
        for [x, y, z] in triangle.map(|vertex| vertex.position) {
            writeln!(text, "v {x} {z} {}", -y).unwrap();
        }
        text.push_str("f -3 -2 -1\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.obj");
    std::fs::write(&path, text).unwrap();
    let mut scene = Scene::new();
    let model = scene.add_model(load::model(&path).unwrap());
    scene.add_prop(Prop::new(model, [0.0; 3]));

    // The near plane cuts the sea within the picture, and much of the island is outside the frustum.
    let skimming = triangles::Camera { eye: [-40.0, -170.0, 2.0], yaw: 2.0, pitch: -0.1 };
    for pose in TIMES.map(triangles::flight).iter().chain([&skimming]) {
        let mut camera = engine_camera(pose.eye, pose.yaw, pose.pitch);
        camera.near = Some(triangles::NEAR);
        let depths = triangles::render(&meshes, pose).into_iter().map(|pixel| pixel.depth);
        assert_same_depth(&scene, &camera, triangles::WIDTH, depths);
    }
}

/// Copies the solid cubes of a tree into one of the engine's volumes.
fn copy(node: &octree::Node, corner: [u32; 3], side: u32, volume: &mut Volume) {
    match node {
        octree::Node::Uniform(material) => {
            volume.fill_box(corner.map(|low| low..low + side), *material as u8)
        }
        octree::Node::Split(children) => {
            for (octant, child) in (0..).zip(children.iter()) {
                let corner = [0, 1, 2].map(|axis| corner[axis] + (octant >> axis & 1) * side / 2);
                copy(child, corner, side / 2, volume);
            }
        }
    }
}

#[test]
fn octree_has_the_engines_depth() {
    let tree = octree::world();
    let side = octree::SIDE as u32;
    let mut volume = Volume::new([side; 3]).unwrap();
    copy(&tree, [0; 3], side, &mut volume);
    let mut scene = Scene::new();
    let model = scene.add_model(volume.into());
    // A volume's origin is the middle of its base.
    scene.add_prop(Prop::new(model, [side as f32 / 2.0, side as f32 / 2.0, 0.0]));

    let on_the_lawn = octree::Camera { eye: [38.3, 60.4, 66.2], yaw: 0.0, pitch: 0.0 };
    for pose in TIMES.map(octree::flight).iter().chain([&on_the_lawn]) {
        let depths = octree::render(&tree, pose).into_iter().map(|pixel| pixel.depth);
        assert_same_depth(&scene, &engine_camera(pose.eye, pose.yaw, pose.pitch), octree::WIDTH, depths);
    }
}

#[test]
fn editing_an_octree_gives_the_tree_that_building_does() {
    use octree::{Material, Node, build, set};
    let steps: fn([usize; 3]) -> Material =
        |[x, y, z]| if z < x && y < 5 { Material::Rock } else { Material::Air };
    let cells = || (0..512).map(|index| [index % 8, index / 8 % 8, index / 64]);
    let edited = cells().fold(Node::Uniform(Material::Water), |tree, cell| set(tree, 8, cell, steps(cell)));
    assert_eq!(edited, build(steps, [0; 3], 8));
    let emptied = cells().fold(edited, |tree, cell| set(tree, 8, cell, Material::Air));
    assert_eq!(emptied, Node::Uniform(Material::Air));
}
