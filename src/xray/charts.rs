//! Pictures of measured times: a bar chart of stages, and a plan of a map.

use glam::Vec2;

use super::overlay::{self, BACKDROP, BLACK, FAR_OFF_CANVAS, GREY, Legend, WHITE, heat};
use crate::frame::{Canvas, Frame};
use crate::probe::Stage;
use crate::scene::Scene;
use crate::view::Camera;

// All sizes here are in pixels.
const WIDTH: i32 = 960;
const MARGIN: i32 = 16;

const BAR_LEFT: i32 = 176;
const BAR_HEIGHT: i32 = 32;
const BAR_SPACING: i32 = 44;
const MAX_BAR_LENGTH: f64 = 600.0;

fn blank_chart(height: i32) -> Frame {
    let mut frame = Frame::new(WIDTH as usize, height as usize).expect("the callers limit the height");
    frame.canvas().fill([0, 0], [WIDTH, height], BACKDROP);
    frame
}

/// A bar chart of up to 100 frame times. Each bar has a label, a length in milliseconds, and the times of the
/// [stages](crate::Stats::stages), which divide it in proportion.
pub fn stage_chart(title: &str, bars: &[(&str, f64, Vec<f64>)]) -> Frame {
    const MAX_BARS: usize = 100;
    const LEGEND_HEIGHT: i32 = 88;
    const TEXT_SCALE: u16 = 2;
    /// The gap between the end of a bar and its time.
    const GAP: i32 = 12;

    let bars = &bars[..bars.len().min(MAX_BARS)];
    let longest_ms = bars.iter().map(|&(_, ms, _)| ms).fold(1e-9, f64::max);
    let mut frame = blank_chart(MARGIN + bars.len() as i32 * BAR_SPACING + LEGEND_HEIGHT);
    let canvas = &mut frame.canvas();

    for (row, (label, ms, stage_times)) in bars.iter().enumerate() {
        let top = MARGIN + row as i32 * BAR_SPACING;
        let right = draw_bar(canvas, top, ms / longest_ms * MAX_BAR_LENGTH, stage_times);

        let text_top = top + BAR_HEIGHT / 4;
        let decimals = if *ms < 10.0 { 3 } else { 1 };
        canvas.text(label, [MARGIN, text_top], TEXT_SCALE, WHITE);
        canvas.text(&format!("{ms:.decimals$} ms"), [right + GAP, text_top], TEXT_SCALE, WHITE);
    }

    let mut legend = Legend::new(title, "a frame's time, by stage");
    for (stage, name) in Stage::NAMES.into_iter().enumerate() {
        legend.add_swatch(overlay::stage_colour(stage), name);
    }
    legend.draw(canvas);
    frame
}

/// Draws a bar that is divided among the stages, and returns the x of its right end.
fn draw_bar(canvas: &mut Canvas, top: i32, length: f64, stage_times: &[f64]) -> i32 {
    let total_time: f64 = stage_times.iter().sum();
    let pixels_per_time = length / total_time;

    let mut elapsed = 0.0;
    let mut left = BAR_LEFT;
    for (stage, time) in stage_times.iter().enumerate() {
        elapsed += time;
        let right = BAR_LEFT + (elapsed * pixels_per_time).clamp(0.0, MAX_BAR_LENGTH) as i32;
        canvas.fill([left, top], [right - left, BAR_HEIGHT], overlay::stage_colour(stage));
        left = right;
    }
    left
}

/// Fits all of a map's walls into the width of a chart, with north up.
struct ChartLayout {
    /// The north-west corner of the box around the walls, in world units.
    north_west: Vec2,
    /// The top left corner of that box on the canvas.
    top_left: Vec2,
    /// The number of pixels per world unit.
    scale: f32,
    /// The height of the box, with a margin above and below.
    height: i32,
}

impl ChartLayout {
    fn new(scene: &Scene) -> Self {
        let corners: Vec<Vec2> = scene.walls().flat_map(|wall| wall.ends).map(Vec2::from).collect();
        let low = corners.iter().copied().reduce(Vec2::min).unwrap_or_default();
        let high = corners.iter().copied().fold(low + 1.0, Vec2::max);
        let extent = high - low;

        let margin = MARGIN as f32;
        let scale = (WIDTH as f32 - 2.0 * margin) / extent.max_element();
        let left = (WIDTH as f32 - extent.x * scale) / 2.0;
        Self {
            north_west: Vec2::new(low.x, high.y),
            top_left: Vec2::new(left, margin),
            scale,
            height: (extent.y * scale + 2.0 * margin) as i32,
        }
    }

    fn to_canvas(&self, point: Vec2) -> Vec2 {
        let east = point.x - self.north_west.x;
        let south = self.north_west.y - point.y;
        self.top_left + Vec2::new(east, south) * self.scale
    }
}

/// A plan of a scene's map, with north up. Each of `places` is a camera and the time of its frame in milliseconds. It
/// is drawn as a square of side `cell`, in world units, with a stroke in the direction that it looks.
pub fn cost_plan(scene: &Scene, places: &[(Camera, f64)], cell: f32) -> Frame {
    const LEGEND_HEIGHT: i32 = 56;
    let layout = ChartLayout::new(scene);
    let mut frame = blank_chart(layout.height + LEGEND_HEIGHT);
    let canvas = &mut frame.canvas();

    let fastest_ms = places.iter().map(|&(_, ms)| ms).fold(f64::MAX, f64::min);
    let slowest_ms = places.iter().map(|&(_, ms)| ms).fold(0.0, f64::max);
    let spread_ms = slowest_ms - fastest_ms;
    for (camera, ms) in places {
        let colour = heat(((ms - fastest_ms) / spread_ms) as f32);
        draw_place(canvas, &layout, camera, cell, colour);
    }
    for wall in scene.walls() {
        let [from, to] = wall.ends.map(|end| layout.to_canvas(end.into()));
        let colour = if wall.back.is_some() { GREY } else { WHITE };
        canvas.line(from.into(), to.into(), 1, colour);
    }

    let mut legend = Legend::new("survey", "each place's slowest view, and its direction");
    if fastest_ms <= slowest_ms {
        for fraction in [0.0, 0.25, 0.5, 0.75, 1.0] {
            legend.add_swatch(heat(fraction as f32), format!("{:.2} ms", fastest_ms + spread_ms * fraction));
        }
    }
    legend.draw(canvas);
    frame
}

/// Draws a square around a camera, with a stroke in the direction that it looks.
fn draw_place(canvas: &mut Canvas, layout: &ChartLayout, camera: &Camera, cell: f32, colour: u32) {
    let [x, y, _] = camera.position;
    let centre = layout.to_canvas(Vec2::new(x, y));
    let half_side = cell * layout.scale / 2.0;

    let to_pixel = |corner: Vec2| corner.round().clamp(Vec2::ZERO, Vec2::splat(FAR_OFF_CANVAS)).as_ivec2();
    let top_left = to_pixel(centre - half_side);
    let bottom_right = to_pixel(centre + half_side);
    canvas.fill(top_left.into(), (bottom_right - top_left).into(), colour);

    // The canvas's y runs south, so angles turn the other way.
    let direction = Vec2::from_angle(-camera.yaw.to_radians());
    canvas.line(centre.into(), (centre + direction * half_side).into(), 1, BLACK);
}
