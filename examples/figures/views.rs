//! Figures that the renderer itself draws.

use finesine::xray::{self, Grain, Recording, View};
use finesine::{Camera, Frame, Prop, Renderer, Scene, Shading, load};

use crate::Outcome;

const SIZE: [usize; 2] = [800, 500];

fn camera([x, y, z, yaw, pitch]: [f32; 5]) -> Camera {
    let mut camera = Camera::new([x, y, z], yaw);
    camera.pitch = pitch;
    camera
}

fn record(scene: &Scene, pose: [f32; 5], [width, height]: [usize; 2]) -> Outcome<Recording<'_>> {
    Ok(Recording::new(&mut Renderer::new(), scene, &camera(pose), width, height)?)
}

fn sheet([width, height]: [usize; 2], draw: impl FnOnce(&mut Frame)) -> Outcome<Frame> {
    let mut frame = Frame::new(width, height)?;
    draw(&mut frame);
    Ok(frame)
}

pub fn all() -> Outcome<Vec<(&'static str, Frame)>> {
    const COURTYARD: [f32; 5] = [-150.0, -330.0, 45.0, 66.0, 0.0];
    const ARCADE: [f32; 5] = [400.0, -340.0, 49.0, 105.0, -4.0];
    const GARDEN: [f32; 5] = [760.0, -90.0, 43.0, 20.0, 16.0];
    let scene = load::built_in();
    let view = |view, pose| {
        record(&scene, pose, SIZE)
            .and_then(|recording| sheet(SIZE, |frame| recording.draw(view, &mut frame.canvas())))
    };
    let (arcade, onlooker, frozen) = (
        record(&scene, ARCADE, [320, 200])?,
        record(&scene, [-230.0, -375.0, 150.0, 55.0, -14.0], SIZE)?,
        record(&scene, [0.0, -190.0, 41.0, 90.0, 0.0], SIZE)?,
    );
    let columns = arcade.steps(Grain::Column);
    Ok(vec![
        ("gallery", gallery(&scene)?),
        ("indices", indices(&record(&scene, COURTYARD, [320, 200])?)?),
        ("light", view(View::Light, [-40.0, 800.0, 95.0, 82.0, 0.0])?),
        ("approx", rough_distances(&scene)?),
        (
            "columns",
            sheet([960, 476], |frame| {
                arcade.draw_step(columns[columns.len() / 5], Grain::Column, &mut frame.canvas())
            })?,
        ),
        ("sectors", view(View::Sectors, [-30.0, 290.0, 41.0, 85.0, 6.0])?),
        (
            "cracks",
            split(
                &lone(&[("knot", Shading::Gouraud)])?,
                [0.0, -40.0, 36.0, 90.0, 0.0],
                &[["subpixel", "off"], ["fill_rule", "off"]],
                [640, 400],
            )?,
        ),
        ("shadings", shadings()?),
        ("frozen", sheet(SIZE, |frame| onlooker.draw_culled(&frozen, &mut frame.canvas()))?),
        ("plan", view(View::Plan, COURTYARD)?),
        ("nodes", view(View::Nodes, GARDEN)?),
        ("octree", view(View::Octree, GARDEN)?),
        ("stage", view(View::Stage, COURTYARD)?),
    ])
}

fn split(scene: &Scene, pose: [f32; 5], switches: &[[&str; 2]], size: [usize; 2]) -> Outcome<Frame> {
    let mut renderer = Renderer::new();
    switches.iter().try_for_each(|[name, value]| renderer.switches_mut().set(name, value))?;
    sheet(size, |frame| _ = xray::split(&mut renderer, scene, &camera(pose), frame))
}

