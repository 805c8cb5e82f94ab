//! The rays of one prop: which are still open, and what the others hit.
//!
//! The rays are kept in blocks of 8 columns and 32 rows. A block's bits are one vector, with a lane for each column.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u8x32, u32x8};
use fearless_simd_macros::simd;

use super::hit::{self, EightHits, HitCode};
use crate::frame::Strip;
use crate::light::ordered_dither;
use crate::math::tuned::LANES;
use crate::math::{Rect, set_bits};
use crate::palette::SHADES;
use crate::palette::tuned::ByteTable;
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

impl RayBlock {
    /// The block that holds pixel `(x, y)`.
    #[inline(always)]
    fn holding(x: usize, y: usize) -> Self {
        Self { across: x / BLOCK_WIDTH, down: y / BLOCK_HEIGHT }
    }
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
    // A shift by 32 or more has no defined result, so it is only ever applied to zero.
    rows.simd_lt(BLOCK_HEIGHT as i32).to_vector() << rows.max(0)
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

/// A shade that is the same all over a face, after the dither.
#[derive(Clone, Copy, Default)]
struct DitheredShade {
    /// The lighter of the two whole shades.
    lighter: usize,
    /// For each column of the dither's pattern, a byte for each row. It is 255 where the darker shade is used, or else 0.
    is_darker: [u32; 4],
}

impl DitheredShade {
    fn new(shade: f32) -> Self {
        let lighter = shade as usize;
        let byte_at = |x: usize, y: usize| if ordered_dither(shade, x, y) > lighter { 255 } else { 0 };
        let column = |x: usize| u32::from_le_bytes(std::array::from_fn(|y| byte_at(x, y)));
        Self { lighter, is_darker: std::array::from_fn(column) }
    }

    #[inline(always)]
    fn at(&self, x: usize, y: usize) -> usize {
        let darkening = (self.is_darker[x % 4] >> (8 * (y % 4))) & 1;
        self.lighter + darkening as usize
    }
}

/// Eight lit hits that are waiting for their colours.
#[derive(Clone, Copy, Default)]
struct QueuedHits {
    /// The number of their block of eight pixels in the strip.
    strip_block: usize,
    /// Each hit's 1 / depth. It is 0 for a ray that hit nothing.
    inv_depths: [f32; 8],
    /// Each hit's index into the whole colormap.
    colormap_indices: [i32; 8],
}

/// What the rays of one block have hit.
pub struct HitBlock<'a> {
    left: usize,
    /// The block's first row, divided by eight.
    first_eight_rows: usize,
    has_hit: &'a [u32; BLOCK_WIDTH],
    codes: &'a [[HitCode; BLOCK_HEIGHT]; BLOCK_WIDTH],
}

/// A quarter of a block's column, which is eight rows.
pub struct HitQuarter<S: Simd> {
    pub x: usize,
    /// The first row, divided by eight.
    pub eight_rows: usize,
    pub codes: i32x8<S>,
    pub is_hit: mask32x8<S>,
}

impl HitBlock<'_> {
    /// The numbers of the quarters that have any hits. Each byte of the block's bits is a quarter.
    #[inline(always)]
    pub fn quarters_with_hits<S: Simd>(&self, simd: S) -> impl Iterator<Item = usize> + use<S> {
        let bytes: u8x32<S> = u32x8::load_array(simd, *self.has_hit).bitcast();
        set_bits(bytes.simd_ne(0).to_bitmask())
    }

    #[inline(always)]
    pub fn quarter<S: Simd>(&self, simd: S, number: usize) -> HitQuarter<S> {
        let column = number / 4 % BLOCK_WIDTH;
        let quarter = number % 4;
        HitQuarter {
            x: self.left + column,
            eight_rows: self.first_eight_rows + quarter,
            codes: u32x8::from_slice(simd, &self.codes[column][8 * quarter..][..8]).bitcast(),
            is_hit: mask32x8::from_bitmask(simd, u64::from(self.has_hit[column] >> (8 * quarter)) & 0xff),
        }
    }
}

