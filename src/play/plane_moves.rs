//! Starting the floors and ceilings of a WAD. Their heights come from the sectors around them, so each gets its mover only
//! at the moment that it starts.

use super::colliders::lines_touched;
use super::movers;
use crate::map::{FlatTexture, MapSector};
use crate::math::{Fixed, Point};
use crate::scene::Scene;
use crate::scene::action::{Goal, PlaneMove, TextureChange};
use crate::scene::mover::{AfterArrival, Easing, Mover, MoverKey, MoverState, NEAR, PlaneMotion, SectorPart};

/// A door opens for a camera at the speed of Doom's fast doors, in map units per tic. A slower one would not be open when a
/// walking camera arrives.
pub const CAMERA_DOOR_SPEED: Fixed = Fixed::const_from_int(8);

/// Starts a mover again that was halted. Or if it `is_manual`, turns round one that would come back anyway. Returns
/// whether it did either.
pub fn resume_or_turn(scene: &mut Scene, sector: usize, part: SectorPart, is_manual: bool) -> bool {
    let Some(mover) = scene.script.movers.get_mut(&MoverKey::of(sector, part)) else { return false };
    if mover.state.is_halted {
        mover.state.is_halted = false;
        true
    } else if is_manual && mover.after_arrival != AfterArrival::Stay {
        movers::send(mover, !mover.state.is_outbound);
        true
    } else {
        false
    }
}

/// Pauses a crusher or a perpetual lift. Returns whether the sector has one.
pub fn halt(scene: &mut Scene, sector: usize, part: SectorPart) -> bool {
    let Some(mover) = scene.script.movers.get_mut(&MoverKey::of(sector, part)) else { return false };
    let shuttles = matches!(mover.after_arrival, AfterArrival::Shuttle { .. });
    mover.state.is_halted |= shuttles;
    shuttles
}

/// Opens the doors for a camera that cannot press anything, and keeps them open while it is near.
pub fn open_doors_near(scene: &mut Scene, place: Point) {
    if scene.script.doors.is_empty() {
        return;
    }
    let lines = lines_touched(&scene.map, place, NEAR.to_num());
    let sides = lines.flat_map(|line| scene.map.lines[line].sides.iter().flatten());
    let sectors: Vec<usize> = sides.map(|side| side.sector).collect();
    for sector in sectors {
        if let Some(&opening) = scene.script.doors.get(sector) {
            open_door(scene, sector, PlaneMove { speed: CAMERA_DOOR_SPEED, ..opening });
        }
    }
}

/// Opens a door. If it is open and would shut by itself, its wait starts again.
pub fn open_door(scene: &mut Scene, sector: usize, opening: PlaneMove) {
    let MapSector { floor, ceiling, .. } = scene.map.sectors[sector];
    if let Some(mover) = scene.script.movers.get_mut(&MoverKey::Ceiling(sector)) {
        let is_far_end_open = mover.plane.as_ref().is_some_and(|plane| plane.far > plane.home);
        if is_far_end_open {
            movers::send(mover, true);
        }
    } else if ceiling <= floor {
        PlaneStarter::new(scene).start(sector, opening);
    }
}

/// Shuts a door, at the speed at which it opens.
pub fn shut_door(scene: &mut Scene, sector: usize, opening: PlaneMove) {
    let shutting = PlaneMove {
        goal: Goal::OwnFloor,
        offset: 0,
        after_arrival: AfterArrival::Stay,
        goes_up: Some(false),
        ..opening
    };
    scene.script.movers.remove(&MoverKey::Ceiling(sector));
    PlaneStarter::new(scene).start(sector, shutting);
}

/// Makes the movers for one action. Each method returns whether it has started anything.
pub struct PlaneStarter<'a> {
    pub scene: &'a mut Scene,
    /// The sector in front of the trigger's line.
    pub front: Option<usize>,
}

impl<'a> PlaneStarter<'a> {
    /// A starter for an action that takes nothing from its trigger's line.
    pub fn new(scene: &'a mut Scene) -> Self {
        Self { scene, front: None }
    }

