//! The line specials that change how a map looks from the start: transfers, scrollers and translucent walls.

use glam::DVec2;

use super::index::Index;
use super::surfaces::restyled;
use super::types::Special;
use crate::map::{FlatStyle, LightLevel, MapData};
use crate::math::Point;
use crate::palette::Opacity;
use crate::scene::animation::{ScrolledSurface, Scroller};
use crate::scene::mover::SectorPart;
use crate::scene::script::Script;

pub fn add(index: &Index, data: &mut MapData, script: &mut Script) {
    for (line, special) in index.specials() {
        add_effect(index, line, special, data, script);
    }
    for (number, style) in data.flat_styles.iter().enumerate() {
        if style.scroll != DVec2::ZERO {
            script
                .scrollers
                .push(Scroller { surface: ScrolledSurface::FlatStyle(number), velocity: style.scroll });
        }
    }
}

fn add_effect(index: &Index, line: usize, special: Special, data: &mut MapData, script: &mut Script) {
    let Some(front) = &data.lines[line].sides[0] else { return };
    let control_sector = front.sector;
    let tagged = index.sectors(index.level.lines[line].args[0]);
    let other_lines = |id| index.lines(id).iter().copied().filter(|&other_line| other_line != line);

    match special {
        Special::ScrollWall(velocity) => script.scrollers.push(wall_scroller(line, velocity)),
        Special::ScrollOtherWalls(id, velocity) => {
            for other_line in other_lines(id) {
                script.scrollers.push(wall_scroller(other_line, velocity));
            }
        }
        Special::ScrollWallsAlong(id, velocity) => {
            for other_line in other_lines(id) {
                let [from, to] = data.lines[other_line].ends.map(Point::to_dvec2);
                let along = (to - from).normalize_or_zero();
                let on_wall = -DVec2::new(velocity.dot(along), velocity.perp_dot(along));
                script.scrollers.push(wall_scroller(other_line, on_wall));
            }
        }
        Special::ScrollFlats(part, velocity) => restyle(data, tagged, part, |style| style.scroll += velocity),
        Special::TransferLight(part) => {
            restyle(data, tagged, part, |style| style.light = LightLevel::OfSector(control_sector));
        }
        Special::TransferHeights => {
            data.control_sectors.resize(data.sectors.len(), None);
            for &sector in tagged {
                data.control_sectors[sector] = Some(control_sector);
            }
        }
        Special::Translucent(id, opacity) => {
            let lines = if id == 0 { &[line] } else { index.lines(id) };
            for &translucent_line in lines {
                data.lines[translucent_line].opacity = Opacity::new(opacity);
            }
        }
        _ => {}
    }
}

/// A WAD gives the velocity of a wall's texture to the left and upwards.
fn wall_scroller(line: usize, velocity: DVec2) -> Scroller {
    Scroller { surface: ScrolledSurface::Line(line), velocity: DVec2::new(-velocity.x, velocity.y) }
}

/// Changes the style of the floors or the ceilings of some sectors.
fn restyle(data: &mut MapData, sectors: &[usize], part: SectorPart, change: impl Fn(&mut FlatStyle)) {
    for &sector in sectors {
        let flat = part.flat(&data.sectors[sector]);
        *part.flat_mut(&mut data.sectors[sector]) = restyled(data, flat, &change);
    }
}
