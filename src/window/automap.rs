//! The map from above, north up, around the visitor.

use glam::Vec2;

use super::screen::Screen;
use crate::Camera;
use crate::scene::script::{Action, Script};
use crate::sector::Map;

const WALL: u32 = 0xf0_50_48;
const STEP: u32 = 0xb0_84_58;
const LINTEL: u32 = 0xe8_d8_60;
const TRIGGER: u32 = 0x58_b8_ff;
const EXIT: u32 = 0x60_f0_70;

pub fn draw(screen: &mut Screen, map: &Map, script: &Script, camera: &Camera, zoom: f32) {
    screen.darken([0, 0], [screen.width(), screen.height()]);
    let (eye, middle) =
        (Vec2::from_slice(&camera.position), Vec2::new(screen.width() as f32, screen.height() as f32) / 2.0);
    let on_screen = |offset: Vec2| middle + offset * Vec2::new(1.0, -1.0);
    for (number, line) in map.lines.iter().enumerate() {
        let sectors = line.sides.each_ref().map(|side| side.as_ref().map(|side| &map.sectors[side.sector]));
        let colour = match (script.triggers.get(&number), sectors) {
            (Some(trigger), _) if matches!(trigger.action, Action::Exit { .. }) => EXIT,
            (Some(_), _) => TRIGGER,
            _ if !line.is_opening || line.is_blocking => WALL,
            (_, [Some(front), Some(back)]) if front.floor != back.floor => STEP,
            (_, [Some(front), Some(back)]) if front.ceiling != back.ceiling => LINTEL,
            _ => continue,
        };
        let [from, to] = line.ends.map(|end| on_screen((end.to_vec2() - eye) * zoom));
        screen.line(from, to, colour);
    }
    let ahead = Vec2::from_angle(camera.yaw.to_radians()) * 10.0;
    for tail in [-ahead, ahead.perp() * 0.6, -ahead.perp() * 0.6] {
        screen.line(on_screen(ahead), on_screen(tail), 0xff_ff_ff);
    }
}
