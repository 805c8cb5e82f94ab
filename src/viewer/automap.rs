//! The automap: a top-down line drawing of the map, centred on the camera, with north up.

use glam::{IVec2, Vec2};

use crate::frame::Canvas;
use crate::map::{Map, WallNumber};
use crate::scene::script::Script;
use crate::view::Camera;

// The colour of each kind of line.
const WALL: u32 = 0xf0_50_48;
const STEP: u32 = 0xb0_84_58;
const LINTEL: u32 = 0xe8_d8_60;
const TRIGGER: u32 = 0x58_b8_ff;
const EXIT: u32 = 0x60_f0_70;
const MIRROR: u32 = 0xff_ff_ff;
const LINKED_PORTAL: u32 = 0xe0_70_ff;
const SLAB: u32 = 0xa8_a8_b8;
const WATER: u32 = 0x30_c0_c0;

/// The colour of the arrow that stands for the camera.
const ARROW: u32 = 0xff_ff_ff;
/// The distance from the arrow's middle to its tip, in pixels.
const ARROW_REACH: f32 = 10.0;
/// How far the arrow's barbs reach to each side, as a share of that.
const BARB_SPREAD: f32 = 0.6;

/// `zoom` is in pixels per map unit.
pub fn draw(canvas: &mut Canvas, map: &Map, script: &Script, camera: &Camera, zoom: f32) {
    canvas.darken([0, 0], canvas.size());

    let eye = Vec2::from_slice(&camera.position);
    // The pixel of margin allows for the rounding of a line's place.
    let reach = IVec2::from(canvas.size()).as_vec2() / 2.0 + 1.0;
    for (number, line) in map.lines.iter().enumerate() {
        let [from, to] = line.ends.map(|end| (end.to_vec2() - eye) * zoom);
        let is_on_canvas = from.min(to).cmple(reach).all() && from.max(to).cmpge(-reach).all();
        if is_on_canvas && let Some(colour) = line_colour(map, script, number) {
            draw_line(canvas, from, to, colour);
        }
    }

    let tip = Vec2::from_angle(camera.yaw.to_radians()) * ARROW_REACH;
    let barb = tip.perp() * BARB_SPREAD;
    for end in [-tip, barb, -barb] {
        draw_line(canvas, tip, end, ARROW);
    }
}

/// Draws a line between two points that are in pixels east and north of the canvas's middle.
fn draw_line(canvas: &mut Canvas, from: Vec2, to: Vec2, colour: u32) {
    let middle = IVec2::from(canvas.size()).as_vec2() / 2.0;
    let on_canvas = |point: Vec2| [middle.x + point.x, middle.y - point.y];
    canvas.line(on_canvas(from), on_canvas(to), 1, colour);
}

/// The colour of the line with this number. `None` for a portal where nothing changes, which is not drawn.
fn line_colour(map: &Map, script: &Script, number: usize) -> Option<u32> {
    for side in 0..2 {
        if let Some(link) = map.link_of(WallNumber::new(number, side)) {
            return Some(if link.is_mirror() { MIRROR } else { LINKED_PORTAL });
        }
    }
    if let Some(slab) = map.slab_of_line(number) {
        return Some(if map.slabs[slab].is_water() { WATER } else { SLAB });
    }
    if script.is_exit(number) {
        return Some(EXIT);
    }

    let line = &map.lines[number];
    if script.has_trigger_at(map, number) || map.is_moving(number) {
        return Some(TRIGGER);
    }
    if !line.is_portal || line.is_blocking {
        return Some(WALL);
    }

    let [Some(front_side), Some(back_side)] = &line.sides else { return None };
    let front = map.sectors.get(front_side.sector)?;
    let back = map.sectors.get(back_side.sector)?;
    if front.floor_plane() != back.floor_plane() {
        Some(STEP)
    } else if front.ceiling_plane() != back.ceiling_plane() {
        Some(LINTEL)
    } else {
        None
    }
}
