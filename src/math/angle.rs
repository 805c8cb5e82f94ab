//! Binary angles, and finding the angle of a vector.

use std::ops::{Add, Neg, Sub};

use super::fixed_point::Fixed;
use super::tables::{FINE_ANGLES, FINE_SINE, FINE_TANGENT, SLOPE_RANGE, TANGENT_TO_ANGLE};

/// Shifting an angle right by this gives its index into the sine table.
const FINE_SHIFT: u32 = 32 - FINE_ANGLES.ilog2();
/// The number of binary angles in a full turn.
const FULL_TURN: f64 = (1u64 << 32) as f64;

/// A direction, counter-clockwise from east. A full turn is 2³², so integer
/// wrap-around does the work of "modulo 360°".
///
/// ```
/// use finesine::math::Angle;
///
/// assert_eq!(Angle::from_degrees(270.0) + Angle::HALF_TURN, Angle::QUARTER_TURN);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("angle_t", "BAM"))]
pub struct Angle(u32);

impl Angle {
    /// East.
    pub const ZERO: Self = Self(0);
    /// 90°: north.
    pub const QUARTER_TURN: Self = Self(1 << 30);
    /// 180°: west.
    pub const HALF_TURN: Self = Self(1 << 31);

    /// The angle that is `bits / 2³²` of a turn.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The angle in 2³² parts of a turn.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// Any number of degrees, wrapped into one turn. NaN and infinity give east.
    pub fn from_degrees(degrees: f32) -> Self {
        let turns = f64::from(degrees) % 360.0 / 360.0;
        // Going through `i64` makes a negative angle wrap round.
        Self((turns * FULL_TURN).round() as i64 as u32)
    }

    /// Degrees from 0 to 360.
    pub fn to_degrees(self) -> f32 {
        (f64::from(self.0) / FULL_TURN * 360.0) as f32
    }

    /// The nearest of 8,192 sines: accurate to 0.0004, and never zero.
    pub fn sin(self) -> Fixed {
        Fixed::from_bits(FINE_SINE[(self.0 >> FINE_SHIFT) as usize])
    }

    /// The cosine, which is the sine of the angle plus 90°.
    pub fn cos(self) -> Fixed {
        (self + Self::QUARTER_TURN).sin()
    }

    /// The nearest of 4,096 tangents. It is at most 2,608, even at a right angle.
    pub fn tan(self) -> Fixed {
        let index = ((self + Self::QUARTER_TURN).0 >> FINE_SHIFT) as usize;
        Fixed::from_bits(FINE_TANGENT[index % FINE_TANGENT.len()])
    }

    /// The vector of length 1 in this direction, as `(x, y)`.
    ///
    /// One table step is almost a pixel at 1080p, and a camera that turned by
    /// steps would judder. So this interpolates between neighbouring entries,
    /// which is good to 0.00002 and exact on the axes.
    pub fn unit_vector(self) -> (Fixed, Fixed) {
        let x = (self + Self::QUARTER_TURN).smooth_sin();
        let y = self.smooth_sin();
        (x, y)
    }

    fn smooth_sin(self) -> Fixed {
        const HALF_STEP: u32 = 1 << (FINE_SHIFT - 1);
        // Each entry belongs to the middle of its step.
        let from_first_entry = self.0.wrapping_sub(HALF_STEP);
        let index = (from_first_entry >> FINE_SHIFT) as usize;
        let past_entry = from_first_entry % (1 << FINE_SHIFT);
        let before = FINE_SINE[index];
        let after = FINE_SINE[(index + 1) % FINE_ANGLES];
        // Neighbours differ by at most 51, so the product stays within 26 bits.
        let rise = (after - before) * past_entry as i32;
        Fixed::from_bits(before + ((rise + HALF_STEP as i32) >> FINE_SHIFT))
    }

