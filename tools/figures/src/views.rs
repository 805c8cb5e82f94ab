//! Figures that the renderer itself draws.

use finesine::xray::{self, Grain, Recording, View};
use finesine::{Camera, Frame, Prop, Renderer, Scene, Shading, load};

use crate::output::{Outcome, WHITE, paste, save};

/// The size of a figure of one X-ray view.
const WIDTH: usize = 800;
const HEIGHT: usize = 500;

/// The eye's x, y and z, and then its yaw and its pitch in degrees.
type Pose = [f32; 5];

const COURTYARD: Pose = [-150.0, -330.0, 45.0, 66.0, 0.0];
const ARCADE: Pose = [400.0, -340.0, 49.0, 105.0, -4.0];
const GARDEN: Pose = [760.0, -90.0, 43.0, 20.0, 16.0];
const STAIRS: Pose = [-30.0, 290.0, 41.0, 85.0, 6.0];

pub fn save_all() -> Outcome<()> {
    let scene = load::built_in();
    save("gallery", &gallery(&scene)?)?;
    save("indices", &indices()?)?;
    save("approx", &rough_distances(&scene)?)?;
    save("columns", &frame_in_progress(&scene)?)?;
    save("frozen", &frozen_frustum(&scene)?)?;
    save("light", &x_ray(&scene, View::Light, ARCADE)?)?;
    save("sectors", &x_ray(&scene, View::Sectors, STAIRS)?)?;
    save("plan", &x_ray(&scene, View::Plan, COURTYARD)?)?;
    save("nodes", &x_ray(&scene, View::Nodes, GARDEN)?)?;
    save("octree", &x_ray(&scene, View::Octree, GARDEN)?)?;
    save("stage", &x_ray(&scene, View::Stage, COURTYARD)?)?;
    save("cracks", &cracks()?)?;
    save("shadings", &shadings()?)
}

fn camera([x, y, z, yaw, pitch]: Pose) -> Camera {
    let mut camera = Camera::new([x, y, z], yaw);
    camera.pitch = pitch;
    camera
}

fn record(scene: &Scene, pose: Pose, width: usize, height: usize) -> Outcome<Recording<'_>> {
    Ok(Recording::new(&mut Renderer::new(), scene, &camera(pose), width, height)?)
}

fn x_ray(scene: &Scene, view: View, pose: Pose) -> Outcome<Frame> {
    let mut figure = Frame::new(WIDTH, HEIGHT)?;
    record(scene, pose, WIDTH, HEIGHT)?.draw(view, &mut figure.canvas());
    Ok(figure)
}

/// A frame when a fifth of its columns have been drawn.
fn frame_in_progress(scene: &Scene) -> Outcome<Frame> {
    let recording = record(scene, ARCADE, 320, 200)?;
    let steps = recording.steps(Grain::Column);
    let mut figure = Frame::new(960, 476)?;
    recording.draw_step(steps[steps.len() / 5], Grain::Column, &mut figure.canvas());
    Ok(figure)
}

/// What one camera has culled, as seen by another that is behind and above it.
fn frozen_frustum(scene: &Scene) -> Outcome<Frame> {
    let onlooker = record(scene, [-230.0, -375.0, 150.0, 55.0, -14.0], WIDTH, HEIGHT)?;
    let frozen = record(scene, [0.0, -190.0, 41.0, 90.0, 0.0], WIDTH, HEIGHT)?;
    let mut figure = Frame::new(WIDTH, HEIGHT)?;
    onlooker.draw_culled(&frozen, &mut figure.canvas());
    Ok(figure)
}

/// Four views of the built-in scene.
fn gallery(scene: &Scene) -> Outcome<Frame> {
    const POSES: [Pose; 4] = [
        [1130.0, 920.0, 49.0, 166.0, 6.0],
        [945.0, 1430.0, 153.0, 150.0, 4.0],
        [4000.0, 3330.0, 41.0, 90.0, 12.0],
        [-700.0, 0.0, -30.0, 180.0, 0.0],
    ];
    const CORNERS: [[i32; 2]; 4] = [[0, 0], [480, 0], [0, 300], [480, 300]];
    let mut figure = Frame::new(960, 600)?;
    let mut quarter = Frame::new(480, 300)?;
    for (pose, corner) in POSES.into_iter().zip(CORNERS) {
        Renderer::new().render(scene, &camera(pose), &mut quarter);
        paste(&mut figure, &quarter, corner, 1);
    }
    Ok(figure)
}

