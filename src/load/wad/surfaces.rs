//! Turning a level's sectors and lines into the map's, with their textures.

use glam::{DAffine2, DVec2, Vec2};

use super::assets::{Assets, Loaded};
use super::definitions::Kind;
use super::level::{self, Level};
use super::types::{Meaning, Special};
use crate::load::Error;
use crate::map::{FlatStyle, FlatTexture, Line, MapData, Sector, Side, Sky, WallStyle};

/// `sky` is the name of the map's sky texture.
pub fn add_sectors(level: &Level, sky: &str, assets: &mut Assets) -> Result<(), Error> {
    for own in &level.sectors {
        let mut flats = [FlatTexture::Sky; 2];
        for ((flat, name), style) in flats.iter_mut().zip(&own.flats).zip(&own.styles) {
            if name != "F_SKY1" && name != "F_SKY" {
                let Loaded { id, aspect, .. } = assets.texture(Kind::Flat, name)?;
                let mut style = style.as_deref().copied().unwrap_or(FlatStyle::PLAIN);
                style.transform = DAffine2::from_scale(DVec2::new(aspect.into(), 1.0)) * style.transform;
                *flat = restyled(&mut assets.data, FlatTexture::Flat(id), |own| *own = style);
            } else if assets.data.skies.is_empty() {
                let id = assets.texture(Kind::Wall, sky)?.id;
                assets.data.skies.push(Sky::of_doom(id, assets.data.densities[id as usize]));
            }
        }
        let sector = Sector::new(own.heights, flats, own.light.clamp(0, 255) as u8);
        assets.data.sectors.push(Sector { tint: own.tint.unwrap_or([255; 3]), ..sector });
    }
    Ok(())
}

/// A flat with a changed style. Past 65,536 different styles, it stays as it is.
pub fn restyled(data: &mut MapData, flat: FlatTexture, change: impl FnOnce(&mut FlatStyle)) -> FlatTexture {
    /// A style is shared if it is among this many of the latest, so that neighbouring flats are drawn together.
    const SEARCHED: usize = 256;
    let (mut style, styles) = (FlatStyle::PLAIN, &mut data.flat_styles);
    if let FlatTexture::Styled(_, index) = flat {
        style = styles[usize::from(index)];
    }
    change(&mut style);
    let Some(texture) = flat.texture().filter(|_| style != FlatStyle::PLAIN) else { return flat };
    let known = (0..styles.len()).rev().take(SEARCHED).find(|&index| styles[index] == style);
    let Ok(index) = u16::try_from(known.unwrap_or(styles.len())) else { return flat };
    styles.extend(known.is_none().then_some(style));
    FlatTexture::Styled(texture, index)
}

/// Every line keeps its index. A line with a missing vertex gets zero length, so it has no effect.
pub fn add_lines(level: &Level, meanings: &[Option<Meaning>], assets: &mut Assets) -> Result<(), Error> {
    for (number, (line, meaning)) in level.lines.iter().zip(meanings).enumerate() {
        let mut missing = Vec::new();
        let mut exists = |kind: &'static str, index: usize, count: usize| {
            missing.extend((index >= count).then_some((kind, index)));
            index < count
        };
        let has_vertices = line.vertices.iter().all(|&vertex| exists("vertex", vertex, level.vertices.len()));
        let names_tables = matches!(meaning, Some((Special::TransferHeights | Special::Translucent(..), _)));
        let mut sides = [None, None];
        for (side, index) in sides.iter_mut().zip(line.sides) {
            if let Some(index) = index.filter(|&index| exists("side", index, level.sides.len()))
                && exists("sector", level.sides[index].sector, level.sectors.len())
            {
                *side = Some(new_side(&level.sides[index], names_tables, assets)?);
            }
        }
        for (kind, index) in missing {
            assets.warn(format!("line {number} names {kind} {index}, which does not exist"));
        }
        let ends = has_vertices.then(|| line.vertices.map(|vertex| level.vertices[vertex]));
        assets.data.lines.push(Line {
            ends: ends.unwrap_or_default(),
            is_portal: line.flags & level::TWO_SIDED != 0 && sides.iter().all(Option::is_some),
            is_blocking: line.flags & level::BLOCKING != 0,
            upper_unpegged: line.flags & level::UPPER_UNPEGGED != 0,
            lower_unpegged: line.flags & level::LOWER_UNPEGGED != 0,
            opacity: line.opacity,
            sides,
        });
    }
    Ok(())
}

/// A side that `names_tables` may have the names of Boom's colormaps or blend tables in place of textures.
fn new_side(own: &level::Side, names_tables: bool, assets: &mut Assets) -> Result<Side, Error> {
    let (mut ids, mut styles) = ([None; 3], own.styles.as_deref().copied().unwrap_or([WallStyle::PLAIN; 3]));
    for ((id, style), name) in ids.iter_mut().zip(&mut styles).zip(&own.textures) {
        if names_tables && assets.find(Kind::Wall, name).is_none() {
            continue;
        }
        let Some(loaded) = assets.wall(name)? else { continue };
        // The side's own offset is added again when it is drawn.
        let scale = loaded.panning_scale.map_or(Vec2::ONE, |scale| scale * style.scale);
        style.offset = (own.offset.to_vec2() + style.offset) / scale - own.offset.to_vec2();
        style.scale.x *= loaded.aspect;
        *id = Some(loaded.id);
    }
    let ([upper, middle, lower], styles) = (ids, (styles != [WallStyle::PLAIN; 3]).then(|| styles.into()));
    Ok(Side { sector: own.sector, offset: own.offset, upper, middle, lower, styles, ..Side::default() })
}
