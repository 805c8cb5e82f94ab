//! The tuned version of `draw_column` and `draw_masked_column`, for columns of one shade.
//!
//! A byte shuffle is a table look-up for a whole vector of pixels. A short column takes its texels as one table and its
//! row of the colormap as another, so it has no loop over pixels. A tall column is magnified, so its texels are lit
//! first, and each 32 pixels then need a single shuffle. With AVX-512, the first method is the faster at any length.
//!
//! The method for short columns makes the walls of Freedoom's maps 1.8 times as fast at 320x200.

use std::hint::select_unpredictable;

use fearless_simd::{f32x16, i16x16, i32x16, prelude::*, u8x16, u8x32, u32x8};
use fearless_simd_macros::simd;

use super::block::ColumnBlock;
use crate::frame::Strip;
use crate::math::set_bits;
use crate::palette::tuned::{Positions, entries_per_shuffle, first_lanes, shuffle};
use crate::palette::{Colormap, IDENTITY_COLORMAP, SHADES, Texture};
use crate::sector::texturing::Column;

/// Past this step, 16 pixels need more than 32 texels.
const MAX_MAGNIFIED_STEP: u32 = 2 << 16;

type CachedColumn = [u8; Texture::MAX_SIDE + 64];

/// What the columns of a block are drawn with.
#[derive(Clone, Copy)]
pub struct ColumnPaint<'a> {
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    /// Whether the texture's holes show what is behind.
    pub is_masked: bool,
}

impl ColumnPaint<'_> {
    /// The texel that is not drawn. If there is none, this is a number that no texel has.
    #[inline(always)]
    fn hole(&self) -> u8 {
        if self.is_masked { self.texture.hole.unwrap_or(u8::MAX) } else { u8::MAX }
    }
}

/// Draws columns. It caches the last texture column that it lit, because a near wall repeats each one many times.
pub struct ColumnDrawer {
    /// The addresses of the colormap row and of the texture column that `lit` came from.
    cache_key: [usize; 2],
    /// The lit column, and then its first 32 texels again.
    lit: Box<CachedColumn>,
    /// The same for the texels, if the texture has holes.
    unlit: Box<CachedColumn>,
}

impl Default for ColumnDrawer {
    fn default() -> Self {
        Self { cache_key: [0; 2], lit: Box::new([0; _]), unlit: Box::new([0; _]) }
    }
}

impl ColumnDrawer {
    /// An address identifies a colormap row only while that row is borrowed and unchanged. So call this for each
    /// strip, and after changing a colormap.
    pub fn invalidate_cache(&mut self) {
        self.cache_key = [0; 2];
    }

    /// Draws some `lanes` of a block.
    #[simd]
    #[inline(never)]
    pub fn draw_columns<S: Simd>(
        &mut self,
        simd: S,
        strip: &mut Strip,
        block: &ColumnBlock,
        lanes: u64,
        paint: &ColumnPaint,
    ) {
        let ColumnPaint { texture, colormap, .. } = *paint;
        let tables = ColumnTables::new(simd, block, texture.height);
        let hole = paint.hole();
        let leaves_texels = std::ptr::eq(colormap, &IDENTITY_COLORMAP);
        let colour_count = texture.colours;
        let all_texels = &texture.texels[..];
        let pitch = strip.pitch;
        let pixels = &mut strip.pixels[(block.left - strip.columns.start) * pitch..];

        for lane in set_bits(lanes & tables.short_lanes) {
            // This lets the compiler drop the bounds checks.
            let lane = lane % 16;
            let start = tables.start[lane] as u32 as usize;
            let table = all_texels[start..start + 256].first_chunk().expect("textures are padded");
            let colours = &colormap[block.shade[lane] as usize % SHADES];
            // These shifts put the number of a row of the table into the top byte.
            let step = (block.step[lane] as u32) << 8;
            let mut positions = Positions::new(simd, (tables.v[lane] as u32) << 8, step);

            let mut place = lane * pitch + block.tops[lane] as usize;
            let end = lane * pitch + block.bottoms[lane] as usize;
            loop {
                let rows = positions.top_bytes() & tables.mask[lane] as u8;
                let texels = shuffle(simd, table, tables.length[lane] as usize, rows);
                let drawn = if leaves_texels { texels } else { shuffle(simd, colours, colour_count, texels) };
                let is_drawn = first_lanes(simd, end - place) & texels.simd_ne(hole);
                let stored = &mut pixels[place..place + S::u8s::LEN];
                is_drawn.select(drawn, S::u8s::from_slice(simd, stored)).store_slice(stored);
                place += S::u8s::LEN;
                if place >= end {
                    break;
                }
                positions.advance(step);
            }
        }

        for lane in set_bits(lanes & !tables.short_lanes) {
            let column = &block.column(lane, texture, colormap);
            let pixels = &mut pixels[lane * pitch..];
            if column.step < MAX_MAGNIFIED_STEP && column.rows.len() > 32 {
                self.draw_magnified(simd, pixels, column, hole);
            } else {
                draw_singly(pixels, column, hole);
            }
        }
    }

