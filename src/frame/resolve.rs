//! A strip's last stage: columns of palette indices become rows of colours.
//!
//! A VGA card did this in hardware, for nothing. Here it touches every pixel
//! and writes four bytes for each, so it is the floor under any frame's time.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x32};
use fearless_simd_macros::simd;

use super::{Strip, TILE, Twin, transpose};
use crate::palette::Palette;
use crate::view::Rect;

/// Where a strip's colours go.
pub struct Target<'a, 'b> {
    /// The strip's part of each row of the frame.
    pub rows: &'a mut [&'b mut [u32]],
    pub palette: &'a Palette,
    /// The part of the strip that holds indices, in whole tiles. The rest is `background`.
    pub drawn: Rect,
    pub background: u8,
}

#[inline(never)]
pub fn resolve(twin: Twin, strip: &mut Strip, target: Target, scratch: &mut Vec<[u8; TILE]>) {
    match twin {
        Twin::Plain => resolve_plain(strip, target),
        Twin::Tuned(level) => dispatch!(level, simd => resolve_tuned(simd, strip, target, scratch)),
    }
}

fn resolve_plain(strip: &mut Strip, Target { rows, palette, drawn, background }: Target) {
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, pixel) in strip.columns.clone().zip(row.iter_mut()) {
            let index = if drawn.columns.contains(&x) && drawn.rows.contains(&y) {
                strip.pixels(x)[y]
            } else {
                background
            };
            *pixel = palette.pixels[usize::from(index)];
        }
    }
}

/// Turns sixteen rows at a time while they are still one byte a pixel, and looks up their colours in pairs.
#[simd]
#[inline(never)]
fn resolve_tuned<S: Simd>(
    simd: S,
    strip: &Strip,
    Target { rows, palette, drawn, background }: Target,
    band: &mut Vec<[u8; TILE]>,
) {
    let within = |x: usize| x.saturating_sub(strip.columns.start);
    let (columns, pitch) = (strip.pixels.as_chunks().0, strip.pitch / TILE);
    let (background, stride) =
        (palette.pixels[usize::from(background)], strip.columns.len().div_ceil(TILE) | 1);
    band.resize(stride * TILE, [0; TILE]);
    let are_apart = matches!(rows, [first, second, ..] if first.as_ptr_range().end != second.as_ptr());
    for y in 0..rows.len() {
        let shown: Range<usize> = if drawn.rows.contains(&y) {
            within(drawn.columns.start)..within(drawn.columns.end)
        } else {
            0..0
        };
        if y % TILE == 0 {
            for x in shown.start / TILE..shown.end.div_ceil(TILE) {
                transpose(simd, &columns[x * TILE * pitch + y / TILE..], pitch, &mut band[x..], stride);
            }
        }
        // A strip's rows are too far apart for the processor to see the next one coming.
        if let Some(later) = rows.get(y + 3).filter(|_| are_apart) {
            later.iter().step_by(16).chain(later.last()).for_each(prefetch);
        }
        let (row, indices) = (&mut *rows[y], band[y % TILE * stride..].as_flattened());
        row[..shown.start].fill(background);
        row[shown.end..].fill(background);
        look_up(simd, &indices[shown.clone()], &mut row[shown], palette);
    }
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, indices: &[u8], pixels: &mut [u32], palette: &Palette) {
    let (runs, rest) = pixels.as_chunks_mut::<32>();
    for (pixels, indices) in runs.iter_mut().zip(indices.as_chunks::<32>().0) {
        if u8x32::from_slice(simd, indices).simd_eq(indices[0]).all_true() {
            *pixels = [palette.pixels[usize::from(indices[0])]; 32];
            continue;
        }
        // The table of pairs is large, but a picture uses little of it.
        for (two, &pair) in pixels.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            *two = palette.pairs[usize::from(u16::from_le_bytes(pair))];
        }
    }
    for (pixel, &index) in rest.iter_mut().zip(&indices[runs.len() * 32..]) {
        *pixel = palette.pixels[usize::from(index)];
    }
}

/// Asks for a pixel's cache line ahead of time, on processors where Rust has a way to.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "docs/performance.md has what it gains"))]
fn prefetch(_pixel: &u32) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            std::ptr::from_ref(_pixel).cast(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuned_matches_plain_at_odd_sizes() {
        let palette = Palette::new(&Vec::from_iter((0..=255).map(|index| [index, !index, index / 2])));
        let mut random = fastrand::Rng::with_seed(4);
        for (width, height, first) in [(1, 1, 0), (15, 17, 0), (33, 64, 16), (130, 50, 16), (130, 50, 0)] {
            let (pitch, mut indices) = (Strip::pitch_for(height), vec![0; 144 * Strip::pitch_for(height)]);
            random.fill(&mut indices[..40 * pitch]);
            let mut resolved = |twin| {
                let mut pixels = vec![0; width * height];
                let mut strip =
                    Strip { columns: 32..32 + width, height, pitch, pixels: &mut indices, nearness: &mut [] };
                let drawn = Rect { columns: 32 + first..32 + width, rows: first..height };
                let target = Target {
                    rows: &mut Vec::from_iter(pixels.chunks_mut(width)),
                    palette: &palette,
                    drawn,
                    background: 9,
                };
                resolve(twin, &mut strip, target, &mut Vec::new());
                pixels
            };
            for twin in Twin::all_tuned() {
                assert_eq!(resolved(twin), resolved(Twin::Plain), "{twin:?} at {width}x{height}");
            }
        }
    }
}
