//! Movers: doors, lifts and moving walls. This is only data, and `play/movers.rs` runs it.
//!
//! A mover has a home end and a far end, and one number, its **progress**, says how far it is from the first to the
//! second. Its **easing** turns time into progress, and progress into a height and a pose.

use glam::{DVec2, I64Vec2};

use crate::map::{FlatTexture, Map, MapSector, Plane, Pose};
use crate::math::{Fixed, Point};

/// A mover that waits for the walker starts when the walker is this near, in map units.
pub const NEAR: Fixed = Fixed::const_from_int(112);

/// What a mover belongs to. A sector's floor and its ceiling can each have a mover at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MoverKey {
    /// The floor of this sector, whether it rises, moves on the plan, or both.
    Floor(usize),
    Ceiling(usize),
    /// The polyobject with this index, if it has no sector of its own.
    Polyobject(usize),
}

impl MoverKey {
    /// The key of the mover that raises and lowers a part of a sector.
    pub fn of(sector: usize, part: SectorPart) -> Self {
        match part {
            SectorPart::Floor | SectorPart::Both => Self::Floor(sector),
            SectorPart::Ceiling => Self::Ceiling(sector),
        }
    }
}

/// Something that travels between two ends. It moves a floor or a ceiling, a polyobject, or both together.
///
/// A door is a ceiling that moves, and a lift is a floor.
#[derive(Clone, Debug)]
pub struct Mover {
    pub plane: Option<PlaneMotion>,
    pub polyobject: Option<PolyobjectMotion>,
    pub easing: Easing,
    pub after_arrival: AfterArrival,
    /// A permanent mover is part of its scene, and this is its bounding box at the home end, on the lattice. Any other
    /// is made by an action, and is removed when it has finished.
    pub home_bounds: Option<[I64Vec2; 2]>,
    pub state: MoverState,
}

#[derive(Clone, Debug)]
pub struct PlaneMotion {
    pub sector: usize,
    pub part: SectorPart,
    /// The height of the plane at the home end.
    pub home: Fixed,
    /// The height of the plane at the far end.
    pub far: Fixed,
    /// Other sectors that share this floor, and so move with it.
    pub followers: Vec<usize>,
    /// The texture that the plane takes when the mover has finished.
    pub final_flat: Option<FlatTexture>,
}

impl PlaneMotion {
    pub fn new(sector: usize, part: SectorPart, home: Fixed, far: Fixed) -> Self {
        Self { sector, part, home, far, followers: Vec::new(), final_flat: None }
    }

    /// Whether it moves a sector.
    pub fn includes(&self, sector: usize) -> bool {
        sector == self.sector || self.followers.contains(&sector)
    }

