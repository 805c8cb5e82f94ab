//! The figures of weeks 2 to 6: a camera on a plan, and what it sees.

use finesine::xray::{Grain, Recording};
use finesine::{Canvas, Frame};
use glam::Vec2;

use crate::drawing::{
    Drawing, GREEN, HEIGHT, PANEL_CENTRE, WIDTH, YELLOW, dot, outline, positions, record, rectangle,
};
use crate::plan::{ViewPoint, column_end, eye_of, focal_of, forward_of, on_column, to_view};
use crate::worlds::{CELL, DOORWAYS, MAZE, SPRITE_HEIGHT, YARD};

/// The field of view of a figure that has no slider for it, in degrees.
const FOV: i32 = 90;

fn mark_column(drawing: &mut Drawing, x: f32) {
    drawing.right.canvas().line([x, 0.0], [x, HEIGHT as f32], 1, YELLOW);
}

/// Week 2: the column at which an urn shows.
pub fn projection(drawing: &mut Drawing) -> String {
    let camera = YARD.camera(drawing, drawing.sliders[0]);
    let urn = YARD.to_world(drawing.handles[2]);
    let urn_id = drawing.scene.prop_named("urn").expect("the yard has an urn");
    drawing.scene.edit_prop(urn_id, |prop| prop.position = urn.extend(0.0).into());
    YARD.draw(drawing, &camera);
    drawing.render(&camera);

    // The sides of this right triangle are the urn's depth and its x in view space.
    let ViewPoint { right, depth } = to_view(&camera, urn);
    let triangle = [eye_of(&camera), on_column(&camera, PANEL_CENTRE.x, depth), urn];
    outline(&mut drawing.left.canvas(), &triangle.map(|corner| YARD.to_panel(corner)), YELLOW);

    let focal = focal_of(&camera);
    let start = format!("A field of view of {}° is a focal length of {focal:.0}.", camera.fov);
    if depth < 1.0 {
        return format!("{start} The urn's depth is {depth:.0}, so it is not in front of the eye.");
    }
    let x = PANEL_CENTRE.x + focal * right / depth;
    mark_column(drawing, x);
    let end = if (0.0..WIDTH as f32).contains(&x) { "" } else { " That is off the screen." };
    format!(
        "{start} In view space the urn has x = {right:.0} and a depth of {depth:.0}, \
         so its column is {} + {focal:.0} × {right:.0} / {depth:.0}, or about {x:.0}.{end}",
        PANEL_CENTRE.x
    )
}

/// Week 3: the grid lines that one column's ray crosses.
pub fn grid_ray(drawing: &mut Drawing) -> String {
    let camera = MAZE.camera(drawing, FOV);
    MAZE.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }
    let x = drawing.sliders[0] as usize;
    drawing.render(&camera);
    mark_column(drawing, x as f32);

    let eye = eye_of(&camera);
    let end = column_end(drawing.scene, &camera, x);
    let mut canvas = drawing.left.canvas();
    MAZE.segment(&mut canvas, eye, end, YELLOW);
    let along_x = mark_crossings(&mut canvas, eye, end, 0, YELLOW);
    let along_y = mark_crossings(&mut canvas, eye, end, 1, GREEN);

    let depth = to_view(&camera, end).depth;
    let wall_height = CELL * focal_of(&camera) / depth;
    format!(
        "Column {x}. Steps along x, in yellow: {along_x}. Steps along y, in green: {along_y}. \
         The wall is at depth {depth:.0}, so it is {wall_height:.0} pixels tall."
    )
}

/// Marks where a ray crosses the maze's grid lines of one axis, and returns how many it crosses.
fn mark_crossings(canvas: &mut Canvas, start: Vec2, end: Vec2, axis: usize, colour: u32) -> usize {
    const GRID_LINES: usize = 12;
    let mut count = 0;
    for line in 0..GRID_LINES {
        let fraction = (line as f32 * CELL - start[axis]) / (end[axis] - start[axis]);
        // The ray ends on a grid line, which counts even if rounding puts it a little beyond.
        if (0.0..1.0001).contains(&fraction) {
            dot(canvas, MAZE.to_panel(start.lerp(end, fraction)), colour);
            count += 1;
        }
    }
    count
}

/// Week 4: a frame that is part drawn, with its latest span or column in yellow.
pub fn spans_and_columns(drawing: &mut Drawing) -> String {
    let camera = MAZE.camera(drawing, FOV);
    MAZE.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }
    let recording = record(drawing.renderer, drawing.scene, &camera);
    let step = step_at(&recording, drawing.sliders[0] as usize);
    let before = recording.frame_at(step - 1);
    let after = recording.frame_at(step);

    drawing.right = after.clone();
    for (index, [x, y]) in positions().enumerate() {
        if before.pixels()[index] != after.pixels()[index] {
            drawing.right.canvas().fill([x, y], [1, 1], YELLOW);
            let depth = recording.frame().depth(x as usize, y as usize).unwrap_or(0.0);
            let on_plan = MAZE.to_panel(on_column(&camera, x as f32, depth));
            dot(&mut drawing.left.canvas(), on_plan, YELLOW);
        }
    }
    recording.caption(step)
}

/// The step of a recording for a progress from 0 to 1,000. The first half is the spans, and the second the columns.
fn step_at(recording: &Recording, progress: usize) -> usize {
    const HALF: usize = 500;
    let grain = if progress < HALF { Grain::Span } else { Grain::Column };
    let within_half = if progress < HALF { progress } else { progress - HALF };
    // The first and last stops draw nothing, so they are left out.
    let steps = recording.steps(grain);
    steps[1 + within_half * steps.len().saturating_sub(3) / HALF]
}

