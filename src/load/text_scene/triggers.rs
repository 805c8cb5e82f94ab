//! A scene's triggers, which come from the keys `on`, `opens` and `teleport`. A new value of `on` goes in `scene/trigger.rs`.

use toml::Spanned;

use super::format::{NameList, SceneFile};
use super::source::SceneText;
use super::walls::PaintedWall;
use crate::load::Error;
use crate::load::error::excerpt;
use crate::load::messages::nearest_match;
use crate::map::{Map, TextureIndex, WallNumber};
use crate::math::Angle;
use crate::scene::action::{Action, Heading, Teleport};
use crate::scene::mover::MoverKey;
use crate::scene::script::Script;
use crate::scene::switch::{OnWhile, SwitchFace, SwitchTextures, WallSwitch};
use crate::scene::trigger::{Activation, OnKey, Site, Targets, Trigger};
use crate::scene::{Names, Scene};

/// Adds the triggers for a mover's `on` key.
pub fn add_for_mover(key: MoverKey, on: OnKey, carries_walker: bool, script: &mut Script) {
    for &(activation, action) in on.triggers(carries_walker) {
        let targets = Targets::Movers(vec![key]);
        script.add_trigger(Site::Mover(key), Trigger::new(activation, action, targets));
    }
}

/// Call this once the doors are shut, so that no teleporter leads into one.
pub fn add_teleporters(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    for (sector, room) in file.room.iter().enumerate() {
        let Some(destination) = &room.teleport else {
            if let Some(yaw) = &room.teleport_yaw {
                return source.reject(yaw, "this needs a `teleport`, such as teleport = [64, 128]");
            }
            continue;
        };
        if destination.get_ref().z.is_some() {
            return source.reject(destination, "a teleporter leads to a point on the floor, [x, y]");
        }
        source.check_standing_room(&scene.map, destination)?;

        let heading = match &room.teleport_yaw {
            Some(yaw) => Heading::Face(Angle::from_degrees(yaw.get_ref().0)),
            None => Heading::TurnBy(Angle::ZERO),
        };
        let action = Action::Teleport(Teleport::to_spot(destination.get_ref().point(), heading));
        let trigger = Trigger::new(Activation::Enter, action, Targets::Walker);
        scene.script.add_trigger(Site::Sector(sector), trigger);
    }
    Ok(())
}

/// Makes a switch of each wall that `opens` something.
pub fn add_switches(source: &SceneText, walls: &[PaintedWall], scene: &mut Scene) -> Result<(), Error> {
    for wall in walls {
        let Some(opens) = &wall.table.opens else { continue };
        let movers = movers_named(source, opens, &scene.names)?;
        let Some(&first_mover) = movers.first() else {
            return source.reject(opens, "name at least one door or lift, as in opens = \"gate\"");
        };
        let site = Site::Wall(wall.first_side());

        if let (Some(off), Some(on)) = (wall.texture, wall.pressed_texture) {
            let faces = wall.sides.iter().map(|&side| switch_face(&scene.map, side, off, on)).collect();
            let switch = WallSwitch { faces, on_while: OnWhile::Outbound(first_mover), is_on: false };
            scene.script.switches.insert(site, switch);
        }
        let targets = Targets::Movers(movers);
        let trigger = Trigger::new(Activation::Press, Action::Toggle, targets);
        scene.script.add_trigger(site, trigger);
    }
    Ok(())
}

fn movers_named(
    source: &SceneText,
    opens: &Spanned<NameList>,
    names: &Names,
) -> Result<Vec<MoverKey>, Error> {
    let mut keys = Vec::new();
    for name in opens.get_ref().all() {
        let Some(id) = names.movers.get(name) else {
            let fix = match nearest_match(name, names.movers.keys().map(String::as_str)) {
                Some(meant) => format!("; did you mean `{meant}`?"),
                None => ": give that `name` to one".into(),
            };
            return source
                .reject(opens, format!("no door, lift, swing or slide is named `{}`{fix}", excerpt(name)));
        };
        keys.push(id.0);
    }
    Ok(keys)
}

/// A switch's texture covers all of a solid wall, or what is above and below a portal.
fn switch_face(map: &Map, wall: WallNumber, off: TextureIndex, on: TextureIndex) -> SwitchFace {
    let showing = |texture| {
        if map.lines[wall.line()].is_portal {
            SwitchTextures { upper: Some(texture), middle: None, lower: Some(texture) }
        } else {
            SwitchTextures { upper: None, middle: Some(texture), lower: None }
        }
    };
    SwitchFace { wall, off: showing(off), on: showing(on) }
}
