//! Small triangles, as one list of blocks. A block is up to eight covered pixels, one above the other.
//!
//! Loops over the rows and columns of such triangles are too short for the CPU to predict. So one step finds each column's
//! covered rows, eight columns at once, and appends their blocks to a list. Another draws the whole list in one loop.
//!
//! The list makes meshes of a few thousand triangles 5% faster at 640x400.

use fearless_simd::{f32x8, i32x8, prelude::*};
use fearless_simd_macros::simd;

use super::cull::LARGE_SIDE;
use super::packet::{EdgeFunctions, PixelBox};
use super::shader::{BlockShader, STEEP_SLOPE, with_sign_bits};
use super::solid::SolidShader;
use super::textured::{PixelQueue, TexturedShader};
use crate::frame::Strip;
use crate::light::tuned::thresholds_from;
use crate::math::tuned::LANES;
use crate::mesh::material::{Material, Surface};
use crate::mesh::triangle::{Gradient, Gradients, Interpolants};

const MAX_GROUPS: usize = 32;
const MAX_BLOCKS: usize = 512;

/// One edge of each of eight triangles, solved for y. In column `x` of the bounding box, it is at row
/// `(across * x + offset) * scale`.
#[derive(Clone, Copy)]
struct EdgeLine {
    across: [f32; 8],
    offset: [f32; 8],
    scale: [f32; 8],
    /// What to add to that row to limit the top of a column: 0, or minus infinity if the triangle is above the edge.
    top_bias: [f32; 8],
    /// What to add to that row to limit the bottom of a column: 0, or infinity if the triangle is below the edge.
    bottom_bias: [f32; 8],
}

impl EdgeLine {
    /// An edge function is a whole number, so its zero is moved by a half, to where no pixel centre can be. In a small
    /// triangle, a float's rounding errors are less than that.
    #[inline(always)]
    fn new<S: Simd>(simd: S, edge: &EdgeFunctions<S>) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let infinity = f32x8::splat(simd, f32::INFINITY);
        let is_vertical = edge.down.simd_eq(0);
        let is_bottom = edge.down.simd_lt(0);
        let scale = -edge.down.to_float::<f32x8<S>>().recip();
        Self {
            across: edge.across.to_float::<f32x8<S>>().to_array(),
            offset: (edge.first.to_float::<f32x8<S>>() + 0.5).to_array(),
            scale: is_vertical.select(f32x8::splat(simd, -STEEP_SLOPE), scale).to_array(),
            top_bias: is_bottom.select(-infinity, zero).to_array(),
            bottom_bias: is_bottom.select(zero, infinity).to_array(),
        }
    }
}

/// The three edges of each triangle of a packet.
pub struct EdgeLines([EdgeLine; 3]);

/// The rows that a triangle covers in eight neighbouring columns.
pub struct CoveredRows<S: Simd> {
    /// The columns, counted from the left of the frame.
    x: i32x8<S>,
    /// The first covered row of each column.
    top: i32x8<S>,
    /// The number of covered rows in each column. It is 0 or less where there are none.
    length: i32x8<S>,
}

impl EdgeLines {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, [a, b, c]: &[EdgeFunctions<S>; 3]) -> Self {
        Self([EdgeLine::new(simd, a), EdgeLine::new(simd, b), EdgeLine::new(simd, c)])
    }

    /// The rows of the triangle in one `lane`, in the eight columns of its bounding box from `first_column`.
    #[inline(always)]
    pub fn covered_rows<S: Simd>(
        &self,
        simd: S,
        lane: usize,
        pixels: PixelBox,
        first_column: i32,
    ) -> CoveredRows<S> {
        let columns = i32x8::load_array(simd, LANES) + first_column;
        let height = pixels.height as f32;
        let mut top = f32x8::splat(simd, 0.0);
        let mut bottom = f32x8::splat(simd, height);
        for line in &self.0 {
            let row =
                (columns.to_float::<f32x8<S>>() * line.across[lane] + line.offset[lane]) * line.scale[lane];
            top = top.max(row + line.top_bias[lane]);
            bottom = bottom.min(row + line.bottom_bias[lane]);
        }
        let top = top.min(height).ceil();
        let bottom = bottom.max(0.0).ceil();
        let is_in_box = columns.simd_lt(pixels.width).to_vector();
        CoveredRows {
            x: columns + pixels.left,
            top: top.to_int::<i32x8<S>>() + pixels.top,
            length: (bottom - top).to_int::<i32x8<S>>() & is_in_box,
        }
    }
}

/// One interpolant in eight neighbouring columns of a triangle.
#[derive(Clone, Copy, Default)]
struct GroupValues {
    /// The value in each column, at the row of the triangle's first corner.
    columns: [f32; 8],
    /// The value's change per row.
    down: f32,
}

impl GroupValues {
    /// `dx` is each column's offset from the triangle's first corner.
    #[inline(always)]
    fn new<S: Simd>(gradient: Gradient, dx: f32x8<S>) -> Self {
        Self { columns: (dx * gradient.across + gradient.first).to_array(), down: gradient.down }
    }

    /// The values in one column, at eight rows that are `dy` below the triangle's first corner.
    #[inline(always)]
    fn at<S: Simd>(&self, column: usize, dy: f32x8<S>) -> f32x8<S> {
        dy * self.down + self.columns[column]
    }
}

