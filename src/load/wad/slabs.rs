//! ZDoom's 3D floors. The sector in front of the special's line gives the slab its heights and its flats, and the tagged
//! sectors give it its outline.

use super::assets::Assets;
use super::effects::Index;
use super::level::MAX_RECORDS;
use super::types::Special;
use crate::load::bytes::Cause;
use crate::map::{LayeredSector, Line, Side, Slab, WallId, box_around};
use crate::math::Point;
use crate::palette::{Opacity, Swatch};

pub fn add(index: &Index, Assets { data, palette, left_out, .. }: &mut Assets) -> Result<(), Cause> {
    let models = Vec::from_iter(index.specials().filter(|own| matches!(own.1, Special::Slab)));
    if models.is_empty() {
        return Ok(());
    }
    let mut walls = vec![Vec::new(); data.sectors.len()];
    for wall in (0..2 * data.lines.len() as u32)
        .map(WallId)
        .filter(|wall| data.lines[wall.line()].ends[0] != data.lines[wall.line()].ends[1])
    {
        data.sector_of(wall).inspect(|&sector| walls[sector].push(wall));
    }
    let mut visited = 0;
    for (number, _) in models {
        let ([tag, kind, flags, alpha, _], Some(model)) =
            (index.level.lines[number].args, data.lines[number].sides[0].clone())
        else {
            continue;
        };
        let control = &mut data.sectors[model.sector];
        // Type 0 is Vavoom's, which is upside down. 1 is solid, and 2 and 3 are not.
        let (Some(top), Some(_), 1..) =
            (control.ceiling_flat.texture(), control.floor_flat.texture(), kind & 3)
        else {
            left_out.add("line specials", 160);
            continue;
        };
        control.borrows_light = true;
        let (opacity, is_water) = (Opacity::new(alpha as f32 / 255.0), kind & 3 != 1);
        let tint = Swatch::mean(&palette.swatches(&data.textures[top as usize].palette_indices));
        // An opaque slab is cut up by sector, so that each part has the light of its room. A clear one would show the cuts.
        let tagged = index.sectors(tag);
        for sectors in tagged.chunks(if opacity.is_opaque() && !is_water { 1 } else { tagged.len().max(1) }) {
            let first = data.lines.len();
            for &wall in sectors.iter().flat_map(|&sector| &walls[sector]) {
                if data.sector_of(wall.twin()).is_some_and(|other| sectors.binary_search(&other).is_ok()) {
                    continue;
                }
                // The slab's wall faces out of the sector. Two flags take its texture from the sector's own line.
                let (line, outer) = (&data.lines[wall.line()], data.side(wall.twin()));
                let own = outer.and_then(|side| {
                    side.upper.filter(|_| flags & 16 != 0).or(side.lower.filter(|_| flags & 32 != 0))
                });
                let side = Side { middle: own.or(model.middle).or(Some(top)), ..model.clone() };
                let ends = wall.twin().left_and_right(&line.ends);
                data.lines.push(Line { ends, sides: [Some(side), None], ..Line::default() });
            }
            visited += sectors.iter().map(|&sector| walls[sector].len()).sum::<usize>();
            if visited > MAX_RECORDS {
                return Err(format!("its 3D floors are past the limit of {MAX_RECORDS} walls"));
            }
            let (lines, sectors) = (
                first..data.lines.len(),
                LayeredSector { sector: model.sector as u32, under: sectors[0] as u32 },
            );
            let bounds = box_around(
                data.lines[lines.clone()].iter().flat_map(|line| line.ends.map(Point::on_lattice)),
            );
            let slab = Slab { sectors, lines, bounds, triangles: Vec::new(), opacity, is_water, tint };
            data.slabs.extend(Some(slab).filter(|slab| !slab.lines.is_empty()));
        }
    }
    Ok(())
}
