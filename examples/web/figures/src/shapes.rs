//! The figures of weeks 1, 7, 8 and 9. Each shows one small function at work.

use std::collections::BTreeSet;

use finesine::math::inv_sqrt_with;
use finesine::{Camera, Canvas, Frame, xray};
use glam::{IVec2, Vec2, Vec3};

use crate::drawing::{
    BLUE, DIM, Drawing, GREY, HEIGHT, RED, WHITE, WIDTH, YELLOW, dot, outline, positions, rgb,
};
use crate::plan::{Plan, column_end, to_view};

/// The side of an enlarged pixel.
const BIG: i32 = 16;
const BIG_COLUMNS: usize = WIDTH / BIG as usize;
const BIG_ROWS: usize = HEIGHT / BIG as usize;

/// Fills each enlarged pixel with the colour that `colour_of` gives for its column and row.
fn big_pixels(canvas: &mut Canvas, mut colour_of: impl FnMut(IVec2) -> u32) {
    for row in 0..BIG_ROWS as i32 {
        for column in 0..BIG_COLUMNS as i32 {
            let colour = colour_of(IVec2::new(column, row));
            canvas.fill([column * BIG, row * BIG], [BIG - 1, BIG - 1], colour);
        }
    }
}

/// Week 1: the pixels of a line, and a picture at one light level.
pub fn line(drawing: &mut Drawing) -> String {
    let from = (drawing.handles[0] / BIG as f32).floor();
    let to = (drawing.handles[1] / BIG as f32).floor();
    let mut small = Frame::new(BIG_COLUMNS, BIG_ROWS).expect("that is a valid size");
    small.canvas().line(from.into(), to.into(), 1, BLUE);
    small.canvas().fill(from.as_ivec2().into(), [1, 1], BLUE);

    let mut canvas = drawing.left.canvas();
    big_pixels(&mut canvas, |pixel| {
        let is_on_line = small.pixels()[pixel.y as usize * BIG_COLUMNS + pixel.x as usize] == BLUE;
        if is_on_line { BLUE } else { DIM }
    });
    let centres = [from, to].map(|end| (end + 0.5) * BIG as f32);
    outline(&mut canvas, &centres, WHITE);

    let light_level = drawing.sliders[0] as u8;
    let yard = drawing.scene.sector_named("yard").expect("the scene has a yard");
    let mut sector = drawing.scene.sector(yard);
    sector.light = light_level;
    drawing.scene.set_sector(yard, sector);
    drawing.render(&Camera::new([400.0, 60.0, 41.0], 135.0));

    let span = (to - from).abs();
    let pixels = small.pixels().iter().filter(|&&pixel| pixel == BLUE).count();
    let plural = if pixels == 1 { "" } else { "s" };
    let colours: BTreeSet<&u32> = drawing.right.pixels().iter().collect();
    format!(
        "The line goes {} across and {} up or down, so it has {pixels} pixel{plural}. \
         At light {light_level}, the picture has {} different colours.",
        span.x,
        span.y,
        colours.len()
    )
}

/// Twice the area of a triangle. It is positive if the corners run clockwise on the screen.
fn signed_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a)
}

/// Whether a triangle covers a point, by the engine's rule.
fn covers([a, b, c]: [Vec2; 3], point: Vec2) -> bool {
    // The engine's corners run counter-clockwise.
    let corners = if signed_area([a, b, c]) < 0.0 { [a, b, c] } else { [a, c, b] };
    xray::covers(corners.map(|corner| corner.as_i64vec2().into()), point.as_i64vec2().into())
}