/// One view twice, with Doom's wall set-up: by `point_to_dist`, and by its approximation.
fn rough_distances(scene: &Scene) -> Outcome<Frame> {
    let mut renderer = Renderer::new();
    renderer.switches_mut().set("walls", "doom")?;

    let mut figure = Frame::new(968, 360)?;
    let mut half = Frame::new(480, 360)?;
    for (left, distance) in [(0, "table"), (488, "approx")] {
        renderer.switches_mut().set("distance", distance)?;
        renderer.render(scene, &camera([-20.0, -230.0, 45.0, 280.0, 8.0]), &mut half);
        half.canvas().darken([0, 0], [480, 28]);
        half.canvas().text(&format!("distance={distance}"), [8, 6], 2, WHITE);
        paste(&mut figure, &half, [left, 0], 1);
    }
    Ok(figure)
}

/// A scene of knots in a row along x, one for each shading.
fn knots(shadings: &[Shading]) -> Outcome<Scene> {
    const SPACING: f32 = 56.0;
    let middle = (shadings.len() - 1) as f32 / 2.0;
    let mut scene = Scene::new();
    for (index, &shading) in shadings.iter().enumerate() {
        let model = scene.add_model(load::built_in_model("knot")?);
        let mut prop = Prop::new(model, [(index as f32 - middle) * SPACING, 0.0, 0.0]);
        prop.shading = shading;
        scene.add_prop(prop);
    }
    Ok(scene)
}

/// A knot, half of which is drawn with no subpixel precision and no fill rule.
fn cracks() -> Outcome<Frame> {
    let mut renderer = Renderer::new();
    renderer.switches_mut().set("subpixel", "off")?;
    renderer.switches_mut().set("fill_rule", "off")?;

    let scene = knots(&[Shading::Gouraud])?;
    let mut figure = Frame::new(640, 400)?;
    xray::split(&mut renderer, &scene, &camera([0.0, -40.0, 36.0, 90.0, 0.0]), &mut figure);
    Ok(figure)
}

fn shadings() -> Outcome<Frame> {
    let mut scene = knots(&[Shading::Wireframe, Shading::Flat, Shading::Gouraud])?;
    scene.set_ambient(0.2);
    let mut camera = camera([0.0, -240.0, 30.0, 90.0, 0.0]);
    camera.fov = 40.0;

    let mut figure = Frame::new(800, 320)?;
    Renderer::new().render(&scene, &camera, &mut figure);
    Ok(figure)
}

/// A frame, and beside it a patch of its pixels with the bytes that they are.
fn indices() -> Outcome<Frame> {
    const PATCH_LEFT: i32 = 99;
    const PATCH_TOP: i32 = 76;
    const PATCH_SIDE: i32 = 10;
    const ZOOM: i32 = 2;
    /// The side of one enlarged pixel of the patch.
    const TILE: i32 = 40;

    let scene = load::scene("maps/hall.toml")?;
    let recording = record(&scene, [0.0, 0.0, 41.0, 90.0, 0.0], 320, 200)?;
    let mut figure = Frame::new(1060, 400)?;
    paste(&mut figure, recording.frame(), [0, 0], ZOOM);

    let mut canvas = figure.canvas();
    for y in 0..PATCH_SIDE {
        for x in 0..PATCH_SIDE {
            let pixel = recording.explain((PATCH_LEFT + x) as usize, (PATCH_TOP + y) as usize);
            let pixel = pixel.ok_or("the patch is outside the frame")?;
            let [red, green, blue] = pixel.rgb;
            let ink = if green > 110 { 0 } else { WHITE };
            let left = 660 + TILE * x;
            let top = TILE * y;
            canvas.fill([left, top], [TILE - 1, TILE - 1], u32::from_be_bytes([0, red, green, blue]));
            canvas.text(&format!("{:3}", pixel.index), [left + 7, top + 16], 1, ink);
        }
    }

    // A yellow outline shows where the patch is in the frame.
    const YELLOW: u32 = 0xff_ff_40;
    let left = ZOOM * (PATCH_LEFT - 1);
    let top = ZOOM * (PATCH_TOP - 1);
    let side = ZOOM * (PATCH_SIDE + 2);
    canvas.fill([left, top], [side, ZOOM], YELLOW);
    canvas.fill([left, top], [ZOOM, side], YELLOW);
    canvas.fill([left + side - ZOOM, top], [ZOOM, side], YELLOW);
    canvas.fill([left, top + side - ZOOM], [side, ZOOM], YELLOW);
    Ok(figure)
}
