//! The sky in true colour. It is magnified more than anything else, so its texels are mixed by bilinear filtering.
//!
//! One column of the texture serves several of the screen. So each is stretched to the screen's rows once, and a screen
//! column then only mixes two of those. A sky in a given palette, as a WAD's is, keeps its square texels.

use std::ops::Range;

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

#[derive(Default)]
pub struct SkyDrawer {
    rows: Vec<SkyRow>,
    /// What `rows` was worked out from: the texture's row at screen row 0, its step, and its height.
    rows_key: [i64; 3],
    /// Two neighbouring columns of the texture, stretched to the screen's rows.
    stretched: [Vec<Pixel>; 2],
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
        let texture = texturing.texture;
        let is_filtered = !frame.palette.is_given;
        self.find_rows(&texturing, strip.height);

        let fog = frame.fog(sky.fog);

        let all_rows = pieces.rows_of(&sky.area).bounds().rows;
        let mut stretched_columns = [usize::MAX; 2];
        for (x, rows) in pieces.columns(&sky.area) {
            if rows.is_empty() {
                continue;
            }
            let u = texturing.fine_u_at(frame, x);
            let weight = if is_filtered { u as u32 & 0xff } else { 0 };
            let columns = [0, 1].map(|side| wrap((u >> 8) + side, texture.width as i64) as usize);
            if columns[0] == stretched_columns[1] || columns[1] == stretched_columns[0] {
                stretched_columns.reverse();
                self.stretched.reverse();
            }
            for side in 0..2 {
                if stretched_columns[side] != columns[side] {
                    stretched_columns[side] = columns[side];
                    self.stretch(frame, &texturing, columns[side], side, all_rows.clone());
                }
            }

            let [left, right] = &self.stretched;
            let pairs = left[rows.clone()].iter().zip(&right[rows.clone()]);
            let (colours, _) = strip.colour_column(x);
            for (colour, (&left, &right)) in colours[rows.clone()].iter_mut().zip(pairs) {
                let filtered = weighted_sum(left, 256 - weight, right, weight);
                *colour = fog.applied_to(filtered, fog.inv_sky_depth);
            }
            strip.log_sky(x, rows, 1.0 - fog.kept(fog.inv_sky_depth));
        }
    }

    fn find_rows(&mut self, texturing: &SkyTexturing, height: usize) {
        let key = [texturing.v_at(0), texturing.step, texturing.texture.height as i64];
        if key == self.rows_key && self.rows.len() == height {
            return;
        }
        self.rows_key = key;
        self.rows.clear();
        for y in 0..height {
            let (from_top, is_above) = texturing.distance_from_top(y);
            let texture_rows =
                [0, 1].map(|next| texturing.row_from_top((from_top >> 16) + next, is_above) as u16);
            self.rows.push(SkyRow { texture_rows, weight: (from_top >> 8) as u32 & 0xff });
        }
        for column in &mut self.stretched {
            column.resize(height, 0);
        }
    }

    /// Stretches column `u` of the texture over some `rows` of the screen.
    #[inline(always)]
    fn stretch(
        &mut self,
        frame: &SectorFrame,
        texturing: &SkyTexturing,
        u: usize,
        side: usize,
        rows: Range<usize>,
    ) {
        let texture = texturing.texture;
        let table = texture.colour_table(frame.palette);
        let texels = texture.column(u);
        for (pixel, row) in self.stretched[side][rows.clone()].iter_mut().zip(&self.rows[rows]) {
            let [upper, lower] = row.texture_rows.map(|row| usize::from(texels[usize::from(row)]));
            *pixel = if frame.palette.is_given {
                frame.palette.table.pixels[usize::from(frame.colormaps[texturing.id][0][upper])]
            } else {
                weighted_sum(table.pixels[upper], 256 - row.weight, table.pixels[lower], row.weight)
            };
        }
    }
}
