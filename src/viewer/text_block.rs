//! Coloured text at the top or the bottom of the window, with word wrap.

use crate::frame::Canvas;

/// The space to the left and right of a row, and above and below it, in pixels at a scale of 1.
const MARGIN: i32 = 4;
const PADDING: i32 = 2;

/// The edge of the window that a block lies against.
pub enum Anchor {
    Top,
    Bottom,
}

/// Rows of text that fit the width of a canvas.
pub struct TextBlock {
    /// The width of one pixel of a letter.
    scale: i32,
    letters_per_row: usize,
    rows: Vec<TextRow>,
}

struct TextRow {
    text: String,
    colour: u32,
}

impl TextBlock {
    pub fn new(canvas: &Canvas, scale: i32) -> Self {
        let [width, _] = canvas.size();
        let text_width = width - 2 * MARGIN * scale;
        let letters_per_row = (text_width / (Canvas::LETTER * scale)).max(1) as usize;
        Self { scale, letters_per_row, rows: Vec::new() }
    }

    /// Adds each line of `text` as one row or more. An empty line adds none.
    pub fn add(&mut self, text: &str, colour: u32) {
        for line in text.lines() {
            // The font lacks these two characters.
            let line = line.trim_end().replace('±', "+-").replace('…', "...");
            let letters: Vec<char> = line.chars().collect();
            let mut rest = letters.as_slice();
            while !rest.is_empty() {
                let (row, after_row) = rest.split_at(self.first_row_length(rest));
                self.rows.push(TextRow { text: row.iter().collect(), colour });
                rest = after_row;
            }
        }
    }

    /// A row ends after the last space that fits. A word that is longer than a whole row is cut.
    fn first_row_length(&self, letters: &[char]) -> usize {
        if letters.len() <= self.letters_per_row {
            return letters.len();
        }
        match letters[..self.letters_per_row].iter().rposition(|&letter| letter == ' ') {
            Some(last_space) => last_space + 1,
            None => self.letters_per_row,
        }
    }

    /// Draws each row on a darkened band of its own length.
    pub fn draw(&self, canvas: &mut Canvas, anchor: Anchor) {
        let [_, height] = canvas.size();
        let margin = MARGIN * self.scale;
        let padding = PADDING * self.scale;
        let letter_size = Canvas::LETTER * self.scale;
        let row_height = letter_size + 2 * padding;

        let mut top = match anchor {
            Anchor::Top => 0,
            Anchor::Bottom => height - self.rows.len() as i32 * row_height,
        };
        for row in &self.rows {
            if top >= height {
                break;
            }
            let band_width = row.text.chars().count() as i32 * letter_size + 2 * margin;
            canvas.darken([0, top], [band_width, row_height]);
            canvas.text(&row.text, [margin, top + padding], self.scale as u16, row.colour);
            top += row_height;
        }
    }
}
