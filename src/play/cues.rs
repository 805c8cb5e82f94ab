//! When the movers of a text scene start: always, when the player is near, when the player presses them or their
//! switch, or when a program says so.

use glam::{I64Vec2, Vec3};

use super::body::Body;
use super::colliders::distance_to_line;
use super::platform::carrier;
use super::specials;
use crate::map::{EYE_HEIGHT, Map};
use crate::math::{Angle, Fixed, Point};
use crate::scene::mover::{Automatic, Control, Cue, Mover, State};
use crate::scene::{MoverId, Scene, WallId};

/// A mover that waits for the player starts when the player is this near, in map units.
pub const NEAR: Fixed = Fixed::const_from_int(112);

impl Scene {
    /// Opens or shuts a door, or sends a lift, a swing or a slide to its far end or back.
    ///
    /// From there it goes on as its `on` and `wait` keys say. So for a door that only your program opens, and that then
    /// stays open, set `on = "switch"`.
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// # blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]);
    /// let doorway = [[256.0, 96.0], [272.0, 96.0], [272.0, 160.0], [256.0, 160.0]];
    /// blueprint.room(&doorway).set("door", true).set("on", "switch").set("name", "gate");
    /// let mut scene = blueprint.build()?;
    ///
    /// scene.set_open(scene.mover_named("gate").unwrap(), true);
    /// finesine::play::advance(&mut scene, 10.0, None);
    /// assert_eq!(scene.sector(scene.sector_named("gate").unwrap()).ceiling, 128.0);
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    #[doc(alias = "open door", alias = "call lift")]
    pub fn set_open(&mut self, MoverId(key): MoverId, is_open: bool) {
        if let Some(Mover { control: Control::Scene(automatic), state, .. }) =
            self.script.movers.get_mut(&key)
        {
            (state.is_outbound, state.rest, state.is_backing_off) = (is_open, automatic.wait, false);
        } else if let (Some(map), Some(&movement)) = (&mut self.map, self.script.doors.get(&key)) {
            let start = if is_open { specials::open_door } else { specials::shut_door };
            start(map, &mut self.script, key, movement);
        }
    }

    /// Whether a mover is at its far end or on its way there. A WAD's door is open unless its ceiling is on its floor.
    pub fn is_open(&self, MoverId(key): MoverId) -> bool {
        match self.script.movers.get(&key) {
            Some(Mover { control: Control::Scene(_), state, .. }) => state.is_outbound,
            _ => self.map_or_empty().sectors.get(key).is_some_and(|door| door.ceiling > door.floor),
        }
    }

    /// Presses a `[[wall]]` that `opens` something, from any distance. Returns whether the wall is such a switch.
    #[doc(alias = "use", alias = "click")]
    pub fn press_switch(&mut self, wall: WallId) -> bool {
        let Some(movers) = self.script.wall_switches.get(&wall.0).map(|switch| switch.movers.clone()) else {
            return false;
        };
        let is_open = self.is_open(MoverId(movers[0]));
        movers.into_iter().for_each(|key| self.set_open(MoverId(key), !is_open));
        true
    }
}

/// Decides which way a mover goes for the next `seconds`.
pub fn steer(
    mover: &Mover,
    automatic: Automatic,
    map: &Map,
    seconds: f32,
    eye: Option<Vec3>,
    body: Option<&Body>,
) -> State {
    /// An open pillar can trap the player in a corner. So after being touched for this many seconds, it goes back.
    const MAX_TOUCH_SECONDS: f32 = 1.0;
    let (mut state, Automatic { cue, wait, stays_open, home }) = (mover.state, automatic);
    let is_triggered = eye.is_some_and(|eye| is_triggered(mover, stays_open, home, map, eye));
    let is_held = stays_open
        && is_triggered
        && !state.is_backing_off
        && (cue == Cue::Near || (cue == Cue::Press && state.is_outbound));
    let is_at_end = state.progress == f32::from(state.is_outbound);
    let is_touched = is_held && is_at_end && body.is_some_and(|body| touches(mover, map, body));
    state.touched = if is_touched { state.touched + seconds } else { 0.0 };
    state.rest = if is_at_end { (state.rest - seconds).max(0.0) } else { wait };
    if state.touched > MAX_TOUCH_SECONDS {
        (state.is_outbound, state.is_backing_off) = (false, true);
    } else if is_held {
        (state.is_outbound, state.rest) = (true, wait);
    } else if is_at_end && state.rest <= 0.0 && !std::mem::take(&mut state.is_backing_off) {
        state.is_outbound = !state.is_outbound && (cue == Cue::Always || (cue == Cue::Near && is_triggered));
    }
    state
}

