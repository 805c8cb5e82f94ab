//! The rays of one prop: which are still open, and what the others hit.
//!
//! The rays are kept in blocks of 8 columns and 32 rows. A block's bits are one vector, with a lane for each column.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{SimdCvtTruncate, f32x8, i32x8, prelude::*, u8x32, u32x8};
use fearless_simd_macros::simd;

use super::hit::{self, HitCode, MISS};
use super::runs::HitRuns;
use crate::frame::Strip;
use crate::light::ordered_dither;
use crate::math::Rect;
use crate::math::tuned::{LANES, load};
use crate::palette::SHADES;
use crate::view::ScreenBounds;
use crate::voxel::instance::VoxelInstance;

pub const BLOCK_WIDTH: usize = 8;
pub const BLOCK_HEIGHT: usize = 32;

/// A block's place in the frame, counted in blocks.
#[derive(Clone, Copy)]
pub struct RayBlock {
    pub across: usize,
    pub down: usize,
}

/// A pixel in one word, for [`OpenRays::close_each`].
#[inline(always)]
pub fn pack_pixel(x: usize, y: usize) -> u32 {
    (x << 16 | y) as u32
}

/// The blocks that `rect` touches, as a rectangle that is counted in blocks.
#[inline(always)]
#[expect(clippy::manual_div_ceil, reason = "`div_ceil` guards against overflow, which takes longer")]
pub fn blocks_of(rect: &Rect) -> Rect {
    Rect {
        columns: rect.columns.start / BLOCK_WIDTH..(rect.columns.end + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
        rows: rect.rows.start / BLOCK_HEIGHT..(rect.rows.end + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT,
    }
}

/// The bits from row `top` up to row `bottom`, in the blocks that are `down` from the top of the frame.
#[inline(always)]
pub fn bits_between<S: Simd>(top: i32x8<S>, bottom: i32x8<S>, down: usize) -> u32x8<S> {
    let first_row = (BLOCK_HEIGHT * down) as i32;
    (bits_from(top - first_row) & !bits_from(bottom - first_row)).bitcast()
}

/// In each lane, the bits from some row of a block onwards.
#[inline(always)]
fn bits_from<S: Simd>(rows: i32x8<S>) -> i32x8<S> {
    rows.simd_lt(BLOCK_HEIGHT as i32).to_vector() & ones_from::<S, f32x8<S>, _>(rows.max(0))
}

/// In each lane, a word whose bits are set from some bit upwards. A lane that is not from 0 to 31 gets anything.
#[inline(always)]
pub fn ones_from<S: Simd, F, V>(first_bits: V) -> V
where
    F: SimdFloat<S, Element = f32>,
    V: SimdInt<S, Element = i32, ByteVector = F::ByteVector> + SimdCvtTruncate<F>,
{
    if cfg!(target_arch = "x86_64") && S::f32s::LEN > 4 {
        return V::splat(first_bits.token(), -1) << first_bits;
    }
    // SSE2 and WebAssembly cannot shift each lane by a number of its own. So this makes the float -2ⁿ from its bits.
    let power: F = ((first_bits << 23) + (-1.0f32).to_bits().cast_signed()).bitcast();
    power.to_int()
}

/// The bits of a block that are within `rect`.
#[inline(always)]
fn bits_in<S: Simd>(simd: S, rect: &Rect, block: RayBlock) -> u32x8<S> {
    let first_row = BLOCK_HEIGHT * block.down;
    let from_top = u64::MAX << rect.rows.start.saturating_sub(first_row).min(BLOCK_HEIGHT);
    let from_bottom = u64::MAX << rect.rows.end.saturating_sub(first_row).min(BLOCK_HEIGHT);
    let in_rows = (from_top & !from_bottom) as u32;

    let columns = i32x8::load_array(simd, LANES) + (BLOCK_WIDTH * block.across) as i32;
    let in_columns = columns.simd_ge(rect.columns.start as i32) & columns.simd_lt(rect.columns.end as i32);
    in_columns.to_vector().bitcast::<u32x8<S>>() & in_rows
}

/// The number of set bits in a block.
#[inline(always)]
fn count_rays(bits: [u32; BLOCK_WIDTH]) -> usize {
    let words: [u64; 4] = bytemuck::cast(bits);
    words.into_iter().map(|word| word.count_ones() as usize).sum()
}

/// A shade that is the same all over a face, after the dither.
#[derive(Clone, Copy, Default)]
struct DitheredShade {
    /// The lighter of the two whole shades.
    lighter: u8,
    /// For each column of a block, a byte for each of four rows. It is 255 where the darker shade is used, or else 0.
    is_darker: [[u8; 4]; BLOCK_WIDTH],
}

impl DitheredShade {
    fn new(shade: f32) -> Self {
        let lighter = shade as usize;
        let byte_at = |x: usize, y: usize| if ordered_dither(shade, x, y) > lighter { 255 } else { 0 };
        let pattern: [[u8; 4]; 4] = std::array::from_fn(|x| std::array::from_fn(|y| byte_at(x, y)));
        Self { lighter: lighter as u8, is_darker: std::array::from_fn(|x| pattern[x % 4]) }
    }

    #[inline(always)]
    fn at(&self, x: usize, y: usize) -> usize {
        usize::from(self.lighter + (self.is_darker[x % 4][y % 4] & 1))
    }
}

/// The codes of one column of a block. They fill two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct ColumnCodes([HitCode; BLOCK_HEIGHT]);

#[derive(Default)]
pub struct OpenRays {
    /// The blocks that hold the rays, as a rectangle that is counted in blocks.
    blocks: Rect,
    /// The number of blocks in each row. The lists below go row by row.
    width: usize,
    /// A bit for each ray that has hit nothing yet.
    open: Vec<[u32; BLOCK_WIDTH]>,
    /// A bit for each ray that was open at first, and is not known to miss the model. If it is closed, it has a code.
    may_hit: Vec<[u32; BLOCK_WIDTH]>,
    /// What each ray hit. Unlike the bits, these go column by column, as the strip does.
    codes: Vec<ColumnCodes>,
    runs: Box<HitRuns>,
    /// Whether hits go straight into the strip, which then has no z-buffer. A hit's colour depends only on its face, and no
    /// codes are kept.
    writes_pixels: bool,
    /// The shade of each face direction, for such a strip. Two more pad the list, which spares a bounds check.
    face_shades: [DitheredShade; 8],
    /// The distance from one column of hits to the next, counted in 32 rows. They are in the strip or in `codes`.
    pitch: usize,
    /// The index that the first 32 of those rows would have if the columns began at the frame's top left corner.
    first_column: usize,
    /// `pitch` times the number of each column of a block.
    column_offsets: [u32; BLOCK_WIDTH],
}

impl OpenRays {
    /// Opens the rays within `bounds` at which the z-buffer is farther than the prop's nearest point. Returns a rectangle
    /// around them.
    #[simd]
    #[inline(never)]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        bounds: &ScreenBounds,
        strip: &mut Strip,
    ) -> Rect {
        let window = &bounds.rect;
        let blocks = blocks_of(window);
        self.blocks = blocks.clone();
        self.width = blocks.columns.len();
        self.open.resize(self.width * blocks.rows.len(), [0; _]);
        for (down, row) in blocks.rows.clone().zip(self.open.chunks_mut(self.width.max(1))) {
            for (across, open) in blocks.columns.clone().zip(row) {
                bits_in(simd, window, RayBlock { across, down }).store_array(open);
            }
        }

        if strip.z_buffer.is_empty()
            && let Some(shades) = instance.constant_shades
        {
            self.writes_pixels = true;
            for (dithered, shade) in self.face_shades.iter_mut().zip(shades) {
                *dithered = DitheredShade::new(shade);
            }
            self.set_layout(strip.pitch / BLOCK_HEIGHT, strip.columns.start, 0);
            strip.trace.work.rays += window.columns.len() * window.rows.len();
            return window.clone();
        }

        self.writes_pixels = false;
        self.set_layout(blocks.rows.len(), BLOCK_WIDTH * blocks.columns.start, blocks.rows.start);
        if self.codes.len() < BLOCK_WIDTH * self.open.len() {
            self.codes.resize(BLOCK_WIDTH * self.open.len(), ColumnCodes([MISS; _]));
        }
        let around_open = self.close_hidden(simd, bounds, strip);
        self.may_hit.clone_from(&self.open);
        around_open.intersect(window)
    }

    /// Closes the rays at which the z-buffer is no farther than the `bounds`. Returns a rectangle around the rest.
    #[inline(always)]
    fn close_hidden<S: Simd>(&mut self, simd: S, bounds: &ScreenBounds, strip: &mut Strip) -> Rect {
        let window = &bounds.rect;
        let words = self.open.as_flattened_mut();
        for x in window.columns.clone() {
            let (z_buffer, _) = strip.z_buffer[strip.span_of(x)].as_chunks::<BLOCK_HEIGHT>();
            let mut index = x - BLOCK_WIDTH * self.blocks.columns.start;
            for inv_depths in &z_buffer[self.blocks.rows.clone()] {
                let mut is_farther = 0;
                for row in (0..BLOCK_HEIGHT).step_by(S::f32s::LEN) {
                    let stored: S::f32s = load(simd, inv_depths, row);
                    is_farther |= stored.simd_lt(bounds.inv_depth).to_bitmask() << row;
                }
                words[index] &= is_farther as u32;
                index += BLOCK_WIDTH * self.width;
            }
        }

        let mut around_open = Rect::default();
        for down in self.blocks.rows.clone() {
            for across in self.blocks.columns.clone() {
                let count = count_rays(self.open[self.index(RayBlock { across, down })]);
                if count > 0 {
                    let columns = BLOCK_WIDTH * across..BLOCK_WIDTH * (across + 1);
                    let rows = BLOCK_HEIGHT * down..BLOCK_HEIGHT * (down + 1);
                    around_open = around_open.merge(Rect { columns, rows });
                    strip.trace.work.rays += count;
                }
            }
        }
        around_open
    }

    /// Sets where the hits are written: in columns that begin at column `left`, and `top` blocks down.
    fn set_layout(&mut self, pitch: usize, left: usize, top: usize) {
        self.pitch = pitch;
        self.first_column = left * pitch + top;
        self.column_offsets = std::array::from_fn(|column| (column * pitch) as u32);
    }

    /// Where the hits of column `x` are written, for the block that is `down` from the top of the frame.
    #[inline(always)]
    fn column_index(&self, x: usize, down: usize) -> usize {
        x * self.pitch + down - self.first_column
    }

    /// A block's index in the lists.
    #[inline(always)]
    fn index(&self, block: RayBlock) -> usize {
        (block.down - self.blocks.rows.start) * self.width + block.across - self.blocks.columns.start
    }

    /// The bits of a block's open rays that are within `rect`.
    #[inline(always)]
    pub fn open_in<S: Simd>(&self, simd: S, rect: &Rect, block: RayBlock) -> u32x8<S> {
        bits_in(simd, rect, block) & u32x8::load_array(simd, self.open[self.index(block)])
    }

    /// Whether `rect` has more than `limit` open rays.
    #[simd]
    #[inline(never)]
    pub fn has_more_open_than<S: Simd>(&self, simd: S, rect: &Rect, limit: usize) -> bool {
        let blocks = blocks_of(rect);
        let mut count = 0;
        for down in blocks.rows {
            for across in blocks.columns.clone() {
                let open = self.open_in(simd, rect, RayBlock { across, down });
                if limit == 0 {
                    count += usize::from(open.simd_ne(0).any_true());
                } else {
                    count += count_rays(open.to_array());
                }
            }
            if count > limit {
                return true;
            }
        }
        false
    }

    /// Closes the rays of some `pixels`, each from [`pack_pixel`], and records the `codes` of their hits.
    pub fn close_each(
        &mut self,
        instance: &VoxelInstance,
        pixels: &[u32],
        codes: &[HitCode],
        strip: &mut Strip,
    ) {
        let words_per_row = BLOCK_WIDTH * self.width;
        let first_word = self.blocks.rows.start * words_per_row + BLOCK_WIDTH * self.blocks.columns.start;
        let open = self.open.as_flattened_mut();
        let may_hit = self.may_hit.as_flattened_mut();
        let stored_codes: &mut [HitCode] = bytemuck::cast_slice_mut(&mut self.codes);
        let colours = &mut *strip.pixels;
        let colormap = instance.colormap;

        for (&pixel, &code) in pixels.iter().zip(codes) {
            let x = pixel as usize >> 16;
            let y = pixel as usize & 0xffff;
            let word = y / BLOCK_HEIGHT * words_per_row + x - first_word;
            let place = (x * self.pitch * BLOCK_HEIGHT + y) - self.first_column * BLOCK_HEIGHT;
            let other_rows = !(1 << (y % BLOCK_HEIGHT));
            open[word] &= other_rows;
            if self.writes_pixels {
                if code != MISS {
                    let shade = self.face_shades[hit::direction_of(code)].at(x, y);
                    colours[place] = colormap[shade % SHADES][hit::number_of(code)];
                }
            } else if code == MISS {
                may_hit[word] &= other_rows;
            } else {
                stored_codes[place] = code;
            }
        }
    }

    /// What a hit on a face writes in each column of a block: the colours of four rows, or else its code.
    #[inline(always)]
    pub fn column_values<S: Simd>(&self, simd: S, instance: &VoxelInstance, code: HitCode) -> u32x8<S> {
        if !self.writes_pixels {
            return u32x8::splat(simd, code);
        }
        let shade = &self.face_shades[hit::direction_of(code)];
        let lighter = instance.colormap[usize::from(shade.lighter) % SHADES][hit::number_of(code)];
        let darker = instance.colormap[usize::from(shade.lighter + 1) % SHADES][hit::number_of(code)];
        let is_darker = u8x32::from_slice(simd, shade.is_darker.as_flattened());
        ((is_darker & darker) | (!is_darker & lighter)).bitcast()
    }

    /// Closes those of a block's open rays that are among the `hits` on a face. Returns the rays that are still open.
    #[inline(always)]
    pub fn close_block<S: Simd>(
        &mut self,
        block: RayBlock,
        hits: u32x8<S>,
        values: u32x8<S>,
        strip: &mut Strip,
    ) -> u32x8<S> {
        let simd = hits.simd;
        if self.runs.is_full() {
            self.write_runs(simd, strip);
        }
        let index = self.index(block);
        let was_open = u32x8::load_array(simd, self.open[index]);
        let hits = hits & was_open;
        let still_open = was_open ^ hits;
        still_open.store_array(&mut self.open[index]);

        let first_column = self.column_index(BLOCK_WIDTH * block.across, block.down);
        self.runs.add(u32x8::load_array(simd, self.column_offsets) + first_column as u32, hits, values);
        still_open
    }

    /// Writes the runs that are waiting.
    #[cold]
    #[inline(never)]
    pub fn write_runs<S: Simd>(&mut self, simd: S, strip: &mut Strip) {
        if self.writes_pixels {
            self.runs.write::<S, u8, u8x32<S>>(simd, strip.pixels.as_chunks_mut().0);
        } else {
            self.runs.write::<S, HitCode, S::u8s>(simd, bytemuck::cast_slice_mut(&mut self.codes));
        }
    }

    /// The bits of a block's rays that have hit something.
    #[inline(always)]
    pub fn hits<S: Simd>(&self, simd: S, block: RayBlock) -> u32x8<S> {
        let index = self.index(block);
        u32x8::load_array(simd, self.may_hit[index]) & !u32x8::load_array(simd, self.open[index])
    }

    /// What the rays of column `x` have hit, in the block that is `down` from the top of the frame.
    #[inline(always)]
    pub fn codes(&self, x: usize, down: usize) -> &[HitCode; BLOCK_HEIGHT] {
        &self.codes[self.column_index(x, down)].0
    }
}