/// Week 7: two triangles that share an edge, and their barycentric weights.
pub fn triangles(drawing: &mut Drawing) -> String {
    const FIRST_COLOUR: u32 = 0x38_70_b0;
    const SECOND_COLOUR: u32 = 0xb0_78_30;
    // Corners snap to half of an enlarged pixel, so that centres often lie exactly on an edge.
    let half = BIG as f32 / 2.0;
    let [a, b, c, d] = [0, 1, 2, 3].map(|corner| (drawing.handles[corner] / half).round() * half);
    let first = [a, b, c];
    let second = [d, b, c];

    let mut by_first = 0;
    let mut by_second = 0;
    let mut by_both = 0;
    let mut on_shared_edge = Vec::new();
    let mut canvas = drawing.left.canvas();
    big_pixels(&mut canvas, |pixel| {
        let centre = (pixel * BIG).as_vec2() + half;
        let in_first = covers(first, centre);
        let in_second = covers(second, centre);
        if (in_first || in_second) && signed_area([b, c, centre]) == 0.0 {
            on_shared_edge.push(centre);
        }
        if in_first && in_second {
            by_both += 1;
            RED
        } else if in_first {
            by_first += 1;
            FIRST_COLOUR
        } else if in_second {
            by_second += 1;
            SECOND_COLOUR
        } else {
            DIM
        }
    });
    outline(&mut canvas, &first, WHITE);
    outline(&mut canvas, &second, WHITE);
    for &centre in &on_shared_edge {
        dot(&mut canvas, centre, YELLOW);
    }

    draw_weights(&mut drawing.right.canvas(), first);
    draw_weights(&mut drawing.right.canvas(), second);
    format!(
        "Pixels covered by ABC alone: {by_first}. By DBC alone: {by_second}. By both: {by_both}. \
         Centres exactly on the shared edge, marked in yellow: {}.",
        on_shared_edge.len()
    )
}

/// Fills a triangle, with the weights of its three corners as red, green and blue.
fn draw_weights(canvas: &mut Canvas, [a, b, c]: [Vec2; 3]) {
    let whole = signed_area([a, b, c]);
    for pixel in positions() {
        let point = IVec2::from(pixel).as_vec2();
        if covers([a, b, c], point) {
            let parts = [[point, b, c], [a, point, c], [a, b, point]];
            let weights = parts.map(|part| signed_area(part) / whole);
            canvas.fill(pixel, [1, 1], rgb(weights.map(|weight| (weight * 255.0) as u8)));
        }
    }
}

/// Week 8: a checked quad with an affine or a perspective-correct texture.
pub fn quad(drawing: &mut Drawing) -> String {
    const PLAN: Plan = Plan { centre: Vec2::new(0.0, 100.0), scale: 1.0 };
    const HALF_HEIGHT: f32 = 40.0;
    let left_end = PLAN.to_world(drawing.handles[0]);
    let right_end = PLAN.to_world(drawing.handles[1]);
    let quad = drawing.scene.props().next().expect("the scene has the quad");
    drawing.scene.edit_prop(quad, |prop| {
        prop.position = left_end.extend(0.0).into();
        prop.yaw = (right_end - left_end).to_angle().to_degrees();
        prop.scale = [left_end.distance(right_end), 1.0, HALF_HEIGHT];
    });

    let camera = Camera::new([0.0; 3], 90.0);
    let is_correct = drawing.sliders[0] == 1;
    let textures = if is_correct { "perspective" } else { "affine" };
    drawing.renderer.switches_mut().set("textures", textures).expect("that is a switch");
    drawing.render(&camera);

    let mut canvas = drawing.left.canvas();
    for x in [0, WIDTH - 1] {
        PLAN.segment(&mut canvas, Vec2::ZERO, column_end(drawing.scene, &camera, x), BLUE);
    }
    dot(&mut canvas, PLAN.to_panel(Vec2::ZERO), WHITE);
    canvas.line(drawing.handles[0].into(), drawing.handles[1].into(), 3, RED);

    let left_depth = to_view(&camera, left_end).depth;
    let right_depth = to_view(&camera, right_end).depth;
    let explanation = if is_correct {
        "Each pixel divides by its depth, so the checks shrink with distance."
    } else {
        "The texture is interpolated evenly over the screen, so it bends at the diagonal unless those depths are equal."
    };
    format!("The ends of the quad are at depths {left_depth:.0} and {right_depth:.0}. {explanation}")
}

