//! The figures of weeks 2 to 6: a camera on a plan, and what it sees.

use finesine::xray::{Grain, Recording};
use glam::Vec2;

use super::plan::{column_end, eye_of, focal_of, on_column, to_view};
use super::worlds::{CELL, DOORWAYS, MAZE, SPRITE_HEIGHT, YARD};
use super::{Drawing, GREEN, HEIGHT, WIDTH, YELLOW, dot, outline, positions, rectangle};

const CENTRE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);

fn mark_column(drawing: &mut Drawing, x: f32) {
    drawing.right.canvas().line([x, 0.0], [x, HEIGHT as f32], 1, YELLOW);
}

pub fn projection(drawing: &mut Drawing) -> String {
    let (camera, urn) = (YARD.camera(drawing, drawing.sliders[0]), YARD.to_world(drawing.handles[2]));
    let id = drawing.scene.prop_named("urn").expect("the yard has an urn");
    drawing.scene.edit_prop(id, |prop| prop.position = urn.extend(0.0).into());
    YARD.draw(drawing, &camera);
    drawing.render(&camera);
    let ([right, depth], focal) = (to_view(&camera, urn), focal_of(&camera));
    let corners = [eye_of(&camera), on_column(&camera, CENTRE.x, depth), urn];
    outline(&mut drawing.left.canvas(), &corners.map(|corner| YARD.to_panel(corner)), YELLOW);
    let start = format!("A field of view of {}° is a focal length of {focal:.0}.", camera.fov);
    if depth < 1.0 {
        return format!("{start} The urn's depth is {depth:.0}, so it is not in front of the eye.");
    }
    let x = CENTRE.x + focal * right / depth;
    mark_column(drawing, x);
    let end = if (0.0..WIDTH as f32).contains(&x) { "" } else { " That is off the screen." };
    format!(
        "{start} In view space the urn has x = {right:.0} and a depth of {depth:.0}, \
         so its column is {} + {focal:.0} × {right:.0} / {depth:.0}, or about {x:.0}.{end}",
        CENTRE.x
    )
}

pub fn grid_ray(drawing: &mut Drawing) -> String {
    let (camera, x) = (MAZE.camera(drawing, 90), drawing.sliders[0] as usize);
    MAZE.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }
    drawing.render(&camera);
    mark_column(drawing, x as f32);
    let (eye, end) = (eye_of(&camera), column_end(drawing.scene, &camera, x));
    let mut canvas = drawing.left.canvas();
    canvas.line(MAZE.to_panel(eye).into(), MAZE.to_panel(end).into(), 1, YELLOW);
    let [along_x, along_y] = [(0, YELLOW), (1, GREEN)].map(|(axis, colour)| {
        let parts = (0..12_u8).map(|line| (f32::from(line) * CELL - eye[axis]) / (end[axis] - eye[axis]));
        let crossings = Vec::from_iter(parts.filter(|part| (0.0..1.0001).contains(part)));
        crossings.iter().for_each(|&part| dot(&mut canvas, MAZE.to_panel(eye.lerp(end, part)), colour));
        crossings.len()
    });
    let [_, depth] = to_view(&camera, end);
    format!(
        "Column {x}. Steps along x, in yellow: {along_x}. Steps along y, in green: {along_y}. \
         The wall is at depth {depth:.0}, so it is {:.0} pixels tall.",
        CELL * focal_of(&camera) / depth
    )
}

pub fn spans_and_columns(drawing: &mut Drawing) -> String {
    let camera = MAZE.camera(drawing, 90);
    MAZE.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }
    let recording =
        Recording::new(drawing.renderer, drawing.scene, &camera, WIDTH, HEIGHT).expect("it is small");
    // Half of the slider is for the spans, and half is for the columns. The first and last stops draw nothing.
    let (grain, part) = match drawing.sliders[0] as usize {
        part @ ..500 => (Grain::Span, part),
        part => (Grain::Column, part - 500),
    };
    let steps = recording.steps(grain);
    let step = steps[1 + part * steps.len().saturating_sub(3) / 500];
    let [before, after] = [step - 1, step].map(|step| recording.frame_at(step));
    drawing.right = after.clone();
    let changes = positions().zip(before.pixels().iter().zip(after.pixels()));
    for ([x, y], _) in changes.filter(|(_, (before, after))| before != after) {
        drawing.right.canvas().fill([x, y], [1, 1], YELLOW);
        let depth = recording.frame().depth(x as usize, y as usize).unwrap_or(0.0);
        dot(&mut drawing.left.canvas(), MAZE.to_panel(on_column(&camera, x as f32, depth)), YELLOW);
    }
    recording.caption(step)
}

