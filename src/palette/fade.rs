//! Flashes and fades of the whole screen. As on a VGA card, they change the 256 colours and not the pixels, so their cost
//! does not grow with the frame.

use super::colours::Palette;
use super::rgb::Rgb;

/// A cache of the last blended palette.
#[derive(Default)]
pub struct FadedPalette {
    cached: Option<(FadeInputs, Palette)>,
}

/// What a blended palette was made from.
#[derive(PartialEq)]
struct FadeInputs {
    /// The colours of the original palette.
    colours: [Rgb; 256],
    /// The colour that is blended in.
    target: Rgb,
    /// The share of the target, from 0 to 1.
    amount: f32,
}

impl FadedPalette {
    /// The palette to show while an `amount` of a `target` colour, from 0 to 1, is blended into every pixel.
    pub fn apply<'a>(&'a mut self, palette: &'a Palette, (target, amount): (Rgb, f32)) -> &'a Palette {
        if amount <= 0.0 {
            return palette;
        }
        let inputs = FadeInputs { colours: palette.colours, target, amount };
        let is_stale = self.cached.as_ref().is_some_and(|(cached_inputs, _)| *cached_inputs != inputs);
        if is_stale {
            self.cached = None;
        }
        let (_, faded) = self.cached.get_or_insert_with(|| (inputs, palette.blended(target, amount)));
        faded
    }
}
