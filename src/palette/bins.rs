//! Sorting a picture's pixels into bins by colour, before it is quantised.

use super::rgb::{BINS, Rgb, Rgba, bin_of, is_opaque};

/// The pixels of a picture whose colours are in one bin.
#[derive(Default)]
pub struct ColourBin {
    /// The sums of the pixels' red, green and blue.
    sums: [u64; 3],
    /// The number of pixels.
    pub count: u64,
}

impl ColourBin {
    pub fn mean(&self) -> Rgb {
        self.sums.map(|sum| ((sum + self.count / 2) / self.count) as u8)
    }
}

/// A picture's opaque colours, sorted into bins of six bits a channel. That limits the work for a photograph.
pub struct BinnedColours {
    /// The bins that are in use.
    pub bins: Vec<ColourBin>,
    /// For every possible bin, its place in `bins`, counted from 1. It is 0 for a bin that is not in use.
    places: Vec<u32>,
}

impl BinnedColours {
    pub fn new(pixels: &[Rgba]) -> Self {
        let mut bins = Vec::new();
        let mut places = vec![0; BINS];
        for run in pixels.chunk_by(|pixel, next| pixel == next) {
            let pixel = run[0];
            if !is_opaque(pixel) {
                continue;
            }
            let place = &mut places[bin_of(pixel)];
            if *place == 0 {
                bins.push(ColourBin::default());
                *place = bins.len() as u32;
            }
            let bin = &mut bins[*place as usize - 1];
            bin.count += run.len() as u64;
            for (sum, channel) in bin.sums.iter_mut().zip(pixel) {
                *sum += u64::from(channel) * run.len() as u64;
            }
        }
        Self { bins, places }
    }

    /// The index in `bins` for one of the picture's opaque pixels.
    pub fn index_of(&self, pixel: Rgba) -> usize {
        self.places[bin_of(pixel)] as usize - 1
    }

    /// The weight of each bin: that of its `uses`, or else its number of pixels if no opaque pixel is used.
    pub fn weights(&self, pixels: &[Rgba], uses: &[(usize, u64)]) -> Vec<u64> {
        if !uses.iter().any(|&(index, _)| is_opaque(pixels[index])) {
            return self.bins.iter().map(|bin| bin.count).collect();
        }
        let mut weights = vec![0; self.bins.len()];
        for &(index, weight) in uses {
            if is_opaque(pixels[index]) {
                weights[self.index_of(pixels[index])] += weight;
            }
        }
        weights
    }
}