#[derive(Default)]
pub struct OpenRays {
    /// The leftmost column of blocks.
    left: usize,
    /// The top row of blocks.
    top: usize,
    /// The number of blocks in each column. The lists below go column by column.
    height: usize,
    /// A bit for each ray that has hit nothing yet.
    open: Vec<[u32; BLOCK_WIDTH]>,
    /// A bit for each ray that has a code in `codes`.
    has_hit: Vec<[u32; BLOCK_WIDTH]>,
    /// What each ray hit, as `[block][column][row]`.
    codes: Vec<[[HitCode; BLOCK_HEIGHT]; BLOCK_WIDTH]>,
    /// The shade of each face direction, for a strip with no z-buffer.
    face_shades: [DitheredShade; 8],
}

impl OpenRays {
    /// Opens the rays within `bounds` at which the z-buffer is farther than the prop's nearest point. Returns how many
    /// there are.
    #[simd]
    #[inline(never)]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        bounds: &ScreenBounds,
        strip: &mut Strip,
    ) -> usize {
        let window = &bounds.rect;
        let blocks = blocks_of(window);
        self.left = blocks.columns.start;
        self.top = blocks.rows.start;
        self.height = blocks.rows.len();
        self.open.clear();
        for across in blocks.columns {
            for down in blocks.rows.clone() {
                self.open.push(bits_in(simd, window, RayBlock { across, down }).to_array());
            }
        }
        if strip.z_buffer.is_empty()
            && let Some(shades) = instance.constant_shades
        {
            self.face_shades = shades.map(DitheredShade::new);
            return window.columns.len() * window.rows.len();
        }

        self.clear_hits();
        let nearest = f32x8::splat(simd, bounds.inv_depth);
        let mut count = 0;
        for x in window.columns.clone() {
            for down in blocks.rows.clone() {
                // The strip's blocks are eight rows high, so four of them make one of ours.
                let mut is_farther = 0;
                for (quarter, stored) in strip.blocks_down(x, 4 * down..4 * down + 4).enumerate() {
                    is_farther |= stored.is_behind(nearest).to_bitmask() << (8 * quarter);
                }
                let open = &mut self.open_bits(RayBlock { across: x / BLOCK_WIDTH, down })[x % BLOCK_WIDTH];
                *open &= is_farther as u32;
                count += open.count_ones() as usize;
            }
        }
        count
    }

    fn clear_hits(&mut self) {
        let block_count = self.open.len();
        self.has_hit.clear();
        self.has_hit.resize(block_count, [0; BLOCK_WIDTH]);
        if self.codes.len() < block_count {
            self.codes.resize(block_count, [[0; BLOCK_HEIGHT]; BLOCK_WIDTH]);
        }
    }

    /// A block's index in the lists.
    #[inline(always)]
    fn index(&self, block: RayBlock) -> usize {
        (block.across - self.left) * self.height + block.down - self.top
    }

    /// The bits of a block's open rays.
    #[inline(always)]
    pub fn open_bits(&mut self, block: RayBlock) -> &mut [u32; BLOCK_WIDTH] {
        let index = self.index(block);
        &mut self.open[index]
    }

    /// The bits of a block's open rays that are within `rect`.
    #[inline(always)]
    pub fn open_in<S: Simd>(&self, simd: S, rect: &Rect, block: RayBlock) -> u32x8<S> {
        bits_in(simd, rect, block) & u32x8::load_array(simd, self.open[self.index(block)])
    }

    /// Whether any ray in `rect` is open.
    #[inline(always)]
    pub fn has_open<S: Simd>(&self, simd: S, rect: &Rect) -> bool {
        self.count_open(simd, rect, 0) > 0
    }

    /// The number of open rays in `rect`. If there are more than `limit`, it is just some number over that.
    #[inline(always)]
    pub fn count_open<S: Simd>(&self, simd: S, rect: &Rect, limit: usize) -> usize {
        let blocks = blocks_of(rect);
        let mut count = 0;
        for across in blocks.columns {
            for down in blocks.rows.clone() {
                let open = self.open_in(simd, rect, RayBlock { across, down });
                if limit == 0 {
                    count += usize::from(open.simd_ne(0).any_true());
                } else {
                    let words: [u64; 4] = bytemuck::cast(open.to_array());
                    for word in words {
                        count += word.count_ones() as usize;
                    }
                }
            }
            if count > limit {
                break;
            }
        }
        count
    }

    /// Lists the open rays of `rect`, each as `x << 16 | y`, and returns their number.
    #[inline(always)]
    pub fn list_open<S: Simd>(&self, simd: S, rect: &Rect, list: &mut [u32]) -> usize {
        let rows = u32x8::from_fn(simd, |row| row as u32);
        let mut count = 0;
        for top in rect.rows.clone().step_by(8) {
            // The eight rows may lie in two blocks.
            let last_row = (top + 7).min(rect.rows.end - 1);
            let in_rect = 0xff >> (top + 8).saturating_sub(rect.rows.end);
            for x in rect.columns.clone() {
                let upper = self.open[self.index(RayBlock::holding(x, top))][x % BLOCK_WIDTH];
                let lower = self.open[self.index(RayBlock::holding(x, last_row))][x % BLOCK_WIDTH];
                let both = (u64::from(lower) << BLOCK_HEIGHT) | u64::from(upper);
                let bits = (both >> (top % BLOCK_HEIGHT)) & in_rect;

                let pixels = rows + ((x << 16) | top) as u32;
                pixels.compress(mask32x8::from_bitmask(simd, bits)).store_slice(&mut list[count..][..8]);
                count += bits.count_ones() as usize;
            }
        }
        count
    }

    /// Closes the ray of pixel `(x, y)`, and records its hit if it has one. With no z-buffer the pixel's colour is known,
    /// and is written at once.
    #[inline(always)]
    pub fn close(
        &mut self,
        instance: &VoxelInstance,
        x: usize,
        y: usize,
        code: Option<HitCode>,
        strip: &mut Strip,
    ) {
        let index = self.index(RayBlock::holding(x, y));
        let column = x % BLOCK_WIDTH;
        let row = y % BLOCK_HEIGHT;
        self.open[index][column] &= !(1 << row);
        let Some(code) = code else { return };
        if strip.z_buffer.is_empty() {
            let shade = self.face_shades[hit::direction_of(code)].at(x, y);
            let place = 8 * strip.number_of(x, 0) + y;
            strip.pixels[place] = instance.colormap[shade % SHADES][hit::number_of(code)];
        } else {
            self.has_hit[index][column] |= 1 << row;
            self.codes[index][column][row] = code;
        }
    }

    /// Records that some `rays` of a block hit a face. With no z-buffer their colours are known, and are written at once.
    #[inline(always)]
    pub fn record_block<S: Simd>(
        &mut self,
        instance: &VoxelInstance,
        block: RayBlock,
        rays: u32x8<S>,
        code: HitCode,
        strip: &mut Strip,
    ) {
        if strip.z_buffer.is_empty() {
            self.paint_block(instance, block, rays, code, strip);
        } else {
            self.store_codes(block, rays, code);
        }
    }

    #[inline(always)]
    fn paint_block<S: Simd>(
        &self,
        instance: &VoxelInstance,
        block: RayBlock,
        rays: u32x8<S>,
        code: HitCode,
        strip: &mut Strip,
    ) {
        let simd = rays.simd;
        let shade = &self.face_shades[hit::direction_of(code)];
        let lighter = instance.colormap[shade.lighter % SHADES][hit::number_of(code)];
        let darker = instance.colormap[(shade.lighter + 1) % SHADES][hit::number_of(code)];
        let difference = u8x32::splat(simd, lighter ^ darker);
        let lighter = u8x32::splat(simd, lighter);

        // A column of the block is a run of 32 pixels. Narrowing the pitch tells the compiler that no index overflows.
        let first_run = strip.number_of(BLOCK_WIDTH * block.across, 0) / 4 + block.down;
        let pitch = usize::from((strip.pitch / BLOCK_HEIGHT) as u16);
        let (all_runs, _) = strip.pixels.as_chunks_mut::<BLOCK_HEIGHT>();
        let runs = &mut all_runs[first_run..][..=(BLOCK_WIDTH - 1) * pitch];

        // Each row's ray is one bit of one byte of its column's word.
        let byte_of_row = u8x32::from_fn(simd, |row| row as u8 / 8);
        let bit_of_row = u8x32::from_fn(simd, |row| 1 << (row % 8));
        let words = rays.to_array();
        // Blending all eight columns is faster than a loop over those with hits, whose end would be mispredicted.
        for column in 0..BLOCK_WIDTH {
            let word: u8x32<S> = u32x8::splat(simd, words[column]).bitcast();
            let misses = (word.swizzle_dyn_within_blocks(byte_of_row) & bit_of_row).simd_eq(0);
            let is_darker: u8x32<S> = u32x8::splat(simd, shade.is_darker[column % 4]).bitcast();
            let colours = lighter ^ (difference & is_darker);
            let pixels = &mut runs[column * pitch];
            misses.select(u8x32::load_array(simd, *pixels), colours).store_array(pixels);
        }
    }

    #[inline(always)]
    fn store_codes<S: Simd>(&mut self, block: RayBlock, rays: u32x8<S>, code: HitCode) {
        let simd = rays.simd;
        let index = self.index(block);
        let has_hit = &mut self.has_hit[index];
        (u32x8::load_array(simd, *has_hit) | rays).store_array(has_hit);

        // A select between words would compile to a slow masked store, so this one is between bytes.
        let new: u8x32<S> = u32x8::splat(simd, code).bitcast();
        let bit_of_word = u8x32::from_fn(simd, |byte| 1 << (byte / 4));
        let words = rays.to_array();
        let block_codes = &mut self.codes[index];
        for column in set_bits(rays.simd_ne(0).to_bitmask()) {
            let column = column % BLOCK_WIDTH;
            let (quarters, _) = block_codes[column].as_chunks_mut::<8>();
            for (codes, bits) in quarters.iter_mut().zip(words[column].to_le_bytes()) {
                let misses = (bit_of_word & bits).simd_eq(0);
                let old: u8x32<S> = u32x8::load_array(simd, *codes).bitcast();
                misses.select(old, new).bitcast::<u32x8<S>>().store_array(codes);
            }
        }
    }

    /// Each block of rays, with its hits.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = HitBlock<'_>> {
        self.has_hit.iter().zip(&self.codes).enumerate().map(|(index, (has_hit, codes))| HitBlock {
            left: BLOCK_WIDTH * (self.left + index / self.height),
            first_eight_rows: 4 * (self.top + index % self.height),
            has_hit,
            codes,
        })
    }

    /// The SIMD version of `shade_pixel`, for all the recorded hits. Two short loops pipeline better than one long one.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(&self, simd: S, instance: &VoxelInstance, strip: &mut Strip) {
        let colormap = ByteTable::new(simd, instance.colormap.as_flattened());
        let mut queue = [QueuedHits::default(); 4 * BLOCK_WIDTH];
        for block in self.blocks() {
            let mut count = 0;
            for (number, queued) in block.quarters_with_hits(simd).zip(&mut queue) {
                let HitQuarter { x, eight_rows, codes, is_hit } = block.quarter(simd, number);
                count += 1;
                let hits = EightHits::new(instance, codes, x, eight_rows);
                *queued = QueuedHits {
                    strip_block: strip.number_of(x, eight_rows),
                    inv_depths: is_hit.select(hits.inv_depths, f32x8::splat(simd, 0.0)).to_array(),
                    colormap_indices: ((hits.white_shades(instance, x) << 8) | (codes & 0xff)).to_array(),
                };
            }
            for queued in &queue[..count] {
                let colours = colormap.bytes(i32x8::load_array(simd, queued.colormap_indices).bitcast());
                strip
                    .block_at(queued.strip_block)
                    .keep_nearer(colours, f32x8::load_array(simd, queued.inv_depths));
            }
        }
    }
}
