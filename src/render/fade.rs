//! Flashes and fades of the whole screen, and the tint of the water that the eye is in.

use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::palette::{Pixel, Rgb, pack, weighted_sum};

/// A colour that is mixed into every pixel.
#[derive(Clone, Copy)]
pub struct ScreenFade {
    colour: Pixel,
    /// The colour's share, in 256ths.
    weight: u32,
}

impl ScreenFade {
    /// `amount` is the colour's share, from 0 to 1.
    pub fn new((colour, amount): (Rgb, f32)) -> Self {
        Self { colour: pack(colour), weight: (amount * 256.0).round() as u32 }
    }

    pub fn is_on(self) -> bool {
        self.weight > 0
    }

    #[inline(always)]
    pub fn applied_to(self, pixel: Pixel) -> Pixel {
        weighted_sum(pixel, 256 - self.weight, self.colour, self.weight)
    }

    /// Fades a rectangle of a strip that is in true colour.
    #[inline(never)]
    pub fn draw(self, kernels: KernelSet, rect: &Rect, strip: &mut Strip) {
        kernels.vectorise(
            #[inline(always)]
            || {
                for x in rect.columns.clone() {
                    let column = strip.span_of(x);
                    for pixel in &mut strip.colours[column][rect.rows.clone()] {
                        *pixel = self.applied_to(*pixel);
                    }
                }
            },
        );
    }
}