    /// Starts a floor or a ceiling, unless it is moving already.
    pub fn start(&mut self, sector: usize, movement: PlaneMove) -> bool {
        let part = movement.part;
        if self.is_moving(sector, part) {
            return false;
        }
        let far = self.far_height(sector, movement);
        let mut plane = PlaneMotion::new(sector, part, self.home_height(sector, movement), far);

        match (movement.texture_change, self.front) {
            (TextureChange::FromNeighbour, _) => {
                let model = self.neighbours(sector).find(|neighbour| part.height(neighbour) == far);
                plane.final_flat = model.map(|neighbour| part.flat(neighbour));
            }
            (TextureChange::FromTrigger, Some(front)) => {
                let flat = part.flat(&self.scene.map.sectors[front]);
                movers::set_flat(&mut self.scene.map.sectors[sector], part, flat);
            }
            _ => {}
        }
        self.add_mover(plane, movement.goes_up, movement.speed, movement.after_arrival);
        true
    }

    /// Raises or lowers a chain of floors, each by one more `step` than the last.
    pub fn build_stairs(&mut self, first: usize, step: i16, speed: Fixed, ignores_texture: bool) -> bool {
        if self.is_moving(first, SectorPart::Floor) {
            return false;
        }
        let MapSector { floor: mut height, floor_flat, .. } = self.scene.map.sectors[first];
        let required_flat = if ignores_texture { None } else { Some(floor_flat) };

        let mut next = Some(first);
        while let Some(sector) = next {
            height = height.saturating_add(step.into());
            let plane = self.floor_motion(sector, height);
            self.add_mover(plane, Some(step > 0), speed, AfterArrival::Stay);
            next = self.next_stair(sector, required_flat);
        }
        true
    }

    /// The next stair is the sector behind a line whose front faces this stair.
    fn next_stair(&self, stair: usize, required_flat: Option<FlatTexture>) -> Option<usize> {
        let map = &self.scene.map;
        for &line in &self.scene.script.borders[stair] {
            let [Some(front), Some(back)] = &map.lines[line].sides else { continue };
            let texture = map.sectors[back.sector].floor_flat.texture();
            let is_alike = required_flat.is_none_or(|flat| flat.texture() == texture);
            if front.sector == stair && is_alike && !self.is_moving(back.sector, SectorPart::Floor) {
                return Some(back.sector);
            }
        }
        None
    }

    /// Lowers a pillar and raises the moat around it, both to the floor beyond.
    pub fn donut(&mut self, pillar: usize) -> bool {
        /// The speed of both floors, in map units per tic.
        const SPEED: Fixed = Fixed::lit("0.5");

        if self.is_moving(pillar, SectorPart::Floor) {
            return false;
        }
        let neighbours_of = |sector| self.scene.script.neighbours(&self.scene.map.lines, sector);
        let Some(moat) = neighbours_of(pillar).next() else { return false };
        let Some(beyond) = neighbours_of(moat).find(|&neighbour| neighbour != pillar) else { return false };
        let beyond = self.scene.map.sectors[beyond];

        let lowering = self.floor_motion(pillar, beyond.floor);
        let raising =
            PlaneMotion { final_flat: Some(beyond.floor_flat), ..self.floor_motion(moat, beyond.floor) };
        self.add_mover(lowering, Some(false), SPEED, AfterArrival::Stay);
        self.add_mover(raising, Some(true), SPEED, AfterArrival::Stay);
        true
    }

    /// Whether a part of a sector has a mover. An elevator needs both parts, and takes both.
    fn is_moving(&self, sector: usize, part: SectorPart) -> bool {
        [MoverKey::Floor(sector), MoverKey::Ceiling(sector)].iter().any(|key| {
            let plane = self.scene.script.movers.get(key).and_then(|mover| mover.plane.as_ref());
            plane.is_some_and(|plane| {
                plane.part == part || plane.part == SectorPart::Both || part == SectorPart::Both
            })
        })
    }

    /// The motion of a floor from where it is to a `height`.
    fn floor_motion(&self, sector: usize, height: Fixed) -> PlaneMotion {
        PlaneMotion::new(sector, SectorPart::Floor, self.scene.map.sectors[sector].floor, height)
    }

