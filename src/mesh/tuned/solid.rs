//! The shader for solid colours. All 32 shades of a colour fit in two registers, so lighting is a byte shuffle.

use fearless_simd::{i8x16, mask8x16, prelude::*, u8x16};
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::shader::{ColumnShader, PixelBlock, TriangleColumn, load_block, store_block, to_bytes};
use crate::frame::Strip;
use crate::math::tuned::{load, store};
use crate::palette::SHADES;

const DARKEST: i8 = SHADES as i8 - 1;

struct SolidShader<'a, const HAS_LONG_COLUMNS: bool> {
    /// The palette index of the colour at each shade. It is there twice, to fill the widest vector.
    ramp: [u8; 2 * SHADES],
    strip: Strip<'a>,
}

impl<const HAS_LONG_COLUMNS: bool> SolidShader<'_, HAS_LONG_COLUMNS> {
    /// The depth test and the depth write. Returns the whole shades of the pixels that pass, and -1 for the others.
    #[inline(always)]
    fn test_depth<S: Simd>(&mut self, block: PixelBlock<S>, thresholds: S::f32s) -> S::i32s {
        let passes = block.test_depth(self.strip.z_buffer, true);
        passes.select(dithered_shades(&block, thresholds), S::i32s::splat(thresholds.token(), -1))
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, column: &mut TriangleColumn<S>) {
        let simd = column.dy.token();
        let block = column.next_block();
        let passes = byte_mask(simd, block.test_depth(self.strip.z_buffer, true));
        let shades = dithered_shades(&block, column.thresholds).min(i32::from(DARKEST));
        // Only the low byte of each lane is used.
        let colours = low_bytes(simd, self.colours_of(shades.bitcast::<S::u8s>()).bitcast());

        let old = load_block(simd, self.strip.pixels, block.places.start);
        store_block(passes.select(colours, old), self.strip.pixels, block.places.start);
    }

    #[inline(always)]
    fn colours_of<S: Simd, V: SimdBase<S, Element = u8, ByteVector = V>>(&self, shades: V) -> V {
        let simd = shades.token();
        let table: V = load(simd, &self.ramp, 0);
        if V::LEN >= SHADES {
            table.swizzle_dyn(shades)
        } else {
            table.concat_swizzle_dyn(load::<S, V>(simd, &self.ramp, V::LEN % SHADES), shades)
        }
    }

    /// The pixels of four blocks fill a vector of bytes.
    #[inline(always)]
    fn draw_four_blocks<S: Simd>(&mut self, column: &mut TriangleColumn<S>) {
        let simd = column.dy.token();
        let place = column.places.start;
        let first = self.test_depth(column.next_block(), column.thresholds);
        let second = self.test_depth(column.next_block(), column.thresholds);
        let third = self.test_depth(column.next_block(), column.thresholds);
        let fourth = self.test_depth(column.next_block(), column.thresholds);
        let shades = to_bytes::<S>([first, second, third, fourth]);

        let colours = self.colours_of(shades.min(DARKEST).cast_unsigned());
        let old: S::u8s = load(simd, self.strip.pixels, place);
        store(shades.simd_lt(0).select(old, colours), self.strip.pixels, place);
    }
}

impl<S: Simd, const HAS_LONG_COLUMNS: bool> ColumnShader<S> for SolidShader<'_, HAS_LONG_COLUMNS> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        loop {
            if HAS_LONG_COLUMNS && column.is_long() {
                self.draw_four_blocks(&mut column);
            } else {
                self.draw_block(&mut column);
            }
            if column.is_done() {
                break;
            }
        }
    }
}

#[simd]
#[inline(never)]
pub fn draw_solid<S: Simd>(
    simd: S,
    list: &ColumnList,
    has_long_columns: bool,
    ramp: &[u8; SHADES],
    strip: &mut Strip,
) {
    let ramp = bytemuck::cast([*ramp; 2]);
    let strip = strip.borrowed();
    if has_long_columns {
        list.draw(simd, &mut SolidShader::<true> { ramp, strip });
    } else {
        list.draw(simd, &mut SolidShader::<false> { ramp, strip });
    }
}

/// The whole shades of a block. They are not negative, but may be past the darkest.
#[inline(always)]
fn dithered_shades<S: Simd>(block: &PixelBlock<S>, thresholds: S::f32s) -> S::i32s {
    let shades = block.interpolants.shades_over_depth[0] * block.interpolants.inv_depth.recip();
    (shades + thresholds).to_int::<S::i32s>().max(0)
}

/// A mask of pixels, for their bytes.
#[inline(always)]
fn byte_mask<S: Simd>(simd: S, mask: S::mask32s) -> mask8x16<S> {
    // A mask of AVX-512 has one bit for each lane, whatever the size of the lanes.
    if S::i32s::LEN == 16 {
        mask8x16::from_bitmask(simd, mask.to_bitmask())
    } else {
        low_bytes(simd, mask.to_vector()).bitcast::<i8x16<S>>().simd_lt(0)
    }
}

/// The low byte of each lane. They repeat if there are fewer than sixteen.
#[inline(always)]
fn low_bytes<S: Simd>(simd: S, values: S::i32s) -> u8x16<S> {
    let low_byte = if cfg!(target_endian = "little") { 0 } else { 3 };
    let indices = S::u8s::from_fn(simd, |lane| ((4 * lane + low_byte) % S::u8s::LEN) as u8);
    load(simd, values.bitcast::<S::u8s>().swizzle_dyn(indices).as_slice(), 0)
}