    /// Neighbouring pixels take neighbouring texels, so one load of 32 texels and one byte shuffle make up to 32 pixels.
    #[simd]
    #[inline(never)]
    fn draw_magnified<S: Simd>(&mut self, simd: S, pixels: &mut [u8], column: &Column, hole: u8) {
        let texels = column.texture.column(column.u);
        let cache_key = [colormap_row(column).as_ptr().addr(), texels.as_ptr().addr()];
        if cache_key != self.cache_key {
            self.cache_key = cache_key;
            self.light(simd, column);
        }

        // Lane `i` is `i * step` ahead. That is the whole part of the product, plus one if the fractions carry.
        // A 32-bit word holds the bytes of four lanes, `a` to `d`, so the four are computed apart and shifted into place.
        let a = u32x8::from_fn(simd, |word| 4 * word as u32) * column.step;
        let b = a + column.step;
        let c = a + 2 * column.step;
        let d = a + 3 * column.step;
        let wholes: u8x32<S> = (a >> 16 | b >> 8 & 0xff00 | c & 0xff_0000 | d >> 16 << 24).bitcast();
        // These are the greatest fractions that can be added without a carry. With the top bits flipped, a signed
        // comparison gives the result of an unsigned one.
        let room_in_even_lanes: i16x16<S> = ((a & 0xffff | c << 16) ^ 0x7fff_7fff).bitcast();
        let room_in_odd_lanes: i16x16<S> = ((b & 0xffff | d << 16) ^ 0x7fff_7fff).bitcast();

        // A lane that is over 31 texels ahead comes out wrong, and the next block overwrites it.
        let valid_lanes = if column.step <= 1 << 16 { 32 } else { 16 };
        let is_valid = u8x32::from_fn(simd, |lane| lane as u8).simd_lt(valid_lanes as u8);
        let height = (column.texture.height as u32) << 16;
        let mut stride = column.step * valid_lanes as u32;
        if stride >= height {
            stride %= height;
        }
        // A near wall needs only 16 texels, and a shuffle within 16 bytes is the cheaper kind.
        let needs_only_16 = column.step < (15 << 16) / 31;

        // The last block runs past the column's end, so the pixels there are put back afterwards.
        let end = column.rows.end;
        let saved = u8x32::from_slice(simd, &pixels[end..][..32]);
        let mut v = column.v;
        let mut y = column.rows.start;
        while y < end {
            let first = (v >> 16) as usize % Texture::MAX_SIDE;
            let fraction = i16x16::splat(simd, v as i16 ^ i16::MIN);
            let even_carries = fraction.simd_gt(room_in_even_lanes).to_vector() & 1;
            let odd_carries = fraction.simd_gt(room_in_odd_lanes).to_vector() & 256;
            let indices = wholes + (even_carries | odd_carries).bitcast::<u8x32<S>>();

            let lit = &self.lit[first..][..32];
            let block = &mut pixels[y..][..32];
            let mut colours = if needs_only_16 {
                u8x32::block_splat(u8x16::from_slice(simd, &lit[..16])).swizzle_dyn_within_blocks(indices)
            } else {
                u8x32::from_slice(simd, lit).swizzle_dyn(indices)
            };
            if hole != u8::MAX {
                let texels = u8x32::from_slice(simd, &self.unlit[first..][..32]).swizzle_dyn(indices);
                let is_drawn = texels.simd_ne(hole) & is_valid;
                colours = is_drawn.select(colours, u8x32::from_slice(simd, block));
            }
            colours.store_slice(block);

            // If `v` is under the height, the subtraction wraps round to a large number, so `v` stays.
            v += stride;
            v = v.min(v.wrapping_sub(height));
            y += valid_lanes;
        }
        saved.store_slice(&mut pixels[end..][..32]);
    }

