//! The columns of triangles that are waiting to be drawn.
//!
//! Triangles of every size are cut into columns, which go into one list. One loop then draws the whole list.

use fearless_simd::prelude::*;

use super::shader::{ColumnGradient, ColumnShader, Pixels, TriangleColumn};
use crate::frame::Strip;
use crate::light::threshold;
use crate::light::tuned::thresholds_at;
use crate::math::tuned::{LaneChoice, lane_numbers, load, store, store_kept};
use crate::mesh::material::MeshSurface;
use crate::mesh::model::PACKET_SIZE;
use crate::mesh::triangle::{Gradient, Gradients, Interpolants};

/// A vertical edge cannot be solved for y, so it is treated as this much steeper than its height.
pub const STEEP_SLOPE: f32 = 1e6;

/// The most columns in the list. A byte can index any of them.
pub const MAX_COLUMNS: usize = 256;

/// A list has room for a vector to start at its last column.
const LIST_LENGTH: usize = MAX_COLUMNS + PACKET_SIZE;

/// The covered pixels of one column in each lane.
pub struct CoveredRows<S: Simd> {
    /// The column, counted from the left of the frame.
    pub x: S::i32s,
    /// The first covered row.
    pub top: S::i32s,
    /// The number of covered rows. It is 0 or less where there are none.
    pub length: S::i32s,
}

/// One interpolant in each column of the list.
#[derive(Clone, Copy)]
struct ColumnValues {
    /// The value at the row of the triangle's first corner.
    start: [f32; LIST_LENGTH],
    /// The value's change per row.
    down: [f32; LIST_LENGTH],
}

impl ColumnValues {
    /// Sets a vector of columns from index `first`. `dx` is each one's offset from its triangle's first corner.
    #[inline(always)]
    fn set<S: Simd, T>(
        &mut self,
        first: usize,
        gradient: &Gradient<T>,
        dx: S::f32s,
        spread: impl Fn(&T) -> S::f32s,
    ) {
        store(dx * spread(&gradient.across) + spread(&gradient.first), &mut self.start, first);
        store(spread(&gradient.down), &mut self.down, first);
    }

    /// The values at one pixel in each lane. Their `columns` are counted from index `first`.
    #[inline(always)]
    fn at<S: Simd>(&self, first: usize, columns: LaneChoice<S>, dy: S::f32s) -> S::f32s {
        let simd = dy.token();
        dy * columns.pick::<S::f32s>(load(simd, &self.down, first))
            + columns.pick::<S::f32s>(load(simd, &self.start, first))
    }

    #[inline(always)]
    fn get(&self, column: usize) -> ColumnGradient {
        ColumnGradient { start: self.start[column], down: self.down[column] }
    }
}

#[repr(C, align(64))]
pub struct ColumnList {
    interpolants: Interpolants<ColumnValues>,
    /// The index in the strip of each column's first pixel.
    places: [i32; LIST_LENGTH],
    /// How many rows below its triangle's first corner each column starts.
    first_offsets: [f32; LIST_LENGTH],
    /// The same for each column's last row.
    last_offsets: [f32; LIST_LENGTH],
    /// The dither's thresholds for a block that starts at pixel `(x, y)`, at index `4 * (x % 4) + y % 4`.
    thresholds: [[f32; PACKET_SIZE]; 16],
    /// A word for each column. The low byte is its index in the lists above, the next is its index
    /// into `thresholds`, and the top half is its length.
    all_entries: [i32; LIST_LENGTH],
    /// Those of the columns that cover any pixel, once the list has been packed.
    entries: [i32; LIST_LENGTH],
    entry_count: usize,
    /// The number of columns, with the empty ones.
    count: usize,
}

impl Default for ColumnList {
    fn default() -> Self {
        let zeros = ColumnValues { start: [0.0; _], down: [0.0; _] };
        Self {
            interpolants: Interpolants {
                inv_depth: zeros,
                shades_over_depth: [zeros; 3],
                transparency_over_depth: zeros,
                u_over_depth: zeros,
                v_over_depth: zeros,
            },
            places: [0; _],
            first_offsets: [0.0; _],
            last_offsets: [0.0; _],
            thresholds: std::array::from_fn(|index| {
                std::array::from_fn(|row| threshold(index / 4, index + row))
            }),
            all_entries: [0; _],
            entries: [0; _],
            entry_count: 0,
            count: 0,
        }
    }
}

