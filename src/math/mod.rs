//! The arithmetic of the era: fixed point, binary angles, tables and tricks.
//!
//! A 386 had no floating-point unit, and a 486 took as long over one square
//! root as over eighty additions. So games counted in fractions of 1/65536
//! ([`Fixed`]), measured turns in 2³² parts ([`Angle`]), and looked up what
//! they could not afford to compute.
//!
//! ```
//! use finesine::math::{Fixed, point_to_angle, point_to_dist};
//!
//! let dx = Fixed::from_num(300);
//! let dy = Fixed::from_num(400);
//! assert_eq!(point_to_dist(dx, dy).round(), 500);
//! assert_eq!(point_to_angle(dx, dy).to_degrees().round(), 53.0);
//! ```

mod aabb;
mod angle;
mod box_tree;
mod distance;
mod fixed_point;
mod float;
mod integer;
mod inv_sqrt;
mod point;
mod rect;
mod sort;
mod sphere;
mod tables;
pub(crate) mod tuned;

pub(crate) use aabb::Aabb;
pub use angle::{Angle, fine_sine, point_to_angle};
pub(crate) use box_tree::{Box2, BoxTree};
pub use distance::{approx_distance, point_to_dist};
pub use fixed_point::Fixed;
pub(crate) use fixed_point::{to_f32, to_f64};
pub(crate) use float::{
    F32_ROUNDER, clamp_or, greater, round_down, round_small, round_to_pixel, round_to_pixels, round_to_q16,
    round_wrapping, transformed,
};
pub(crate) use integer::{set_bits, wrap};
pub use inv_sqrt::{LOMONT_MAGIC, QUAKE_MAGIC, inv_sqrt, inv_sqrt_with};
pub(crate) use point::{Point, crossing, nearest_on};
pub(crate) use rect::{Rect, overlap, union};
pub(crate) use sort::{sort_by, sort_by_key};
pub(crate) use sphere::Sphere;