    /// The angle, at most 45°, whose tangent is `small / large`.
    pub(super) fn of_slope(small: u32, large: u32) -> Self {
        // Twenty bits of each are plenty, and leave room to multiply within 32.
        let excess = 12u32.saturating_sub(large.leading_zeros());
        let small = small >> excess;
        let large = (large >> excess).max(1);
        let nearest_slope = (small * SLOPE_RANGE as u32 + large / 2) / large;
        Self(TANGENT_TO_ANGLE[nearest_slope as usize])
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, turn: Self) -> Self {
        Self(self.0.wrapping_add(turn.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, turn: Self) -> Self {
        Self(self.0.wrapping_sub(turn.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

/// The direction of the vector `(dx, dy)`, within 0.014°. The zero vector points east.
///
/// The table covers only the first eighth of a turn. Mirroring in the diagonal
/// and in the two axes reaches the other seven. Doom's name is `R_PointToAngle`.
#[doc(alias("R_PointToAngle", "atan2"))]
pub fn point_to_angle(dx: Fixed, dy: Fixed) -> Angle {
    let across = dx.to_bits().unsigned_abs();
    let up = dy.to_bits().unsigned_abs();
    let in_quadrant = if up <= across {
        Angle::of_slope(up, across)
    } else {
        Angle::QUARTER_TURN - Angle::of_slope(across, up)
    };
    let in_half = if dx < 0 { Angle::HALF_TURN - in_quadrant } else { in_quadrant };
    if dy < 0 { -in_half } else { in_half }
}

/// The fine sine table: 8,192 sines of a turn, as the bits of Q16.16. Each is taken at the middle of its step.
#[doc(alias = "finesine")]
pub fn fine_sine() -> &'static [i32; FINE_ANGLES] {
    &FINE_SINE
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest `error` over many angles. It is given each angle, and the same in exact radians.
    fn worst(error: impl Fn(Angle, f64) -> f64) -> f64 {
        let radians = |bits: u32| f64::from(bits) / FULL_TURN * std::f64::consts::TAU;
        (0..u32::MAX).step_by(9973).map(|bits| error(Angle(bits), radians(bits)).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn sine_and_cosine_are_within_half_a_step() {
        assert!(worst(|angle, exact| angle.sin().to_num::<f64>() - exact.sin()) < 0.000_4);
        assert!(worst(|angle, exact| angle.cos().to_num::<f64>() - exact.cos()) < 0.000_4);
    }

    #[test]
    fn tangent_belongs_to_an_angle_within_half_a_step() {
        assert!(worst(|angle, exact| (angle.tan().to_num::<f64>().atan() - exact).sin()) < 0.000_4);
        assert_eq!(Angle::QUARTER_TURN.tan().abs().ceil(), 2608);
    }

    #[test]
    fn unit_vectors_are_smooth_and_exact_on_the_axes() {
        assert!(worst(|angle, exact| angle.unit_vector().0.to_num::<f64>() - exact.cos()) < 0.000_02);
        assert!(worst(|angle, exact| angle.unit_vector().1.to_num::<f64>() - exact.sin()) < 0.000_02);
        for (degrees, x, y) in [(0.0, 1, 0), (90.0, 0, 1), (180.0, -1, 0), (-90.0, 0, -1)] {
            assert_eq!(Angle::from_degrees(degrees).unit_vector(), (Fixed::from_num(x), Fixed::from_num(y)));
        }
    }

    #[test]
    fn point_to_angle_is_within_a_seventieth_of_a_degree() {
        for length in [1.0, 200.0, 32_000.0] {
            let error = worst(|_, exact| {
                let dx = Fixed::from_num(exact.cos() * length);
                let dy = Fixed::from_num(exact.sin() * length);
                let truth = dy.to_num::<f64>().atan2(dx.to_num()).to_degrees();
                (f64::from(point_to_angle(dx, dy).to_degrees()) - truth + 180.0).rem_euclid(360.0) - 180.0
            });
            assert!(error < 0.014_2, "{error}° at length {length}");
        }
    }

    #[test]
    fn point_to_angle_is_exact_on_axes_and_at_the_limits() {
        assert_eq!(point_to_angle(Fixed::ZERO, Fixed::ZERO), Angle::ZERO);
        assert_eq!(point_to_angle(Fixed::ZERO, Fixed::ONE), Angle::QUARTER_TURN);
        assert_eq!(point_to_angle(Fixed::MIN, Fixed::ZERO), Angle::HALF_TURN);
        assert_eq!(point_to_angle(Fixed::MIN, Fixed::MIN), Angle::from_degrees(225.0));
    }
}
