//! A scene's doors, lifts and moving walls, and the names that a program finds them by.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, I64Vec2};
use toml::Spanned;

use super::format::{ClosedOutline, RoomTable, SceneFile};
use super::rooms::Inheritance;
use super::source::SceneText;
use super::triggers;
use crate::load::Error;
use crate::map::{Map, MapSector, Pose, box_around};
use crate::math::{Fixed, Point};
use crate::scene::mover::{
    AfterArrival, Easing, Mover, MoverKey, MoverState, PlaneMotion, PolyobjectMotion, SectorPart,
};
use crate::scene::trigger::OnKey;
use crate::scene::{GroupId, MoverId, Scene};

/// The default speed of a mover, in world units per second.
const SPEED: f32 = 128.0;
/// The default speed of a swing, in degrees per second.
const TURNING_SPEED: f32 = 100.0;
/// By default, a mover takes at least this many seconds each way.
const MIN_DEFAULT_SECONDS: f32 = 0.5;
/// By default, a mover that needs no switch waits this many seconds at each end.
const DEFAULT_WAIT: f32 = 2.0;

/// All that moves in one room or pillar.
struct Motions {
    plane: Option<PlaneMotion>,
    polyobject: Option<PolyobjectMotion>,
}

pub fn add(
    source: &SceneText,
    file: &SceneFile,
    inheritance: &[Inheritance],
    scene: &mut Scene,
) -> Result<(), Error> {
    let mut followers = followers_by_floor(inheritance);
    let opens_keys = file.wall.iter().flat_map(|wall| &wall.opens);
    let switched_names: HashSet<&String> = opens_keys.flat_map(|names| names.get_ref().all()).collect();

    let mut polyobject_count = 0;
    for (index, closed) in file.closed().into_iter().enumerate() {
        let room = file.room.get(index);
        let mut motions = Motions { plane: None, polyobject: None };
        if let Some(room) = room {
            motions.plane = plane_motion(source, room, index, &mut scene.map.sectors[index])?;
        }
        if let Some(plane) = &mut motions.plane
            && plane.part == SectorPart::Floor
        {
            plane.followers = followers.remove(&index).unwrap_or_default();
        }
        if closed.is_polyobject() {
            source.name(&mut scene.names.polyobjects, closed.name, GroupId(polyobject_count))?;
            motions.polyobject = polyobject_motion(source, closed, polyobject_count)?;
            polyobject_count += 1;
        }

        let goes_back_and_forth = motions.default_seconds() > 0.0;
        if !goes_back_and_forth {
            reject_timing_keys(source, closed)?;
        }
        let key = match (&motions.plane, motions.polyobject) {
            (Some(plane), _) => MoverKey::of(index, plane.part),
            (None, Some(_)) if room.is_some() => MoverKey::Floor(index),
            (None, Some(motion)) => MoverKey::Polyobject(motion.index),
            (None, None) => continue,
        };
        let name = closed.name.as_ref().map(Spanned::get_ref);
        if goes_back_and_forth && let Some(name) = name {
            scene.names.movers.insert(name.clone(), MoverId(key));
        }

        let has_switch = name.is_some_and(|name| switched_names.contains(name));
        let default_on = if has_switch { OnKey::Switch } else { OnKey::Near };
        let on = closed.on.as_ref().map_or(default_on, |on| *on.get_ref());
        add_mover(source, closed, key, motions, on, scene)?;
        let carries_walker = room.is_some_and(|room| !room.door);
        triggers::add_for_mover(key, on, carries_walker, &mut scene.script);
    }
    Ok(())
}

/// For each room, the others that take their floor from it.
fn followers_by_floor(inheritance: &[Inheritance]) -> HashMap<usize, Vec<usize>> {
    let mut followers: HashMap<usize, Vec<usize>> = HashMap::new();
    for (room, inherited) in inheritance.iter().enumerate() {
        if inherited.floor != room {
            followers.entry(inherited.floor).or_default().push(room);
        }
    }
    followers
}

fn reject_timing_keys(source: &SceneText, closed: ClosedOutline) -> Result<(), Error> {
    const CAUSE: &str = "nothing here moves back and forth: add `door`, `lift`, `swing` or `slide`";
    if let Some(on) = closed.on {
        return source.reject(on, CAUSE);
    }
    match closed.seconds.as_ref().or(closed.wait.as_ref()) {
        Some(key) => source.reject(key, CAUSE),
        None => Ok(()),
    }
}

