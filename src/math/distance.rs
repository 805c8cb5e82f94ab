//! Distance without a square root.

use super::angle::Angle;
use super::fixed_point::Fixed;

/// The length of `(dx, dy)`, within 0.06%. It saturates at [`Fixed::MAX`].
///
/// The longer side of a right triangle is the hypotenuse times the cosine of
/// the angle between them. One table gives that angle and another its cosine,
/// so the length costs two divisions. Nothing is squared, so nothing overflows.
/// Doom's name is `R_PointToDist`.
#[doc(alias("R_PointToDist", "hypot"))]
pub fn point_to_dist(dx: Fixed, dy: Fixed) -> Fixed {
    let across = dx.saturating_abs();
    let up = dy.saturating_abs();
    let long = across.max(up);
    let short = across.min(up);
    let angle = Angle::of_slope(short.to_bits() as u32, long.to_bits() as u32);
    long.saturating_div(angle.cos())
}

/// The long side plus half the short one: never too short, and at most 11.8% too long.
///
/// The points at one such distance form an octagon, which is good enough for a proximity test.
/// Doom's name is `P_AproxDistance`.
#[doc(alias = "P_AproxDistance")]
pub fn approx_distance(dx: Fixed, dy: Fixed) -> Fixed {
    let across = dx.saturating_abs();
    let up = dy.saturating_abs();
    let long = across.max(up);
    let short = across.min(up);
    long.saturating_add(short / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least and greatest relative error around circles; the last two have squares beyond Q16.16.
    fn error_range(distance: fn(Fixed, Fixed) -> Fixed) -> (f64, f64) {
        let mut least = 0.0f64;
        let mut greatest = 0.0f64;
        for radius in [1.0, 100.0, 182.0, 29_000.0] {
            for step in 0..50_000 {
                let (sin, cos) = (f64::from(step) * 0.000_126).sin_cos();
                let dx = Fixed::from_num(radius * cos);
                let dy = Fixed::from_num(radius * sin);
                let error = distance(dx, dy).to_num::<f64>() / dx.to_num::<f64>().hypot(dy.to_num()) - 1.0;
                least = least.min(error);
                greatest = greatest.max(error);
            }
        }
        (least, greatest)
    }

    #[test]
    fn point_to_dist_is_within_six_in_ten_thousand() {
        let (low, high) = error_range(point_to_dist);
        assert!(low > -0.000_6 && high < 0.000_6, "{low} to {high}");
    }

    #[test]
    fn approx_distance_is_up_to_twelve_percent_long() {
        let (low, high) = error_range(approx_distance);
        assert!(low > -0.000_01 && (0.118..0.118_1).contains(&high), "{low} to {high}");
    }

    #[test]
    fn both_are_exact_on_the_axes_and_saturate() {
        for distance in [point_to_dist, approx_distance] {
            for length in [0, 1, 181, 182, 32_767].map(Fixed::from_num) {
                assert_eq!(distance(length, Fixed::ZERO), length);
                assert_eq!(distance(Fixed::ZERO, -length), length);
            }
            assert_eq!(distance(Fixed::MIN, Fixed::MAX), Fixed::MAX);
        }
    }
}
