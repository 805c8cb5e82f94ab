//! The window of a subview: one range of rows in each of some columns.

use std::ops::Range;

use super::{Subview, SubviewEntry, Subviews};
use crate::math::{Rect, greater};
use crate::sector::features::slope::horizon::Horizon;

/// The part of a window that is in one column.
#[derive(Clone)]
pub struct WindowColumn {
    pub x: usize,
    pub rows: Range<usize>,
    pub depth: WindowDepth,
}

/// 1 / depth of the surface that a window is on, down one column: `(y + row_0_below_horizon) * growth_per_row`, but at
/// least `least`.
#[derive(Clone, Copy)]
pub struct WindowDepth {
    row_0_below_horizon: f32,
    growth_per_row: f32,
    least: f32,
}

impl WindowDepth {
    pub const OF_SKY: Self = Self { row_0_below_horizon: 0.0, growth_per_row: 0.0, least: 0.0 };

    /// The window is put just behind its wall, because a sprite that overlaps the wall stores the wall's own depth.
    pub fn of_wall(inv_depth: f32) -> Self {
        Self { least: inv_depth.next_down(), ..Self::OF_SKY }
    }

    pub fn of_flat(horizon: &Horizon, x: usize) -> Self {
        Self {
            row_0_below_horizon: horizon.row_0_below_horizon(x),
            growth_per_row: horizon.growth_per_row,
            least: Horizon::MIN_INV_DEPTH,
        }
    }

    /// 1 / depth in row `y`.
    #[inline(always)]
    pub fn at(self, y: usize) -> f32 {
        self.at_position(y as i32 as f32)
    }

    #[inline(always)]
    fn at_position(self, y: f32) -> f32 {
        greater((y + self.row_0_below_horizon) * self.growth_per_row, self.least)
    }

    /// Stores the depths in a part of the z-buffer that starts at row `top`.
    #[inline(always)]
    pub fn store(self, top: usize, z_buffer: &mut [f32]) {
        if self.growth_per_row == 0.0 {
            return z_buffer.fill(self.least);
        }
        for (y, stored) in (top..).zip(z_buffer) {
            *stored = self.at(y);
        }
    }
}

impl WindowColumn {
    /// 1 / depth of the column's nearest pixel. It is taken a little inside the window, so that a wall which is exactly
    /// under the window's near edge is clearly nearer.
    pub fn nearest_inv_depth(&self) -> f32 {
        /// How far inside, in pixels.
        const INSET: f32 = 1.0 / 16.0;
        let at_top = self.depth.at_position(self.rows.start as f32 + INSET);
        let at_bottom = self.depth.at_position((self.rows.end - 1) as f32 - INSET);
        at_top.max(at_bottom)
    }
}

/// The smallest rectangle that holds some `columns`, which are in order from left to right. There must be one.
fn rect_around(columns: &[WindowColumn]) -> Rect {
    let mut rows = columns[0].rows.clone();
    for column in columns {
        rows = rows.start.min(column.rows.start)..rows.end.max(column.rows.end);
    }
    Rect { columns: columns[0].x..columns[columns.len() - 1].x + 1, rows }
}

/// The parts of the picture that one camera sees.
#[derive(Default)]
pub struct WindowBuilder {
    columns: Vec<WindowColumn>,
}

impl WindowBuilder {
    /// Adds some rows of a column, unless there are none.
    #[inline(always)]
    pub fn add(&mut self, x: usize, rows: Range<usize>, depth: WindowDepth) {
        if !rows.is_empty() {
            self.columns.push(WindowColumn { x, rows, depth });
        }
    }

    /// Sorts the ranges of rows from left to right and then from the top down, and joins those that touch.
    fn join_ranges(&mut self) {
        self.columns.sort_unstable_by_key(|column| (column.x, column.rows.start));
        self.columns.dedup_by(|lower, upper| {
            let touches = lower.x == upper.x && lower.rows.start == upper.rows.end;
            if touches {
                upper.rows.end = lower.rows.end;
            }
            touches
        });
    }
}

impl Subviews {
    /// Shows a `subview` in all the rows that the builder has, and empties that.
    ///
    /// A walk starts with one range of rows in each column, but a column may show a floor on both sides of a step. So the
    /// top range of each column makes one window, the next ones make another, and so on.
    pub(super) fn add(&mut self, subview: &Subview) {
        self.builder.join_ranges();
        while !self.builder.columns.is_empty() {
            let first = self.columns.len();
            let mut previous_x = None;
            let is_topmost = |column: &mut WindowColumn| previous_x.replace(column.x) != Some(column.x);
            self.columns.extend(self.builder.columns.extract_if(.., is_topmost));

            let window = first..self.columns.len();
            let rect = rect_around(&self.columns[window.clone()]);
            self.entries.push(SubviewEntry { subview: subview.clone(), window, rect });
        }
    }
}
