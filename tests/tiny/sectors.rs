//! `portals.rs` and `integer.rs` against the engine, on the same island, and the 486's walker.

use finesine::load::Blueprint;
use finesine::{Camera, Frame, Renderer, Scene};
use tiny::{integer, portals};

/// Eyes and yaws in degrees: at sea, on the lawn, on a step, under the roof, and with the tree behind a pillar.
const POSES: [([f32; 3], f32); 7] = [
    ([-164.5, -397.25, 56.0], 67.5),
    ([397.25, -164.5, 56.0], 157.5),
    ([-290.5, 20.25, 41.0], 350.0),
    ([200.5, 160.5, 70.0], 215.0),
    ([10.5, -113.0, 49.0], 100.0),
    ([50.25, 10.5, 65.0], 171.0),
    ([-60.5, -20.5, 65.0], 20.0),
];

/// The programs' sea has no end, but the engine's must have one. Anything deeper than this counts as sky.
const FAR: f32 = 3000.0;

/// The island as a scene. It has no tree.
fn scene() -> Scene {
    let mut blueprint = Blueprint::new();
    for sector in &portals::SECTORS {
        let sea = [[-8000, 8000], [8000, 8000], [8000, -8000], [-8000, -8000]];
        let corners = if sector.outline.is_empty() { &sea } else { sector.outline };
        let outline: Vec<_> = corners.iter().map(|corner| corner.map(|value| value as f32)).collect();
        if sector.floor == sector.ceiling {
            blueprint.pillar(&outline);
        } else {
            let above = if sector.ceiling == portals::OPEN { "sky" } else { "planks" };
            let room = blueprint.room(&outline);
            room.set("floor", sector.floor).set("ceiling", sector.ceiling).set("ceiling_texture", above);
        }
    }
    blueprint.build().expect("the island is a valid scene")
}

/// The depths that a program gave to each pixel, in the order in which it drew them.
struct Depths {
    width: usize,
    pixels: Vec<Vec<f32>>,
}

fn draw_portals(eye: [f32; 3], yaw: f32) -> Depths {
    let width = portals::WIDTH;
    let mut pixels = vec![Vec::new(); width * portals::HEIGHT];
    portals::render(eye, yaw.to_radians(), |x, y, _, depth| pixels[y * width + x].push(depth));
    Depths { width, pixels }
}

fn draw_integer(eye: [f32; 3], yaw: f32) -> Depths {
    let mut pixels = vec![Vec::new(); (integer::WIDTH * integer::HEIGHT) as usize];
    let eye = eye.map(|value| (value * 65_536.0) as i32);
    let yaw = (yaw / 360.0 * 2_f32.powi(32)) as u32;
    integer::render(eye, yaw, |x, y, _, depth| {
        pixels[(y * integer::WIDTH + x) as usize].push(depth as f32 / 65_536.0)
    });
    Depths { width: integer::WIDTH as usize, pixels }
}

/// Asserts that at most `share` of each pose's pixels differ from the engine's depth by more than `tolerance`.
/// Those few are at outlines, where rounding decides which surface a pixel shows.
fn assert_matches_engine(draw: fn([f32; 3], f32) -> Depths, tolerance: f32, share: f32) {
    let scene = scene();
    let mut renderer = Renderer::new();
    for (eye, yaw) in POSES {
        let Depths { width, pixels } = draw(eye, yaw);
        let mut frame = Frame::new(width, pixels.len() / width).unwrap().with_depth();
        renderer.render(&scene, &Camera::new(eye, yaw), &mut frame);
        let mut near = 0;
        let mut wrong = 0;
        for (index, depths) in pixels.iter().enumerate() {
            let expected = frame.depth(index % width, index / width).unwrap().min(FAR);
            near += usize::from(expected < FAR);
            wrong += usize::from((depths[0].min(FAR) / expected - 1.0).abs() > tolerance);
        }
        assert!(near > pixels.len() / 3, "from {eye:?}, the engine drew only {near} pixels of the island");
        assert!(wrong as f32 <= share * pixels.len() as f32, "from {eye:?}, {wrong} depths differ");
    }
}

