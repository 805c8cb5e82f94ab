//! Drawing particles with no z-buffer. To fill that for a few thousand scattered pixels would take longer than to draw them.

use std::hint::select_unpredictable;

use crate::frame::Strip;
use crate::math::Rect;
use crate::render::particles::ParticlesInView;
use crate::sector::{PieceGrid, Pieces, SectorFrame};

/// What a particle is tested against, in the columns that show only the map.
pub struct MapBehind<'a> {
    pub frame: &'a SectorFrame<'a>,
    pub pieces: &'a Pieces,
    pub grid: &'a PieceGrid,
}

impl MapBehind<'_> {
    /// `draw_particle_column`, for a `rect` of the particle with this index.
    #[inline(always)]
    pub fn draw_particle(&self, in_view: &ParticlesInView, index: usize, rect: &Rect, strip: &mut Strip) {
        let sample = &in_view.list[index].sample;
        let left = strip.columns.start;
        let pitch = strip.pitch;
        let top_of = |x: usize| (x - left) * pitch;
        match in_view.colours.get(index) {
            Some(colour) => self.fill(rect, sample.inv_depth, colour.pixel, top_of, strip.colours),
            None => self.fill(rect, sample.inv_depth, sample.index, top_of, strip.pixels),
        }
    }

    /// Stores a palette index or a colour wherever the map is behind a `rect`. `top_of` gives a column's place in `pixels`.
    #[inline(always)]
    fn fill<T: Copy>(
        &self,
        rect: &Rect,
        inv_depth: f32,
        value: T,
        top_of: impl Fn(usize) -> usize,
        pixels: &mut [T],
    ) {
        const BLOCK_ROWS: usize = 8;
        if !self.grid.is_all_behind(rect, inv_depth) {
            let store = |x: usize, y: usize| pixels[top_of(x) + y] = value;
            self.grid.for_each_pixel_behind(self.frame, self.pieces, rect, inv_depth, store);
            return;
        }
        // A whole block is rewritten, so that no branch depends on the particle's height. It may reach into the padding.
        for top in rect.rows.clone().step_by(BLOCK_ROWS) {
            let row_count = (rect.rows.end - top).min(BLOCK_ROWS) as u8;
            for x in rect.columns.clone() {
                let block = &mut pixels[top_of(x) + top..][..BLOCK_ROWS];
                for (row, pixel) in block.iter_mut().enumerate() {
                    *pixel = select_unpredictable((row as u8) < row_count, value, *pixel);
                }
            }
        }
    }
}
