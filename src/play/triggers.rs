//! Setting off triggers. Every door, lift, switch, teleporter and exit, of a WAD or of a text scene, is worked from here.
//!
//! Each [`WalkerEvent`] is told to the sites that it concerns, and [`fire`] performs the action of every trigger there
//! that it sets off. This file is the same for all kinds of trigger, and `scene/trigger.rs` is where one is added.
//!
//! | The walker | Function | Events |
//! | --- | --- | --- |
//! | Presses the use key | [`press`] | `Press` |
//! | Has moved | [`events_of_move`] | `Move`, `Cross` |
//! | Is somewhere, in each substep | [`wait_at`] | `Wait` |

use glam::Vec3;

use super::actions::{self, TriggerOutcome};
use super::clearance::Clearance;
use super::colliders::{lines_crossed, sectors_beside};
use super::switches;
use crate::map::EYE_HEIGHT;
use crate::math::{Angle, Fixed, Point};
use crate::scene::mover::Mover;
use crate::scene::trigger::{Site, Trigger, WalkerEvent, WalkerMove};
use crate::scene::{Ray, Scene, Target};
use crate::view::Camera;

/// How far the walker can reach to press something, in map units on the plan.
const PRESS_RANGE: i16 = 64;
/// How far away a press sets off a trigger that waits for a shot, in map units.
const SHOT_RANGE: Fixed = Fixed::const_from_int(2048);

/// A press of something that is within reach, from its front.
pub const DIRECT_PRESS: WalkerEvent = WalkerEvent::Press { is_in_reach: true, is_from_behind: false };

/// Sets off the triggers that wait for an event at a site.
pub fn fire(scene: &mut Scene, site: Site, event: WalkerEvent) -> TriggerOutcome {
    let mut outcome = TriggerOutcome::default();
    fire_into(scene, site, event, &mut outcome);
    outcome
}

/// [`fire`], adding what comes of it to an `outcome`.
fn fire_into(scene: &mut Scene, site: Site, event: WalkerEvent, outcome: &mut TriggerOutcome) {
    if !sets_off_any(scene, site, event) {
        return;
    }

    // The triggers are taken out of the scene while their actions change it.
    let mut triggers = scene.script.triggers.get_mut(&site).map(std::mem::take).unwrap_or_default();
    triggers.retain(|trigger| {
        if !sets_off(scene, site, event, trigger) {
            return true;
        }
        let has_worked = actions::perform(scene, trigger, site, outcome);
        outcome.has_worked |= has_worked;
        outcome.has_taken_press |= has_worked && !trigger.passes_press_on;
        // As in Doom, a line that is crossed shows no sign of it, and is used up even if nothing came of that.
        if matches!(event, WalkerEvent::Cross { .. }) {
            return trigger.repeats;
        }
        if has_worked {
            switches::turn_on(scene, site, trigger.repeats);
        }
        trigger.repeats || !has_worked
    });
    scene.script.triggers.insert(site, triggers);
}

fn sets_off_any(scene: &Scene, site: Site, event: WalkerEvent) -> bool {
    scene.script.triggers_at(site).iter().any(|trigger| sets_off(scene, site, event, trigger))
}

fn sets_off(scene: &Scene, site: Site, event: WalkerEvent, trigger: &Trigger) -> bool {
    trigger.is_set_off_by(event, site, mover_at(scene, site), &scene.map)
}

fn mover_at(scene: &Scene, site: Site) -> Option<&Mover> {
    match site {
        Site::Mover(key) => scene.script.movers.get(&key),
        Site::Line(_) | Site::Wall(_) | Site::Sector(_) => None,
    }
}

/// The ray along which a walker with this camera presses things.
pub fn press_ray(camera: &Camera) -> Ray {
    let range = f32::from(PRESS_RANGE) / camera.pitch.to_radians().cos();
    Ray { range, through_holes: false, reflects: false, ..Ray::from_camera(camera) }
}

