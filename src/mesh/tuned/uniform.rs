//! Finds the large triangles that have one shade all over, as a flat wall in sunlight has. They need no division at each
//! pixel, and all their colours are known in advance.
//!
//! The dither has 16 thresholds, so it treats alike all shades that round to the same sixteenth. The plain code computes
//! a pixel's shade as the quotient of two values that are linear on the screen. Such a quotient is least and greatest at
//! corners of the triangle. So if the three corners round to the same sixteenth, with room to spare for every rounding
//! error, all the pixels do.

use std::ops::RangeInclusive;

use glam::DVec2;

use crate::mesh::triangle::{Gradient, SUBPIXELS, Triangle};

/// The number of thresholds in the dither's pattern.
const DITHER_STEPS: f64 = 16.0;

/// A bound on the rounding error of an interpolated value, as a fraction of the sizes of its three terms.
const INTERPOLATION_ERROR: f64 = 2.0 * f32::EPSILON as f64;

/// A bound on the rounding errors of the division and of the dither, in shades.
const SHADING_ERROR: f64 = 1e-4;

/// A shade that gives the same colours as the true ones at every pixel of the triangle, if there is one.
pub fn uniform_shade(triangle: &Triangle) -> Option<f32> {
    let corners = triangle.corners;
    let offsets = corners.map(|corner| (corner - corners[0]).as_dvec2() / f64::from(SUBPIXELS));
    let numerators = ranges_at(triangle.gradients.shades_over_depth[0], offsets);
    let denominators = ranges_at(triangle.gradients.inv_depth, offsets);

    let mut lightest = f64::INFINITY;
    let mut darkest = f64::NEG_INFINITY;
    for (numerator, denominator) in numerators.iter().zip(&denominators) {
        let is_bounded = *denominator.start() > 0.0 && numerator.end().is_finite();
        if !is_bounded {
            return None;
        }
        lightest = lightest.min(numerator.start() / denominator.end());
        darkest = darkest.max(numerator.end() / denominator.start());
    }

    let step = dither_step(lightest - SHADING_ERROR);
    if step == dither_step(darkest + SHADING_ERROR) { Some((step / DITHER_STEPS) as f32) } else { None }
}

/// The number of sixteenths that is nearest to a shade. The dither treats a negative shade as 0.
fn dither_step(shade: f64) -> f64 {
    (shade * DITHER_STEPS + 0.5).max(0.0).floor()
}

/// A gradient's value at each corner, widened by the largest rounding error of any pixel in the triangle.
fn ranges_at(gradient: Gradient, offsets: [DVec2; 3]) -> [RangeInclusive<f64>; 3] {
    let first = f64::from(gradient.first);
    let slope = DVec2::new(gradient.across.into(), gradient.down.into());
    let farthest = offsets[1].abs().max(offsets[2].abs());
    let error = (first.abs() + slope.abs().dot(farthest)) * INTERPOLATION_ERROR;
    offsets.map(|offset| {
        let value = first + slope.dot(offset);
        value - error..=value + error
    })
}
