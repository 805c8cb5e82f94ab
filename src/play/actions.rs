//! Performing the action of a trigger that has been set off.

use super::exits::Exit;
use super::plane_moves::{self, PlaneStarter};
use super::{movers, polyobject_moves};
use crate::map::{SURROUNDING_SECTOR, WallNumber};
use crate::scene::Scene;
use crate::scene::action::{Action, LightGoal, Teleport};
use crate::scene::animation::{FlickerPattern, LightFlicker};
use crate::scene::mover::{Mover, MoverKey};
use crate::scene::trigger::{Activation, Site, Targets, Trigger};

/// What came of an event. Teleporting and leaving the map are left for the walker to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct TriggerOutcome {
    /// Whether any action had an effect.
    pub has_worked: bool,
    /// Whether a trigger has worked that does not pass a press on.
    pub has_taken_press: bool,
    pub teleport: Option<Teleport>,
    pub exit: Option<Exit>,
}

/// Performs the action of a trigger at a site. Returns whether it had any effect.
pub fn perform(scene: &mut Scene, trigger: &Trigger, site: Site, outcome: &mut TriggerOutcome) -> bool {
    let sectors = target_sectors(scene, &trigger.targets, site);
    let keys = target_movers(&trigger.targets);
    let polyobject = target_polyobject(&trigger.targets);

    match trigger.action {
        Action::Move(movement) => {
            let front = sector_beside(scene, site, 0);
            // A door that is its own switch turns round if it is pressed again.
            let is_manual = trigger.targets == Targets::SectorBehind
                && trigger.activations.contains(&Activation::Press)
                && trigger.repeats;
            for_each_sector(scene, &sectors, |scene, sector| {
                plane_moves::resume_or_turn(scene, sector, movement.part, is_manual)
                    || PlaneStarter { scene, front }.start(sector, movement)
            })
        }
        Action::MoveBoth { floor, ceiling } => for_each_sector(scene, &sectors, |scene, sector| {
            let mut starter = PlaneStarter::new(scene);
            let has_floor_started = starter.start(sector, floor);
            let has_ceiling_started = starter.start(sector, ceiling);
            has_floor_started || has_ceiling_started
        }),
        Action::Stairs { step, speed, ignores_texture } => {
            for_each_sector(scene, &sectors, |scene, sector| {
                PlaneStarter::new(scene).build_stairs(sector, step, speed, ignores_texture)
            })
        }
        Action::Donut => {
            for_each_sector(scene, &sectors, |scene, sector| PlaneStarter::new(scene).donut(sector))
        }
        Action::Stop(part) => {
            for_each_sector(scene, &sectors, |scene, sector| plane_moves::halt(scene, sector, part))
        }
        Action::Light(goal) => for_each_sector(scene, &sectors, |scene, sector| {
            set_light_level(scene, sector, goal);
            true
        }),
        Action::Strobe => for_each_sector(scene, &sectors, |scene, sector| {
            start_strobe(scene, sector);
            true
        }),

        Action::MovePolyobject(movement) => {
            polyobject.is_some_and(|index| polyobject_moves::start(scene, index, movement))
        }
        Action::StopPolyobject => polyobject.is_some_and(|index| polyobject_moves::stop(scene, index)),

        Action::Toggle => {
            let first = keys.first().and_then(|key| scene.script.movers.get(key));
            let is_outbound = first.is_some_and(|mover| mover.state.is_outbound);
            for_each_mover(scene, keys, |mover| movers::send(mover, !is_outbound))
        }
        Action::HoldOpen => for_each_mover(scene, keys, |mover| mover.state.is_held = true),
        Action::KeepOpen => {
            for_each_mover(scene, keys, |mover| mover.state.is_held |= mover.state.is_outbound)
        }
        Action::Call => for_each_mover(scene, keys, |mover| mover.state.is_called = true),

        Action::Teleport(teleport) => {
            outcome.teleport = Some(teleport);
            true
        }
        Action::Exit { is_secret } => {
            outcome.exit = Some(if is_secret { Exit::Secret } else { Exit::Normal });
            true
        }
    }
}

fn target_sectors(scene: &Scene, targets: &Targets, site: Site) -> Vec<usize> {
    match targets {
        Targets::SectorBehind => sector_beside(scene, site, 1).into_iter().collect(),
        Targets::Tagged(tag) => scene.script.tagged.get(tag).cloned().unwrap_or_default(),
        Targets::Walker | Targets::Movers(_) | Targets::Polyobject(_) => Vec::new(),
    }
}

fn target_movers(targets: &Targets) -> &[MoverKey] {
    match targets {
        Targets::Movers(keys) => keys,
        Targets::Walker | Targets::SectorBehind | Targets::Tagged(_) | Targets::Polyobject(_) => &[],
    }
}

fn target_polyobject(targets: &Targets) -> Option<usize> {
    match targets {
        Targets::Polyobject(index) => Some(*index),
        Targets::Walker | Targets::SectorBehind | Targets::Tagged(_) | Targets::Movers(_) => None,
    }
}

/// If a site is a line, the sector on one `side` of it: 0 for the front, and 1 for the back. A polyobject's line has none.
fn sector_beside(scene: &Scene, site: Site, side: usize) -> Option<usize> {
    let Site::Line(line) = site else { return None };
    scene.map.sector_of(WallNumber::new(line, side)).filter(|&sector| sector != SURROUNDING_SECTOR)
}

/// Acts on each sector, and returns whether that had an effect on any.
fn for_each_sector(scene: &mut Scene, sectors: &[usize], act: impl Fn(&mut Scene, usize) -> bool) -> bool {
    let mut has_worked = false;
    for &sector in sectors {
        has_worked |= act(scene, sector);
    }
    has_worked
}

/// Acts on each mover, and returns whether there were any.
fn for_each_mover(scene: &mut Scene, keys: &[MoverKey], act: impl Fn(&mut Mover)) -> bool {
    for key in keys {
        if let Some(mover) = scene.script.movers.get_mut(key) {
            act(mover);
        }
    }
    !keys.is_empty()
}

fn neighbouring_light_levels(scene: &Scene, sector: usize) -> impl Iterator<Item = u8> {
    scene.script.neighbours(&scene.map.lines, sector).map(|neighbour| scene.map.sectors[neighbour].light)
}

fn set_light_level(scene: &mut Scene, sector: usize, goal: LightGoal) {
    let present = scene.map.sectors[sector].light;
    scene.map.sectors[sector].light = match goal {
        LightGoal::Level(level) => level,
        LightGoal::Dimmest => neighbouring_light_levels(scene, sector).fold(present, u8::min),
        LightGoal::Brightest => neighbouring_light_levels(scene, sector).max().unwrap_or(present),
    };
}

fn start_strobe(scene: &mut Scene, sector: usize) {
    let pattern = FlickerPattern::Strobe { dark_tics: 35, in_step: false };
    let dimmest = neighbouring_light_levels(scene, sector).min();
    let strobe = LightFlicker::of_sector(sector, pattern, scene.map.sectors[sector].light, dimmest);
    scene.script.flickers.retain(|flicker| flicker.light != strobe.light);
    scene.script.flickers.push(strobe);
}