    /// The height of the far end over the home end, in map units. It is exact.
    pub fn rise(&self) -> f64 {
        self.far.to_num::<f64>() - self.home.to_num::<f64>()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectorPart {
    Floor,
    Ceiling,
    /// The floor, with the ceiling at a constant height over it, as in Boom's elevators.
    Both,
}

/// For both parts, each of these methods is about the floor.
impl SectorPart {
    pub fn plane(self, sector: &MapSector) -> Plane {
        if self == Self::Ceiling { sector.ceiling_plane() } else { sector.floor_plane() }
    }

    pub fn height(self, sector: &MapSector) -> Fixed {
        self.plane(sector).height
    }

    pub fn flat(self, sector: &MapSector) -> FlatTexture {
        if self == Self::Ceiling { sector.ceiling_flat } else { sector.floor_flat }
    }

    pub fn flat_mut(self, sector: &mut MapSector) -> &mut FlatTexture {
        if self == Self::Ceiling { &mut sector.ceiling_flat } else { &mut sector.floor_flat }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PolyobjectMotion {
    pub index: usize,
    /// The pose at the home end.
    pub home: Pose,
    /// The translation from there to the far end, in map units.
    pub slide: DVec2,
    /// The rotation from there to the far end, in degrees.
    pub swing: f32,
    /// A rotation that never stops, in degrees per second.
    pub spin: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Easing {
    /// Doom's motion, at a constant `speed`. It is in map units per tic, or for a swing in degrees per tic.
    Linear { speed: Fixed },
    /// The mover speeds up and slows down by the smoothstep curve, and takes `seconds` each way.
    Smooth { seconds: f32 },
}

/// What a mover does when it has reached an end. Each wait is in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterArrival {
    /// It stays at the far end.
    Stay,
    /// It waits at the far end, and then goes home.
    Return { wait: f32 },
    /// It waits at either end, and then goes to the other.
    Shuttle { wait: f32 },
}

impl AfterArrival {
    pub fn wait(self) -> f32 {
        match self {
            Self::Stay => f32::INFINITY,
            Self::Return { wait } | Self::Shuttle { wait } => wait,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MoverState {
    /// How far it is along its way, from 0 at the home end to 1 at the far end.
    pub progress: f64,
    /// Whether it is going to the far end, or is there.
    pub is_outbound: bool,
    /// The seconds that it has still to wait at an end.
    pub rest: f32,
    /// Whether its next substep takes it all the way.
    pub is_instant: bool,
    /// Whether an action has paused it.
    pub is_halted: bool,
    /// Whether an action keeps it at the far end during this substep.
    pub is_held: bool,
    /// Whether an action asks it to leave the home end during this substep.
    pub is_called: bool,
    /// Whether a body has blocked it. It then goes all the way back and waits, and cannot be held.
    pub is_backing_off: bool,
    /// How far it has spun, in degrees.
    pub spun: f64,
    /// The degrees that it has still to spin backwards, after a body blocked it.
    pub spin_back: f32,
    /// The seconds for which the walker has touched it while it was held.
    pub touched: f32,
}

impl Mover {
    pub fn is_permanent(&self) -> bool {
        self.home_bounds.is_some()
    }

    /// Whether it turns a polyobject for ever.
    pub fn spins(&self) -> bool {
        self.polyobject.is_some_and(|motion| motion.spin != 0.0)
    }

    /// How far apart its ends are: in map units if it rises or slides, and otherwise in degrees.
    pub fn length(&self) -> f64 {
        match (&self.plane, self.polyobject) {
            (Some(plane), _) => plane.rise().abs(),
            (None, Some(motion)) if motion.slide != DVec2::ZERO => motion.slide.length(),
            (None, Some(motion)) => motion.swing.abs().into(),
            (None, None) => 0.0,
        }
    }

    /// The progress at the end that it is going to.
    pub fn goal_progress(&self) -> f64 {
        if self.state.is_outbound { 1.0 } else { 0.0 }
    }

    /// Whether it has reached the end that it was going to.
    pub fn has_arrived(&self) -> bool {
        self.state.progress == self.goal_progress() && !self.state.is_instant
    }

    /// Whether a point is in one of its sectors, or in its polyobject.
    pub fn covers(&self, map: &Map, place: Point) -> bool {
        if let Some(plane) = &self.plane
            && map.sector_at(place).is_some_and(|sector| plane.includes(sector))
        {
            return true;
        }
        self.polyobject.is_some_and(|motion| map.polyobject_at(place) == Some(motion.index))
    }

    /// Whether a point is near it, either where it is now or at its home end.
    pub fn is_near(&self, map: &Map, place: Point) -> bool {
        let Some(home) = self.home_bounds else { return false };
        if let Some(plane) = &self.plane {
            // A door or a lift can be part of a polyobject, which takes it away from its home.
            let place_at_rest = match map.sectors[plane.sector].polyobject {
                Some(index) => {
                    let polyobject = &map.polyobjects[usize::from(index)];
                    Point::nearest(polyobject.to_rest_position(place.to_dvec2(), polyobject.pose))
                }
                None => place,
            };
            if is_near_box(home, place_at_rest) {
                return true;
            }
        }
        let Some(motion) = self.polyobject else { return false };
        is_near_box(home, place) || is_near_box(map.polyobjects[motion.index].bounds, place)
    }

    /// Whether a walker at `place` is on it, or is waiting for it near its far end.
    pub fn is_boarded_from(&self, map: &Map, place: Point, feet: f32) -> bool {
        let Some(home) = self.home_bounds else { return false };
        let distance_to = |height: Fixed| (height.to_num::<f32>() - feet).abs();
        let is_at_far_height =
            self.plane.as_ref().is_some_and(|plane| distance_to(plane.far) < distance_to(plane.home));
        if self.is_near(map, place) && (is_at_far_height || self.covers(map, place)) {
            return true;
        }
        let Some(motion) = self.polyobject else { return false };
        let is_near_far_end = is_near_box(home, Point::nearest(place.to_dvec2() - motion.slide));
        is_near_far_end && !is_near_box(home, place)
    }
}

/// Whether a point is within [`NEAR`] of a box on the lattice.
fn is_near_box([min, max]: [I64Vec2; 2], place: Point) -> bool {
    let nearest = place.on_lattice().min(max).max(min);
    Point::nearest(nearest.as_dvec2() / Point::LATTICE as f64).is_within(NEAR, place)
}
