//! Rectangles of pixels.

use std::ops::Range;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Rect {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }

    pub fn intersect(&self, other: &Self) -> Self {
        Self { columns: overlap(&self.columns, &other.columns), rows: overlap(&self.rows, &other.rows) }
    }

    /// The smallest rectangle that holds both.
    pub fn merge(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self { columns: union(&self.columns, &other.columns), rows: union(&self.rows, &other.rows) }
    }
}

/// The part that two ranges share. It is empty if they do not overlap.
#[inline]
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The smallest range that holds two others.
#[inline]
pub fn union(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (_, true) => a.clone(),
        (true, _) => b.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