/// Four views of the built-in scene.
fn gallery(scene: &Scene) -> Outcome<Frame> {
    const POSES: [[f32; 5]; 4] = [
        [1130.0, 920.0, 49.0, 166.0, 6.0],
        [945.0, 1430.0, 153.0, 150.0, 4.0],
        [4000.0, 3330.0, 41.0, 90.0, 12.0],
        [-700.0, 0.0, -30.0, 180.0, 0.0],
    ];
    let (mut part, mut whole) = (Frame::new(480, 300)?, Frame::new(960, 600)?);
    for (number, pose) in (0..).zip(POSES) {
        Renderer::new().render(scene, &camera(pose), &mut part);
        for (at, &pixel) in (0..).zip(part.pixels()) {
            whole.canvas().fill([number % 2 * 480 + at % 480, number / 2 * 300 + at / 480], [1, 1], pixel);
        }
    }
    Ok(whole)
}

/// One view twice, with Doom's wall set-up: by `point_to_dist`, and by its approximation.
fn rough_distances(scene: &Scene) -> Outcome<Frame> {
    let (mut renderer, mut half, mut whole) = (Renderer::new(), Frame::new(480, 360)?, Frame::new(968, 360)?);
    renderer.switches_mut().set("walls", "doom")?;
    for (left, value) in [(0, "table"), (488, "approx")] {
        renderer.switches_mut().set("distance", value)?;
        renderer.render(scene, &camera([-20.0, -230.0, 45.0, 280.0, 8.0]), &mut half);
        half.canvas().darken([0, 0], [480, 28]);
        half.canvas().text(&format!("distance={value}"), [8, 6], 2, 0xff_ff_ff);
        (0..)
            .zip(half.pixels())
            .for_each(|(at, &pixel)| whole.canvas().fill([left + at % 480, at / 480], [1, 1], pixel));
    }
    Ok(whole)
}

/// Models in a row along x.
fn lone(models: &[(&str, Shading)]) -> Outcome<Scene> {
    let mut scene = Scene::new();
    for (place, &(name, shading)) in (0u8..).zip(models) {
        let x = (f32::from(place) - (models.len() - 1) as f32 / 2.0) * 56.0;
        let mut prop = Prop::new(scene.add_model(load::built_in_model(name)?), [x, 0.0, 0.0]);
        prop.shading = shading;
        scene.add_prop(prop);
    }
    Ok(scene)
}

fn shadings() -> Outcome<Frame> {
    let (mut scene, mut lens) = (
        lone(&[Shading::Wireframe, Shading::Flat, Shading::Gouraud].map(|shading| ("knot", shading)))?,
        camera([0.0, -240.0, 30.0, 90.0, 0.0]),
    );
    lens.fov = 40.0;
    scene.set_ambient(0.2);
    sheet([800, 320], |frame| _ = Renderer::new().render(&scene, &lens, frame))
}

/// A frame, and beside it a few of its pixels with the bytes that they are.
fn indices(recording: &Recording) -> Outcome<Frame> {
    const CORNER: [i32; 2] = [84, 82];
    sheet([1060, 400], |frame| {
        let mut canvas = frame.canvas();
        for (at, &pixel) in (0..).zip(recording.frame().pixels()) {
            canvas.fill([at % 320 * 2, at / 320 * 2], [2, 2], pixel);
        }
        for (x, y) in (0..10).flat_map(|x| (0..10).map(move |y| (x, y))) {
            let Some(story) = recording.explain((CORNER[0] + x) as usize, (CORNER[1] + y) as usize) else {
                continue;
            };
            let [red, green, blue] = story.rgb;
            canvas.fill([660 + 40 * x, 40 * y], [39, 39], u32::from_be_bytes([0, red, green, blue]));
            canvas.text(
                &format!("{:3}", story.index),
                [667 + 40 * x, 40 * y + 16],
                1,
                if green > 110 { 0 } else { 0xff_ff_ff },
            );
        }
        let [left, top] = CORNER.map(|at| 2 * at - 2);
        for (corner, size) in [
            ([left, top], [24, 2]),
            ([left, top], [2, 24]),
            ([left + 22, top], [2, 24]),
            ([left, top + 22], [24, 2]),
        ] {
            canvas.fill(corner, size, 0xff_ff_40);
        }
    })
}