/// Presses the use key for a walker at `place`. The first of these that does anything takes the press: the wall in the
/// middle of the view, a mover within reach, and each line ahead. A trigger may pass the press on to the next of them.
pub fn press(scene: &mut Scene, camera: &Camera, place: Point) -> TriggerOutcome {
    let facing = Angle::from_degrees(camera.yaw);
    let mut events = Vec::new();

    let wall_hit = scene.cast_ray(press_ray(camera), |target| matches!(target, Target::Wall(..)));
    if let Some(wall) = wall_hit.and_then(|hit| hit.wall) {
        events.push((Site::Wall(wall.0), DIRECT_PRESS));
    }
    if let Some(site) = mover_to_press(scene, place, facing) {
        events.push((site, DIRECT_PRESS));
    }
    for crossing in lines_crossed(&scene.map, place, place.moved(facing, SHOT_RANGE)) {
        let is_in_reach = crossing.fraction * SHOT_RANGE.to_num::<f64>() <= f64::from(PRESS_RANGE);
        let is_from_behind = !crossing.is_from_front;
        events.push((Site::Line(crossing.line), WalkerEvent::Press { is_in_reach, is_from_behind }));

        let sectors = sectors_beside(&scene.map, crossing.line);
        let is_open = sectors.is_some_and(|sectors| Clearance::among(sectors).height() > 0);
        if !is_open {
            break;
        }
    }

    let mut outcome = TriggerOutcome::default();
    for (site, event) in events {
        fire_into(scene, site, event, &mut outcome);
        if outcome.has_taken_press {
            break;
        }
    }
    outcome
}

/// The site of the first mover within reach ahead that waits for a press, unless a wall or a shut door is in the way.
fn mover_to_press(scene: &Scene, from: Point, facing: Angle) -> Option<Site> {
    let map = &scene.map;
    let sites = mover_sites_for(scene, DIRECT_PRESS);
    for distance in 0..=PRESS_RANGE {
        let place = from.moved(facing, distance.into());
        for &site in &sites {
            if mover_at(scene, site).is_some_and(|mover| mover.covers(map, place)) {
                return Some(site);
            }
        }
        let sector = &map.sectors[map.sector_at(place)?];
        if sector.ceiling <= sector.floor {
            break;
        }
    }
    None
}

/// The events of a move and their sites, in order. The walker fires them one by one, since each may teleport it.
pub fn events_of_move(scene: &Scene, walker_move: WalkerMove) -> Vec<(Site, WalkerEvent)> {
    let mut events = Vec::new();
    let event = WalkerEvent::Move(walker_move);
    let sectors = [walker_move.from_sector, walker_move.entered()].into_iter().flatten();
    for site in sectors.map(Site::Sector).chain(mover_sites_for(scene, event)) {
        events.push((site, event));
    }
    if !walker_move.is_through_link {
        for crossing in lines_crossed(&scene.map, walker_move.from, walker_move.to) {
            let is_from_behind = !crossing.is_from_front;
            events.push((Site::Line(crossing.line), WalkerEvent::Cross { is_from_behind }));
        }
    }
    events
}

/// Sets off the triggers of the movers that wait for someone to be where the `eye` is.
pub fn wait_at(scene: &mut Scene, eye: Vec3) {
    let event = WalkerEvent::Wait { place: Point::nearest(eye.truncate()), feet: eye.z - EYE_HEIGHT };
    for site in mover_sites_for(scene, event) {
        fire(scene, site, event);
    }
}

/// The sites of the movers that have a trigger which an event sets off.
///
/// The movers and the triggers are in the same order, so one pass over both needs no look-ups.
fn mover_sites_for(scene: &Scene, event: WalkerEvent) -> Vec<Site> {
    let mut sites = Vec::new();
    let Some(&first_key) = scene.script.movers.keys().next() else { return sites };
    let mut movers = scene.script.movers.iter().peekable();
    for (&site, triggers) in scene.script.triggers.range(Site::Mover(first_key)..) {
        while movers.next_if(|&(&key, _)| Site::Mover(key) < site).is_some() {}
        if let Some(&(&key, mover)) = movers.peek()
            && Site::Mover(key) == site
            && triggers.iter().any(|trigger| trigger.is_set_off_by(event, site, Some(mover), &scene.map))
        {
            sites.push(site);
        }
    }
    sites
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::exits::Exit;
    use crate::scene::action::Action;
    use crate::scene::trigger::{Activation, Targets};

    #[test]
    fn each_of_the_triggers_at_a_site_waits_for_its_activation_and_is_used_up_alone() {
        let mut scene = Scene::new();
        let site = Site::Line(0);
        for (activation, repeats, is_secret) in
            [(Activation::Cross, false, false), (Activation::Press, true, true)]
        {
            let action = Action::Exit { is_secret };
            let trigger = Trigger { repeats, ..Trigger::new(activation, action, Targets::Walker) };
            scene.script.add_trigger(site, trigger);
        }
        let shot = WalkerEvent::Press { is_in_reach: false, is_from_behind: false };
        let crossing = WalkerEvent::Cross { is_from_behind: false };
        for (event, exit) in [
            (shot, None),
            (DIRECT_PRESS, Some(Exit::Secret)),
            (crossing, Some(Exit::Normal)),
            (crossing, None),
            (DIRECT_PRESS, Some(Exit::Secret)),
        ] {
            assert_eq!(fire(&mut scene, site, event).exit, exit, "{event:?}");
        }
    }
}
