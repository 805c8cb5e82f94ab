//! ZDoom's mirrors and line portals.

use super::index::Index;
use super::left_out::LeftOut;
use super::types::Special;
use crate::map::{Line, Link, Map, WallNumber};

// A line portal's fourth argument lines up the floors or the ceilings of its two ends. With less, heights do not change.
const ALIGN_FLOORS: i32 = 1;
const ALIGN_CEILINGS: i32 = 2;
/// The third argument of a line portal that only sight passes through.
const VISUAL: i32 = 0;

/// A line portal must lead to a line of the same length.
pub fn add(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    for (line, special) in index.specials() {
        if matches!(special, Special::Mirror | Special::Portal(_)) && add_link(index, map, line).is_none() {
            left_out.add("line specials", index.level.lines[line].special);
        }
    }
}

/// The line that a link leads out of. A mirror leads out of itself.
fn exit_of(index: &Index, line: usize) -> Option<usize> {
    match index.meanings[line]?.0 {
        Special::Mirror => Some(line),
        Special::Portal(id) => index.lines(id).iter().copied().find(|&candidate| candidate != line),
        _ => None,
    }
}

/// Links a line to its exit. `None` if that cannot be done.
fn add_link(index: &Index, map: &mut Map, entrance: usize) -> Option<()> {
    let exit = exit_of(index, entrance)?;
    // The lines are checked before they are changed, so that a link which is left out stays as it was.
    if !can_link(map, entrance, exit) {
        return None;
    }
    let [_, _, kind, alignment, _] = index.level.lines[entrance].args;
    let mut first_end = link_on(map, entrance, alignment)?;
    let second_end = link_on(map, exit, alignment)?;
    make_solid(&mut map.lines[entrance]);

    let leads_back = exit_of(index, exit) == Some(entrance);
    let [_, _, _, alignment_back, _] = index.level.lines[exit].args;
    if leads_back && alignment_back == alignment {
        make_solid(&mut map.lines[exit]);
        return map.add_links([first_end, second_end]).ok();
    }
    // A body that went through a mere view might find no way back.
    first_end.is_passable = leads_back || kind != VISUAL;
    map.add_one_way_link(first_end, second_end);
    Some(())
}

/// Whether two lines have a front and the same length, and the map has a texture to put on them.
fn can_link(map: &Map, entrance: usize, exit: usize) -> bool {
    /// The lengths may differ by less than this, in map units.
    const TOLERANCE: f32 = 0.25;

    let length = map.lengths[entrance];
    let are_alike = length > 0.0 && (length - map.lengths[exit]).abs() < TOLERANCE;
    let has_front = |line: usize| map.lines[line].sides[0].is_some() && !map.is_moving(line);
    are_alike && has_front(entrance) && has_front(exit) && !map.textures.is_empty()
}

/// A line portal has a small sector behind it, which is not needed here. Its wall shows only where the exit is shut.
fn make_solid(line: &mut Line) {
    if let Some(front) = &mut line.sides[0] {
        front.middle = front.middle.or(front.upper).or(front.lower).or(Some(0));
    }
    line.sides[1] = None;
    line.is_portal = false;
}

/// One end of a link. The middles of the two ends are joined, so their heights decide what lines up.
fn link_on(map: &Map, line: usize, alignment: i32) -> Option<Link> {
    let wall = WallNumber::new(line, 0);
    let mut link = map.link_along(vec![wall]).ok()?;
    let floor = link.middle.z;
    let ceiling = map.sectors[map.sector_of(wall)?].ceiling.to_num();
    link.middle.z = match alignment {
        ALIGN_FLOORS => floor,
        ALIGN_CEILINGS.. => ceiling,
        _ => 0.0,
    };
    Some(link)
}
