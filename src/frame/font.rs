//! Bitmap fonts: a picture that is cut into a grid of letters.

use std::collections::HashMap;

use super::framebuffer::SizeError;
use super::picture::Picture;
use crate::math::Rect;

/// A bitmap font for [`Canvas::text_in`](crate::Canvas::text_in). All its letters have one size.
///
/// ```
/// use finesine::{Font, Frame, Picture};
///
/// let picture = Picture::from_fn(8, 6, |[x, y]| if x == 1 || (x > 4 && y == 3) { [255; 4] } else { [0; 4] })?;
/// let font = Font::new(picture, [4, 6], "1-")?;
/// let mut frame = Frame::new(320, 200)?;
/// frame.canvas().text_in(&font, "-11", [4, 4], 2, 0xff_d0_40);
/// assert!(frame.pixels().contains(&0xff_d0_40));
/// # Ok::<(), finesine::SizeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Font {
    pub(super) picture: Picture,
    pub(super) cell_size: [usize; 2],
    /// The part of the picture that each letter has.
    cells: HashMap<char, Rect>,
}

impl Font {
    /// Cuts a picture into cells of this width and height. `letters` says what is in them, row by row from the top left.
    ///
    /// # Errors
    /// If the picture has fewer whole cells than there are letters.
    pub fn new(picture: Picture, cell_size: [usize; 2], letters: &str) -> Result<Self, SizeError> {
        let [width, height] = picture.size();
        let [cell_width, cell_height] = cell_size;
        let cells_across = width.checked_div(cell_width).unwrap_or(0);
        let cells_down = height.checked_div(cell_height).unwrap_or(0);
        let cell_count = cells_across * cells_down;
        let letter_count = letters.chars().count();
        if cell_count < letter_count.max(1) {
            return Err(SizeError(format!(
                "a picture of {width}x{height} has {cell_count} cells of {cell_width}x{cell_height}, \
                 which is too few for a font of {letter_count} letters"
            )));
        }

        let mut cells = HashMap::new();
        for (number, letter) in letters.chars().enumerate() {
            let left = number % cells_across * cell_width;
            let top = number / cells_across * cell_height;
            cells.insert(letter, Rect { columns: left..left + cell_width, rows: top..top + cell_height });
        }
        Ok(Self { picture, cell_size, cells })
    }

    /// The part of the picture that shows a letter, if the font has it.
    pub(super) fn cell_of(&self, letter: char) -> Option<Rect> {
        self.cells.get(&letter).cloned()
    }
}
