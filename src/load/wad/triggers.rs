//! A WAD's triggers, with their switches and doors.

use std::collections::{HashMap, HashSet};

use super::animations::SwitchPairs;
use super::index::Index;
use super::level::{self, ThingRecord};
use super::polyobjects::Polyobjects;
use super::types::{Arrival, Destination, Special};
use crate::map::{Map, TextureIndex, WallNumber};
use crate::math::{Angle, Point};
use crate::scene::action::{Action, Heading, Teleport};
use crate::scene::script::Script;
use crate::scene::switch::{OnWhile, SwitchFace, SwitchTextures, WallSwitch};
use crate::scene::trigger::{Activation, Site, Targets, Trigger};

pub fn add(
    index: &Index,
    map: &Map,
    polyobjects: &Polyobjects,
    switch_pairs: &SwitchPairs,
    script: &mut Script,
) {
    script.find_borders(map);
    let spots = TeleportSpots::new(index, map);
    let mut door_tags = HashSet::new();

    for line in 0..index.meanings.len() {
        let Some(trigger) = trigger_of(index, map, &spots, polyobjects, line) else { continue };
        if trigger.activations != [Activation::Cross]
            && let Some(switch) = switch_on(map, line, switch_pairs)
        {
            script.switches.insert(Site::Line(line), switch);
        }
        if let Action::Move(opening) = trigger.action
            && opening.opens_door()
        {
            // Many lines can have one tag, and only the first of them counts.
            let doors = match trigger.targets {
                Targets::SectorBehind => map.sector_of(WallNumber::new(line, 1)).into_iter().collect(),
                Targets::Tagged(tag) if door_tags.insert(tag) => index.sectors(tag as i32).to_vec(),
                _ => Vec::new(),
            };
            for sector in doors {
                script.doors.insert(sector, opening);
            }
        }
        script.add_trigger(Site::Line(line), trigger);
    }
}

fn trigger_of(
    index: &Index,
    map: &Map,
    spots: &TeleportSpots,
    polyobjects: &Polyobjects,
    line: usize,
) -> Option<Trigger> {
    let record = &index.level.lines[line];
    let (special, activation_of_type) = index.meanings[line]?;
    let (action, targets) = match special {
        Special::Act(action @ Action::Exit { .. }, _) => (action, Targets::Walker),
        Special::Act(action, Some(tag)) => (action, Targets::Tagged(tag)),
        // A polyobject's line has no sector of its own behind it.
        Special::Act(_, None) if map.is_moving(line) => return None,
        Special::Act(action, None) => (action, Targets::SectorBehind),
        Special::ActOnPolyobject(action, number) => {
            (action, Targets::Polyobject(polyobjects.index_of(number)?))
        }
        Special::Teleport(Destination::Spot { id, tag, arrival }) => {
            let spot = spots.find(index, id, tag)?;
            (Action::Teleport(teleport_to_spot(map, line, spot, arrival)), Targets::Walker)
        }
        Special::Teleport(Destination::Line { id, is_reversed }) => {
            let is_exit = |&&exit: &&usize| exit != line && map.lines[exit].is_portal;
            let &exit = index.lines(id).iter().find(is_exit)?;
            (Action::Teleport(teleport_to_line(map, line, exit, is_reversed)), Targets::Walker)
        }
        _ => return None,
    };

    let (activations, repeats) = match activation_of_type {
        Some((activation, repeats)) => (vec![activation], repeats),
        None => (record.activations.clone(), record.has_flag(level::REPEATS)),
    };
    if activations.is_empty() {
        return None;
    }
    // A teleporter works only from the front, or nobody could step off one.
    let is_front_only = record.has_flag(level::FRONT_ONLY) || matches!(action, Action::Teleport(_));
    let passes_press_on = record.has_flag(level::PASSES_PRESS_ON);
    Some(Trigger { activations, repeats, is_front_only, passes_press_on, action, targets })
}

