//! Line specials: what happens when the player crosses, presses or shoots a line of a WAD.

use super::colliders::{lines_crossed, lines_touched, sectors_beside};
use super::collision::Opening;
use super::cues::NEAR;
use super::movers::set_flat;
use crate::map::{FlatTexture, Map, Sector, Side};
use crate::math::{Angle, Fixed, Point};
use crate::scene::animation::Pattern;
use crate::scene::mover::{Control, Easing, Mover, Part, PlaneMotion, State, Then};
use crate::scene::script::{Action, By, Flicker, Goal, LightGoal, Move, Restyle, Script, Teleport};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Nothing,
    Done,
    Teleport(Teleport),
    Exit { is_secret: bool },
}

/// Activates a line's trigger, if it has one that is activated by one of these `means`.
pub fn activate(map: &mut Map, script: &mut Script, line: usize, is_front: bool, means: &[By]) -> Outcome {
    /// A repeatable switch resets after one second.
    const RESET_TICS: u64 = 35;
    let Some(&trigger) = script.triggers.get(&line).filter(|trigger| means.contains(&trigger.by)) else {
        return Outcome::Nothing;
    };
    // Teleporters work only from the front, or nobody could step off one.
    if !is_front && (trigger.by == By::Switch || matches!(trigger.action, Action::Teleport(_))) {
        return Outcome::Nothing;
    }
    let [front, back] = map.lines[line].sides.each_ref().map(|side| side.as_ref().map(|side| side.sector));
    let sectors = match trigger.tag {
        None => back.into_iter().collect(),
        Some(tag) => script.tagged.get(&tag).cloned().unwrap_or_default(),
    };

    let outcome = match trigger.action {
        Action::Exit { is_secret } => Outcome::Exit { is_secret },
        Action::Teleport(teleport) => Outcome::Teleport(teleport),
        action => {
            let is_manual = trigger.tag.is_none() && trigger.by == By::Switch && trigger.repeats;
            let mut actions = SectorActions { map, script, front, is_manual };
            let affected = sectors.into_iter().filter(|&sector| actions.act(action, sector)).count();
            if affected > 0 { Outcome::Done } else { Outcome::Nothing }
        }
    };
    if !trigger.repeats && (outcome != Outcome::Nothing || trigger.by == By::Walking) {
        script.triggers.remove(&line);
    }
    if outcome != Outcome::Nothing
        && trigger.by != By::Walking
        && script.pressed.iter().all(|pressed| pressed.1 != line)
    {
        flip_switch(map, script, line);
        script.pressed.extend(trigger.repeats.then_some((script.tics as u64 + RESET_TICS, line)));
    }
    outcome
}

/// Activates the first line special straight ahead, unless a wall or a shut door is in the way.
pub fn press(map: &mut Map, script: &mut Script, from: Point, facing: Angle, reach: i16) -> Outcome {
    const SHOT_RANGE: Fixed = Fixed::const_from_int(2048);
    if script.triggers.is_empty() {
        return Outcome::Nothing;
    }
    for (line, fraction, is_front) in lines_crossed(map, from, from.moved(facing, SHOT_RANGE)) {
        let is_in_reach = fraction * SHOT_RANGE.to_num::<f64>() <= f64::from(reach);
        let means = if is_in_reach { &[By::Switch, By::Shooting][..] } else { &[By::Shooting] };
        let outcome = activate(map, script, line, is_front, means);
        if outcome != Outcome::Nothing
            || sectors_beside(map, line).is_none_or(|both| Opening::among(both).height() <= 0)
        {
            return outcome;
        }
    }
    Outcome::Nothing
}

/// Opens a WAD's doors for a camera that cannot press anything, and holds them open while it is near.
pub fn open_doors_near(map: &mut Map, script: &mut Script, place: Point) {
    /// The speed of Doom's fast doors, in map units per tic. A slower door would not be open when a walking camera
    /// arrives.
    const SPEED: Fixed = Fixed::const_from_int(8);
    let sides =
        lines_touched(map, place, NEAR.to_num()).flat_map(|line| map.lines[line].sides.iter().flatten());
    for (sector, movement) in
        Vec::from_iter(sides.filter_map(|side| Some((side.sector, *script.doors.get(&side.sector)?))))
    {
        open_door(map, script, sector, Move { speed: SPEED, ..movement });
    }
}

/// Opens a WAD's door, or holds it open for one more tic.
pub fn open_door(map: &mut Map, script: &mut Script, sector: usize, movement: Move) {
    let is_shut = map.sectors[sector].ceiling <= map.sectors[sector].floor;
    match script.movers.get_mut(&sector) {
        Some(mover) if mover.state.rest > 0.0 => mover.state.rest = mover.state.rest.max(1.0),
        Some(mover) if !mover.state.is_outbound => mover.reverse(),
        None if is_shut => {
            SectorActions { map, script, front: None, is_manual: false }.start(sector, movement)
        }
        _ => {}
    }
}

