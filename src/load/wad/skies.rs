//! The map's own skies, and those that lines transfer to some of its sectors.

use std::collections::HashMap;

use glam::{DVec2, Vec2};

use super::assets::Assets;
use super::definitions::Kind;
use super::index::Index;
use super::level::{Level, Numbering, SideRecord};
use super::map_info::{MapInfo, SkyInfo};
use super::types::Special;
use crate::load::Error;
use crate::map::{FlatTexture, MapSector, Sky, SkyCube};
use crate::math::Angle;
use crate::scene::animation::ScrolledSurface;
use crate::scene::script::Script;

/// Doom's sky is this many map units high.
const USUAL_HEIGHT: f32 = 128.0;
/// So many of them are under the horizon.
const HEIGHT_UNDER_HORIZON: f32 = 28.0;

/// The place of the upper part among a side's textures and styles.
const UPPER_PART: usize = 0;

/// Adds the map's own sky, which is number 0, and then the others. A map that shows no sky gets none.
pub fn add(
    index: &Index,
    info: &MapInfo,
    map_name: &str,
    script: &Script,
    assets: &mut Assets,
) -> Result<(), Error> {
    let shows_sky = |sector: &MapSector| [sector.floor_flat, sector.ceiling_flat].contains(&FlatTexture::Sky);
    if !assets.data.sectors.iter().any(shows_sky) {
        return Ok(());
    }
    let [first_sky, second_sky] = &info.skies;
    let usual = SkyInfo { name: usual_sky(map_name, assets), speed: 0.0 };
    let sky = own_sky(first_sky.as_ref().unwrap_or(&usual), index.level, assets)?;
    assets.data.skies.push(sky);

    if let Some(second_sky) = second_sky {
        add_second_sky(second_sky, index.level, assets)?;
    }
    add_transfers(index, script, assets)
}

/// In Hexen's numbering, the sectors of one type show the map's second sky.
fn add_second_sky(info: &SkyInfo, level: &Level, assets: &mut Assets) -> Result<(), Error> {
    const SECOND_SKY_TYPE: u8 = 200;

    // The high byte of a sector's type holds flags.
    let has_type = |&sector: &usize| level.sectors[sector].special as u8 == SECOND_SKY_TYPE;
    let sectors: Vec<usize> = (0..level.sectors.len()).filter(has_type).collect();
    if level.numbering == Numbering::Hexen && !sectors.is_empty() {
        let sky = own_sky(info, level, assets)?;
        show_in(&sectors, sky, assets);
    }
    Ok(())
}

fn add_transfers(index: &Index, script: &Script, assets: &mut Assets) -> Result<(), Error> {
    let level = index.level;
    let mut wall_velocities: HashMap<usize, DVec2> = HashMap::new();
    for scroller in &script.scrollers {
        let line = match scroller.surface {
            ScrolledSurface::Line(line) => line,
            ScrolledSurface::WallPart(wall, UPPER_PART) if wall.side() == 0 => wall.line(),
            _ => continue,
        };
        *wall_velocities.entry(line).or_default() += scroller.velocity;
    }

    let mut sky_of_untagged = None;
    for (line, special) in index.specials() {
        let Special::TransferSky { is_flipped } = special else { continue };
        let has_upper_texture =
            assets.data.lines[line].sides[0].as_ref().is_some_and(|side| side.upper.is_some());
        let Some(front) = level.lines[line].sides[0].filter(|_| has_upper_texture) else { continue };
        let velocity = wall_velocities.get(&line).copied().unwrap_or_default();
        let sky = transferred_sky(&level.sides[front], velocity, is_flipped, assets)?;
        match level.lines[line].args[0] {
            0 => sky_of_untagged = Some(sky),
            tag => show_in(index.sectors(tag), sky, assets),
        }
    }

    if let Some(sky) = sky_of_untagged {
        let is_untagged = |&sector: &usize| level.sectors[sector].tags.is_empty();
        let untagged: Vec<usize> = (0..level.sectors.len()).filter(is_untagged).collect();
        show_in(&untagged, sky, assets);
    }
    Ok(())
}

/// Gives some sectors a sky. Skies that are alike share a number, because a map can have only 256.
fn show_in(sectors: &[usize], sky: Sky, assets: &mut Assets) {
    if sectors.is_empty() {
        return;
    }
    let skies = &mut assets.data.skies;
    let index = skies.iter().position(|known| *known == sky).unwrap_or(skies.len());
    let Ok(number) = u8::try_from(index) else {
        return assets.left_out.add("skies", "past the limit of 256");
    };
    if index == skies.len() {
        skies.push(sky);
    }
    for &sector in sectors {
        assets.data.sectors[sector].sky = number;
    }
}