impl ColumnList {
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count == MAX_COLUMNS
    }

    /// Drops the entries of the columns that cover no pixel, and returns the mean length of the others, in rows. `None` if
    /// there are no others.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, simd: S) -> Option<f32> {
        let mut pixels = S::i32s::splat(simd, 0);
        let mut kept = 0;
        for vector in 0..self.count / S::i32s::LEN {
            // The remainders tell the compiler that the list needs no bounds check.
            let entries: S::i32s = load(simd, &self.all_entries, vector * S::i32s::LEN % MAX_COLUMNS);
            let lengths = (entries >> 16).max(0);
            let has_pixels = lengths.simd_gt(0);
            store_kept(entries, has_pixels, &mut self.entries, kept % MAX_COLUMNS);
            kept += has_pixels.to_bitmask().count_ones() as usize;
            pixels += lengths;
        }
        self.entry_count = kept;
        if kept == 0 { None } else { Some(pixels.reduce_sum() as f32 / kept as f32) }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.count = 0;
        self.entry_count = 0;
    }

    /// Appends a vector of columns. The list must not be full.
    ///
    /// `spread` takes one number of the `gradients`, and gives each column the value that it has in that column's triangle.
    #[inline(always)]
    pub fn add<S: Simd, T>(
        &mut self,
        rows: CoveredRows<S>,
        gradients: &Gradients<T>,
        spread: impl Fn(&T) -> S::f32s + Copy,
        surface: MeshSurface,
        strip: &Strip,
    ) {
        let CoveredRows { x, top, length } = rows;
        // This changes nothing, but it tells the compiler that the stores need no bounds check.
        let first = self.count & (MAX_COLUMNS - S::f32s::LEN);
        self.count += S::f32s::LEN;

        let indices = lane_numbers(x.token()) + first as i32;
        store(indices | ((x & 3) << 10) | ((top & 3) << 8) | (length << 16), &mut self.all_entries, first);

        let dy = top.to_float::<S::f32s>() - spread(&gradients.origin_y);
        store((x - strip.columns.start as i32) * strip.pitch as i32 + top, &mut self.places, first);
        store(dy, &mut self.first_offsets, first);
        store(dy + (length - 1).to_float::<S::f32s>(), &mut self.last_offsets, first);

        let dx = x.to_float::<S::f32s>() - spread(&gradients.origin_x);
        let lists = &mut self.interpolants;
        lists.inv_depth.set::<S, T>(first, &gradients.inv_depth, dx, spread);
        lists.shades_over_depth[0].set::<S, T>(first, &gradients.shades_over_depth[0], dx, spread);
        if surface.has_coloured_light {
            lists.shades_over_depth[1].set::<S, T>(first, &gradients.shades_over_depth[1], dx, spread);
            lists.shades_over_depth[2].set::<S, T>(first, &gradients.shades_over_depth[2], dx, spread);
        }
        if surface.flags.has_vertex_alpha {
            lists.transparency_over_depth.set::<S, T>(first, &gradients.transparency_over_depth, dx, spread);
        }
        if surface.is_textured() {
            lists.u_over_depth.set::<S, T>(first, &gradients.u_over_depth, dx, spread);
            lists.v_over_depth.set::<S, T>(first, &gradients.v_over_depth, dx, spread);
        }
    }

    /// Interpolates a pixel in each lane, from its column's [`TriangleColumn::tag`] and its row in that column. The lanes
    /// take their columns from one vector, which starts at index `first`.
    #[inline(always)]
    pub fn pixels<S: Simd>(&self, simd: S, first: u8, tags: S::i32s, rows: S::i32s) -> Pixels<S> {
        let first = usize::from(first);
        let columns = LaneChoice::new(simd, tags - first as i32);
        let places = columns.pick::<S::i32s>(load(simd, &self.places, first)) + rows;
        let dy = columns.pick::<S::f32s>(load(simd, &self.first_offsets, first)) + rows.to_float::<S::f32s>();
        let lists = &self.interpolants;
        let [red, green, blue] = &lists.shades_over_depth;
        Pixels {
            places,
            interpolants: Interpolants {
                inv_depth: lists.inv_depth.at(first, columns, dy),
                shades_over_depth: [
                    red.at(first, columns, dy),
                    green.at(first, columns, dy),
                    blue.at(first, columns, dy),
                ],
                transparency_over_depth: lists.transparency_over_depth.at(first, columns, dy),
                u_over_depth: lists.u_over_depth.at(first, columns, dy),
                v_over_depth: lists.v_over_depth.at(first, columns, dy),
            },
            // A column of the strip starts at a multiple of four, so a place has the same low bits as its row.
            thresholds: thresholds_at(simd, tags >> 10, places),
        }
    }

    /// Draws the columns in their order. The list must have been packed.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, shader: &mut impl ColumnShader<S>) {
        let lists = &self.interpolants;
        let [red, green, blue] = &lists.shades_over_depth;
        for &entry in &self.entries[..self.entry_count] {
            let index = entry as usize % MAX_COLUMNS;
            let place = self.places[index] as u32 as usize;
            let column = TriangleColumn {
                tag: entry & 0xffff,
                places: place..place + (entry as u32 as usize >> 16),
                gradients: Interpolants {
                    inv_depth: lists.inv_depth.get(index),
                    shades_over_depth: [red.get(index), green.get(index), blue.get(index)],
                    transparency_over_depth: lists.transparency_over_depth.get(index),
                    u_over_depth: lists.u_over_depth.get(index),
                    v_over_depth: lists.v_over_depth.get(index),
                },
                dy: lane_numbers(simd).to_float::<S::f32s>() + self.first_offsets[index],
                last_dy: S::f32s::splat(simd, self.last_offsets[index]),
                thresholds: load(simd, &self.thresholds[(entry as usize >> 8) % 16], 0),
            };
            shader.draw_column(column);
        }
    }
}
