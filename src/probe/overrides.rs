//! The steps of drawing that a switch can replace. By default, each method here does just what its name says.

use super::switches::{SwitchId, Switches};
use crate::math::{self, Angle, Fixed, LOMONT_MAGIC, QUAKE_MAGIC, inv_sqrt_with};

/// The switches that a frame is drawn with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub switches: Switches,
}

impl Overrides {
    /// Whether a switch is set to anything but its default.
    #[inline]
    pub fn is_flipped(&self, switch: SwitchId) -> bool {
        self.switches.is_flipped(switch)
    }

    /// The colour of a light or the tint of a sector, or white under `colour=off`.
    #[inline]
    pub fn colour(&self, colour: [u8; 3]) -> [u8; 3] {
        if self.is_flipped(SwitchId::Colour) { [255; 3] } else { colour }
    }

    /// Whether walls must be measured again, because the map's stored lengths came from `point_to_dist`.
    #[inline]
    pub fn changes_distance(&self) -> bool {
        self.is_flipped(SwitchId::Distance)
    }

    /// About `1 / √x`. The cases are in the order of the switch's values.
    #[inline]
    pub fn inv_sqrt(&self, x: f32) -> f32 {
        match self.switches.position(SwitchId::InvSqrt) {
            0 => math::inv_sqrt(x),
            1 => inv_sqrt_with(x, QUAKE_MAGIC, 0),
            2 => inv_sqrt_with(x, QUAKE_MAGIC, 2),
            3 => inv_sqrt_with(x, LOMONT_MAGIC, 0),
            4 => inv_sqrt_with(x, LOMONT_MAGIC, 1),
            5 => inv_sqrt_with(x, LOMONT_MAGIC, 2),
            // Like the fast version, it must be finite at 0, so that a zero vector stays zero when normalised.
            _ => x.max(f32::MIN_POSITIVE).sqrt().recip(),
        }
    }

    /// The length of a vector. The cases are in the order of the switch's values.
    pub fn distance(&self, dx: Fixed, dy: Fixed) -> Fixed {
        match self.switches.position(SwitchId::Distance) {
            0 => math::point_to_dist(dx, dy),
            1 => math::approx_distance(dx, dy),
            _ => {
                let squared = dx.to_num::<f64>().powi(2) + dy.to_num::<f64>().powi(2);
                Fixed::saturating_from_num(squared.sqrt())
            }
        }
    }

    /// `length` times the cosine and the sine of an angle.
    pub fn polar(&self, angle: Angle, length: Fixed) -> [Fixed; 2] {
        if self.is_flipped(SwitchId::Sine) {
            exact_cos_sin(angle).map(|ratio| Fixed::saturating_from_num(ratio * length.to_num::<f64>()))
        } else {
            [length.wrapping_mul(angle.cos()), length.wrapping_mul(angle.sin())]
        }
    }

    /// Cosine and sine, from the table's nearest entries.
    pub fn cos_sin(&self, angle: Angle) -> [f32; 2] {
        if self.is_flipped(SwitchId::Sine) {
            exact_cos_sin(angle).map(|ratio| ratio as f32)
        } else {
            [angle.cos().to_num(), angle.sin().to_num()]
        }
    }

    /// The tangent, from the table's nearest entry.
    #[inline]
    pub fn tan(&self, angle: Angle) -> f32 {
        if self.is_flipped(SwitchId::Sine) {
            let [cos, sin] = exact_cos_sin(angle);
            (sin / cos) as f32
        } else {
            angle.tan().to_num()
        }
    }

    /// Cosine and sine, interpolated between the table's entries.
    pub fn direction(&self, angle: Angle) -> [f32; 2] {
        if self.is_flipped(SwitchId::Sine) {
            return self.cos_sin(angle);
        }
        let (cos, sin) = angle.unit_vector();
        [cos.to_num(), sin.to_num()]
    }
}

#[cold]
fn exact_cos_sin(angle: Angle) -> [f64; 2] {
    const RADIANS_PER_STEP: f64 = std::f64::consts::TAU / (1u64 << 32) as f64;
    let (sin, cos) = (f64::from(angle.to_bits()) * RADIANS_PER_STEP).sin_cos();
    [cos, sin]
}
