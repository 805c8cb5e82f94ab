//! Checking the floor and the ceiling of a room, or the bottom and the top of a slab, and storing them as a sector's.

use glam::DVec2;
use toml::Spanned;

use super::format::{Height, Outline, RoomTable};
use super::source::SceneText;
use crate::load::Error;
use crate::map::{MapData, Slope};
use crate::math::Fixed;

/// No height is further from 0 than this.
const LIMIT: f64 = 16_000.0;
/// The height of a ceiling over the highest point of its floor, unless the room says otherwise.
const DEFAULT_HEADROOM: f64 = 128.0;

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
        source: &SceneText,
        outline: &Outline,
        planes: [Height; 2],
        keys: [Option<&Spanned<Height>>; 2],
        [lower_name, upper_name]: [&str; 2],
    ) -> Result<Self, Error> {
        /// Two sloped planes that are meant to meet can cross by this much, from rounding.
        const TOLERANCE: f64 = 1.0 / 64.0;

        let [lower, upper] = planes;
        let is_level = lower.is_level() && upper.is_level();
        let tolerance = if is_level { 0.0 } else { TOLERANCE };
        for corner in corners(outline) {
            let place =
                if is_level { String::new() } else { format!(" at the corner [{}, {}]", corner.x, corner.y) };
            for key in keys.into_iter().flatten() {
                if key.get_ref().at(corner).abs() > LIMIT {
                    return source.reject(key, format!("this must be from -{LIMIT} to {LIMIT}{place}"));
                }
            }

            if upper.at(corner) < lower.at(corner) - tolerance {
                let rounded = |plane: Height| (plane.at(corner) * 100.0).round() / 100.0;
                let low = rounded(lower);
                let high = rounded(upper);
                let fix = if is_level {
                    "both are absolute".into()
                } else {
                    format!("raise the {upper_name}, or make the slope gentler")
                };
                let cause =
                    format!("the {upper_name}, at {high}, is below the {lower_name}, at {low}{place}; {fix}");
                let span = keys[1].or(keys[0]).map_or(outline.span(), Spanned::span);
                return Err(source.error(span, cause));
            }
        }

        let min = corners(outline).fold(DVec2::MAX, DVec2::min);
        let max = corners(outline).fold(DVec2::MIN, DVec2::max);
        Ok(Self { planes, pivot: min.midpoint(max) })
    }

    /// The planes of a room. Those that it leaves out come from the room around it, or else from the defaults.
    pub fn of_room(source: &SceneText, room: &RoomTable, outer: Option<Self>) -> Result<Self, Error> {
        let keys = [room.floor.as_ref(), room.ceiling.as_ref()];
        let given =
            |part: usize| keys[part].map(|key| *key.get_ref()).or(outer.map(|outer| outer.planes[part]));
        let floor = given(0).unwrap_or(Height::level(0.0)).raised(room.step_rise);
        if room.step_rise != 0.0 && corners(&room.outline).any(|corner| floor.at(corner).abs() > LIMIT) {
            return source
                .reject(&room.outline, format!("these stairs go past the limit of ±{LIMIT} in height"));
        }
        let highest_floor = corners(&room.outline).map(|corner| floor.at(corner)).fold(-LIMIT, f64::max);
        let ceiling = given(1).unwrap_or(Height::level(highest_floor + DEFAULT_HEADROOM));
        Self::new(source, &room.outline, [floor, ceiling], keys, ["floor", "ceiling"])
    }

    /// Fails if a room slopes where it moves. `is_in_polyobject` is whether it is part of a polyobject.
    pub fn check_motion(
        self,
        source: &SceneText,
        room: &RoomTable,
        is_in_polyobject: bool,
        inherits_ceiling: bool,
    ) -> Result<(), Error> {
        let kind = if room.door {
            "a door"
        } else if room.lift.is_some() {
            "a lift"
        } else if is_in_polyobject {
            "a room that moves"
        } else {
            return Ok(());
        };
        let reject_slope = |name: &str, key: &Option<Spanned<Height>>| {
            let cause = format!("{kind} cannot have a sloped {name}: give it one height, as in {name} = 0");
            Err(source.error(key.as_ref().map_or(room.outline.span(), Spanned::span), cause))
        };

        let [floor, ceiling] = self.planes;
        if !floor.is_level() {
            return reject_slope("floor", &room.floor);
        }
        let needs_level_ceiling = room.door || (is_in_polyobject && !inherits_ceiling);
        if needs_level_ceiling && !ceiling.is_level() {
            return reject_slope("ceiling", &room.ceiling);
        }
        let lowest_ceiling = corners(&room.outline).map(|corner| ceiling.at(corner)).fold(f64::MAX, f64::min);
        source.optional(&room.lift, -LIMIT as f32, lowest_ceiling as f32)?;
        Ok(())
    }

    /// The two heights at the pivot.
    pub fn at_pivot(self) -> [Fixed; 2] {
        self.planes.map(|plane| Fixed::saturating_from_num(plane.at(self.pivot)))
    }

    pub fn store_slopes(self, data: &mut MapData, sector: usize) {
        let slopes = self.planes.map(|plane| Slope { pivot: self.pivot, gradient: plane.gradient });
        data.set_slopes(sector, slopes);
    }
}
