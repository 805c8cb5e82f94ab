//! A depth test against the map that needs no z-buffer, for things that cover few pixels.
//!
//! The strip is divided into cells of sixteen columns, and each cell lists the pieces that it has. A pixel's depth then comes
//! from its piece, by the same formula that would have filled the z-buffer.

use super::depth::{CornerDepths, PieceDepth, for_each_piece};
use crate::math::{Rect, overlap};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, ScreenArea};

const CELL_WIDTH: usize = 16;

/// The part of a piece that is in one cell.
struct CellPiece {
    area: ScreenArea,
    /// A rectangle around that area.
    bounds: Rect,
    depth: PieceDepth,
    /// That depth, in the first and the last of those columns.
    corners: CornerDepths,
}

#[derive(Default)]
pub struct PieceGrid {
    /// The cells, from the left of the frame.
    cells: Vec<Vec<CellPiece>>,
}

impl PieceGrid {
    /// Lists the pieces in the columns of `rect`.
    pub fn fill(&mut self, frame: &SectorFrame, pieces: &Pieces, rect: &Rect) {
        self.cells.resize_with(frame.view.width.div_ceil(CELL_WIDTH), Vec::new);
        for cell in &mut self.cells {
            cell.clear();
        }
        for_each_piece(frame, pieces, rect, &mut |whole, &depth| {
            let columns = overlap(&whole.columns, &rect.columns);
            for cell in columns.start / CELL_WIDTH..columns.end.div_ceil(CELL_WIDTH) {
                let columns = overlap(&columns, &(cell * CELL_WIDTH..(cell + 1) * CELL_WIDTH));
                let skipped = columns.start - whole.columns.start;
                let area = ScreenArea { columns, top: whole.top + skipped, bottom: whole.bottom + skipped };
                let bounds = pieces.rows_of(&area).bounds();
                let corners = CornerDepths::new(frame, &depth, &area.columns);
                self.cells[cell].push(CellPiece { area, bounds, depth, corners });
            }
        });
    }

    #[inline(always)]
    fn cells_of(&self, rect: &Rect) -> &[Vec<CellPiece>] {
        &self.cells[rect.columns.start / CELL_WIDTH..rect.columns.end.div_ceil(CELL_WIDTH)]
    }

    /// Whether the map is surely no nearer than some 1 / depth, all over `rect`. Most particles need no other test.
    #[inline(always)]
    pub fn is_all_behind(&self, rect: &Rect, inv_depth: f32) -> bool {
        let mut is_behind = true;
        for cell in self.cells_of(rect) {
            for CellPiece { bounds, corners, .. } in cell {
                let is_apart = (bounds.rows.end <= rect.rows.start) | (bounds.rows.start >= rect.rows.end);
                is_behind &= is_apart | corners.are_behind(&rect.rows, inv_depth);
            }
        }
        is_behind
    }

    /// Calls `take` with the column and the row of each pixel of `rect` at which the map is no nearer than some 1 / depth.
    #[inline(always)]
    pub fn for_each_pixel_behind(
        &self,
        frame: &SectorFrame,
        pieces: &Pieces,
        rect: &Rect,
        inv_depth: f32,
        mut take: impl FnMut(usize, usize),
    ) {
        for cell in self.cells_of(rect) {
            for CellPiece { area, bounds, depth, .. } in cell {
                if overlap(&bounds.rows, &rect.rows).is_empty() {
                    continue;
                }
                for x in overlap(&bounds.columns, &rect.columns) {
                    let column_depth = depth.in_column(frame, x);
                    for y in overlap(&pieces.rows_at(area, x), &rect.rows) {
                        if inv_depth >= column_depth.at_row(y) {
                            take(x, y);
                        }
                    }
                }
            }
        }
    }
}
