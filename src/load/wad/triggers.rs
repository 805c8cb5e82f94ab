//! The lines that a player triggers, and the sectors whose light flickers.

use std::collections::{HashMap, HashSet};

use super::effects::Index;
use super::level::{Numbering, Thing};
use super::types::{Arrival, Destination, Special};
use crate::map::Map;
use crate::math::{Angle, Point};
use crate::scene::animation::Pattern;
use crate::scene::mover::Part;
use crate::scene::script::{Action, Flicker, Goal, Script, Teleport, Trigger};

pub fn add(index: &Index, map: &Map, script: &mut Script) {
    script.index(map);
    let (spots, mut door_tags) = (spots(index, map), HashSet::new());
    for (number, meaning) in index.meanings.iter().enumerate() {
        let Some((special, Some((by, repeats)))) = *meaning else { continue };
        let (action, tag) = match special {
            Special::Act(action, tag) => (Some(action), tag),
            Special::Teleport(to) => (teleport(index, map, &spots, number, to).map(Action::Teleport), None),
            _ => continue,
        };
        script.triggers.extend(action.map(|action| (number, Trigger { by, repeats, action, tag })));
        if let Some(Action::Move(movement)) = action
            && (movement.part, movement.goal, movement.goes_up)
                == (Part::Ceiling, Goal::LowestCeiling, Some(true))
        {
            match tag {
                None => script
                    .doors
                    .extend(map.lines[number].sides[1].as_ref().map(|back| (back.sector, movement))),
                Some(tag) if door_tags.insert(tag) => {
                    script.doors.extend(index.sectors(tag as i32).iter().map(|&sector| (sector, movement)))
                }
                Some(_) => {}
            }
        }
    }
    for (sector, stored) in index.level.sectors.iter().enumerate() {
        // Source ports store their own flags in the high bits. ZDoom has Doom's types from 65 up.
        let special = match index.level.numbering {
            Numbering::Doom => stored.special % 32,
            Numbering::Hexen => (stored.special % 256).saturating_sub(64),
            Numbering::Unknown => 0,
        };
        let pattern = match special {
            1 => Pattern::Faulty,
            2 | 4 => Pattern::Strobe { dark_tics: 15, in_step: false },
            3 => Pattern::Strobe { dark_tics: 35, in_step: false },
            8 => Pattern::Glow,
            12 => Pattern::Strobe { dark_tics: 35, in_step: true },
            13 => Pattern::Strobe { dark_tics: 15, in_step: true },
            17 => Pattern::Fire,
            _ => continue,
        };
        let dimmest = script.neighbours(&map.lines, sector).map(|other| map.sectors[other].light).min();
        script.flickers.push(Flicker::new(sector, pattern, map.sectors[sector].light, dimmest));
    }
}

/// The first teleport spot with each id and in each sector. An id of 0 and a sector of `None` stand for any.
type Spots<'a> = HashMap<(i32, Option<usize>), &'a Thing>;

fn spots<'a>(index: &Index<'a>, map: &Map) -> Spots<'a> {
    let spots = index.level.things.iter().rev().filter(|thing| matches!(thing.kind, 14 | 9001 | 9043 | 9044));
    let keyed = spots.flat_map(|spot| {
        let sector = map.sector_at(spot.position);
        [(spot.id, None), (spot.id, sector), (0, sector)].map(|key| (key, spot))
    });
    keyed.filter(|(key, _)| *key != (0, None)).collect()
}

/// `None` if the destination does not exist.
fn teleport(index: &Index, map: &Map, spots: &Spots, line: usize, to: Destination) -> Option<Teleport> {
    let direction = |line: usize| map.lines[line].ends[0].bearing_to(map.lines[line].ends[1]);
    let middle = |line: usize| {
        Point::nearest(map.lines[line].ends[0].to_dvec2().midpoint(map.lines[line].ends[1].to_dvec2()))
    };
    match to {
        Destination::Spot { id, tag, arrival } => {
            let sectors = index.sectors(tag).iter().copied().map(Some);
            let spot =
                sectors.chain((tag == 0).then_some(None)).find_map(|sector| spots.get(&(id, sector)))?;
            let angle = match arrival {
                Arrival::Normal => return Some(Teleport::facing(spot.position, spot.facing)),
                Arrival::Silent => Angle::ZERO,
                Arrival::SilentTurned => direction(line) - spot.facing + Angle::QUARTER_TURN,
            };
            Some(Teleport { to: spot.position, angle, is_silent: true, from: None })
        }
        Destination::Line { id, is_reversed } => {
            let &other =
                index.lines(id).iter().find(|&&other| other != line && map.lines[other].is_portal)?;
            let angle =
                direction(other) - direction(line) + if is_reversed { Angle::ZERO } else { Angle::HALF_TURN };
            Some(Teleport { to: middle(other), angle, is_silent: true, from: Some(middle(line)) })
        }
    }
}