/// Shuts a WAD's door. `movement` is how it opens.
pub fn shut_door(map: &mut Map, script: &mut Script, sector: usize, movement: Move) {
    let movement = Move { goal: Goal::OwnFloor, plus: 0, then: Then::Stay, goes_up: Some(false), ..movement };
    SectorActions { map, script, front: None, is_manual: false }.start(sector, movement);
}

pub fn flip_switch(map: &mut Map, script: &Script, line: usize) {
    if let Some(Side { upper, middle, lower, .. }) = &mut map.lines[line].sides[0] {
        for texture in [upper, middle, lower].into_iter().flatten() {
            *texture = script.switches.get(texture).copied().unwrap_or(*texture);
        }
    }
}

/// Applies the action of one line to sectors.
struct SectorActions<'a> {
    map: &'a mut Map,
    script: &'a mut Script,
    /// The sector in front of the line.
    front: Option<usize>,
    /// Whether the line is a repeatable manual door, which reverses if it is pressed while it moves.
    is_manual: bool,
}

impl SectorActions<'_> {
    /// Returns whether the action had any effect.
    fn act(&mut self, action: Action, sector: usize) -> bool {
        let own_light = self.map.sectors[sector].light;
        let dimmest = self.neighbours(sector).map(|other| other.light).min();
        let brightest = self.neighbours(sector).map(|other| other.light).max();
        let light = &mut self.map.sectors[sector].light;
        match (action, self.script.movers.get_mut(&sector)) {
            (Action::Light(LightGoal::Level(level)), _) => *light = level,
            (Action::Light(LightGoal::Dimmest), _) => *light = own_light.min(dimmest.unwrap_or(own_light)),
            (Action::Light(LightGoal::Brightest), _) => *light = brightest.unwrap_or(own_light),
            (Action::Strobe, _) => {
                let pattern = Pattern::Strobe { dark_tics: 35, in_step: false };
                self.script.flickers.push(Flicker::new(sector, pattern, own_light, dimmest));
            }
            (Action::Stop(part), Some(mover)) if mover.shuttles(part) => mover.state.is_halted = true,
            (Action::Move(_), Some(mover)) if mover.state.is_halted => mover.state.is_halted = false,
            (Action::Move(_), Some(mover)) if self.is_manual && mover.state.rest > 0.0 => {
                mover.state.rest = 0.0
            }
            (Action::Move(_), Some(mover)) if self.is_manual && mover.returns() => mover.reverse(),
            (Action::Move(movement), None) => self.start(sector, movement),
            (Action::Stairs { step, speed, ignores_texture }, None) => {
                self.build_stairs(sector, step, speed, ignores_texture)
            }
            (Action::Donut, None) => return self.donut(sector).is_some(),
            _ => return false,
        }
        true
    }

    fn neighbours(&self, sector: usize) -> impl Iterator<Item = &Sector> {
        self.script.neighbours(&self.map.lines, sector).map(|other| &self.map.sectors[other])
    }

    fn height_of(&self, Move { part, goal, goes_up, .. }: Move, sector: usize) -> Fixed {
        let own = &self.map.sectors[sector];
        let (floors, ceilings) = (
            self.neighbours(sector).map(|other| other.floor),
            self.neighbours(sector).map(|other| other.ceiling),
        );
        match goal {
            Goal::Zero => Fixed::ZERO,
            Goal::OwnFloor => own.floor,
            Goal::OwnCeiling => own.ceiling,
            Goal::TriggersFloor => self.map.sectors[self.front.unwrap_or(sector)].floor,
            Goal::LowestFloor => floors.fold(own.floor, Ord::min),
            Goal::HighestFloor => floors.max().unwrap_or(own.floor),
            Goal::NextFloorUp => floors.filter(|&floor| floor > own.floor).min().unwrap_or(own.floor),
            Goal::NextFloorDown => floors.filter(|&floor| floor < own.floor).max().unwrap_or(own.floor),
            Goal::LowestCeiling => ceilings.min().unwrap_or(own.ceiling),
            Goal::HighestCeiling => ceilings.max().unwrap_or(own.ceiling),
            Goal::NextCeilingUp => ceilings.filter(|&other| other > own.ceiling).min().unwrap_or(own.ceiling),
            Goal::NextCeilingDown => {
                ceilings.filter(|&other| other < own.ceiling).max().unwrap_or(own.ceiling)
            }
            Goal::ShortestTexture => {
                let lines = self.script.borders[sector].iter().map(|&line| &self.map.lines[line]);
                let sides = lines.flat_map(|line| line.sides.iter().flatten());
                let textures =
                    sides.filter_map(|side| if part == Part::Ceiling { side.upper } else { side.lower });
                let height =
                    |id| self.map.textures[id as usize].height as f32 / self.map.densities[id as usize];
                let shortest =
                    textures.map(|id| Fixed::saturating_from_num(height(id))).min().unwrap_or_default();
                plane_of(own, part).0.saturating_add(if goes_up == Some(false) {
                    -shortest
                } else {
                    shortest
                })
            }
        }
    }

    fn start(
        &mut self,
        sector: usize,
        movement @ Move { part, goal, plus, speed, then, restyle, goes_up }: Move,
    ) {
        let (own, base) = (&self.map.sectors[sector], self.height_of(movement, sector));
        let target = match (part, goal) {
            (Part::Floor, Goal::HighestFloor) if base == own.floor => base,
            (Part::Floor, Goal::LowestCeiling) => base.min(own.ceiling).saturating_add(plus.into()),
            _ => base.saturating_add(plus.into()),
        };
        let other_end = match (part, then) {
            (Part::Floor, Then::ShuttleAfter(_)) => {
                self.height_of(Move { goal: Goal::HighestFloor, ..movement }, sector).max(own.floor)
            }
            (Part::Ceiling, _) if goal == Goal::LowestCeiling => own.floor,
            _ => plane_of(own, part).0,
        };
        let planes = self.neighbours(sector).map(|other| plane_of(other, part));
        let model = planes.filter(|_| restyle == Restyle::FromNeighbour).find(|other| other.0 == target);
        if let Some(front) = self.front.filter(|_| restyle == Restyle::FromTrigger) {
            let flat = plane_of(&self.map.sectors[front], part).1;
            set_flat(&mut self.map.sectors[sector], part, flat);
        }
        let control = Control::Line { then, flat_on_arrival: model.map(|other| other.1) };
        self.add_mover(sector, part, [other_end, target], goes_up, speed, control);
    }

    /// If a target height is in the opposite direction to the special's, Doom gets there in one tic. Maps use that for
    /// bridges and traps that appear at once.
    fn add_mover(
        &mut self,
        sector: usize,
        part: Part,
        ends: [Fixed; 2],
        goes_up: Option<bool>,
        speed: Fixed,
        control: Control,
    ) {
        let is_rising = ends[1] > plane_of(&self.map.sectors[sector], part).0;
        let state = State { is_outbound: true, is_instant: goes_up == Some(!is_rising), ..State::default() };
        let plane = Some(PlaneMotion { sector, part, ends, followers: Vec::new() });
        let mover = Mover { plane, polyobject: None, easing: Easing::Linear { speed }, control, state };
        self.script.movers.insert(sector, mover);
    }

    /// The next step is the sector behind a line whose front faces this step, if it has the same floor texture.
    fn build_stairs(&mut self, first: usize, step: i16, speed: Fixed, ignores_texture: bool) {
        let (mut height, surface) = (self.map.sectors[first].floor, self.map.sectors[first].floor_flat);
        let mut next = Some(first);
        while let Some(sector) = next {
            height = height.saturating_add(step.into());
            self.add_mover(sector, Part::Floor, [height; 2], Some(step > 0), speed, stay(None));
            next = self.script.borders[sector].iter().find_map(|&line| {
                let [Some(front), Some(back)] = &self.map.lines[line].sides else { return None };
                let is_free = !self.script.movers.contains_key(&back.sector);
                let is_alike = ignores_texture
                    || self.map.sectors[back.sector].floor_flat.texture() == surface.texture();
                (front.sector == sector && is_free && is_alike).then_some(back.sector)
            });
        }
    }

    fn donut(&mut self, pillar: usize) -> Option<()> {
        const SPEED: Fixed = Fixed::lit("0.5");
        let ring = self.script.neighbours(&self.map.lines, pillar).next()?;
        let outside =
            self.map.sectors[self.script.neighbours(&self.map.lines, ring).find(|&other| other != pillar)?];
        self.add_mover(pillar, Part::Floor, [outside.floor; 2], Some(false), SPEED, stay(None));
        self.add_mover(
            ring,
            Part::Floor,
            [outside.floor; 2],
            Some(true),
            SPEED,
            stay(Some(outside.floor_flat)),
        );
        Some(())
    }
}

/// The height and the flat of a sector's floor or ceiling.
fn plane_of(sector: &Sector, part: Part) -> (Fixed, FlatTexture) {
    let mut copy = *sector;
    let (height, flat) = part.of(&mut copy);
    (*height, *flat)
}

/// The control of a mover that stays at its far end.
fn stay(flat_on_arrival: Option<FlatTexture>) -> Control {
    Control::Line { then: Then::Stay, flat_on_arrival }
}
