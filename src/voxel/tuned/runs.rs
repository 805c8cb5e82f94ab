//! Hits that wait to be written. A **run** is some rows of one column of a block, which have hit the same face.
//!
//! A face has hits in an unpredictable number of a block's columns. So those are packed into a list with no branch, and one
//! long loop writes them later.

use bytemuck::Pod;
use fearless_simd::{prelude::*, u8x16, u32x4, u32x8};
use fearless_simd_macros::simd;

use crate::math::tuned::{load, store, store_kept};

/// The most runs that wait.
const MAX_RUNS: usize = 512;

/// The length of a list, which has room for a vector to overrun its end.
const LIST_LENGTH: usize = MAX_RUNS + 8;

pub struct HitRuns {
    /// The index of each run's column, in a list of columns that are 32 rows high.
    columns: [u32; LIST_LENGTH],
    /// A bit for each row of each run.
    rows: [u32; LIST_LENGTH],
    /// Four bytes for each run, which repeat down its column.
    values: [u32; LIST_LENGTH],
    count: usize,
}

impl Default for HitRuns {
    fn default() -> Self {
        Self { columns: [0; _], rows: [0; _], values: [0; _], count: 0 }
    }
}

impl HitRuns {
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count >= MAX_RUNS
    }

    /// Adds a run for each of eight `columns` that has any `rows`. The list must not be full.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, columns: u32x8<S>, rows: u32x8<S>, values: u32x8<S>) {
        let has_rows = rows.simd_ne(0);
        let end = self.count % MAX_RUNS;
        store_kept(columns, has_rows, &mut self.columns, end);
        store_kept(rows, has_rows, &mut self.rows, end);
        store_kept(values, has_rows, &mut self.values, end);
        self.count = end + has_rows.to_bitmask().count_ones() as usize;
    }

    /// Writes the runs into `columns` of bytes or of words, and empties the list. `V` is the vector to write with.
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd, T: Pod, V: SimdInt<S, Element = u8, Block = u8x16<S>, ByteVector = V>>(
        &mut self,
        simd: S,
        columns: &mut [[T; 32]],
    ) {
        for index in 0..self.count.min(LIST_LENGTH) {
            let column: &mut [u8] = bytemuck::cast_slice_mut(&mut columns[self.columns[index] as usize]);
            let rows = V::block_splat(u32x4::splat(simd, self.rows[index]).bitcast());
            let new = V::block_splat(u32x4::splat(simd, self.values[index]).bitcast());

            // A select between words would compile to a slow masked store, so this one is between bytes.
            for first in (0..column.len()).step_by(V::LEN) {
                let row_of = |byte: usize| (first + byte) / size_of::<T>();
                let byte_of_row = V::from_fn(simd, |byte| (row_of(byte) / 8) as u8);
                let bit_of_row = V::from_fn(simd, |byte| 1 << (row_of(byte) % 8));
                let stays = (rows.swizzle_dyn_within_blocks(byte_of_row) & bit_of_row).simd_eq(0);
                let old: V = load(simd, column, first);
                store(stays.select(old, new), column, first);
            }
        }
        self.count = 0;
    }
}
