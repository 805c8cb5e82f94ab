//! Checking the floor and the ceiling of a room, or the bottom and the top of a slab, and storing them as a sector's.

use glam::DVec2;
use toml::Spanned;

use super::Source;
use super::format::{Height, Outline, Room};
use crate::load::Error;
use crate::map::{MapData, Slope};
use crate::math::Fixed;

const LIMIT: f64 = 16_000.0;

/// A lower plane and an upper one.
#[derive(Clone, Copy)]
pub struct Heights {
    pub planes: [Height; 2],
    /// The middle of their outline's bounding box.
    pub pivot: DVec2,
}

pub fn corners(outline: &Outline) -> impl Iterator<Item = DVec2> + Clone {
    outline.get_ref().iter().map(|corner| corner.get_ref().0.to_dvec2())
}

impl Heights {
    /// `keys` are those that gave the `planes`, if any, and `names` are what a message calls the two.
    pub fn new(
        source: &Source,
        outline: &Outline,
        planes @ [lower, upper]: [Height; 2],
        keys: [Option<&Spanned<Height>>; 2],
        [lower_name, upper_name]: [&str; 2],
    ) -> Result<Self, Error> {
        let span = keys[1].or(keys[0]).map_or(outline.span(), Spanned::span);
        for corner in corners(outline) {
            let is_level = lower.is_level() && upper.is_level();
            let place =
                if is_level { String::new() } else { format!(" at the corner [{}, {}]", corner.x, corner.y) };
            if let Some(key) = keys.into_iter().flatten().find(|key| key.get_ref().at(corner).abs() > LIMIT) {
                return source.reject(key, format!("this must be from -{LIMIT} to {LIMIT}{place}"));
            }
            let [low, high] = planes.map(|plane| plane.at(corner));
            if high < low - if is_level { 0.0 } else { 1.0 / 64.0 } {
                let [low, high] = [low, high].map(|height| (height * 100.0).round() / 100.0);
                let fix = if is_level {
                    "both are absolute".into()
                } else {
                    format!("raise the {upper_name}, or make the slope gentler")
                };
                let cause =
                    format!("the {upper_name}, at {high}, is below the {lower_name}, at {low}{place}; {fix}");
                return Err(source.error(span, cause));
            }
        }
        let (low, high) =
            corners(outline).fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        Ok(Self { planes, pivot: low.midpoint(high) })
    }

    /// The planes of a room. Those that it leaves out come from the room around it, or else from the defaults.
    pub fn of_room(source: &Source, room: &Room, outer: Option<Self>) -> Result<Self, Error> {
        let keys = [room.floor.as_ref(), room.ceiling.as_ref()];
        let [floor, ceiling] =
            [0, 1].map(|part| keys[part].map(|key| *key.get_ref()).or(outer.map(|outer| outer.planes[part])));
        let floor = floor.unwrap_or(Height::level(0.0));
        let highest = corners(&room.outline).map(|corner| floor.at(corner)).fold(-LIMIT, f64::max);
        Self::new(
            source,
            &room.outline,
            [floor, ceiling.unwrap_or(Height::level(highest + 128.0))],
            keys,
            ["floor", "ceiling"],
        )
    }

    /// Fails if a room slopes where it moves. `moves` is whether it is part of a polyobject.
    pub fn check_motion(
        self,
        source: &Source,
        room: &Room,
        moves: bool,
        borrows_ceiling: bool,
    ) -> Result<(), Error> {
        let [floor, ceiling] = self.planes;
        let kind = match (room.door, &room.lift, moves) {
            (true, ..) => "a door",
            (_, Some(_), _) => "a lift",
            (.., true) => "a room that moves",
            _ => return Ok(()),
        };
        let needs_level_ceiling = room.door || moves && !borrows_ceiling;
        for (name, key, is_wrong) in [
            ("floor", &room.floor, !floor.is_level()),
            ("ceiling", &room.ceiling, needs_level_ceiling && !ceiling.is_level()),
        ] {
            if is_wrong {
                let cause =
                    format!("{kind} cannot have a sloped {name}: give it one height, as in {name} = 0");
                return Err(source.error(key.as_ref().map_or(room.outline.span(), Spanned::span), cause));
            }
        }
        let lowest = corners(&room.outline).map(|corner| ceiling.at(corner)).fold(f64::MAX, f64::min);
        room.lift.as_ref().map_or(Ok(0.0), |lift| source.within(lift, -LIMIT as f32, lowest as f32)).map(drop)
    }

    /// The two heights at the pivot.
    pub fn at_pivot(self) -> [Fixed; 2] {
        self.planes.map(|plane| Fixed::saturating_from_num(plane.at(self.pivot)))
    }

    pub fn store_slopes(self, data: &mut MapData, sector: usize) {
        data.set_slopes(
            sector,
            self.planes.map(|plane| Slope { pivot: self.pivot, gradient: plane.gradient }),
        );
    }
}