/// Week 5: the windows that are still open after the walk has visited some sectors.
pub fn portal_windows(drawing: &mut Drawing) -> String {
    const COLUMNS_PER_RAY: usize = 6;
    let camera = DOORWAYS.camera(drawing, FOV);
    DOORWAYS.draw(drawing, &camera);
    if drawing.is_outside {
        return String::new();
    }

    // The stops are the start, the start of each sector after the first, the end of the walk, and the finished frame.
    let recording = record(drawing.renderer, drawing.scene, &camera);
    let steps = recording.steps(Grain::Sector);
    let sectors = steps.len() - 2;
    let visited = (drawing.sliders[0] as usize).min(sectors);
    let windows: Vec<OpenPixels> =
        steps[..=visited].iter().map(|&step| OpenPixels::at(&recording, step)).collect();
    drawing.right = with_windows(recording.frame(), &windows);

    let open = &windows[visited];
    let open_columns: Vec<usize> = (0..WIDTH).filter(|&x| open.has_column(x)).collect();
    for &x in open_columns.iter().step_by(COLUMNS_PER_RAY) {
        let end = column_end(drawing.scene, &camera, x);
        DOORWAYS.segment(&mut drawing.left.canvas(), eye_of(&camera), end, YELLOW);
    }

    let percent = 100.0 * open.count() as f32 / (WIDTH * HEIGHT) as f32;
    format!(
        "The walk has visited {visited} of {sectors} sectors, counting the doorways. \
         The windows are still open in {} of {WIDTH} columns, and hold {percent:.0}% of the pixels.",
        open_columns.len()
    )
}

/// For each pixel of a panel, whether the walk has yet to give it to a surface.
struct OpenPixels(Vec<bool>);

impl OpenPixels {
    fn at(recording: &Recording, step: usize) -> Self {
        // Before the first step, every pixel has the colour of an open one.
        let open_colour = recording.frame_at(0).pixels()[0];
        Self(recording.frame_at(step).pixels().iter().map(|&colour| colour == open_colour).collect())
    }

    fn has(&self, x: usize, y: usize) -> bool {
        self.0[y * WIDTH + x]
    }

    fn has_column(&self, x: usize) -> bool {
        (0..HEIGHT).any(|y| self.has(x, y))
    }

    /// Whether a pixel differs from the one to its left or the one above it.
    fn has_edge_at(&self, x: usize, y: usize) -> bool {
        x > 0 && y > 0 && (self.has(x, y) != self.has(x - 1, y) || self.has(x, y) != self.has(x, y - 1))
    }

    fn count(&self) -> usize {
        self.0.iter().filter(|&&is_open| is_open).count()
    }
}

/// A picture with the latest window's edge in yellow, the earlier ones' in green, and all that is closed dimmed.
fn with_windows(picture: &Frame, windows: &[OpenPixels]) -> Frame {
    let (latest, earlier) = windows.split_last().expect("the walk has a start");
    let mut marked = picture.clone();
    let mut canvas = marked.canvas();
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let colour = picture.pixels()[y * WIDTH + x];
            let shown = if latest.has_edge_at(x, y) {
                YELLOW
            } else if earlier.iter().any(|window| window.has_edge_at(x, y)) {
                GREEN
            } else if latest.has(x, y) {
                colour
            } else {
                half_as_bright(colour)
            };
            canvas.fill([x as i32, y as i32], [1, 1], shown);
        }
    }
    marked
}

fn half_as_bright(colour: u32) -> u32 {
    (colour >> 1) & 0x7f_7f_7f
}

/// Week 6: the rectangle that a sprite covers.
pub fn sprite(drawing: &mut Drawing) -> String {
    const NEAREST_DEPTH: f32 = 4.0;
    let camera = YARD.camera(drawing, FOV);
    let feet = YARD.to_world(drawing.handles[2]);
    let scene = &mut *drawing.scene;
    let floor = scene.floor_height(feet.into()).unwrap_or(0.0);
    let plant = scene.sprite_named("plant").expect("the yard has a plant");
    scene.edit_sprite(plant, |sprite| sprite.position = feet.extend(floor).into());

    let texture = scene.texture_named("plant");
    let [columns, rows] = texture.and_then(|texture| scene.texture_size(texture)).unwrap_or([1, 1]);
    let half_width = SPRITE_HEIGHT * columns as f32 / rows as f32 / 2.0;
    YARD.draw(drawing, &camera);
    drawing.render(&camera);

    // On the plan, a sprite is a line at right angles to the camera's forward axis.
    let to_left_end = forward_of(&camera).perp() * half_width;
    let left_end = YARD.to_panel(feet + to_left_end);
    let right_end = YARD.to_panel(feet - to_left_end);
    drawing.left.canvas().line(right_end.into(), left_end.into(), 2, YELLOW);

    let ViewPoint { right, depth } = to_view(&camera, feet);
    if depth < NEAREST_DEPTH {
        return "The sprite is not in front of the eye, so it is not drawn.".into();
    }
    let scale = focal_of(&camera) / depth;
    let on_screen = |x: f32, z: f32| PANEL_CENTRE + Vec2::new(x, camera.position[2] - z) * scale;
    let top_left = on_screen(right - half_width, floor + SPRITE_HEIGHT);
    let bottom_right = on_screen(right + half_width, floor);
    rectangle(&mut drawing.right.canvas(), top_left, bottom_right, YELLOW);
    format!(
        "All of the sprite is at depth {depth:.0}, where a unit is {scale:.2} pixels. So it is {:.0} pixels tall.",
        bottom_right.y - top_left.y
    )
}
