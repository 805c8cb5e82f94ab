//! The figures of weeks 10, 12 and 13, which are about the work of a whole frame.

use std::time::Duration;

use finesine::xray::{View, is_outside};
use finesine::{Kernels, Scene};
use glam::{Vec2, Vec3};

use crate::drawing::{BLUE, Drawing, GREEN, PANEL_CENTRE, RED, circle, record};
use crate::plan::{FAR, ViewPoint, eye_of, focal_of, to_view};
use crate::worlds::{CLOISTER, CROWD};

/// Week 10: the bounding spheres that the view frustum keeps.
pub fn culling(drawing: &mut Drawing) -> String {
    let camera = CROWD.camera(drawing, drawing.sliders[0]);
    let stats = drawing.render(&camera);

    // All the props are level with the eye, so only the left and right planes matter. These are in view space.
    let left_normal = Vec3::new(focal_of(&camera), 0.0, PANEL_CENTRE.x).normalize();
    let right_normal = left_normal.with_x(-left_normal.x);
    let normals = [left_normal.into(), right_normal.into()];

    let scene = &*drawing.scene;
    let radius = urn_radius(scene);
    let mut canvas = drawing.left.canvas();
    let mut kept = 0;
    for id in scene.props() {
        let centre = Vec2::from_slice(&scene.prop(id).position);
        let ViewPoint { right, depth } = to_view(&camera, centre);
        let is_kept = !is_outside(&normals, [right, 0.0, depth], radius);
        if is_kept {
            kept += 1;
        }
        let colour = if is_kept { GREEN } else { RED };
        circle(&mut canvas, CROWD.to_panel(centre), radius * CROWD.scale, colour);
    }

    let eye = eye_of(&camera);
    for degrees in [camera.yaw - camera.fov / 2.0, camera.yaw + camera.fov / 2.0] {
        let far_end = eye + Vec2::from_angle(degrees.to_radians()) * FAR;
        CROWD.segment(&mut canvas, eye, far_end, BLUE);
    }
    format!(
        "The left and right planes of a {}° view keep {kept} of {} spheres. The engine projects {} triangles.",
        camera.fov, stats.props, stats.triangles
    )
}

/// The radius of a sphere that holds one urn of the crowd, and has its centre half way up the urn.
fn urn_radius(crowd: &Scene) -> f32 {
    let urn = crowd.prop(crowd.props().next().expect("the crowd has props"));
    let [low, high] = crowd.bounds().expect("the crowd has props");
    let centre = Vec3::Z * low[2].midpoint(high[2]);
    let mut radius: f32 = 0.0;
    crowd.model(urn.model).for_each_triangle(|corners| {
        for corner in corners {
            radius = radius.max(centre.distance(corner.into()));
        }
    });
    radius
}

/// Week 12: the time and the checksum of a frame, with the plain or the tuned kernels.
pub fn kernels(drawing: &mut Drawing) -> String {
    const RUNS: usize = 3;
    let camera = CLOISTER.camera(drawing, 90);
    CLOISTER.draw(drawing, &camera);

    let is_tuned = drawing.sliders[0] == 1;
    drawing.renderer.set_kernels(if is_tuned { Kernels::Tuned } else { Kernels::Plain });
    drawing.renderer.set_timing(true);
    let mut best = Duration::MAX;
    for _ in 0..RUNS {
        let stats = drawing.render(&camera);
        let total: Duration = stats.stages().map(|(_name, time)| time).sum();
        best = best.min(total);
    }

    let name = if is_tuned { "tuned" } else { "plain" };
    let milliseconds = best.as_secs_f32() * 1e3;
    let checksum = crc32fast::hash(&drawing.right.to_rgb());
    format!(
        "The {name} kernels took {milliseconds:.1} ms on this machine. The picture's checksum is {checksum:08x}."
    )
}

/// Week 13: sectors, meshes and voxels in one frame.
pub fn three_renderers(drawing: &mut Drawing) -> String {
    const DRAWN: [&str; 3] =
        ["Rooms and sprites", "Rooms, sprites and meshes", "Rooms, sprites, meshes and voxels"];
    const VIEWS: [Option<View>; 3] = [None, Some(View::Depth), Some(View::Stage)];
    let camera = CLOISTER.camera(drawing, 90);
    let choice = drawing.sliders[0] as usize;
    let shows_meshes = choice >= 1;
    let shows_voxels = choice >= 2;
    for id in drawing.scene.props() {
        let model = drawing.scene.prop(id).model;
        let is_voxels = drawing.scene.model(model).volume().is_some();
        let is_visible = if is_voxels { shows_voxels } else { shows_meshes };
        drawing.scene.edit_prop(id, |prop| prop.visible = is_visible);
    }

    CLOISTER.draw(drawing, &camera);
    let recording = record(drawing.renderer, drawing.scene, &camera);
    drawing.right = recording.frame().clone();
    let mut caption = format!("{} are drawn, with one depth buffer.", DRAWN[choice]);
    if let Some(view) = VIEWS[drawing.sliders[1] as usize] {
        recording.draw(view, &mut drawing.right.canvas());
        caption += &format!(" The colours show {}.", view.about());
    }
    caption
}
