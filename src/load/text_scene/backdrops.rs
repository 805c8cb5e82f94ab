//! A scene's `[sky_room]` and `[[horizon]]` tables.

use glam::Vec3;
use toml::Spanned;

use super::SceneText;
use super::format::{HorizonTable, SceneFile, SkyRoomTable};
use super::walls::{self, line_boxes, walls_under};
use crate::load::Error;
use crate::map::{Backdrop, EYE_HEIGHT, Map, SkyRoom};
use crate::math::{Angle, BoxTree};
use crate::scene::Scene;

pub fn add(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    if let Some(table) = &file.sky_room {
        add_sky_room(source, table, &mut scene.map)?;
    }
    if !file.horizon.is_empty() {
        let boxes = line_boxes(&scene.map);
        for table in &file.horizon {
            add_horizon(source, table, &boxes, scene)?;
        }
    }
    scene.map.find_islands();
    Ok(())
}

fn add_sky_room(source: &SceneText, table: &Spanned<SkyRoomTable>, map: &mut Map) -> Result<(), Error> {
    let SkyRoomTable { at, yaw } = table.get_ref();
    source.check_standing_room(map, at)?;
    let place = at.get_ref().point();
    let sector = map.levelled(map.sectors[source.sector(map, at)?], place.to_dvec2());
    let floor: f32 = sector.floor.to_num();
    let ceiling: f32 = sector.ceiling.to_num();

    let height = at.get_ref().z.unwrap_or_else(|| sector.eye_under_ceiling(floor + EYE_HEIGHT));
    let is_in_room = floor < height && height < ceiling;
    if !is_in_room {
        let cause =
            format!("the height must be between the floor and the ceiling: {floor} and {ceiling} here");
        return source.reject(at, cause);
    }
    let Some(sky) = map.skies.first_mut() else {
        return source.reject(table, "no room is open to the sky: give one ceiling_texture = \"sky\"");
    };
    let eye = Vec3::from((place.to_vec2(), height));
    sky.room = Some(SkyRoom { eye, turn: Angle::from_degrees(yaw.0), has_diminishing: true });
    Ok(())
}

fn add_horizon(
    source: &SceneText,
    table: &HorizonTable,
    boxes: &BoxTree,
    scene: &mut Scene,
) -> Result<(), Error> {
    let Scene { map, names, .. } = scene;
    let mut walls = walls_under(source, &table.path, map, boxes)?;
    // A polyobject may start out flush with the fixed wall that is meant.
    walls.retain(|wall| !map.is_moving(wall.line()));
    if walls.is_empty() {
        let cause = "a horizon cannot be on a room or a pillar that moves: put it on a fixed wall";
        return source.reject(&table.path, cause);
    }

    for &wall in &walls {
        if map.lines[wall.line()].is_portal {
            let cause = "a horizon must be on solid walls: put it where no other room adjoins";
            return source.reject(&table.path, cause);
        }
        if map.link_of(wall).is_some() {
            return source.reject(&table.path, "this overlaps a mirror or a portal: shorten one of them");
        }
        if let Some(side) = &mut map.lines[wall.line()].sides[wall.side()] {
            side.backdrop = Some(Backdrop::Horizon);
        }
    }
    walls::name(source, map, names, &table.name, &walls)
}
