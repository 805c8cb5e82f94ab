//! The map's own sky, and those that lines transfer to some of its sectors.

use super::assets::Assets;
use super::definitions::Kind;
use super::index::Index;
use super::map_info::MapInfo;
use super::types::Special;
use crate::load::Error;
use crate::map::{FlatTexture, MapData, MapSector, Side, Sky};

/// Adds the map's own sky, which is number 0, and then the transferred ones. A map that shows no sky gets none.
pub fn add(index: &Index, info: &MapInfo, map_name: &str, assets: &mut Assets) -> Result<(), Error> {
    let shows_sky = |sector: &MapSector| [sector.floor_flat, sector.ceiling_flat].contains(&FlatTexture::Sky);
    if !assets.data.sectors.iter().any(shows_sky) {
        return Ok(());
    }
    let name = info.sky.clone().unwrap_or_else(|| usual_sky(map_name, assets));
    let texture = assets.texture(Kind::Wall, &name)?.id;
    let density = assets.data.densities[texture as usize];
    assets.data.skies.push(Sky::of_doom(texture, density));

    for (line, special) in index.specials() {
        if let Special::TransferSky { is_flipped } = special {
            transfer(index, line, is_flipped, &mut assets.data);
        }
    }
    Ok(())
}

fn transfer(index: &Index, line: usize, is_flipped: bool, data: &mut MapData) {
    let Some(front) = &data.lines[line].sides[0] else { return };
    let Some(sky) = sky_of(data, front, is_flipped) else { return };
    let Ok(sky_number) = u8::try_from(data.skies.len()) else { return };
    data.skies.push(sky);
    for &sector in index.sectors(index.level.lines[line].args[0]) {
        data.sectors[sector].sky = sky_number;
    }
}

/// The sky that shows a side's upper texture, if it has one.
fn sky_of(data: &MapData, side: &Side, is_flipped: bool) -> Option<Sky> {
    /// In MBF, the horizon is this many rows above the row that the side's offset names.
    const HORIZON_ROWS: f32 = 28.0;

    let texture = side.upper?;
    let density = data.densities[texture as usize];
    let height = data.textures[texture as usize].height as f32;
    let mut sky = Sky::of_doom(texture, density);
    sky.horizon_row = ((side.offset.y.to_num::<f32>() - HORIZON_ROWS) * density).rem_euclid(height);
    if is_flipped {
        sky.columns_per_turn = -sky.columns_per_turn;
    }
    Some(sky)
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
