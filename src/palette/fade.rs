//! Flashes and fades of the whole screen. As on a VGA card, they change the 256 colours and not the pixels.

use super::{Palette, Rgb};

/// A cache of the last blended palette.
#[derive(Default)]
pub struct FadedPalette(Option<(Inputs, Palette)>);

/// The palette's own colours, the colour to blend in, and the amount of that.
type Inputs = ([Rgb; 256], Rgb, f32);

impl FadedPalette {
    /// The palette to show while an `amount` of `colour`, from 0 to 1, is blended into every pixel.
    pub fn apply<'a>(&'a mut self, palette: &'a Palette, (colour, amount): (Rgb, f32)) -> &'a Palette {
        if amount <= 0.0 {
            return palette;
        }
        let inputs = (palette.colours, colour, amount);
        self.0.take_if(|cached| cached.0 != inputs);
        &self.0.get_or_insert_with(|| (inputs, palette.blended(colour, amount))).1
    }
}
