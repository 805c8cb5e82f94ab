//! The automap: a top-down line drawing of the map, centred on the camera, with north up. A grid gives its
//! coordinates, and whatever has a name is labelled.

use glam::{IVec2, Vec2};

use crate::frame::Canvas;
use crate::map::{Map, WallNumber};
use crate::scene::Scene;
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

const GRID: u32 = 0x38_3c_48;
const COORDINATE: u32 = 0x98_a0_b0;
const NAME: u32 = 0xff_e8_c0;
/// The least distance between the lines of the grid, in pixels at a text scale of 1. It leaves room for their numbers.
const MIN_GRID_PIXELS: f32 = 64.0;
/// Text gets a size larger for each this many rows of the canvas.
const ROWS_PER_TEXT_SCALE: i32 = 540;

/// The colour of the arrow that stands for the camera.
const ARROW: u32 = 0xff_ff_ff;
/// The distance from the arrow's middle to its tip, in pixels.
const ARROW_REACH: f32 = 10.0;
/// How far the arrow's barbs reach to each side, as a share of that.
const BARB_SPREAD: f32 = 0.6;

/// `zoom` is in pixels per map unit.
pub fn draw(canvas: &mut Canvas, scene: &Scene, camera: &Camera, zoom: f32) {
    let Scene { map, script, .. } = scene;
    let eye = Vec2::from_slice(&camera.position);
    let text_scale = (canvas.size()[1] / ROWS_PER_TEXT_SCALE).max(1);
    canvas.darken([0, 0], canvas.size());
    draw_grid(canvas, eye, zoom, text_scale);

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

    for (name, place) in named_places(scene) {
        draw_label(canvas, name, (place - eye) * zoom, text_scale, NAME);
    }
    let [x, y] = eye.round().as_ivec2().to_array();
    let under_arrow = Vec2::NEG_Y * (ARROW_REACH + (Canvas::LETTER * text_scale) as f32);
    draw_label(canvas, &format!("[{x}, {y}]"), under_arrow, text_scale, ARROW);
}

/// Draws lines at the multiples of a power of two, with their x along the top edge and their y along the right edge.
fn draw_grid(canvas: &mut Canvas, eye: Vec2, zoom: f32, text_scale: i32) {
    let spacing = (MIN_GRID_PIXELS * text_scale as f32 / zoom).log2().ceil().exp2();
    let reach = IVec2::from(canvas.size()).as_vec2() / 2.0;
    let first = ((eye - reach / zoom) / spacing).ceil();
    let counts = (2.0 * reach / zoom / spacing).ceil().as_ivec2();
    let letter = (Canvas::LETTER * text_scale) as f32;
    // The numbers at the top leave room for the viewer's own line of text.
    let top_row = reach.y - 3.0 * letter;

    for index in 0..counts.x {
        let x = (first.x + index as f32) * spacing;
        let east = (x - eye.x) * zoom;
        draw_line(canvas, Vec2::new(east, -reach.y), Vec2::new(east, reach.y), GRID);
        draw_label(canvas, &(x as i32).to_string(), Vec2::new(east, top_row), text_scale, COORDINATE);
    }
    for index in 0..counts.y {
        let y = (first.y + index as f32) * spacing;
        let north = (y - eye.y) * zoom;
        draw_line(canvas, Vec2::new(-reach.x, north), Vec2::new(reach.x, north), GRID);
        let number = (y as i32).to_string();
        let east = reach.x - letter * (number.len() + 1) as f32 / 2.0;
        if north < top_row - letter {
            draw_label(canvas, &number, Vec2::new(east, north), text_scale, COORDINATE);
        }
    }
}

/// The names of rooms, slabs, walls, props, sprites, lights and entities, each with the middle of what it names.
fn named_places(scene: &Scene) -> Vec<(&str, Vec2)> {
    let Scene { map, names, .. } = scene;
    let mut sector_bounds = vec![[Vec2::MAX, Vec2::MIN]; map.sectors.len()];
    for line in &map.lines {
        let [from, to] = line.ends.map(|end| end.to_vec2());
        for side in line.sides.iter().flatten() {
            if let Some([min, max]) = sector_bounds.get_mut(side.sector) {
                *min = min.min(from).min(to);
                *max = max.max(from).max(to);
            }
        }
    }
    let middle_of = |sector: usize| sector_bounds[sector][0].midpoint(sector_bounds[sector][1]);

    let mut places = Vec::new();
    for (name, id) in &names.sectors {
        places.push((name.as_str(), middle_of(id.0)));
    }
    for (name, id) in &names.slabs {
        places.push((name, middle_of(map.slabs[id.0].sector)));
    }
    for (name, id) in &names.walls {
        let [left, right] = map.ends(id.0);
        places.push((name, left.to_vec2().midpoint(right.to_vec2())));
    }
    for (name, &id) in &names.props {
        places.push((name, Vec2::from_slice(&scene.prop(id).position)));
    }
    for (name, &id) in &names.sprites {
        if let Some(sprite) = scene.sprite(id) {
            places.push((name, Vec2::from_slice(&sprite.position)));
        }
    }
    for (name, id) in &names.lights {
        if let Some(index) = scene.light_slots.index(id.0) {
            places.push((name, Vec2::from_slice(&scene.lights[index].position)));
        }
    }
    for entity in &scene.game_data.entities {
        if let Some(name) = &entity.name {
            places.push((name, Vec2::from_slice(&entity.position)));
        }
    }
    places
}

/// Writes a line of text round a point that is in pixels east and north of the canvas's middle.
fn draw_label(canvas: &mut Canvas, text: &str, middle: Vec2, scale: i32, colour: u32) {
    let canvas_size = IVec2::from(canvas.size()).as_vec2();
    let text_size = Vec2::new(text.chars().count() as f32, 1.0) * (Canvas::LETTER * scale) as f32;
    let corner = (canvas_size - text_size) / 2.0 + Vec2::new(middle.x, -middle.y);
    canvas.text(text, corner.round().as_ivec2().into(), scale as u16, colour);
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
