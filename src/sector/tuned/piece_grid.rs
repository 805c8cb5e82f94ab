//! A depth test against the map that needs no z-buffer, for things that cover few pixels.
//!
//! The strip is divided into cells of sixteen columns, and each cell lists the pieces that it has. A pixel's depth then comes
//! from its piece, by the same formula that would have filled the z-buffer.

use super::depth::{PieceDepth, for_each_piece};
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
                self.cells[cell].push(CellPiece { bounds: pieces.rows_of(&area).bounds(), area, depth });
            }
        });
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
        let cells = &self.cells[rect.columns.start / CELL_WIDTH..rect.columns.end.div_ceil(CELL_WIDTH)];
        for cell in cells {
            for CellPiece { area, bounds, depth } in cell {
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
