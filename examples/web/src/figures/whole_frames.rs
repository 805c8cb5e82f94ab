//! The figures of weeks 10, 12 and 13, which are about the work of a whole frame.

use std::time::Duration;

use finesine::Kernels;
use finesine::xray::{Recording, View, is_outside};
use glam::{Vec2, Vec3};

use super::plan::{eye_of, focal_of, to_view};
use super::worlds::{CLOISTER, CROWD};
use super::{BLUE, Drawing, GREEN, HEIGHT, RED, WIDTH, circle};

pub fn culling(drawing: &mut Drawing) -> String {
    let camera = CROWD.camera(drawing, drawing.sliders[0]);
    let stats = drawing.render(&camera);
    // All the props are level with the eye, so only the left and right planes matter. These are in view space.
    let normals = [1.0, -1.0]
        .map(|side| Vec3::new(side * focal_of(&camera), 0.0, WIDTH as f32 / 2.0).normalize().into());
    let scene = &*drawing.scene;
    let (mut canvas, mut radius, mut kept) = (drawing.left.canvas(), 0.0, 0);
    let first = scene.prop(scene.props().next().expect("the crowd has props"));
    let [low, high] = scene.bounds().expect("the crowd has props");
    let middle = Vec3::Z * low[2].midpoint(high[2]);
    scene.model(first.model).for_each_triangle(|corners| {
        radius = corners.iter().map(|&corner| middle.distance(corner.into())).fold(radius, f32::max)
    });
    for centre in scene.props().map(|id| Vec2::from_slice(&scene.prop(id).position)) {
        let [right, depth] = to_view(&camera, centre);
        let is_kept = !is_outside(&normals, [right, 0.0, depth], radius);
        kept += usize::from(is_kept);
        circle(&mut canvas, CROWD.to_panel(centre), radius * CROWD.scale, if is_kept { GREEN } else { RED });
    }
    for side in [-0.5, 0.5] {
        let far = eye_of(&camera) + Vec2::from_angle((camera.yaw + side * camera.fov).to_radians()) * 2000.0;
        canvas.line(CROWD.to_panel(eye_of(&camera)).into(), CROWD.to_panel(far).into(), 1, BLUE);
    }
    format!(
        "The left and right planes of a {}° view keep {kept} of {} spheres. The engine projects {} triangles.",
        camera.fov, stats.props, stats.triangles
    )
}

pub fn kernels(drawing: &mut Drawing) -> String {
    let camera = CLOISTER.camera(drawing, 90);
    CLOISTER.draw(drawing, &camera);
    let (kernels, name) = [(Kernels::Plain, "plain"), (Kernels::Tuned, "tuned")][drawing.sliders[0] as usize];
    drawing.renderer.set_kernels(kernels);
    drawing.renderer.set_timing(true);
    let times = (0..3).map(|_| drawing.render(&camera).stages().map(|stage| stage.1).sum::<Duration>());
    let milliseconds = times.min().unwrap_or_default().as_secs_f32() * 1e3;
    let checksum = crc32fast::hash(&drawing.right.to_rgb());
    format!(
        "The {name} kernels took {milliseconds:.1} ms on this machine. The picture's checksum is {checksum:08x}."
    )
}

pub fn three_renderers(drawing: &mut Drawing) -> String {
    let (camera, choice) = (CLOISTER.camera(drawing, 90), drawing.sliders[0] as usize);
    for id in drawing.scene.props() {
        let is_voxels = drawing.scene.model(drawing.scene.prop(id).model).volume().is_some();
        drawing.scene.edit_prop(id, |prop| prop.visible = choice > usize::from(is_voxels));
    }
    CLOISTER.draw(drawing, &camera);
    let recording =
        Recording::new(drawing.renderer, drawing.scene, &camera, WIDTH, HEIGHT).expect("it is small");
    drawing.right = recording.frame().clone();
    let view = [None, Some(View::Depth), Some(View::Stage)][drawing.sliders[1] as usize];
    view.into_iter().for_each(|view| recording.draw(view, &mut drawing.right.canvas()));
    let drawn =
        ["Rooms and sprites", "Rooms, sprites and meshes", "Rooms, sprites, meshes and voxels"][choice];
    let shown = view.map_or(String::new(), |view| format!(" The colours show {}.", view.about()));
    format!("{drawn} are drawn, with one depth buffer.{shown}")
}
