//! ZDoom's mirrors and line portals.

use super::effects::Index;
use super::left_out::LeftOut;
use super::types::Special;
use crate::map::{Map, WallId};

/// A portal must lead to one of the same length that leads back.
pub fn add(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    let exit_of = |line: usize| match index.meanings[line]?.0 {
        Special::Mirror => Some(line),
        Special::Portal(id) => index.lines(id).iter().copied().find(|&other| other != line),
        _ => None,
    };
    for (line, _) in index.specials().filter(|own| matches!(own.1, Special::Mirror | Special::Portal(_))) {
        let exit = exit_of(line).filter(|&exit| exit_of(exit) == Some(line));
        if exit.and_then(|exit| link(index, map, [line, exit])).is_none() {
            left_out.add("line specials", index.level.lines[line].special);
        }
    }
}

fn link(index: &Index, map: &mut Map, lines: [usize; 2]) -> Option<()> {
    // These are checked before the lines are changed, so that a portal which is left out stays as it was.
    let are_alike =
        (map.lengths[lines[0]] - map.lengths[lines[1]]).abs() < 0.25 && map.lengths[lines[0]] > 0.0;
    if !are_alike || map.textures.is_empty() || lines.iter().any(|&line| map.lines[line].sides[0].is_none()) {
        return None;
    }
    // A portal's line has a small sector behind it, which is not needed here. Its wall shows only where the exit is shut.
    for line in lines {
        let line = &mut map.lines[line];
        let side = line.sides[0].as_mut()?;
        side.middle = side.middle.or(side.upper).or(side.lower).or(Some(0));
        (line.is_portal, line.sides[1]) = (false, None);
    }
    let [a, b] = lines.map(|line| map.new_link(vec![WallId::new(line, 0)]).ok());
    let mut ends = [a?, b?];
    // The fourth argument lines up the two floors or the two ceilings. Otherwise heights do not change.
    for (end, line) in ends.iter_mut().zip(lines) {
        let ceiling = map.sectors[map.sector_of(WallId::new(line, 0))?].ceiling.to_num();
        end.middle.z = [0.0, end.middle.z, ceiling][index.level.lines[lines[0]].args[3].clamp(0, 2) as usize];
    }
    map.add_links(ends).ok()
}
