//! A scene's doors, lifts, polyobjects, teleporters and flickering sectors, and the names that a program finds them by.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use toml::Spanned;

use super::Source;
use super::format::{self, Closed, File};
use super::rooms::Inheritance;
use crate::load::Error;
use crate::map::{Map, Sector, box_around};
use crate::math::{Angle, Fixed, Point};
use crate::scene::animation::Pattern;
use crate::scene::mover::{
    Automatic, Control, Cue, Easing, Mover, Part, PlaneMotion, PolyobjectMotion, State,
};
use crate::scene::script::Flicker;
use crate::scene::{GroupId, MoverId, Scene, SectorId};

/// The default speeds of movers, in world units per second and degrees per second.
const SPEED: f32 = 128.0;
const TURNING_SPEED: f32 = 100.0;

impl From<format::Flicker> for Pattern {
    fn from(flicker: format::Flicker) -> Self {
        match flicker {
            format::Flicker::Fire => Self::Fire,
            format::Flicker::Faulty => Self::Faulty,
            format::Flicker::Strobe => Self::Strobe { dark_tics: 20, in_step: true },
            format::Flicker::Glow => Self::Glow,
        }
    }
}

pub fn add(
    source: &Source,
    file: &File,
    inheritance: &[Inheritance],
    Scene { map, script, names, .. }: &mut Scene,
) -> Result<(), Error> {
    let (Some(map), mut polyobjects) = (map, 0..) else { return Ok(()) };
    let mut followers: HashMap<usize, Vec<usize>> = HashMap::new();
    for (room, inheritance) in
        inheritance.iter().enumerate().filter(|(room, inheritance)| inheritance.floor != *room)
    {
        followers.entry(inheritance.floor).or_default().push(room);
    }
    let switched: HashSet<&String> =
        file.wall.iter().flat_map(|wall| &wall.opens).flat_map(|names| names.get_ref().all()).collect();
    for (index, closed) in file.closed().into_iter().enumerate() {
        let (mut plane, mut walls) = (None, None);
        if let Some(room) = file.room.get(index) {
            let sector = &mut map.sectors[index];
            source.name(&mut names.sectors, &room.name, SectorId(index))?;
            let light_source = &file.room[inheritance[index].light];
            if let Some(dim) = room.dim.as_ref().filter(|_| room.flicker.is_none()) {
                return source.reject(dim, "this needs a `flicker`, such as flicker = \"fire\"");
            }
            let dim = source.optional(&light_source.dim, 0.0, sector.light.into())?;
            let dim = dim.map_or(sector.light.saturating_sub(64), |dim| dim as u8);
            let flicker = |flicker: format::Flicker| Flicker {
                sector: index,
                seed: inheritance[index].light,
                pattern: flicker.into(),
                bright: sector.light,
                dim,
            };
            script.flickers.extend(light_source.flicker.map(flicker));
            plane = plane_motion(source, room, index, sector)?;
        }
        if let Some(polyobject) = closed.is_polyobject().then(|| polyobjects.next()).flatten() {
            source.name(&mut names.polyobjects, closed.name, GroupId(polyobject))?;
            walls = polyobject_motion(source, closed, polyobject)?;
        }
        // A room that both slides and rises uses one duration for both motions.
        let default_time = default_seconds(plane.as_ref(), walls);
        let timing_key = closed.on.as_ref().map(Spanned::span);
        let timing_key = timing_key.or(closed.seconds.as_ref().or(closed.wait.as_ref()).map(Spanned::span));
        if let Some(span) = timing_key.filter(|_| default_time == 0.0) {
            let cause = "nothing here moves back and forth: add `door`, `lift`, `swing` or `slide`";
            return Err(source.error(span, cause));
        }
        if plane.is_none() && walls.is_none() {
            continue;
        }
        if let Some(plane) = plane.as_mut().filter(|plane| plane.part == Part::Floor) {
            plane.followers = followers.remove(&index).unwrap_or_default();
        }
        let seconds = source.optional(closed.seconds, 0.25, 3600.0)?.unwrap_or(default_time.max(0.5));
        if let Some(name) = closed.name.as_ref().filter(|_| default_time > 0.0) {
            names.movers.insert(name.get_ref().clone(), MoverId(index));
        }
        let has_switch = closed.name.as_ref().is_some_and(|name| switched.contains(name.get_ref()));
        let cue =
            closed.on.as_ref().map_or(if has_switch { Cue::Switch } else { Cue::Near }, |cue| *cue.get_ref());
        let automatic = Automatic {
            cue,
            wait: source.optional(closed.wait, 0.0, 1e9)?.unwrap_or(if cue == Cue::Switch {
                f32::INFINITY
            } else {
                2.0
            }),
            stays_open: file.room.get(index).is_none_or(|room| room.door),
            home: box_around(closed.outline.get_ref().iter().map(|corner| corner.get_ref().0.on_lattice())),
        };
        let mover = Mover {
            plane,
            polyobject: walls,
            easing: Easing::Smooth { seconds },
            control: Control::Scene(automatic),
            state: State::default(),
        };
        script.top_speed = script.top_speed.max(top_speed(&mover, seconds, automatic, map));
        script.movers.insert(index, mover);
    }
    Ok(())
}

