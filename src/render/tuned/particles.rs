//! Drawing particles with no z-buffer. To fill that for a few thousand scattered pixels would take longer than to draw them.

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
        let colour = in_view.colours.get(index).map(|colour| colour.pixel);
        if !self.grid.is_all_behind(rect, sample.inv_depth) {
            let store = |x: usize, y: usize| match colour {
                Some(colour) => strip.colours[strip.span_of(x).start + y] = colour,
                None => strip.pixels(x)[y] = sample.index,
            };
            self.grid.for_each_pixel_behind(self.frame, self.pieces, rect, sample.inv_depth, store);
        } else if let Some(colour) = colour {
            for x in rect.columns.clone() {
                let (colours, _) = strip.colour_column(x);
                colours[rect.rows.clone()].fill(colour);
            }
        } else {
            fill_indices(rect, sample.index, strip);
        }
    }
}

/// Fills a rectangle with a palette index. Eight rows are rewritten as one word, so that no branch depends on the height of a
/// small particle. The word may reach into the padding after the column.
#[inline(always)]
fn fill_indices(rect: &Rect, index: u8, strip: &mut Strip) {
    const BLOCK_ROWS: usize = 8;
    let indices = u64::from_le_bytes([index; BLOCK_ROWS]);
    for top in rect.rows.clone().step_by(BLOCK_ROWS) {
        let row_count = (rect.rows.end - top).min(BLOCK_ROWS) as u32;
        let covered_bytes = u64::MAX >> (u64::BITS - u8::BITS * row_count);
        for x in rect.columns.clone() {
            let block = &mut strip.pixels(x)[top..][..BLOCK_ROWS];
            let before: u64 = u64::from_le(bytemuck::pod_read_unaligned(block));
            let after = before & !covered_bytes | indices & covered_bytes;
            block.copy_from_slice(&after.to_le_bytes());
        }
    }
}
