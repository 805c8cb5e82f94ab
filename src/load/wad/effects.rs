//! The line specials that change how a map looks from the start: transfers, scrollers and translucent walls.

use glam::DVec2;

use super::index::Index;
use super::level::Level;
use super::types::Special;
use crate::load::flat_styles::restyled;
use crate::map::{FakeHeights, FlatStyle, LightLevel, MapData, WallNumber, WallStyle};
use crate::math::Point;
use crate::palette::Opacity;
use crate::scene::animation::{ScrolledSurface, Scroller};
use crate::scene::mover::SectorPart;
use crate::scene::script::Script;

pub fn add(index: &Index, data: &mut MapData, script: &mut Script) {
    for (line, special) in index.specials() {
        add_effect(index, line, special, data, script);
    }
    add_side_scrollers(index.level, data, script);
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
    let args = index.level.lines[line].args;
    let tagged = index.sectors(args[0]);
    let other_lines = |id| index.lines(id).iter().copied().filter(|&other_line| other_line != line);

    match special {
        Special::ScrollWall(velocity) => script.scrollers.push(wall_scroller(line, velocity)),
        Special::ScrollWallParts(parts, velocity) => {
            let velocities = parts.map(|scrolls| if scrolls { velocity } else { DVec2::ZERO });
            scroll_parts(WallNumber::new(line, 0), velocities, data, script);
        }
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
            let Some(fake_heights) = fake_heights(control_sector, args[1]) else { return };
            data.fake_heights.resize(data.sectors.len(), None);
            for &sector in tagged {
                data.fake_heights[sector] = Some(fake_heights);
            }
        }
        Special::Translucent(id, opacity) => {
            let lines = if id == 0 { &[line] } else { index.lines(id) };
            for &translucent_line in lines {
                data.lines[translucent_line].opacity = Opacity::new(opacity).with_additive(args[2] != 0);
            }
        }
        _ => {}
    }
}

/// The fake heights that ZDoom's `flags` ask for. `None` if they are not to be drawn.
fn fake_heights(control: usize, flags: i32) -> Option<FakeHeights> {
    const FLOOR_ONLY: i32 = 2;
    const CLIPPED: i32 = 4;
    const NOT_DRAWN: i32 = 16;
    const KEEPS_LIGHT: i32 = 32;

    if flags & NOT_DRAWN != 0 {
        return None;
    }
    Some(FakeHeights {
        control,
        is_floor_only: flags & FLOOR_ONLY != 0,
        is_clipped: flags & CLIPPED != 0,
        keeps_light: flags & KEEPS_LIGHT != 0,
    })
}

/// In UDMF, a side can scroll with no special.
fn add_side_scrollers(level: &Level, data: &mut MapData, script: &mut Script) {
    for (number, line) in level.lines.iter().enumerate() {
        for (wall, side) in WallNumber::both_sides(number).into_iter().zip(line.sides) {
            let record = side.and_then(|side| level.sides.get(side));
            if let Some(&velocities) = record.and_then(|record| record.scrolling.as_deref()) {
                scroll_parts(wall, velocities, data, script);
            }
        }
    }
}

/// Scrolls the upper, middle and lower part of a wall, each at its own velocity.
fn scroll_parts(wall: WallNumber, velocities: [DVec2; 3], data: &mut MapData, script: &mut Script) {
    let Some(side) = &mut data.lines[wall.line()].sides[wall.side()] else { return };
    // The offset of a part is in its style.
    side.styles.get_or_insert_with(|| Box::new([WallStyle::PLAIN; 3]));
    for (part, velocity) in velocities.into_iter().enumerate() {
        if velocity != DVec2::ZERO {
            let surface = ScrolledSurface::WallPart(wall, part);
            script.scrollers.push(Scroller { surface, velocity: rightwards(velocity) });
        }
    }
}

fn wall_scroller(line: usize, velocity: DVec2) -> Scroller {
    Scroller { surface: ScrolledSurface::Line(line), velocity: rightwards(velocity) }
}

/// A WAD gives the velocity of a wall's texture to the left and upwards, and a scroller has it to the right and upwards.
fn rightwards(velocity: DVec2) -> DVec2 {
    DVec2::new(-velocity.x, velocity.y)
}

/// Changes the style of the floors or the ceilings of some sectors.
fn restyle(data: &mut MapData, sectors: &[usize], part: SectorPart, change: impl Fn(&mut FlatStyle)) {
    for &sector in sectors {
        let flat = part.flat(&data.sectors[sector]);
        *part.flat_mut(&mut data.sectors[sector]) = restyled(data, flat, &change);
    }
}