    /// Puts a whole column of the texture through the colormap, into the cache.
    #[inline(always)]
    fn light<S: Simd>(&mut self, simd: S, column: &Column) {
        let texture = column.texture;
        let height = texture.height;
        let colours = colormap_row(column);
        let texel_blocks = texture.column(column.u).chunks_exact(S::u8s::LEN);
        let lit_blocks = self.lit.chunks_exact_mut(S::u8s::LEN);
        for (texels, lit) in texel_blocks.zip(lit_blocks).take(height.div_ceil(S::u8s::LEN)) {
            shuffle(simd, colours, texture.colours, S::u8s::from_slice(simd, texels)).store_slice(lit);
        }
        repeat_top(&mut self.lit, height);
        if texture.hole.is_some() {
            self.unlit[..height].copy_from_slice(&texture.column(column.u)[..height]);
            repeat_top(&mut self.unlit, height);
        }
    }
}

/// Repeats the first 32 entries of a column after its last, so that a load can run past its bottom.
#[inline(always)]
fn repeat_top(column: &mut CachedColumn, height: usize) {
    if height >= 32 {
        column.copy_within(..32, height);
    } else {
        for row in 0..32 {
            column[height + row] = column[row];
        }
    }
}

/// For each lane of a block, the part of the texture that its column shows, as a table of up to 256 texels.
struct ColumnTables {
    /// Where the table starts among the texture's texels.
    start: [i32; 16],
    length: [i32; 16],
    /// The column's `v`, counted from the start of the table.
    v: [i32; 16],
    /// A row's number is ANDed with this, so that the table repeats.
    mask: [i32; 16],
    /// A bit for each lane that has such a table, and is drawn fastest from it.
    short_lanes: u64,
}

impl ColumnTables {
    #[inline(always)]
    fn new<S: Simd>(simd: S, block: &ColumnBlock, height: usize) -> Self {
        /// A magnified column that is longer than this is lit first, unless a shuffle has 64 entries.
        const MAX_SHORT: i32 = 128;
        let repeats_by_mask = height.is_power_of_two() && height <= 256;
        let height = height as i32;
        let v = i32x16::load_array_ref(simd, &block.v);
        let step = i32x16::load_array_ref(simd, &block.step);
        let steps =
            i32x16::load_array_ref(simd, &block.bottoms) - i32x16::load_array_ref(simd, &block.tops) - 1;

        // A float shows whether the distance fits a table, even if the integer overflows.
        let distance = step.to_float::<f32x16<S>>() * steps.to_float::<f32x16<S>>();
        let first = v >> 16;
        let last = (v + step * steps) >> 16;
        let fits = distance.simd_lt(254.0 * 65_536.0) & last.simd_lt(height);

        let mut short_lanes = if repeats_by_mask { u64::MAX } else { fits.to_bitmask() };
        if const { entries_per_shuffle::<S>() < 64 } {
            short_lanes &= (steps.simd_lt(MAX_SHORT) | step.simd_ge(MAX_MAGNIFIED_STEP as i32)).to_bitmask();
        }
        let first_row = first & fits.to_vector();
        Self {
            start: *(i32x16::load_array_ref(simd, &block.u) * height + first_row),
            length: *fits.select(last - first + 1, i32x16::splat(simd, height)),
            v: *(v - (first_row << 16)),
            mask: *(fits.to_vector() | (height - 1)),
            short_lanes,
        }
    }
}