/// Call this once the doors are shut, so that no teleporter leads into one.
pub fn add_teleporters(
    source: &Source,
    file: &File,
    Scene { map, script, .. }: &mut Scene,
) -> Result<(), Error> {
    for (index, room) in file.room.iter().enumerate() {
        match (&room.teleport, &room.teleport_yaw, &map) {
            (Some(to), ..) if to.get_ref().z.is_some() => {
                return source.reject(to, "a teleporter leads to a point on the floor, [x, y]");
            }
            (Some(to), yaw, Some(map)) => {
                source.check_standing_room(map, to)?;
                let facing = yaw.as_ref().map(|yaw| Angle::from_degrees(yaw.get_ref().0));
                script.teleporters.insert(index, (to.get_ref().point(), facing));
            }
            (None, Some(yaw), _) => {
                return source.reject(yaw, "this needs a `teleport`, such as teleport = [64, 128]");
            }
            _ => {}
        }
    }
    Ok(())
}

/// The time to travel from one end to the other at the default speeds. It is 0 for a mover that only spins.
fn default_seconds(plane: Option<&PlaneMotion>, walls: Option<PolyobjectMotion>) -> f32 {
    let vertical = plane.map_or(0.0, |plane| plane.ends[0].dist(plane.ends[1]).to_num::<f32>() / SPEED);
    let Some(PolyobjectMotion { slide, swing, .. }) = walls else { return vertical };
    (slide.length() as f32 / SPEED).max(swing.abs() / TURNING_SPEED).max(vertical)
}

/// The greatest speed of any point of a mover, in units per second.
fn top_speed(mover: &Mover, seconds: f32, automatic: Automatic, map: &Map) -> f32 {
    // Smoothstep's peak speed is 1.5 times its mean speed.
    let peak_speed = |distance: f32| 1.5 * distance / seconds;
    let vertical =
        mover.plane.as_ref().map_or(0.0, |plane| peak_speed(plane.ends[0].dist(plane.ends[1]).to_num()));
    let Some(PolyobjectMotion { index, slide, swing, spin }) = mover.polyobject else { return vertical };
    let pivot = map.polyobjects[index].pivot;
    let [low, high] = automatic.home.map(|corner| (corner.as_dvec2() / Point::LATTICE as f64 - pivot).abs());
    let radius = low.max(high).length() as f32;
    let distance = slide.length() as f32 + swing.abs().to_radians() * radius;
    vertical.max(peak_speed(distance) + spin.abs().to_radians() * radius)
}

/// The vertical motion of a door or a lift. Doors start closed, so this also lowers a door's ceiling.
fn plane_motion(
    source: &Source,
    room: &format::Room,
    index: usize,
    sector: &mut Sector,
) -> Result<Option<PlaneMotion>, Error> {
    let (part, ends) = match (&room.lift, room.door) {
        (None, false) => return Ok(None),
        (None, true) => (Part::Ceiling, [sector.floor, std::mem::replace(&mut sector.ceiling, sector.floor)]),
        (Some(lift), false) if lift.get_ref().0 == sector.floor => {
            return source.reject(lift, "the floor is at this height already: give the height to move to");
        }
        (Some(lift), false) => (Part::Floor, [sector.floor, Fixed::from_num(lift.get_ref().0)]),
        (Some(lift), true) => {
            return source.reject(lift, "a room is a door or a lift, not both: make it two rooms");
        }
    };
    Ok(Some(PlaneMotion { sector: index, part, ends, followers: Vec::new() }))
}

/// `None` for a polyobject that only a program moves.
fn polyobject_motion(
    source: &Source,
    closed: Closed,
    index: usize,
) -> Result<Option<PolyobjectMotion>, Error> {
    let swing = source.optional(closed.swing, -360.0, 360.0)?.unwrap_or(0.0);
    let spin = source.optional(closed.spin, -360.0, 360.0)?.unwrap_or(0.0);
    let slide = closed.slide.as_ref().map_or(DVec2::ZERO, |slide| slide.get_ref().0.to_dvec2());
    let moves = slide != DVec2::ZERO || swing != 0.0 || spin != 0.0;
    Ok(moves.then_some(PolyobjectMotion { index, slide, swing, spin }))
}