/// The switch on the front of a line, if that has any switch texture.
fn switch_on(map: &Map, line: usize, pairs: &SwitchPairs) -> Option<WallSwitch> {
    let wall = WallNumber::new(line, 0);
    let side = map.side(wall)?;
    let other_states = |textures: SwitchTextures| {
        let other_state = |texture: Option<TextureIndex>| pairs.get(&texture?).copied();
        SwitchTextures {
            upper: other_state(textures.upper),
            middle: other_state(textures.middle),
            lower: other_state(textures.lower),
        }
    };
    let on = other_states(SwitchTextures { upper: side.upper, middle: side.middle, lower: side.lower });
    if on == SwitchTextures::default() {
        return None;
    }
    let face = SwitchFace { wall, off: other_states(on), on };
    Some(WallSwitch { faces: vec![face], on_while: OnWhile::Before(0), is_on: false })
}

/// The first teleport spot that has each id and is in each sector.
struct TeleportSpots<'a>(HashMap<SpotKey, &'a ThingRecord>);

#[derive(PartialEq, Eq, Hash)]
struct SpotKey {
    /// An id of 0 stands for any.
    id: i32,
    /// `None` stands for any sector.
    sector: Option<usize>,
}

impl<'a> TeleportSpots<'a> {
    /// The thing types of Doom's teleport spot and of ZDoom's.
    const KINDS: [u16; 4] = [14, 9001, 9043, 9044];

    fn new(index: &Index<'a>, map: &Map) -> Self {
        let mut spots = HashMap::new();
        for spot in index.level.things.iter().filter(|thing| Self::KINDS.contains(&thing.kind)) {
            let id = spot.id;
            let sector = map.sector_at(spot.position);
            for key in [SpotKey { id, sector: None }, SpotKey { id, sector }, SpotKey { id: 0, sector }] {
                // A teleporter that names neither an id nor a tag leads nowhere.
                if key.id != 0 || key.sector.is_some() {
                    spots.entry(key).or_insert(spot);
                }
            }
        }
        Self(spots)
    }

    /// The spot with an id, in a sector with a tag. Either can be 0, for any.
    fn find(&self, index: &Index, id: i32, tag: i32) -> Option<&'a ThingRecord> {
        let in_sector = |sector| self.0.get(&SpotKey { id, sector }).copied();
        let in_tagged_sector = index.sectors(tag).iter().find_map(|&sector| in_sector(Some(sector)));
        if tag == 0 { in_tagged_sector.or(in_sector(None)) } else { in_tagged_sector }
    }
}

fn teleport_to_spot(map: &Map, line: usize, spot: &ThingRecord, arrival: Arrival) -> Teleport {
    let turn = match arrival {
        Arrival::Normal => return Teleport::to_spot(spot.position, Heading::Face(spot.facing)),
        Arrival::Silent => Angle::ZERO,
        Arrival::SilentTurned => direction_of(map, line) - spot.facing + Angle::QUARTER_TURN,
    };
    Teleport { to: spot.position, heading: Heading::TurnBy(turn), is_silent: true, from: None }
}

fn teleport_to_line(map: &Map, line: usize, exit: usize, is_reversed: bool) -> Teleport {
    let flip = if is_reversed { Angle::ZERO } else { Angle::HALF_TURN };
    let heading = Heading::TurnBy(direction_of(map, exit) - direction_of(map, line) + flip);
    Teleport { to: middle_of(map, exit), heading, is_silent: true, from: Some(middle_of(map, line)) }
}

fn direction_of(map: &Map, line: usize) -> Angle {
    let [from, to] = map.lines[line].ends;
    from.bearing_to(to)
}

fn middle_of(map: &Map, line: usize) -> Point {
    let [from, to] = map.lines[line].ends;
    Point::nearest(from.to_dvec2().midpoint(to.to_dvec2()))
}