#[inline(always)]
fn colormap_row<'a>(column: &Column<'a>) -> &'a [u8; 256] {
    &column.colormap[column.shade % SHADES]
}

/// Draws a column a pixel at a time. It does not branch on holes, because that branch would often be mispredicted.
#[inline(never)]
fn draw_singly(pixels: &mut [u8], column: &Column, hole: u8) {
    let texels = &column.texture.column(column.u)[..column.texture.height];
    let colormap_row = colormap_row(column);
    let height = (texels.len() as u32) << 16;
    let mut v = column.v;
    for pixel in &mut pixels[column.rows.clone()] {
        let texel = texels[(v >> 16) as usize];
        *pixel = select_unpredictable(texel == hole, *pixel, colormap_row[usize::from(texel)]);
        v += column.step;
        if v >= height {
            v -= height;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::KernelSet;
    use crate::math::tuned::dispatch;
    use crate::sector::masked::columns::draw_masked_column;
    use crate::sector::plain;

    const PITCH: usize = 320;

    /// Draws a solid column and a masked one beside it.
    fn draw(kernels: KernelSet, solid: &Column, masked: &Column) -> [u8; 2 * PITCH] {
        let mut pixels = [7; 2 * PITCH];
        let strip = &mut Strip {
            columns: 0..2,
            height: 240,
            pitch: PITCH,
            pixels: &mut pixels,
            is_true_colour: false,
            colours: &mut [],
            z_buffer: &mut [0.0; 2 * PITCH],
            overrides: &Default::default(),
            trace: &mut Default::default(),
        };
        match kernels {
            KernelSet::Plain => {
                plain::draw_column(solid, 0.0, strip);
                draw_masked_column(masked, 0.0, strip);
            }
            KernelSet::Tuned(level) => {
                let drawer = &mut ColumnDrawer::default();
                for (column, is_masked) in [(solid, false), (masked, true)] {
                    let block = &mut ColumnBlock::default();
                    block.set(column);
                    let paint =
                        &ColumnPaint { texture: column.texture, colormap: column.colormap, is_masked };
                    dispatch!(level, simd => drawer.draw_columns(simd, strip, block, block.lanes, paint));
                }
            }
        }
        pixels
    }

    #[test]
    fn tuned_matches_plain_at_any_height_step_and_length() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut colormap = [[0; 256]; _];
        random.fill(&mut colormap[0]);
        for _ in 0..20_000 {
            let height = [1, 7, 32, 72, 128, 256, 300][random.usize(..7)];
            let colours = random.u8(1..);
            let mut cells = Vec::new();
            for _ in 0..height {
                let is_hole = random.u8(..4) == 0;
                cells.push(if is_hole { None } else { Some(random.u8(..colours)) });
            }
            let texture = &Texture::from_palette_indices(1, height as usize, &cells);

            let steps = [random.u32(..3 << 16), 1 << 16, (2 << 16) - 1, random.u32(..999)];
            let step = steps[random.usize(..4)] % (height << 16);
            let v = random.u32(..height << 16);
            let start = random.usize(..40);
            let length = random.usize(1..200);
            let solid = Column {
                x: 0,
                rows: start..start + length,
                texture,
                colormap: &colormap,
                shade: 0,
                u: 0,
                v,
                step,
            };
            let to_the_bottom = ((height << 16) - v).div_ceil(step.max(1)) as usize;
            let masked = Column { x: 1, rows: start..start + length.min(to_the_bottom), ..solid.clone() };

            let expected = draw(KernelSet::Plain, &solid, &masked);
            for kernels in KernelSet::all_tuned() {
                let case = format!("{kernels:?}, height {height}, step {step}, {length} rows");
                assert_eq!(draw(kernels, &solid, &masked), expected, "{case}");
            }
        }
    }
}
