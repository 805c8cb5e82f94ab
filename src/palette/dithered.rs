//! Showing true colours in a palette, by an ordered dither.
//!
//! An **inverse colormap** gives the nearest palette colour to any colour. That is a pixel's first choice. Half of the
//! pixels then push their colour further away from the first choice, and look it up again:
//!
//! ```text
//! first  = inverse[colour]
//! result = inverse[first + (colour - first) * gain]        gain = 0.5 / threshold, from 1 to 2.75
//! ```
//!
//! A colour that is a quarter of the way from one palette colour to the next passes the halfway point where its threshold
//! is under a quarter, so a quarter of its pixels get the second colour. The pattern is thus only as strong as the
//! palette is sparse there, and a colour that the palette has is not dithered at all.

use super::colours::Palette;
use super::quantise::Histogram;
use super::rgb::{BINS, Rgb, mix, pack, unpack};
use crate::math::sort_by_key;

/// Pixels go through each step in runs of this many, which lets the compiler use SIMD instructions for the arithmetic.
const RUN: usize = 64;
/// A gain of 1. Gains are whole numbers of sixteenths.
const UNIT_GAIN: i32 = 16;
/// The number of colours in one bin.
const COLOURS_PER_BIN: usize = 64;

/// The gains of a run of pixels in one row. The dither's pattern must repeat within a run.
pub struct DitherGains([i32; RUN]);

impl DitherGains {
    /// `threshold` gives the threshold of each column, between 0 and 1.
    pub fn new(threshold: impl Fn(usize) -> f32) -> Self {
        /// A gain of 3 would push a colour that is halfway to the next one on to the one after that. The price is that a
        /// colour under a fifth of the way is not dithered.
        const MAX_GAIN: f32 = 2.75;
        let gain = |x: usize| (0.5 / threshold(x)).clamp(1.0, MAX_GAIN);
        Self(std::array::from_fn(|x| (gain(x) * UNIT_GAIN as f32).round() as i32))
    }
}

/// A palette, with the tables that dither to it.
pub struct DitheredPalette {
    colours: [Rgb; 256],
    /// The inverse colormap: the nearest palette index for each bin.
    indices: Box<[u8; BINS]>,
    /// The same colours as `0xNNRRGGBB`. `NN` is 0, unless the bin holds several palette colours. Then it is the number of
    /// the bin's entry in `crowded_bins`.
    first_choices: Box<[u32; BINS]>,
    /// For each colour of such a bin, its palette index if it has one. Entry 0 has none.
    crowded_bins: Vec<[Option<u8>; COLOURS_PER_BIN]>,
}

impl DitheredPalette {
    pub fn new(palette: &Palette) -> Self {
        let pixels = palette.colours.map(pack);
        let mut indices = palette.inverse_colormap().to_vec();

        // A bin that holds a palette colour gives that one, so that the colour stays as it is.
        for (index, pixel) in (0..=u8::MAX).zip(pixels) {
            indices[bin_of_pixel(pixel)] = index;
        }
        let mut first_choices: Vec<u32> = indices.iter().map(|&index| pixels[usize::from(index)]).collect();

        let bin_of_index = |&index: &u8| bin_of_pixel(pixels[usize::from(index)]);
        let mut by_bin: Vec<u8> = (0..=u8::MAX).collect();
        sort_by_key(&mut by_bin, bin_of_index);
        let mut crowded_bins = vec![[None; COLOURS_PER_BIN]];
        for residents in by_bin.chunk_by(|index, next| bin_of_index(index) == bin_of_index(next)) {
            let mut index_of_place = [None; COLOURS_PER_BIN];
            for &index in residents {
                index_of_place[place_in_bin(pixels[usize::from(index)])] = Some(index);
            }
            if index_of_place.iter().flatten().count() > 1 {
                first_choices[bin_of_index(&residents[0])] |= (crowded_bins.len() as u32) << 24;
                crowded_bins.push(index_of_place);
            }
        }
        Self {
            colours: palette.colours,
            indices: indices.try_into().expect("there is an index for each bin"),
            first_choices: first_choices.try_into().expect("there is a colour for each bin"),
            crowded_bins,
        }
    }

