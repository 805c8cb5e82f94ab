//! The automap: a top-down line drawing of the map, centred on the camera, with north up.

use glam::Vec2;

use crate::frame::Canvas;
use crate::map::{Link, Map, Side, WallId};
use crate::scene::script::{Action, Script};
use crate::view::Camera;

const WALL: u32 = 0xf0_50_48;
const STEP: u32 = 0xb0_84_58;
const LINTEL: u32 = 0xe8_d8_60;
const TRIGGER: u32 = 0x58_b8_ff;
const EXIT: u32 = 0x60_f0_70;
const MIRROR: u32 = 0xff_ff_ff;
const PORTAL: u32 = 0xe0_70_ff;
const SLAB: u32 = 0xa8_a8_b8;
const WATER: u32 = 0x30_c0_c0;

/// `zoom` is in pixels per map unit.
pub fn draw(canvas: &mut Canvas, map: &Map, script: &Script, camera: &Camera, zoom: f32) {
    canvas.darken([0, 0], canvas.size());
    let (eye, middle) =
        (Vec2::from_slice(&camera.position), glam::IVec2::from(canvas.size()).as_vec2() / 2.0);
    let on_screen = |offset: Vec2| (middle + offset * Vec2::new(1.0, -1.0)).to_array();
    let is_special = |side: &Side| {
        script.teleporters.contains_key(&side.sector)
            || side.leader.is_some_and(|wall| script.wall_switches.contains_key(&wall))
    };
    for (number, line) in map.lines.iter().enumerate() {
        let sectors = line.sides.each_ref().map(|side| map.sectors.get(side.as_ref()?.sector));
        let link = [0, 1].into_iter().find_map(|side| map.link_of(WallId::new(number, side)));
        let slab = map.slab_of_line(number).map(|slab| &map.slabs[slab]);
        let colour = match (script.triggers.get(&number), sectors) {
            _ if link.is_some() => {
                if link.is_some_and(Link::is_mirror) {
                    MIRROR
                } else {
                    PORTAL
                }
            }
            _ if slab.is_some() => {
                if slab.is_some_and(|slab| slab.is_water) {
                    WATER
                } else {
                    SLAB
                }
            }
            (Some(trigger), _) if matches!(trigger.action, Action::Exit { .. }) => EXIT,
            (Some(_), _) => TRIGGER,
            _ if map.is_moving(number) || line.sides.iter().flatten().any(is_special) => TRIGGER,
            _ if !line.is_portal || line.is_blocking => WALL,
            (_, [Some(front), Some(back)]) if front.floor_plane() != back.floor_plane() => STEP,
            (_, [Some(front), Some(back)]) if front.ceiling_plane() != back.ceiling_plane() => LINTEL,
            _ => continue,
        };
        let [from, to] = line.ends.map(|end| on_screen((end.to_vec2() - eye) * zoom));
        canvas.line(from, to, 1, colour);
    }
    let ahead = Vec2::from_angle(camera.yaw.to_radians()) * 10.0;
    for tail in [-ahead, ahead.perp() * 0.6, -ahead.perp() * 0.6] {
        canvas.line(on_screen(ahead), on_screen(tail), 1, 0xff_ff_ff);
    }
}
