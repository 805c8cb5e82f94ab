//! The last stage: columns of palette indices become rows of colours.
//!
//! A VGA card did this in hardware, for nothing. Here it touches every pixel
//! and writes four bytes for each, so it is the floor under any frame's time.

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32};
use fearless_simd_macros::simd;

use super::Twin;

/// The side of the squares that are turned from columns into rows.
pub const TILE: usize = 16;
/// The rows that are resolved together: one cache line of each column.
pub const BAND: usize = 64;

/// Up to [`BAND`] rows of a frame.
pub struct Band<'a> {
    /// The frame's indices, from the band's first row on.
    pub indices: &'a [u8],
    pub pitch: usize,
    pub width: usize,
    pub pixels: &'a mut [u32],
}

#[inline(never)]
pub fn resolve(twin: Twin, band: Band, palette: &[u32; 256], scratch: &mut Vec<u8>) {
    match twin {
        Twin::Plain => resolve_plain(band, palette),
        Twin::Tuned(level) => dispatch!(level, simd => resolve_tuned(simd, band, palette, scratch)),
    }
}

fn resolve_plain(band: Band, palette: &[u32; 256]) {
    for (y, row) in band.pixels.chunks_exact_mut(band.width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = palette[usize::from(band.indices[x * band.pitch + y])];
        }
    }
}

/// Turns the band into rows while it is still one byte a pixel, then writes the colours in one stream.
#[simd]
fn resolve_tuned<S: Simd>(simd: S, band: Band, palette: &[u32; 256], rows: &mut Vec<u8>) {
    // The extra line keeps a width such as 1024 from mapping all rows to one cache set.
    let stride = band.width.next_multiple_of(TILE) + 64;
    let height = band.pixels.len() / band.width;
    rows.resize(stride * BAND, 0);
    for x in (0..band.width).step_by(TILE) {
        for y in (0..height).step_by(TILE) {
            transpose(
                simd,
                &band.indices[x * band.pitch + y..],
                band.pitch,
                &mut rows[y * stride + x..],
                stride,
            );
        }
    }
    for (indices, pixels) in rows.chunks_exact(stride).zip(band.pixels.chunks_exact_mut(band.width)) {
        let (runs, rest) = pixels.as_chunks_mut::<32>();
        for (pixels, indices) in runs.iter_mut().zip(indices.as_chunks::<32>().0) {
            if u8x32::from_slice(simd, indices).simd_eq(indices[0]).all_true() {
                *pixels = [palette[usize::from(indices[0])]; 32];
            } else {
                look_up(indices, pixels, palette);
            }
        }
        look_up(&indices[runs.len() * 32..], rest, palette);
    }
}

#[inline(always)]
fn look_up(indices: &[u8], pixels: &mut [u32], palette: &[u32; 256]) {
    for (pixel, &index) in pixels.iter_mut().zip(indices) {
        *pixel = palette[usize::from(index)];
    }
}

/// Interleaving the first eight vectors with the last eight rotates each byte's
/// 8-bit address by one place. Four times over swaps its row and its column.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &[u8], from_pitch: usize, to: &mut [u8], to_pitch: usize) {
    let mut lines = [u8x16::splat(simd, 0); TILE];
    for (i, line) in lines.iter_mut().enumerate() {
        *line = u8x16::from_slice(simd, &from[i * from_pitch..][..TILE]);
    }
    for _ in 0..4 {
        let before = lines;
        for i in 0..TILE / 2 {
            (lines[2 * i], lines[2 * i + 1]) = before[i].interleave(before[i + TILE / 2]);
        }
    }
    for (i, line) in lines.iter().enumerate() {
        line.store_slice(&mut to[i * to_pitch..][..TILE]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Frame;

    #[test]
    fn tuned_matches_plain_at_odd_sizes() {
        let palette = std::array::from_fn(|index| index as u32 * 0x01_03_07);
        let mut random = fastrand::Rng::with_seed(4);
        for (width, height) in [(1, 1), (15, 17), (33, 64), (130, 50)] {
            let mut frame = Frame::new(width, height).unwrap();
            let noisy = frame.indices.len().min(40 * frame.pitch());
            random.fill(&mut frame.indices[..noisy]);
            let resolved = |twin| {
                let mut pixels = vec![0; width * height];
                let band = Band { indices: &frame.indices, pitch: frame.pitch(), width, pixels: &mut pixels };
                resolve(twin, band, &palette, &mut Vec::new());
                pixels
            };
            for twin in Twin::all_tuned() {
                assert_eq!(resolved(twin), resolved(Twin::Plain), "{twin:?} at {width}x{height}");
            }
        }
    }
}