    /// The palette that best shows some `0x00RRGGBB` pixels, and less well the colours of a `usual` palette. If that has
    /// all of the pixels' colours, it is kept.
    pub fn for_pixels(mut pixels: Vec<u32>, usual: &Palette) -> Self {
        /// The weight of the usual palette, where that of the pixels is 1.
        const USUAL_WEIGHT: f32 = 0.05;

        let mut usual_pixels = usual.colours.map(pack);
        sort_by_key(&mut usual_pixels, |&pixel| pixel);
        if pixels.iter().all(|pixel| usual_pixels.binary_search(pixel).is_ok()) {
            return Self::new(usual);
        }

        // A bin's weight is the square root of its count, so that a small bright thing keeps its hue.
        sort_by_bin(&mut pixels);
        let mut histogram = Histogram::default();
        let mut total_weight = 0.0;
        for members in pixels.chunk_by(|&first, &second| bin_of_pixel(first) == bin_of_pixel(second)) {
            let weight = (members.len() as f32).sqrt();
            histogram.add(mean_colour(members), weight);
            total_weight += weight;
        }
        for colour in usual.colours {
            histogram.add(colour, total_weight * USUAL_WEIGHT / 256.0);
        }

        // The commonest colour is kept exactly, so that a plain background stays plain.
        let commonest = pixels.chunk_by(u32::eq).max_by_key(|run| run.len()).map_or(0, |run| run[0]);
        let mut colours = vec![unpack(commonest)];
        colours.extend(histogram.quantise(255));

        // The inverse colormap gives only one colour of a bin. Repeating the others fills the palette without adding black.
        let mut is_taken = vec![false; BINS];
        colours.retain(|&colour| !std::mem::replace(&mut is_taken[bin_of_pixel(pack(colour))], true));
        let repeated: Vec<Rgb> = colours.into_iter().cycle().take(256).collect();
        Self::new(&Palette::new(&repeated))
    }

    /// The pixel for each palette index, while an `amount` of a `target` colour, from 0 to 1, is blended into the screen.
    pub fn faded(&self, target: Rgb, amount: f32) -> [u32; 256] {
        self.colours.map(|colour| pack(mix(colour, target, amount)))
    }

    /// Dithers a row of pixels to palette indices, and replaces each by the pixel that is `shown` for its index.
    #[inline(always)]
    pub fn dither_row(&self, row: &mut [u32], gains: &DitherGains, shown: &[u32; 256]) {
        let (runs, tail) = row.as_chunks_mut();
        let mut padded_tail = [0; RUN];
        padded_tail[..tail.len()].copy_from_slice(tail);
        let last_run = if tail.is_empty() { None } else { Some(&mut padded_tail) };
        for run in runs.iter_mut().chain(last_run) {
            self.dither_run(run, gains, shown);
        }
        tail.copy_from_slice(&padded_tail[..tail.len()]);
    }

    #[inline(always)]
    fn dither_run(&self, run: &mut [u32; RUN], gains: &DitherGains, shown: &[u32; 256]) {
        let mut bins = [0; RUN];
        for x in 0..RUN {
            bins[x] = bin_of_pixel(run[x]) as u32;
        }
        let mut first_choices = [0; RUN];
        for x in 0..RUN {
            first_choices[x] = self.first_choices[bins[x] as usize % BINS];
        }
        for x in 0..RUN {
            bins[x] = bin_of_pixel(pushed(run[x], first_choices[x], gains.0[x])) as u32;
        }

        let has_crowded_bin =
            first_choices.iter().fold(0, |bits, first_choice| bits | first_choice) >> 24 != 0;
        for x in 0..RUN {
            let mut index = self.indices[bins[x] as usize % BINS];
            if has_crowded_bin {
                let exact = self.crowded_bins[first_choices[x] as usize >> 24][place_in_bin(run[x])];
                index = exact.unwrap_or(index);
            }
            run[x] = shown[usize::from(index)];
        }
    }
}