    fn add_mover(
        &mut self,
        plane: PlaneMotion,
        goes_up: Option<bool>,
        speed: Fixed,
        after_arrival: AfterArrival,
    ) {
        let height = plane.part.height(&self.scene.map.sectors[plane.sector]);
        let risen = height.to_num::<f64>() - plane.home.to_num::<f64>();
        let is_rising = plane.far > height;
        let state = MoverState {
            progress: if risen == 0.0 { 0.0 } else { (risen / plane.rise()).clamp(0.0, 1.0) },
            is_outbound: true,
            rest: after_arrival.wait(),
            // If the far end lies against the direction of the line type, Doom gets there in one tic. Maps use that
            // for bridges and traps that appear at once.
            is_instant: goes_up == Some(!is_rising),
            ..MoverState::default()
        };

        let key = MoverKey::of(plane.sector, plane.part);
        let easing = Easing::Linear { speed };
        let mover =
            Mover { plane: Some(plane), polyobject: None, easing, after_arrival, home_bounds: None, state };
        self.scene.script.movers.insert(key, mover);
    }

    /// The height that a plane moves to.
    fn far_height(&self, index: usize, movement: PlaneMove) -> Fixed {
        let sector = &self.scene.map.sectors[index];
        let goal = self.goal_height(index, movement);
        let offset = Fixed::from(movement.offset);
        match (movement.part, movement.goal) {
            (SectorPart::Floor, Goal::HighestFloor) if goal == sector.floor => goal,
            (SectorPart::Floor, Goal::LowestCeiling) => goal.min(sector.ceiling).saturating_add(offset),
            _ => goal.saturating_add(offset),
        }
    }

    /// The height that a plane comes back to. It is the present one, except for a perpetual lift and a door.
    fn home_height(&self, index: usize, movement: PlaneMove) -> Fixed {
        let sector = &self.scene.map.sectors[index];
        match (movement.part, movement.after_arrival) {
            (SectorPart::Floor, AfterArrival::Shuttle { .. }) => {
                self.neighbours(index).map(|neighbour| neighbour.floor).fold(sector.floor, Fixed::max)
            }
            _ if movement.opens_door() => sector.floor,
            _ => movement.part.height(sector),
        }
    }

    fn goal_height(&self, index: usize, movement: PlaneMove) -> Fixed {
        let MapSector { floor, ceiling, .. } = self.scene.map.sectors[index];
        let floors = self.neighbours(index).map(|neighbour| neighbour.floor);
        let ceilings = self.neighbours(index).map(|neighbour| neighbour.ceiling);
        match movement.goal {
            Goal::Zero => Fixed::ZERO,
            Goal::OwnFloor => floor,
            Goal::OwnCeiling => ceiling,
            Goal::Halfway => floor.mean(ceiling),
            Goal::TriggersFloor => self.scene.map.sectors[self.front.unwrap_or(index)].floor,
            Goal::LowestFloor => floors.fold(floor, Fixed::min),
            Goal::HighestFloor => floors.max().unwrap_or(floor),
            Goal::NextFloorUp => floors.filter(|&height| height > floor).min().unwrap_or(floor),
            Goal::NextFloorDown => floors.filter(|&height| height < floor).max().unwrap_or(floor),
            Goal::LowestCeiling => ceilings.min().unwrap_or(ceiling),
            Goal::HighestCeiling => ceilings.max().unwrap_or(ceiling),
            Goal::NextCeilingUp => ceilings.filter(|&height| height > ceiling).min().unwrap_or(ceiling),
            Goal::NextCeilingDown => ceilings.filter(|&height| height < ceiling).max().unwrap_or(ceiling),
            Goal::ShortestTexture => {
                let distance = self.shortest_texture(index, movement.part);
                let rise = if movement.goes_up == Some(false) { -distance } else { distance };
                movement.part.height(&self.scene.map.sectors[index]).saturating_add(rise)
            }
        }
    }

    /// The height of the shortest lower texture around a floor, or upper texture around a ceiling.
    fn shortest_texture(&self, sector: usize, part: SectorPart) -> Fixed {
        let map = &self.scene.map;
        let sides =
            self.scene.script.borders[sector].iter().flat_map(|&line| map.lines[line].sides.iter().flatten());
        let textures =
            sides.filter_map(|side| if part == SectorPart::Ceiling { side.upper } else { side.lower });
        let heights = textures.map(|id| map.textures[id as usize].height as f32 / map.densities[id as usize]);
        heights.map(Fixed::saturating_from_num).min().unwrap_or_default()
    }

    fn neighbours(&self, sector: usize) -> impl Iterator<Item = &MapSector> {
        let map = &self.scene.map;
        self.scene.script.neighbours(&map.lines, sector).map(|neighbour| &map.sectors[neighbour])
    }
}