/// Starts the first mover within `reach` ahead that waits for a press. Returns whether there was one.
pub fn press(scene: &mut Scene, from: Point, facing: Angle, reach: i16) -> bool {
    let Some(map) = &scene.map else { return false };
    for place in (0..=reach).map(|distance| from.moved(facing, distance.into())) {
        let is_here = |mover: &&mut Mover| {
            matches!(mover.control, Control::Scene(Automatic { cue: Cue::Press, .. }))
                && contains(mover, map, place)
        };
        if let Some(mover) = scene.script.movers.values_mut().find(is_here) {
            mover.reverse();
            (mover.state.rest, mover.state.is_backing_off) = (0.0, false);
            return true;
        }
        if map.sector_at(place).is_none_or(|sector| map.sectors[sector].ceiling <= map.sectors[sector].floor)
        {
            break;
        }
    }
    false
}

/// Whether the player's position should start a mover. For a door, the player must be near it. For a lift or a
/// platform, the player must be on it or near its far end.
fn is_triggered(mover: &Mover, stays_open: bool, home: [I64Vec2; 2], map: &Map, eye: Vec3) -> bool {
    let (place, feet) = (Point::nearest(eye.truncate()), eye.z - EYE_HEIGHT);
    let is_near_plane = mover.plane.as_ref().is_some_and(|plane| {
        let Some((index, pose)) = carrier(map, &map.sectors[plane.sector]) else {
            return is_near(home, place);
        };
        is_near(home, Point::nearest(map.polyobjects[index].to_rest_position(place.to_dvec2(), pose)))
    });
    let is_nearby = is_near_plane
        || mover.polyobject.is_some_and(|motion| {
            is_near(home, place) || is_near(map.polyobjects[motion.index].bounds, place)
        });
    if stays_open {
        return is_nearby;
    }
    let from_feet = |height: Fixed| (height.to_num::<f32>() - feet).abs();
    let is_at_far_height =
        mover.plane.as_ref().is_some_and(|plane| from_feet(plane.ends[1]) < from_feet(plane.ends[0]));
    (is_nearby && (is_at_far_height || contains(mover, map, place)))
        || mover.polyobject.is_some_and(|motion| {
            !is_near(home, place) && is_near(home, Point::nearest(place.to_dvec2() - motion.slide))
        })
}

fn contains(mover: &Mover, map: &Map, place: Point) -> bool {
    mover.plane.as_ref().is_some_and(|plane| {
        map.sector_at(place).is_some_and(|here| here == plane.sector || plane.followers.contains(&here))
    }) || mover.polyobject.is_some_and(|motion| map.polyobject_at(place) == Some(motion.index))
}

/// Whether a body is against one of a mover's solid walls.
fn touches(mover: &Mover, map: &Map, body: &Body) -> bool {
    let lines = mover.polyobject.map_or(0..0, |motion| map.polyobjects[motion.index].lines.clone());
    let reach = f64::from(body.radius) + 1.0;
    map.lines[lines].iter().any(|line| !line.is_portal && distance_to_line(line, body.place) < reach)
}

/// Whether a point is within [`NEAR`] of a box, whose corners are in lattice coordinates.
fn is_near([min, max]: [I64Vec2; 2], place: Point) -> bool {
    Point::nearest(place.on_lattice().min(max).max(min).as_dvec2() / Point::LATTICE as f64)
        .is_within(NEAR, place)
}