/// A sky that `MAPINFO` names, or the usual one. Its horizon goes by its height, as in ZDoom.
fn own_sky(info: &SkyInfo, level: &Level, assets: &mut Assets) -> Result<Sky, Error> {
    /// A sky of at least this height has its horizon this far under its top.
    const TALL_HEIGHT: f32 = 200.0;

    let mut sky = named_sky(&info.name, assets)?;
    let density = assets.data.densities[sky.texture as usize];
    let height = assets.data.textures[sky.texture as usize].height as f32 / density;
    if height >= TALL_HEIGHT {
        sky.horizon_row = TALL_HEIGHT * density;
    } else if height > USUAL_HEIGHT {
        sky.horizon_row = (height - HEIGHT_UNDER_HORIZON) * density;
    } else if height < USUAL_HEIGHT && level.numbering != Numbering::Doom {
        sky.horizon_row = 0.0;
        sky.repeats_upwards = true;
    }
    sky.turns_per_tic = info.speed / sky.columns_per_turn as f64;
    Ok(sky)
}

/// The sky that shows a side's upper texture. It moves with the side's offsets, which change at this `velocity`.
fn transferred_sky(
    side: &SideRecord,
    velocity: DVec2,
    is_flipped: bool,
    assets: &mut Assets,
) -> Result<Sky, Error> {
    /// In MBF, a side's offset across turns the sky very slowly.
    const OFFSET_PER_TURN: f64 = 65_536.0;

    let mut sky = named_sky(&side.textures[UPPER_PART], assets)?;
    let density = assets.data.densities[sky.texture as usize];
    let rows = assets.data.textures[sky.texture as usize].height as f32;
    let offset =
        side.offset.to_vec2() + side.styles.as_ref().map_or(Vec2::ZERO, |styles| styles[UPPER_PART].offset);

    sky.turn = Angle::from_degrees((f64::from(offset.x) / OFFSET_PER_TURN * 360.0) as f32);
    sky.turns_per_tic = -velocity.x / OFFSET_PER_TURN;
    sky.horizon_row = ((offset.y - HEIGHT_UNDER_HORIZON) * density).rem_euclid(rows);
    sky.rows_per_tic = velocity.y * f64::from(density);

    let level_view_passes_top = sky.horizon_row < (USUAL_HEIGHT - HEIGHT_UNDER_HORIZON) * density;
    sky.repeats_upwards = level_view_passes_top || velocity.y != 0.0;
    if is_flipped {
        sky.columns_per_turn = -sky.columns_per_turn;
    }
    Ok(sky)
}

/// The skybox of this name, or else the texture, placed as Doom's sky is.
fn named_sky(name: &str, assets: &mut Assets) -> Result<Sky, Error> {
    let skybox = assets.skyboxes.get(name).cloned();
    let loaded = assets.texture(Kind::Wall, skybox.as_ref().map_or(name, |skybox| &skybox.sides[0]))?;
    let density = assets.data.densities[loaded.id as usize];
    let mut sky = Sky::of_doom(loaded.id, Vec2::new(density * loaded.aspect, density));
    // A picture that is too wide for that goes round once.
    let width = assets.data.textures[loaded.id as usize].width;
    sky.columns_per_turn = sky.columns_per_turn.max(width as i64);

    if let Some(skybox) = skybox {
        let mut sides = Vec::new();
        for side in &skybox.sides {
            sides.push(assets.texture(Kind::Wall, side)?.id);
        }
        let top_kind = if skybox.flips_top { Kind::UpsideDown } else { Kind::Wall };
        let top = assets.texture(top_kind, &skybox.top)?.id;
        let bottom = assets.texture(Kind::Wall, &skybox.bottom)?.id;
        sky.cube = Some(SkyCube { sides, top, bottom });
    }
    Ok(sky)
}

/// Doom has a sky for each episode, and Doom II one for each third of its maps. The first stands in for one that is
/// missing.
fn usual_sky(map_name: &str, assets: &Assets) -> String {
    let number = match *map_name.as_bytes() {
        [b'E', episode, b'M', ..] => char::from(episode),
        [b'M', b'A', b'P', tens, units] if [tens, units] >= *b"21" => '3',
        [b'M', b'A', b'P', tens, units] if [tens, units] >= *b"12" => '2',
        _ => '1',
    };
    let name = format!("SKY{number}");
    if assets.find(Kind::Wall, &name).is_some() { name } else { "SKY1".into() }
}