/// A pixel, moved away from its `first_choice` until it is `gain` sixteenths as far.
#[inline(always)]
fn pushed(pixel: u32, first_choice: u32, gain: i32) -> u32 {
    let mut result = 0;
    for shift in [0, 8, 16] {
        let wanted = (pixel >> shift & 255) as i32;
        let first = (first_choice >> shift & 255) as i32;
        let channel = (first * UNIT_GAIN + (wanted - first) * gain + UNIT_GAIN / 2) >> UNIT_GAIN.ilog2();
        result |= (channel.clamp(0, 255) as u32) << shift;
    }
    result
}

/// The number of a pixel's bin: the top six bits of each channel.
#[inline(always)]
fn bin_of_pixel(pixel: u32) -> usize {
    ((pixel >> 6 & 0x3f000) | (pixel >> 4 & 0xfc0) | (pixel >> 2 & 0x3f)) as usize
}

/// Which of its bin's colours a pixel has: the low two bits of each channel.
#[inline(always)]
fn place_in_bin(pixel: u32) -> usize {
    ((pixel >> 12 & 0x30) | (pixel >> 6 & 0xc) | (pixel & 0x3)) as usize
}

/// Sorts pixels by their bins, and those of one bin by their values.
fn sort_by_bin(pixels: &mut [u32]) {
    let key_of = |&pixel: &u32| (bin_of_pixel(pixel) as u64) << 32 | u64::from(pixel);
    let mut keys: Vec<u64> = pixels.iter().map(key_of).collect();
    keys.sort_unstable();
    for (pixel, key) in pixels.iter_mut().zip(keys) {
        *pixel = key as u32;
    }
}

fn mean_colour(pixels: &[u32]) -> Rgb {
    std::array::from_fn(|channel| {
        let sum: usize = pixels.iter().map(|&pixel| usize::from(unpack(pixel)[channel])).sum();
        ((sum + pixels.len() / 2) / pixels.len()) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sixteen pixels of one colour, dithered with sixteen different thresholds.
    fn dithered(palette: &DitheredPalette, colour: Rgb) -> [Rgb; 16] {
        let mut row = [pack(colour); 16];
        let gains = DitherGains::new(|x| ((x % 16) as f32 + 0.5) / 16.0);
        palette.dither_row(&mut row, &gains, &palette.faded([0; 3], 0.0));
        row.map(unpack)
    }

    #[test]
    fn a_palette_colour_stays_as_it_is_however_near_it_is_to_another() {
        let mut random = fastrand::Rng::with_seed(5);
        let colours: Vec<Rgb> =
            (0..256).map(|_| [random.u8(..30), random.u8(..20), random.u8(240..)]).collect();
        let palette = DitheredPalette::new(&Palette::new(&colours));
        assert!(palette.crowded_bins.len() > 20);
        for colour in colours {
            assert_eq!(dithered(&palette, colour), [colour; 16]);
        }
    }

    #[test]
    fn a_grey_between_two_others_is_kept_on_the_mean() {
        let greys: Vec<Rgb> = (0..8).map(|step| [32 * step; 3]).collect();
        let palette = DitheredPalette::new(&Palette::new(&greys));
        for grey in 0..=224 {
            let shown = dithered(&palette, [grey; 3]).map(|colour| colour[0]);
            let mean = shown.map(f32::from).iter().sum::<f32>() / 16.0;
            assert!((mean - f32::from(grey)).abs() <= 32.0 / 5.0, "{grey}: {shown:?}");
            assert!(shown.iter().all(|shown| shown.abs_diff(grey) < 32), "{grey}: {shown:?}");
        }
    }
}
