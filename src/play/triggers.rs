//! Setting off triggers. Every door, lift, switch, teleporter and exit, of a WAD or of a text scene, is worked from here.
//!
//! Whatever the walker does is turned into [`TriggerEvent`]s, each an activation at a site. [`fire`] then performs the
//! action of every trigger that is waiting for such an event.
//!
//! | The walker | Function | Activations |
//! | --- | --- | --- |
//! | Presses the use key | [`press`] | `Press`, `Shoot` |
//! | Has moved | [`events_of_move`] | `Enter`, `Cross` |
//! | Is somewhere, in each substep | [`wait_at`] | `Approach`, `Board` |
//!
//! # Adding a kind of trigger
//!
//! - **A new way to set one off**, such as leaving a sector: name it in [`Activation`] (`scene/trigger.rs`), and make its event in whichever
//!   of the three functions above sees it happen.
//! - **A new thing for one to do**: name it in [`Action`]. The compiler then asks for its arm in [`actions::perform`].
//!
//! A file can ask for it once its loader knows it: `load/text_scene/triggers.rs` for a scene's `on` key, and
//! `load/wad/types/` for a WAD's line specials.

use glam::{I64Vec2, Vec3};

use super::actions::{self, TriggerOutcome};
use super::clearance::Clearance;
use super::colliders::{lines_crossed, sectors_beside};
use super::plane_moves::NEAR;
use super::{riding, switches};
use crate::map::{EYE_HEIGHT, Map};
use crate::math::{Angle, Fixed, Point};
use crate::scene::action::Action;
use crate::scene::mover::{Mover, MoverKey};
use crate::scene::trigger::{Activation, Site, Trigger};
use crate::scene::{Ray, Scene, Target};
use crate::view::Camera;

/// How far the walker can reach to press something, in map units on the plan.
const PRESS_RANGE: i16 = 64;
/// How far away a press sets off a trigger that waits for a shot, in map units.
const SHOT_RANGE: Fixed = Fixed::const_from_int(2048);

/// Something that the walker has done at a site.
#[derive(Clone, Copy, Debug)]
pub struct TriggerEvent {
    pub activation: Activation,
    pub site: Site,
    /// Whether the site is a line, and the walker came from its back.
    pub is_from_behind: bool,
}

impl TriggerEvent {
    pub fn new(activation: Activation, site: Site) -> Self {
        Self { activation, site, is_from_behind: false }
    }

    fn sets_off(self, trigger: &Trigger) -> bool {
        // A teleporter works only from the front, or nobody could step off one.
        let needs_front =
            trigger.activation == Activation::Press || matches!(trigger.action, Action::Teleport(_));
        trigger.activation == self.activation && !(needs_front && self.is_from_behind)
    }
}

/// Sets off the triggers that wait for an event.
pub fn fire(scene: &mut Scene, event: TriggerEvent) -> TriggerOutcome {
    let mut outcome = TriggerOutcome::default();
    // The triggers are taken out of the scene while their actions change it.
    let Some(mut triggers) = scene.script.triggers.get_mut(&event.site).map(std::mem::take) else {
        return outcome;
    };

    triggers.retain(|trigger| {
        if !event.sets_off(trigger) {
            return true;
        }
        let has_worked = actions::perform(scene, trigger, event.site, &mut outcome);
        outcome.has_worked |= has_worked;
        // As in Doom, a line that is crossed shows no sign of it, and is used up even if nothing came of that.
        if event.activation == Activation::Cross {
            return trigger.repeats;
        }
        if has_worked {
            switches::turn_on(scene, event.site, trigger.repeats);
        }
        trigger.repeats || !has_worked
    });
    scene.script.triggers.insert(event.site, triggers);
    outcome
}

/// The ray along which a walker with this camera presses things.
pub fn press_ray(camera: &Camera) -> Ray {
    let range = f32::from(PRESS_RANGE) / camera.pitch.to_radians().cos();
    Ray { range, through_holes: false, reflects: false, ..Ray::from_camera(camera) }
}

