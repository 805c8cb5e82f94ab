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
use super::true_colour::TrueColourShader;
use crate::frame::Strip;
use crate::light::threshold;
use crate::math::tuned::LANES;
use crate::mesh::material::{Material, MeshSurface};
use crate::mesh::triangle::{Gradient, Gradients, Interpolants};

/// The most columns in the list. A byte can index any of them.
const MAX_COLUMNS: usize = 256;

/// The most blocks in the list.
const MAX_BLOCKS: usize = 512;

/// A vector can be loaded from a table of this length at any index that is a byte, with no bounds check.
const TABLE_LENGTH: usize = 256 + 8;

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

/// One interpolant in each column of the list.
#[derive(Clone, Copy)]
struct ColumnValues {
    /// The value at the row of the triangle's first corner.
    start: [f32; MAX_COLUMNS],
    /// The value's change per row.
    down: [f32; MAX_COLUMNS],
}

impl ColumnValues {
    /// Sets the eight columns from index `first`. `dx` is each one's offset from the triangle's first corner.
    #[inline(always)]
    fn set<S: Simd>(&mut self, first: usize, gradient: Gradient, dx: f32x8<S>) {
        (dx * gradient.across + gradient.first).store_slice(&mut self.start[first..first + 8]);
        f32x8::splat(dx.simd, gradient.down).store_slice(&mut self.down[first..first + 8]);
    }

    /// The values in one column, at eight rows that are `dy` below the triangle's first corner.
    #[inline(always)]
    fn at<S: Simd>(&self, column: usize, dy: f32x8<S>) -> f32x8<S> {
        dy * self.down[column] + self.start[column]
    }
}

/// Eight zeros, and then sign bits. From index `n`, it has a sign bit in each of the last `n` lanes of a vector.
static SIGNS: [i32; TABLE_LENGTH] = {
    let mut signs = [0; TABLE_LENGTH];
    let mut index = 8;
    while index < TABLE_LENGTH {
        signs[index] = i32::MIN;
        index += 1;
    }
    signs
};

/// The blocks that are waiting to be drawn. Each list of blocks has room for a vector to overrun its end.
pub struct BlockList {
    /// The interpolants of the columns that the blocks are in. They are added eight at a time.
    columns: Interpolants<ColumnValues>,
    column_count: usize,
    /// The index in the strip of each block's first pixel.
    places: [i32; MAX_BLOCKS + 8],
    /// How many rows below its triangle's first corner each block starts.
    row_offsets: [f32; MAX_BLOCKS + 8],
    /// Three bytes for each block, so that drawing it needs no arithmetic to find anything. From the lowest, they are its
    /// indices into `columns`, [`SIGNS`] and `thresholds`.
    indices: [i32; MAX_BLOCKS + 8],
    block_count: usize,
    /// The dither's thresholds, with that of pixel `(x, y)` at index `16 * x + y`.
    thresholds: [f32; TABLE_LENGTH],
}

impl Default for BlockList {
    fn default() -> Self {
        let zeros = ColumnValues { start: [0.0; _], down: [0.0; _] };
        Self {
            columns: Interpolants {
                inv_depth: zeros,
                shades_over_depth: [zeros; 3],
                transparency_over_depth: zeros,
                u_over_depth: zeros,
                v_over_depth: zeros,
            },
            column_count: 0,
            places: [0; _],
            row_offsets: [0.0; _],
            indices: [0; _],
            block_count: 0,
            thresholds: std::array::from_fn(|index| threshold(index / 16, index % 16)),
        }
    }
}

