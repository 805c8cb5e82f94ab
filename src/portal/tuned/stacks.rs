//! The sectors that the rays of a strip are in. Neighbouring columns with equal stacks pass a wall together.

use std::ops::Range;

use crate::map::{Map, WallNumber};
use crate::portal::rays::Rays;
use crate::portal::stack::{SectorPair, SectorStack};

/// The sector stack of each column of a strip.
#[derive(Default)]
pub struct ColumnStacks {
    /// The strip's first column.
    first_column: usize,
    /// A stack for each column. A map without polyobjects needs none.
    stacks: Vec<SectorStack>,
}

impl ColumnStacks {
    /// Puts the ray of each column at its start.
    pub fn start(&mut self, map: &Map, rays: &Rays, columns: Range<usize>) {
        self.first_column = columns.start;
        self.stacks.clear();
        if !map.polyobjects.is_empty() {
            self.stacks.extend(columns.map(|x| rays.sectors_at(map, x)));
        }
    }

    /// Takes the leading `columns` that have equal stacks through a wall. They are removed from `columns` and returned.
    #[inline(always)]
    pub fn pass(
        &mut self,
        map: &Map,
        wall: WallNumber,
        columns: &mut Range<usize>,
    ) -> (Range<usize>, Option<SectorPair>) {
        if self.stacks.is_empty() {
            return (std::mem::take(columns), SectorPair::of_fixed(map, wall));
        }

        let start = columns.start;
        let stacks = &mut self.stacks[start - self.first_column..columns.end - self.first_column];
        let mut stack = stacks[0];
        let equal_count = stacks.iter().take_while(|&&neighbour| neighbour == stack).count();

        let sectors = stack.pass_through(map, wall);
        stacks[..equal_count].fill(stack);
        columns.start += equal_count;
        (start..columns.start, sectors)
    }
}
