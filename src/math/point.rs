//! Points on the plan of a map.

use glam::{DVec2, I64Vec2, Vec2};

use super::angle::{Angle, point_to_angle};
use super::distance::{approx_distance, point_to_dist};
use super::fixed_point::{Fixed, nearest_fixed, to_f32, to_f64};

/// A position on the map, seen from above, in map units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: Fixed,
    pub y: Fixed,
}

impl Point {
    /// The number of lattice steps in a map unit. The lattice is the integer grid on which geometric tests are exact.
    pub const LATTICE: i64 = 256;

    /// Rounds a finite position to Q16.16, clamping it to that range.
    pub fn nearest(position: impl Into<DVec2>) -> Self {
        let position = position.into();
        Self { x: nearest_fixed(position.x), y: nearest_fixed(position.y) }
    }

    #[inline]
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(to_f32(self.x), to_f32(self.y))
    }

    /// The position exactly, unlike [`Self::to_vec2`].
    #[inline]
    pub fn to_dvec2(self) -> DVec2 {
        DVec2::new(to_f64(self.x), to_f64(self.y))
    }

    /// The point `distance` away in a direction, clamped to the range of Q16.16.
    pub fn moved(self, direction: Angle, distance: Fixed) -> Self {
        let (x, y) = direction.unit_vector();
        Self {
            x: self.x.saturating_add(x.saturating_mul(distance)),
            y: self.y.saturating_add(y.saturating_mul(distance)),
        }
    }

    /// The point in 256ths of a unit, rounded down. All side-of-line tests use these coordinates.
    ///
    /// Differences then take 25 bits, which leaves room for exact cross products.
    pub fn on_lattice(self) -> I64Vec2 {
        I64Vec2::new(self.x.to_bits().into(), self.y.to_bits().into()) >> 8
    }

    /// The lowest and highest corner, on the lattice, of the square that extends `range` from the point in each direction.
    pub fn square(self, range: Fixed) -> [I64Vec2; 2] {
        let half_size = Self { x: range, y: range }.on_lattice();
        [self.on_lattice() - half_size, self.on_lattice() + half_size]
    }

    /// The direction of `target`, by [`point_to_angle`].
    pub fn bearing_to(self, target: Self) -> Angle {
        let (dx, dy) = self.quarter_way_to(target);
        point_to_angle(dx, dy)
    }

    /// The distance by [`point_to_dist`]. It is a float, because a map's diagonal is too long for Q16.16.
    pub fn distance_to(self, target: Self) -> f32 {
        let (dx, dy) = self.quarter_way_to(target);
        to_f32(point_to_dist(dx, dy)) * 4.0
    }

    /// Whether two points are within `range` by [`approx_distance`], which tests an octagon just inside the circle.
    pub fn is_within(self, range: Fixed, target: Self) -> bool {
        let (dx, dy) = self.quarter_way_to(target);
        approx_distance(dx, dy) <= range / 4
    }

    /// A quarter of the vector to `target`. Unlike the whole vector, this and its length always fit Q16.16.
    pub fn quarter_way_to(self, target: Self) -> (Fixed, Fixed) {
        let dx = (target.x >> 2) - (self.x >> 2);
        let dy = (target.y >> 2) - (self.y >> 2);
        (dx, dy)
    }
}

/// The point of a segment that is nearest to `point`.
pub fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    let fraction = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    from + along * fraction.clamp(0.0, 1.0)
}

/// If the path `from`-`to` crosses the segment `a`-`b`: the fraction of the path before it, and whether it starts in front.
pub fn crossing([a, b]: [DVec2; 2], [from, to]: [DVec2; 2]) -> Option<(f64, bool)> {
    // Each of these is positive for a point on the left of a line, and grows with its distance from that line.
    let side_of_start = (b - a).perp_dot(from - a);
    let side_of_end = (b - a).perp_dot(to - a);
    let side_of_a = (to - from).perp_dot(a - from);
    let side_of_b = (to - from).perp_dot(b - from);

    let starts_in_front = side_of_start < 0.0;
    let ends_in_front = side_of_end < 0.0;
    let passes_between_ends = side_of_a * side_of_b <= 0.0;
    if starts_in_front != ends_in_front && passes_between_ends {
        Some((side_of_start / (side_of_start - side_of_end), starts_in_front))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_corners_of_the_world_have_a_distance_and_a_bearing() {
        let from = Point::nearest(Vec2::splat(-1e9));
        let to = Point::nearest(Vec2::splat(1e9));
        assert!((from.distance_to(to) / (65_536.0 * 2f32.sqrt()) - 1.0).abs() < 0.000_6);
        assert_eq!(from.bearing_to(to), Angle::from_degrees(45.0));
        assert!(!from.is_within(Fixed::MAX, to));
    }
}