#[test]
fn portals_has_the_engines_depth() {
    assert_matches_engine(draw_portals, 0.002, 0.00005);
}

#[test]
fn integer_has_the_engines_depth() {
    assert_matches_engine(draw_integer, 0.01, 0.005);
}

#[test]
fn both_programs_have_the_same_map() {
    let floats = portals::SECTORS.map(|sector| (sector.outline, sector.parent, sector.floor, sector.ceiling));
    let fixed = integer::SECTORS.map(|sector| (sector.outline, sector.parent, sector.floor, sector.ceiling));
    assert_eq!(floats, fixed);
}

#[test]
fn the_map_covers_each_pixel_once_and_the_sprite_covers_only_what_is_behind_it() {
    // The last two eyes are exactly on a wall and exactly on a corner.
    let on_edges = [([0.0, -124.0, 49.0], 10.0), ([164.0, 124.0, 49.0], 180.0)];
    for draw in [draw_portals, draw_integer] {
        let mut sprite_pixels = 0;
        for (eye, yaw) in POSES.into_iter().chain(on_edges) {
            for (index, depths) in draw(eye, yaw).pixels.iter().enumerate() {
                match depths[..] {
                    [_] => {}
                    [map, sprite] if sprite <= map * 1.01 => sprite_pixels += 1,
                    _ => panic!("from {eye:?}, pixel {index} was drawn at the depths {depths:?}"),
                }
            }
        }
        assert!(sprite_pixels > 1000, "the tree covered only {sprite_pixels} pixels");
    }
}

#[test]
fn integer_has_no_float_type_and_no_float_literal() {
    for line in include_str!("../../examples/tiny/integer.rs").lines() {
        let code = line.split("//").next().unwrap().replace("..", " ");
        for word in code.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)) {
            let is_decimal =
                word.starts_with(|first: char| first.is_ascii_digit()) && !word.starts_with("0x");
            let is_literal = is_decimal && word.replace("usize", "").contains(['.', 'e', 'E']);
            let is_type = !word.starts_with("0x") && (word.contains("f32") || word.contains("f64"));
            assert!(!is_literal && !is_type, "`{word}` is a float in: {line}");
        }
    }
}

#[test]
fn the_fine_tables_give_sines_and_lengths() {
    for fine in 0..8192_u32 {
        let (sin, cos) = (f64::from(fine) / 8192.0 * std::f64::consts::TAU).sin_cos();
        let [table_sin, table_cos] = integer::sin_cos(fine << 19).map(f64::from);
        assert!((table_sin - sin * 65_536.0).abs().max((table_cos - cos * 65_536.0).abs()) < 2.0, "{fine}");
        let length = integer::point_to_dist([cos, sin].map(|part| (part * 1000.0 * 65_536.0) as i32));
        assert!((f64::from(length) / 65_536.0 - 1000.0).abs() < 0.6, "fine angle {fine} gave {length}");
    }
}

#[test]
fn the_walker_climbs_the_steps_and_stops_at_a_pillar_and_at_the_sea() {
    let walk_north = |x: i32| {
        let mut walker = walker::Walker { eye: [x << 16, -140 << 16, 41 << 16], yaw: 1 << 30 };
        (0..100).for_each(|_| walker.step(1, 0));
        [walker.eye[1] >> 16, walker.eye[2] >> 16]
    };
    let [y, z] = walk_north(0);
    assert!(
        (-92..-74).contains(&y) && z >= 16 + 41,
        "the pillar's face is at -74, but y is {y} and z is {z}"
    );
    let [y, z] = walk_north(30);
    assert!((230..250).contains(&y) && z == 41, "the shore is at 250, but y is {y} and z is {z}");

    let mut walker = walker::Walker::START;
    walker.step(1, 0);
    assert_ne!(walker.eye, walker::Walker::START.eye, "the walker starts where it can move");
}