/// Presses the use key for a walker at `place`. The first of these that does anything takes the press: the wall in the
/// middle of the view, a mover within reach, and each line ahead.
pub fn press(scene: &mut Scene, camera: &Camera, place: Point) -> TriggerOutcome {
    let facing = Angle::from_degrees(camera.yaw);
    let mut events = Vec::new();

    let wall_hit = scene.cast_ray(press_ray(camera), |target| matches!(target, Target::Wall(..)));
    if let Some(wall) = wall_hit.and_then(|hit| hit.wall) {
        events.push(TriggerEvent::new(Activation::Press, Site::Wall(wall.0)));
    }
    if let Some(key) = mover_to_press(scene, place, facing) {
        events.push(TriggerEvent::new(Activation::Press, Site::Mover(key)));
    }
    for crossing in lines_crossed(&scene.map, place, place.moved(facing, SHOT_RANGE)) {
        let site = Site::Line(crossing.line);
        let is_from_behind = !crossing.is_from_front;
        if crossing.fraction * SHOT_RANGE.to_num::<f64>() <= f64::from(PRESS_RANGE) {
            events.push(TriggerEvent { activation: Activation::Press, site, is_from_behind });
        }
        events.push(TriggerEvent { activation: Activation::Shoot, site, is_from_behind });

        let sectors = sectors_beside(&scene.map, crossing.line);
        let is_open = sectors.is_some_and(|sectors| Clearance::among(sectors).height() > 0);
        if !is_open {
            break;
        }
    }

    for event in events {
        let outcome = fire(scene, event);
        if outcome.has_worked {
            return outcome;
        }
    }
    TriggerOutcome::default()
}

/// The first mover within reach ahead that waits for a press, unless a wall or a shut door is in the way.
fn mover_to_press(scene: &Scene, from: Point, facing: Angle) -> Option<MoverKey> {
    let map = &scene.map;
    for distance in 0..=PRESS_RANGE {
        let place = from.moved(facing, distance.into());
        for (&key, mover) in &scene.script.movers {
            let triggers = scene.script.triggers_at(Site::Mover(key));
            let waits_for_press = triggers.iter().any(|trigger| trigger.activation == Activation::Press);
            if waits_for_press && covers(mover, map, place) {
                return Some(key);
            }
        }
        let sector = &map.sectors[map.sector_at(place)?];
        if sector.ceiling <= sector.floor {
            break;
        }
    }
    None
}

/// One substep of the walker's way over the plan.
pub struct WalkerMove {
    pub from: Point,
    pub to: Point,
    /// The sectors that it was in at the start and at the end.
    pub from_sector: Option<usize>,
    pub to_sector: Option<usize>,
    /// Whether it went through a linked portal, and so did not pass what lies between `from` and `to`.
    pub is_through_link: bool,
}

impl WalkerMove {
    /// The sector that the walker has come into, if that is not the one that it was in.
    pub fn entered(&self) -> Option<usize> {
        if self.to_sector == self.from_sector { None } else { self.to_sector }
    }
}

/// The events of a move, in order. The walker fires them one by one, since each may teleport it.
pub fn events_of_move(map: &Map, walker_move: &WalkerMove) -> Vec<TriggerEvent> {
    let mut events = Vec::new();
    if let Some(sector) = walker_move.entered() {
        events.push(TriggerEvent::new(Activation::Enter, Site::Sector(sector)));
    }
    if !walker_move.is_through_link {
        for crossing in lines_crossed(map, walker_move.from, walker_move.to) {
            let site = Site::Line(crossing.line);
            events.push(TriggerEvent {
                activation: Activation::Cross,
                site,
                is_from_behind: !crossing.is_from_front,
            });
        }
    }
    events
}

