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
    /// For each column, an index into `stacks`. A map without polyobjects needs none.
    of_columns: Vec<u32>,
    /// The stacks that the rays have had so far. The columns that passed a wall together share one.
    stacks: Vec<SectorStack>,
}

impl ColumnStacks {
    /// Puts the ray of each column at its start.
    pub fn start(&mut self, map: &Map, rays: &Rays, columns: Range<usize>) {
        self.first_column = columns.start;
        self.stacks.clear();
        self.of_columns.clear();
        if map.polyobjects.is_empty() {
            return;
        }
        for x in columns {
            let stack = rays.sectors_at(map, x);
            if self.stacks.last() != Some(&stack) {
                self.stacks.push(stack);
            }
            self.of_columns.push(self.stacks.len() as u32 - 1);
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

        self.pass_with_stacks(map, wall, columns)
    }

    #[inline(never)]
    fn pass_with_stacks(
        &mut self,
        map: &Map,
        wall: WallNumber,
        columns: &mut Range<usize>,
    ) -> (Range<usize>, Option<SectorPair>) {
        let start = columns.start;
        let indices = &mut self.of_columns[start - self.first_column..columns.end - self.first_column];
        let mut stack = self.stacks[indices[0] as usize];
        let mut last_equal = indices[0];
        for index in indices {
            if *index != last_equal && self.stacks[*index as usize] != stack {
                break;
            }
            last_equal = std::mem::replace(index, self.stacks.len() as u32);
            columns.start += 1;
        }

        let sectors = stack.pass_through(map, wall);
        self.stacks.push(stack);
        (start..columns.start, sectors)
    }
}