impl BlockList {
    /// Whether the list may lack room for eight more columns and their blocks.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.column_count == MAX_COLUMNS || self.block_count > MAX_BLOCKS - LARGE_SIDE - 8
    }

    /// Appends eight columns of the triangle in one `lane` of a packet, from column `left` of the frame. The list must
    /// not be full.
    #[inline(always)]
    pub fn add_columns<S: Simd>(
        &mut self,
        simd: S,
        gradients: &Gradients<f32x8<S>>,
        lane: usize,
        left: i32,
        surface: MeshSurface,
    ) {
        let x = i32x8::load_array(simd, LANES) + left;
        let dx = x.to_float::<f32x8<S>>() - gradients.origin_x[lane];
        // This changes nothing, but it tells the compiler that the stores need no bounds check.
        let first = self.column_count & (MAX_COLUMNS - 8);
        self.columns.inv_depth.set(first, gradients.inv_depth.lane(lane), dx);
        let [red, green, blue] = &mut self.columns.shades_over_depth;
        red.set(first, gradients.shades_over_depth[0].lane(lane), dx);
        if surface.has_coloured_light {
            green.set(first, gradients.shades_over_depth[1].lane(lane), dx);
            blue.set(first, gradients.shades_over_depth[2].lane(lane), dx);
        }
        if surface.flags.has_vertex_alpha {
            self.columns.transparency_over_depth.set(first, gradients.transparency_over_depth.lane(lane), dx);
        }
        if surface.is_textured() {
            self.columns.u_over_depth.set(first, gradients.u_over_depth.lane(lane), dx);
            self.columns.v_over_depth.set(first, gradients.v_over_depth.lane(lane), dx);
        }
        self.column_count += 8;
    }

    /// Appends the blocks of the eight columns that were added last. `origin_y` is the row of their triangle's first corner.
    #[inline(always)]
    pub fn add_blocks<S: Simd>(&mut self, simd: S, rows: CoveredRows<S>, origin_y: f32, strip: &Strip) {
        let CoveredRows { x, top, length } = rows;
        let column_indices = i32x8::load_array(simd, LANES) + (self.column_count as i32 - 8);
        let threshold_indices = ((x & 3) << 4) | (top & 3);
        let shared_indices = column_indices | (threshold_indices << 16);

        // Each turn appends the next block of every column that still has one.
        let mut places = (x - strip.columns.start as i32) * strip.pitch as i32 + top;
        let mut dy = top.to_float::<f32x8<S>>() - origin_y;
        let mut spare_rows = i32x8::splat(simd, 8) - length;
        loop {
            let has_block = spare_rows.simd_lt(8);
            let indices = shared_indices | (spare_rows.max(0) << 8);
            // The remainder tells the compiler that the stores need no bounds check.
            let end = self.block_count % MAX_BLOCKS;
            places.compress(has_block).store_slice(&mut self.places[end..end + 8]);
            dy.compress(has_block).store_slice(&mut self.row_offsets[end..end + 8]);
            indices.compress(has_block).store_slice(&mut self.indices[end..end + 8]);
            self.block_count += has_block.to_bitmask().count_ones() as usize;

            let has_another_block = spare_rows.simd_lt(0);
            if !has_another_block.any_true() {
                break;
            }
            places += 8;
            dy += 8.0;
            spare_rows += 8;
        }
    }

    /// Draws the list in order, and empties it.
    #[inline(always)]
    pub fn flush<S: Simd>(
        &mut self,
        simd: S,
        surface: MeshSurface,
        queue: &mut PixelQueue,
        strip: &mut Strip,
    ) {
        if self.column_count > 0 {
            self.draw(simd, surface, queue, strip);
            self.column_count = 0;
            self.block_count = 0;
        }
    }

    #[simd]
    #[inline(never)]
    fn draw<S: Simd>(&self, simd: S, surface: MeshSurface, queue: &mut PixelQueue, strip: &mut Strip) {
        match (surface.paint, surface.material) {
            (Some(paint), _) => self.draw_with(simd, TrueColourShader::new(surface, paint, strip)),
            (None, Material::Solid(ramp)) => self.draw_with(simd, SolidShader::new(ramp, strip)),
            (None, Material::Textured(colormap)) => {
                self.draw_with(simd, TexturedShader::new(surface.texture, colormap, queue, strip));
            }
        }
    }

    #[inline(always)]
    fn draw_with<S: Simd>(&self, simd: S, mut shader: impl BlockShader) {
        let rows = f32x8::from_fn(simd, |row| row as f32);
        let [red, green, blue] = &self.columns.shades_over_depth;
        let blocks = self.places[..self.block_count].iter().zip(&self.row_offsets).zip(&self.indices);
        for ((&place, &row_offset), &indices) in blocks {
            let [column, spare_rows, first_threshold, _] = indices.to_le_bytes();
            let column = usize::from(column);
            let signs = i32x8::from_slice(simd, &SIGNS[usize::from(spare_rows)..][..8]);
            let thresholds = f32x8::from_slice(simd, &self.thresholds[usize::from(first_threshold)..][..8]);

            let dy = rows + row_offset;
            let interpolants = Interpolants {
                inv_depth: with_sign_bits(self.columns.inv_depth.at(column, dy), signs),
                shades_over_depth: [red.at(column, dy), green.at(column, dy), blue.at(column, dy)],
                transparency_over_depth: self.columns.transparency_over_depth.at(column, dy),
                u_over_depth: self.columns.u_over_depth.at(column, dy),
                v_over_depth: self.columns.v_over_depth.at(column, dy),
            };
            shader.draw_block(place as u32 as usize, interpolants, thresholds);
        }
        shader.finish();
    }
}