/// Sets off the triggers of the movers that wait for someone to be where the `eye` is.
pub fn wait_at(scene: &mut Scene, eye: Vec3) {
    let place = Point::nearest(eye.truncate());
    let feet = eye.z - EYE_HEIGHT;

    let mut events = Vec::new();
    for (&key, mover) in &scene.script.movers {
        let site = Site::Mover(key);
        let waits_for = |activation| {
            scene.script.triggers_at(site).iter().any(|trigger| trigger.activation == activation)
        };
        if waits_for(Activation::Approach) && is_near_mover(mover, &scene.map, place) {
            events.push(TriggerEvent::new(Activation::Approach, site));
        }
        if waits_for(Activation::Board) && is_boarding(mover, &scene.map, place, feet) {
            events.push(TriggerEvent::new(Activation::Board, site));
        }
    }
    for event in events {
        fire(scene, event);
    }
}

/// Whether a point is near a mover, either where that is now or at its home end.
fn is_near_mover(mover: &Mover, map: &Map, place: Point) -> bool {
    let Some(home) = mover.home_bounds else { return false };
    if let Some(plane) = &mover.plane {
        // A door or a lift can be part of a polyobject, which takes it away from its home.
        let place_at_rest = match riding::polyobject_of(&map.sectors[plane.sector]) {
            Some(index) => {
                let polyobject = &map.polyobjects[index];
                Point::nearest(polyobject.to_rest_position(place.to_dvec2(), polyobject.pose))
            }
            None => place,
        };
        if is_near_box(home, place_at_rest) {
            return true;
        }
    }
    let Some(motion) = mover.polyobject else { return false };
    is_near_box(home, place) || is_near_box(map.polyobjects[motion.index].bounds, place)
}

/// Whether a walker is on a mover, or is waiting for it near its far end.
fn is_boarding(mover: &Mover, map: &Map, place: Point, feet: f32) -> bool {
    let Some(home) = mover.home_bounds else { return false };
    let distance_to = |height: Fixed| (height.to_num::<f32>() - feet).abs();
    let is_at_far_height =
        mover.plane.as_ref().is_some_and(|plane| distance_to(plane.far) < distance_to(plane.home));
    if is_near_mover(mover, map, place) && (is_at_far_height || covers(mover, map, place)) {
        return true;
    }
    let Some(motion) = mover.polyobject else { return false };
    let is_near_far_end = is_near_box(home, Point::nearest(place.to_dvec2() - motion.slide));
    is_near_far_end && !is_near_box(home, place)
}

/// Whether a point is in one of a mover's sectors, or in its polyobject.
fn covers(mover: &Mover, map: &Map, place: Point) -> bool {
    if let Some(plane) = &mover.plane
        && map.sector_at(place).is_some_and(|sector| plane.includes(sector))
    {
        return true;
    }
    mover.polyobject.is_some_and(|motion| map.polyobject_at(place) == Some(motion.index))
}

/// Whether a point is within [`NEAR`] of a box on the lattice.
fn is_near_box([min, max]: [I64Vec2; 2], place: Point) -> bool {
    let nearest = place.on_lattice().min(max).max(min);
    Point::nearest(nearest.as_dvec2() / Point::LATTICE as f64).is_within(NEAR, place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::exits::Exit;
    use crate::scene::trigger::Targets;

    #[test]
    fn each_of_the_triggers_at_a_site_waits_for_its_activation_and_is_used_up_alone() {
        let mut scene = Scene::new();
        let site = Site::Line(0);
        for (activation, repeats, is_secret) in
            [(Activation::Cross, false, false), (Activation::Press, true, true)]
        {
            let action = Action::Exit { is_secret };
            scene.script.add_trigger(site, Trigger { activation, repeats, action, targets: Targets::Walker });
        }
        for (activation, exit) in [
            (Activation::Shoot, None),
            (Activation::Press, Some(Exit::Secret)),
            (Activation::Cross, Some(Exit::Normal)),
            (Activation::Cross, None),
            (Activation::Press, Some(Exit::Secret)),
        ] {
            assert_eq!(fire(&mut scene, TriggerEvent::new(activation, site)).exit, exit, "{activation:?}");
        }
    }
}
