//! A split screen, which shows what the switches change.

use super::overlay::{self, WHITE};
use crate::frame::{Canvas, Frame};
use crate::probe::Switches;
use crate::render::{Renderer, Stats};
use crate::scene::Scene;
use crate::view::Camera;

/// Draws the left half of `frame` with the default switches, and the right half with the renderer's
/// own. Each half is labelled.
pub fn split(renderer: &mut Renderer, scene: &Scene, camera: &Camera, frame: &mut Frame) -> Stats {
    let switches = renderer.switches();
    *renderer.switches_mut() = Switches::default();
    renderer.render(scene, camera, frame);
    let usual_pixels = frame.pixels().to_vec();

    *renderer.switches_mut() = switches;
    let stats = renderer.render(scene, camera, frame);

    let width = frame.width();
    let (pixels, _) = frame.parts();
    for (row, usual_row) in pixels.chunks_mut(width).zip(usual_pixels.chunks(width)) {
        row[..width / 2].copy_from_slice(&usual_row[..width / 2]);
    }
    label_halves(&mut frame.canvas(), switches);
    stats
}

/// Draws the dividing line, with a label to each side of it.
fn label_halves(canvas: &mut Canvas, switches: Switches) {
    let [width, height] = canvas.size();
    let scale = overlay::text_scale(canvas);
    let middle = width / 2;
    let line_width = (scale + 1) / 2;
    canvas.fill([middle, 0], [line_width, height], WHITE);

    let changes = switches.to_string().replace(' ', "\n");
    let right_label = if changes.is_empty() { "the same" } else { &changes };
    overlay::label(canvas, "as usual", [middle - 70 * scale, height / 8], scale);
    overlay::label(canvas, right_label, [middle + 6 * scale, height / 8], scale);
}
