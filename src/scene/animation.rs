//! Props and lights that a text scene animates. This is only data, and `play` acts on it.

use std::ops::Range;

use glam::Vec3;

use super::{LightId, PropId};
use crate::map::{Map, Pose};
use crate::math::Point;

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Prop(PropId),
    Light(LightId),
}

/// A prop or a light that follows a path, or that a moving floor or polyobject carries.
#[derive(Clone, Debug)]
pub struct Passenger {
    pub item: Item,
    /// The waypoints of a closed path, each with its distance along the path. The last is the first again.
    pub path: Vec<(f32, Vec3)>,
    /// In map units per second.
    pub speed: f32,
    pub yaw: f32,
    /// In degrees per second.
    pub spin: f32,
    /// The frames that a prop goes through, and how fast.
    pub frames: Range<usize>,
    pub frames_per_second: f32,
    /// Whether it turns to face the way that it goes.
    pub steers: bool,
    pub polyobject: Option<usize>,
    /// How it stands on whatever ground its path takes it over.
    pub hover: Option<super::ground::Stance>,
    /// The sector whose floor carries it up and down, and that floor's initial height.
    pub floor: Option<(usize, f32)>,
    /// The position and yaw that it was last given. If a program changes those, it is no longer animated.
    pub seat: Option<([f32; 3], f32)>,
}

impl Passenger {
    /// One that stays where it is.
    pub fn new(item: Item, position: Vec3) -> Self {
        let (speed, yaw, spin, frames_per_second, steers, polyobject, hover, floor, seat) =
            Default::default();
        let (path, frames) = (vec![(0.0, position)], 0..usize::MAX);
        Self {
            item,
            path,
            speed,
            yaw,
            spin,
            frames,
            frames_per_second,
            steers,
            polyobject,
            hover,
            floor,
            seat,
        }
    }

    /// The position at `distance` along the path.
    pub fn along(&self, distance: f64) -> Vec3 {
        let (length, start) = self.path[self.path.len() - 1];
        let distance = distance.rem_euclid(length.into()) as f32;
        let next = self.path.partition_point(|corner| corner.0 <= distance);
        match self.path.get(next.max(1) - 1..=next) {
            Some(&[from, to]) => from.1.lerp(to.1, (distance - from.0) / (to.0 - from.0)),
            _ => start,
        }
    }
}

/// What a [riding](super::Prop::rides) prop stands on, and where that was when the prop was last placed.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    sector: usize,
    place: Point,
    floor: f32,
    polyobject: Option<(usize, Pose)>,
}

impl Support {
    pub fn under(map: &Map, position: [f32; 3]) -> Option<Self> {
        let place = Point::nearest(Some(Vec3::from(position)).filter(|at| at.is_finite())?.truncate());
        let (sector, polyobject) = (map.floor_at(place)?, map.polyobject_at(place));
        let polyobject = polyobject.map(|index| (index, map.polyobjects[index].pose));
        Some(Self { sector, place, floor: map.floor_height(sector, place), polyobject })
    }

    /// Where it has taken a position and a yaw since then.
    pub fn carry(self, map: &Map, [x, y, z]: [f32; 3], yaw: f32) -> ([f32; 3], f32) {
        let z = z + (map.floor_height(self.sector, self.place) - self.floor);
        match self.polyobject.map(|(index, before)| (&map.polyobjects[index], before)) {
            Some((own, before)) if own.pose != before => {
                let place = own.place_of(own.to_rest_position([x.into(), y.into()].into(), before));
                (place.as_vec2().extend(z).into(), (yaw + (own.pose.turn - before.turn).to_degrees()) % 360.0)
            }
            _ => ([x, y, z], yaw),
        }
    }
}

/// A point light that flickers.
#[derive(Clone, Copy, Debug)]
pub struct Flame {
    pub light: LightId,
    pub pattern: Pattern,
    pub brightness: f32,
}

/// How a light flickers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Mostly on, like a failing tube.
    Faulty,
    /// Five tics on, then `dark_tics` off. All that are `in_step` flash together.
    Strobe {
        dark_tics: u8,
        in_step: bool,
    },
    Glow,
    Fire,
}