pub fn portal_windows(drawing: &mut Drawing) -> String {
    let camera = DOORWAYS.camera(drawing, 90);
    DOORWAYS.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }
    let recording =
        Recording::new(drawing.renderer, drawing.scene, &camera, WIDTH, HEIGHT).expect("it is small");
    // The stops are the start, the start of each sector after the first, the end of the walk, and the finished frame.
    let steps = recording.steps(Grain::Sector);
    let visited = (drawing.sliders[0] as usize).min(steps.len() - 2);
    let unassigned = recording.frame_at(0).pixels()[0];
    let open_at =
        |step: usize| Vec::from_iter(recording.frame_at(step).pixels().iter().map(|&own| own == unassigned));
    let windows = Vec::from_iter(steps[..=visited].iter().map(|&step| open_at(step)));

    drawing.right = recording.frame().clone();
    let (mut picture, mut plan) = (drawing.right.canvas(), drawing.left.canvas());
    for (at, [x, y]) in positions().enumerate() {
        let is_edge =
            |open: &Vec<bool>| x > 0 && y > 0 && (open[at] != open[at - 1] || open[at] != open[at - WIDTH]);
        if let Some(last) = windows.iter().rposition(is_edge) {
            picture.fill([x, y], [1, 1], if last == visited { YELLOW } else { GREEN });
        } else if !windows[visited][at] {
            picture.fill([x, y], [1, 1], recording.frame().pixels()[at] >> 1 & 0x7f_7f_7f);
        }
    }
    let is_column_open = |x: &usize| windows[visited][*x..].iter().step_by(WIDTH).any(|&is_open| is_open);
    let (eye, columns) =
        (DOORWAYS.to_panel(eye_of(&camera)), Vec::from_iter((0..WIDTH).filter(is_column_open)));
    for &x in columns.iter().step_by(6) {
        plan.line(eye.into(), DOORWAYS.to_panel(column_end(drawing.scene, &camera, x)).into(), 1, YELLOW);
    }
    let pixels = windows[visited].iter().filter(|&&is_open| is_open).count();
    format!(
        "The walk has visited {visited} of {} sectors, counting the doorways. \
         The windows are still open in {} of {WIDTH} columns, and hold {:.0}% of the pixels.",
        steps.len() - 2,
        columns.len(),
        100.0 * pixels as f32 / (WIDTH * HEIGHT) as f32
    )
}

pub fn sprite(drawing: &mut Drawing) -> String {
    let (camera, feet) = (YARD.camera(drawing, 90), YARD.to_world(drawing.handles[2]));
    let scene = &mut *drawing.scene;
    let (id, floor) = (
        scene.sprite_named("plant").expect("the yard has it"),
        scene.floor_height(feet.into()).unwrap_or(0.0),
    );
    scene.edit_sprite(id, |sprite| sprite.position = feet.extend(floor).into());
    let [columns, rows] =
        scene.texture_named("plant").and_then(|id| scene.texture_size(id)).unwrap_or([1, 1]);
    let half_width = SPRITE_HEIGHT * columns as f32 / rows as f32 / 2.0;
    YARD.draw(drawing, &camera);
    drawing.render(&camera);
    let across = Vec2::from_angle(camera.yaw.to_radians()).perp() * half_width;
    let [from, to] = [feet - across, feet + across].map(|end| YARD.to_panel(end).into());
    drawing.left.canvas().line(from, to, 2, YELLOW);
    let [right, depth] = to_view(&camera, feet);
    if depth < 4.0 {
        return "The sprite is not in front of the eye, so it is not drawn.".into();
    }
    let scale = focal_of(&camera) / depth;
    let on_screen = |x: f32, z: f32| CENTRE + Vec2::new(x, camera.position[2] - z) * scale;
    let (low, high) =
        (on_screen(right - half_width, floor + SPRITE_HEIGHT), on_screen(right + half_width, floor));
    rectangle(&mut drawing.right.canvas(), low, high, YELLOW);
    format!(
        "All of the sprite is at depth {depth:.0}, where a unit is {scale:.2} pixels. So it is {:.0} pixels tall.",
        high.y - low.y
    )
}