fn add_mover(
    source: &SceneText,
    closed: ClosedOutline,
    key: MoverKey,
    motions: Motions,
    on: OnKey,
    scene: &mut Scene,
) -> Result<(), Error> {
    let default_seconds = motions.default_seconds().max(MIN_DEFAULT_SECONDS);
    let seconds = source.optional(closed.seconds, 0.25, 3600.0)?.unwrap_or(default_seconds);
    let default_wait = if on == OnKey::Switch { f32::INFINITY } else { DEFAULT_WAIT };
    let wait = source.optional(closed.wait, 0.0, 1e9)?.unwrap_or(default_wait);
    let home_bounds =
        box_around(closed.outline.get_ref().iter().map(|corner| corner.get_ref().0.on_lattice()));

    let script = &mut scene.script;
    script.top_speed = script.top_speed.max(motions.top_speed(seconds, home_bounds, &scene.map));
    let mover = Mover {
        plane: motions.plane,
        polyobject: motions.polyobject,
        easing: Easing::Smooth { seconds },
        after_arrival: if on == OnKey::Always {
            AfterArrival::Shuttle { wait }
        } else {
            AfterArrival::Return { wait }
        },
        home_bounds: Some(home_bounds),
        state: MoverState::default(),
    };
    script.movers.insert(key, mover);
    Ok(())
}

impl Motions {
    /// How far the floor or the ceiling goes.
    fn vertical_distance(&self) -> f32 {
        self.plane.as_ref().map_or(0.0, |plane| plane.rise().abs() as f32)
    }

    /// The time that the longest of the motions takes at its default speed. It is 0 for a mover that only spins.
    fn default_seconds(&self) -> f32 {
        let rising_seconds = self.vertical_distance() / SPEED;
        let Some(motion) = self.polyobject else { return rising_seconds };
        let sliding_seconds = motion.slide.length() as f32 / SPEED;
        let swinging_seconds = motion.swing.abs() / TURNING_SPEED;
        rising_seconds.max(sliding_seconds).max(swinging_seconds)
    }

    /// The greatest speed of any point, in units per second, if the motions take `seconds` each way.
    fn top_speed(&self, seconds: f32, home_bounds: [I64Vec2; 2], map: &Map) -> f32 {
        // Smoothstep's peak speed is 1.5 times its mean speed.
        let peak_speed = |distance: f32| 1.5 * distance / seconds;
        let vertical_speed = peak_speed(self.vertical_distance());
        let Some(motion) = self.polyobject else { return vertical_speed };

        let pivot = map.polyobjects[motion.index].pivot;
        let [to_min, to_max] =
            home_bounds.map(|corner| (corner.as_dvec2() / Point::LATTICE as f64 - pivot).abs());
        let radius = to_min.max(to_max).length() as f32;
        let distance = motion.slide.length() as f32 + motion.swing.abs().to_radians() * radius;
        let spinning_speed = motion.spin.abs().to_radians() * radius;
        vertical_speed.max(peak_speed(distance) + spinning_speed)
    }
}

/// The vertical motion of a door or a lift. Doors start closed, so this also lowers a door's ceiling.
fn plane_motion(
    source: &SceneText,
    room: &RoomTable,
    index: usize,
    sector: &mut MapSector,
) -> Result<Option<PlaneMotion>, Error> {
    match (&room.lift, room.door) {
        (None, false) => Ok(None),
        (None, true) => {
            let open_height = sector.ceiling;
            sector.ceiling = sector.floor;
            Ok(Some(PlaneMotion::new(index, SectorPart::Ceiling, sector.floor, open_height)))
        }
        (Some(lift), false) if lift.get_ref().0 == sector.floor => {
            source.reject(lift, "the floor is at this height already: give the height to move to")
        }
        (Some(lift), false) => {
            let far = Fixed::from_num(lift.get_ref().0);
            Ok(Some(PlaneMotion::new(index, SectorPart::Floor, sector.floor, far)))
        }
        (Some(lift), true) => source.reject(lift, "a room is a door or a lift, not both: make it two rooms"),
    }
}

/// `None` for a polyobject that only a program moves.
fn polyobject_motion(
    source: &SceneText,
    closed: ClosedOutline,
    index: usize,
) -> Result<Option<PolyobjectMotion>, Error> {
    let swing = source.optional(closed.swing, -360.0, 360.0)?.unwrap_or(0.0);
    let spin = source.optional(closed.spin, -360.0, 360.0)?.unwrap_or(0.0);
    let slide = closed.slide.as_ref().map_or(DVec2::ZERO, |slide| slide.get_ref().0.to_dvec2());
    if slide == DVec2::ZERO && swing == 0.0 && spin == 0.0 {
        return Ok(None);
    }
    Ok(Some(PolyobjectMotion { index, home: Pose::default(), slide, swing, spin }))
}