/// Week 9: the error of the fast inverse square root, and a ball that is lit with it.
pub fn magic_constant(drawing: &mut Drawing) -> String {
    let magic = drawing.sliders[0] as u32;
    let steps = drawing.sliders[1] as u32;
    let inv_sqrt = |x: f32| inv_sqrt_with(x, magic, steps);
    draw_ball(&mut drawing.right.canvas(), inv_sqrt);

    // Newton's steps make the error far smaller.
    let chart = ErrorChart { range: [20.0, 2.0, 0.02][steps as usize] };
    let mut canvas = drawing.left.canvas();
    chart.draw_axes(&mut canvas);
    let mut worst: f32 = 0.0;
    for thousandths in 0..=3000_u16 {
        let x = 1.0 + f32::from(thousandths) / 1000.0;
        let percent = 100.0 * (inv_sqrt(x) * x.sqrt() - 1.0);
        canvas.fill(chart.to_panel(x, percent).as_ivec2().into(), [2, 2], YELLOW);
        worst = worst.max(percent.abs());
    }

    let when = ["before Newton's step", "after one step", "after two steps"][steps as usize];
    format!("With {magic:#x}, {when}, the largest error is {worst:.4}%.")
}

/// A chart of an error against x from 1 to 4.
struct ErrorChart {
    /// The chart covers this many percent each way.
    range: f32,
}

impl ErrorChart {
    fn to_panel(&self, x: f32, percent: f32) -> Vec2 {
        const LEFT: f32 = 60.0;
        const PIXELS_PER_UNIT: f32 = 92.0;
        const ZERO_ROW: f32 = 116.0;
        const HALF_HEIGHT: f32 = 100.0;
        Vec2::new(LEFT + (x - 1.0) * PIXELS_PER_UNIT, ZERO_ROW - percent / self.range * HALF_HEIGHT)
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        const LABELS_ROW: i32 = 234;
        for share in [-1.0, -0.5, 0.0, 0.5, 1.0] {
            let percent = share * self.range;
            let start = self.to_panel(1.0, percent);
            let end = self.to_panel(4.0, percent);
            let colour = if percent == 0.0 { GREY } else { DIM };
            canvas.line(start.into(), end.into(), 1, colour);
            canvas.text(&format!("{percent:5}%"), [4, start.y as i32 - 4], 1, GREY);
        }
        for x in [1.0, 2.0, 3.0, 4.0] {
            let column = self.to_panel(x, 0.0).x as i32;
            canvas.text(&format!("x={x}"), [column - 12, LABELS_ROW], 1, GREY);
        }
    }
}

/// Draws a lit ball. Its normals grow from length 1 at the top to 2 at the bottom, and `inv_sqrt` normalises them.
fn draw_ball(canvas: &mut Canvas, inv_sqrt: impl Fn(f32) -> f32) {
    const RADIUS: f32 = 100.0;
    let [width, height] = canvas.size();
    let middle = Vec2::new(width as f32, height as f32) / 2.0;
    let to_light = Vec3::new(-0.4, -0.5, 0.75).normalize();
    canvas.fill([0, 0], [width, height], 0);
    for y in 0..height {
        for x in 0..width {
            let offset = (Vec2::new(x as f32, y as f32) - middle) / RADIUS;
            if offset.length_squared() >= 1.0 {
                continue;
            }
            let length = 1.5 + offset.y / 2.0;
            let normal = offset.extend((1.0 - offset.length_squared()).sqrt()) * length;
            let unit_normal = normal * inv_sqrt(normal.length_squared());
            let brightness = 0.1 + 0.75 * unit_normal.dot(to_light).max(0.0);
            let grey = (brightness * 255.0) as u8;
            canvas.fill([x, y], [1, 1], rgb([grey; 3]));
        }
    }
}
