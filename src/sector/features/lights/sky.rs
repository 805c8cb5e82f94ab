//! The sky in true colour. It is magnified more than anything else, so its texels are mixed by bilinear filtering.
//!
//! One column of the texture serves several of the screen. So each is stretched to the screen's rows once, and a screen
//! column then only mixes two of those.

use crate::frame::Strip;
use crate::math::wrap;
use crate::palette::{Pixel, weighted_sum};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, SkyPiece};
use crate::sector::texturing::SkyTexturing;

/// Where one screen row is in the texture.
#[derive(Clone, Copy)]
struct SkyRow {
    /// The two rows of the texture that it lies between.
    texture_rows: [u16; 2],
    /// The share of the second, in 256ths.
    weight: u32,
}

impl SkyRow {
    #[inline(always)]
    fn new(texturing: &SkyTexturing, y: usize) -> Self {
        let (from_top, is_above) = texturing.distance_from_top(y);
        let texture_rows =
            [0, 1].map(|next| texturing.row_from_top((from_top >> 16) + next, is_above) as u16);
        Self { texture_rows, weight: (from_top >> 8) as u32 & 0xff }
    }
}

#[derive(Default)]
pub struct SkyDrawer {
    /// The rows of the screen that the current piece has.
    rows: Vec<SkyRow>,
    /// An even and an odd column of the texture, stretched to those rows.
    stretched: [Vec<Pixel>; 2],
    /// While a column is stretched, the colour of the second of each row's two texels.
    lower: Vec<Pixel>,
}

impl SkyDrawer {
    #[inline(never)]
    pub fn draw_sky(&mut self, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        for sky in &pieces.skies {
            frame.kernels.vectorise(
                #[inline(always)]
                || self.draw_piece(frame, pieces, sky, strip),
            );
        }
    }

    #[inline(always)]
    fn draw_piece(&mut self, frame: &SectorFrame, pieces: &Pieces, sky: &SkyPiece, strip: &mut Strip) {
        let texturing = SkyTexturing::new(frame, sky.number);
        let fog = frame.fog(sky.fog);
        let all_rows = pieces.rows_of(&sky.area).bounds().rows;
        self.rows.clear();
        self.rows.extend(all_rows.clone().map(|y| SkyRow::new(&texturing, y)));

        let mut stretched_columns = [None; 2];
        for (x, rows) in pieces.columns(&sky.area) {
            if rows.is_empty() {
                continue;
            }
            let fine_u = texturing.fine_u_at(frame, x);
            let left_u = fine_u >> 8;
            for u in [left_u, left_u + 1] {
                let parity = (u & 1) as usize;
                if stretched_columns[parity] != Some(u) {
                    stretched_columns[parity] = Some(u);
                    stretch(frame, &texturing, u, &self.rows, &mut self.lower, &mut self.stretched[parity]);
                }
            }

            let right_weight = fine_u as u32 & 0xff;
            let odd_weight = if left_u & 1 == 0 { right_weight } else { 256 - right_weight };
            let [even, odd] = self.stretched.each_ref().map(|column| &column[rows.start - all_rows.start..]);
            let (colours, _) = strip.colour_column(x);
            for (colour, (&even, &odd)) in colours[rows.clone()].iter_mut().zip(even.iter().zip(odd)) {
                let filtered = weighted_sum(even, 256 - odd_weight, odd, odd_weight);
                *colour = fog.applied_to(filtered, fog.inv_sky_depth);
            }
            strip.log_sky(x, rows, 1.0 - fog.kept(fog.inv_sky_depth));
        }
    }
}

/// Stretches column `u` of the texture over some `rows` of the screen.
#[inline(always)]
fn stretch(
    frame: &SectorFrame,
    texturing: &SkyTexturing,
    u: i64,
    rows: &[SkyRow],
    lower: &mut Vec<Pixel>,
    pixels: &mut Vec<Pixel>,
) {
    let texture = texturing.texture;
    let table = texture.colour_table(frame.palette);
    let texels = texture.column(wrap(u, texture.width as i64) as usize);
    pixels.resize(rows.len(), 0);

    // The colours are looked up first, so that the compiler can vectorise the loop that mixes them.
    let colour_at = |row: u16| table.pixels[usize::from(texels[usize::from(row)])];
    lower.resize(rows.len(), 0);
    for ((upper, lower), row) in pixels.iter_mut().zip(&mut *lower).zip(rows) {
        *upper = colour_at(row.texture_rows[0]);
        *lower = colour_at(row.texture_rows[1]);
    }
    for ((pixel, &lower), row) in pixels.iter_mut().zip(&*lower).zip(rows) {
        *pixel = weighted_sum(*pixel, 256 - row.weight, lower, row.weight);
    }
}
