//! Pictures of measured times: a bar chart of stages, and a plan of a map.

use glam::Vec2;

use super::overlay::{self, BACKDROP, GREY, Legend, WHITE, heat};
use crate::frame::Frame;
use crate::probe::Stage;
use crate::scene::Scene;
use crate::view::Camera;

const WIDTH: i32 = 960;

fn blank(height: i32) -> Frame {
    let mut frame = Frame::new(WIDTH as usize, height as usize).expect("the callers limit the height");
    frame.canvas().fill([0, 0], [WIDTH, height], BACKDROP);
    frame
}

/// A bar chart of up to 100 frame times. Each bar has a label, a length in milliseconds, and the times of the
/// [stages](crate::Stats::stages), which divide it in proportion.
pub fn stage_chart(title: &str, bars: &[(&str, f64, Vec<f64>)]) -> Frame {
    const ROW: i32 = 44;
    const LEFT: i32 = 176;
    const LONGEST: f64 = 600.0;
    let bars = &bars[..bars.len().min(100)];
    let (mut frame, most) =
        (blank(bars.len() as i32 * ROW + 104), bars.iter().map(|bar| bar.1).fold(1e-9, f64::max));
    let canvas = &mut frame.canvas();
    for (top, (label, ms, stages)) in (16..).step_by(ROW as usize).zip(bars) {
        let (scale, mut sum) = (ms / most * LONGEST / stages.iter().sum::<f64>(), 0.0);
        let x_of = |sum: f64| LEFT + (sum * scale).clamp(0.0, LONGEST) as i32;
        for (stage, own) in stages.iter().enumerate() {
            canvas.fill([x_of(sum), top], [x_of(sum + own) - x_of(sum), 32], overlay::stage_colour(stage));
            sum += own;
        }
        canvas.text(label, [16, top + 8], 2, WHITE);
        canvas.text(
            &format!("{ms:.*} ms", if *ms < 10.0 { 3 } else { 1 }),
            [x_of(sum) + 12, top + 8],
            2,
            WHITE,
        );
    }
    Legend::new(title, "a frame's time, by stage", (0..).map(overlay::stage_colour).zip(Stage::NAMES))
        .draw(canvas);
    frame
}

/// A plan of a scene's map, with north up. Each of `places` is a camera and the time of its frame in milliseconds. It
/// is drawn as a square of side `cell`, in world units, with a stroke in the direction that it looks.
pub fn cost_plan(scene: &Scene, places: &[(Camera, f64)], cell: f32) -> Frame {
    const MARGIN: f32 = 16.0;
    let corners = Vec::from_iter(scene.walls().flat_map(|wall| wall.ends).map(Vec2::from));
    let low = corners.iter().copied().reduce(Vec2::min).unwrap_or_default();
    let high = corners.iter().copied().fold(low + 1.0, Vec2::max);
    let scale = (WIDTH as f32 - 2.0 * MARGIN) / (high - low).max_element();
    let left = (WIDTH as f32 - (high.x - low.x) * scale) / 2.0;
    let on_canvas =
        |point: Vec2| Vec2::new(left + (point.x - low.x) * scale, MARGIN + (high.y - point.y) * scale);
    let mut frame = blank(((high.y - low.y) * scale + 2.0 * MARGIN) as i32 + 56);
    let canvas = &mut frame.canvas();

    let (least, most) =
        places.iter().fold((f64::MAX, 0f64), |(least, most), own| (least.min(own.1), most.max(own.1)));
    for &(Camera { position: [x, y, _], yaw, .. }, ms) in places {
        let (centre, half) = (on_canvas(Vec2::new(x, y)), cell * scale / 2.0);
        let [from, to] = [centre - half, centre + half]
            .map(|corner| corner.round().clamp(Vec2::ZERO, Vec2::splat(1e4)).as_ivec2());
        canvas.fill(from.into(), (to - from).into(), heat(((ms - least) / (most - least)) as f32));
        canvas.line(centre.into(), (centre + Vec2::from_angle(-yaw.to_radians()) * half).into(), 1, 0);
    }
    for wall in scene.walls() {
        let [from, to] = wall.ends.map(|end| on_canvas(end.into()).into());
        canvas.line(from, to, 1, if wall.back.is_some() { GREY } else { WHITE });
    }
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().filter(|_| least <= most);
    let ticks = ticks.map(|part| (heat(part as f32), format!("{:.2} ms", least + (most - least) * part)));
    Legend::new("survey", "each place's slowest view, and its direction", ticks).draw(canvas);
    frame
}
