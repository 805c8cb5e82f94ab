//! Rectangles of pixels.

use std::ops::Range;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Rect {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }

    /// The pixels that are in both rectangles.
    #[inline]
    pub fn intersect(&self, second: &Self) -> Self {
        Self { columns: overlap(&self.columns, &second.columns), rows: overlap(&self.rows, &second.rows) }
    }

    /// The smallest rectangle that holds both.
    pub fn merge(self, second: Self) -> Self {
        if self.is_empty() {
            return second;
        }
        if second.is_empty() {
            return self;
        }
        Self { columns: union(&self.columns, &second.columns), rows: union(&self.rows, &second.rows) }
    }
}

/// The part that two ranges share. It is empty if they do not overlap.
#[inline]
pub fn overlap(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    first.start.max(second.start)..first.end.min(second.end)
}

/// The smallest range that holds two others.
#[inline]
pub fn union(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    if second.is_empty() {
        return first.clone();
    }
    if first.is_empty() {
        return second.clone();
    }
    first.start.min(second.start)..first.end.max(second.end)
}