/// The blocks that are waiting to be drawn. Each list has room for a vector to overrun its end.
pub struct BlockList {
    /// The interpolants of each group, which is eight neighbouring columns of one triangle.
    groups: [Interpolants<GroupValues>; MAX_GROUPS],
    group_count: usize,
    /// The index in the strip of each block's first pixel.
    places: [i32; MAX_BLOCKS + 8],
    /// How many rows below its triangle's first corner each block starts.
    row_offsets: [f32; MAX_BLOCKS + 8],
    /// Three bytes for each block. From the lowest, they are `8 * group + column`, the block's length, and its place in
    /// the dither's pattern as `4 * x + y`.
    details: [i32; MAX_BLOCKS + 8],
    block_count: usize,
}

impl Default for BlockList {
    fn default() -> Self {
        Self {
            groups: [Interpolants::default(); MAX_GROUPS],
            group_count: 0,
            places: [0; _],
            row_offsets: [0.0; _],
            details: [0; _],
            block_count: 0,
        }
    }
}

impl BlockList {
    /// Whether the list may lack room for the blocks of another group.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.group_count == MAX_GROUPS || self.block_count + LARGE_SIDE + 8 > MAX_BLOCKS
    }

    /// Appends a group of eight columns, and its blocks. The list must not be full.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        rows: &CoveredRows<S>,
        gradients: &Gradients,
        is_textured: bool,
        strip: &Strip,
    ) {
        let &CoveredRows { x, top, mut length } = rows;
        let dx = x.to_float::<f32x8<S>>() - gradients.origin_x;
        // Here and below, a remainder tells the compiler that an index needs no bounds check.
        let group = &mut self.groups[self.group_count % MAX_GROUPS];
        group.inv_depth = GroupValues::new(gradients.inv_depth, dx);
        group.shade_over_depth = GroupValues::new(gradients.shade_over_depth, dx);
        if is_textured {
            group.u_over_depth = GroupValues::new(gradients.u_over_depth, dx);
            group.v_over_depth = GroupValues::new(gradients.v_over_depth, dx);
        }

        let group_columns = i32x8::load_array(simd, LANES) + 8 * self.group_count as i32;
        let dither_places = ((x & 3) << 2) | (top & 3);
        let shared_details = group_columns | (dither_places << 16);
        self.group_count += 1;

        // Each turn appends the next block of every column that still has one.
        let mut places = (x - strip.columns.start as i32) * strip.pitch as i32 + top;
        let mut dy = top.to_float::<f32x8<S>>() - gradients.origin_y;
        loop {
            let has_block = length.simd_gt(0);
            let details = shared_details | (length.min(8) << 8);
            let end = self.block_count % MAX_BLOCKS;
            places.compress(has_block).store_slice(&mut self.places[end..end + 8]);
            dy.compress(has_block).store_slice(&mut self.row_offsets[end..end + 8]);
            details.compress(has_block).store_slice(&mut self.details[end..end + 8]);
            self.block_count += has_block.to_bitmask().count_ones() as usize;

            places += 8;
            dy += 8.0;
            length -= 8;
            if !length.simd_gt(0).any_true() {
                break;
            }
        }
    }

    /// Draws the list in order, and empties it.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S, surface: Surface, queue: &mut PixelQueue, strip: &mut Strip) {
        if self.group_count > 0 {
            self.draw(simd, surface, queue, strip);
            self.group_count = 0;
            self.block_count = 0;
        }
    }

    #[simd]
    #[inline(never)]
    fn draw<S: Simd>(&self, simd: S, surface: Surface, queue: &mut PixelQueue, strip: &mut Strip) {
        match surface.material {
            Material::Solid(ramp) => self.draw_with(simd, SolidShader::new(ramp, strip)),
            Material::Textured(colormap) => {
                self.draw_with(simd, TexturedShader::new(surface.texture, colormap, queue, strip));
            }
        }
    }

    #[inline(always)]
    fn draw_with<S: Simd>(&self, simd: S, mut shader: impl BlockShader) {
        let rows = f32x8::from_fn(simd, |row| row as f32);
        let blocks = self.places[..self.block_count].iter().zip(&self.row_offsets).zip(&self.details);
        for ((&place, &row_offset), &details) in blocks {
            let [group_column, length, dither_place, _] = details.to_le_bytes();
            let group = &self.groups[usize::from(group_column) / 8];
            let column = usize::from(group_column) % 8;

            let dy = rows + row_offset;
            let interpolants = Interpolants {
                inv_depth: with_sign_bits(group.inv_depth.at(column, dy), signs_past(simd, length)),
                shade_over_depth: group.shade_over_depth.at(column, dy),
                u_over_depth: group.u_over_depth.at(column, dy),
                v_over_depth: group.v_over_depth.at(column, dy),
            };
            let dither_place = usize::from(dither_place);
            let thresholds = thresholds_from(simd, dither_place / 4, dither_place % 4);
            shader.draw_block(place as u32 as usize, interpolants, thresholds);
        }
        shader.finish();
    }
}

/// A sign bit in each lane that is past the end of a block of this `length`.
#[inline(always)]
fn signs_past<S: Simd>(simd: S, length: u8) -> i32x8<S> {
    /// Eight zeros, and then sign bits.
    static SIGNS: [i32; 24] = {
        let mut signs = [0; 24];
        let mut index = 8;
        while index < signs.len() {
            signs[index] = i32::MIN;
            index += 1;
        }
        signs
    };
    let start = usize::from(8u8.wrapping_sub(length) % 16);
    i32x8::from_slice(simd, &SIGNS[start..start + 8])
}
