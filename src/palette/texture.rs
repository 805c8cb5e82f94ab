//! Pictures of one byte a texel, stored column by column, as walls are drawn.

use std::collections::HashMap;
use std::ops::Range;

use super::Rgb;
use super::reduce::{Finder, Histogram};

/// One of a picture's own colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swatch {
    pub colour: Rgb,
    /// Its claim on the scene's palette. A picture's shares add up to 1.
    pub share: f32,
}

impl Swatch {
    /// Shares go by the square root of the counts, so that a small bright detail keeps its hue.
    pub fn from_counts(colours: &[Rgb], counts: &[u64]) -> Vec<Self> {
        let claim = |count: &u64| (*count as f32).sqrt();
        let total = counts.iter().map(claim).sum::<f32>().max(1.0);
        colours
            .iter()
            .zip(counts)
            .map(|(&colour, count)| Self { colour, share: claim(count) / total })
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub width: usize,
    pub height: usize,
    /// Column by column, then [`Self::PADDING`] spare bytes.
    pub texels: Vec<u8>,
    /// What the texels index. Empty if they index the palette of a WAD.
    pub swatches: Vec<Swatch>,
    pub has_holes: bool,
    /// The runs of opaque rows in every column. Doom calls them posts.
    posts: Vec<Range<u16>>,
    /// Where each column's posts start, and where the last one's end.
    first_post: Vec<u32>,
}

impl Texture {
    /// The longest side. Q16.16 must hold a row number and a step as large.
    pub const MAX_SIDE: usize = 8192;
    /// Lets a vector load start at the last texel.
    pub const PADDING: usize = 32;
    /// The texel of a hole in a picture with colours of its own.
    pub const HOLE: u8 = 255;

    /// A texture from texels in column order, where `None` is a hole.
    pub fn from_columns(width: usize, height: usize, cells: &[Option<u8>], swatches: Vec<Swatch>) -> Self {
        let hole = if swatches.is_empty() { 0 } else { Self::HOLE };
        let texels = cells.iter().map(|cell| cell.unwrap_or(hole)).chain([0; Self::PADDING]).collect();
        let (mut posts, mut first_post) = (Vec::new(), vec![0]);
        for column in cells.chunks_exact(height) {
            let mut row = 0;
            for run in column.chunk_by(|a, b| a.is_some() == b.is_some()) {
                let rows = row..row + run.len() as u16;
                row = rows.end;
                if run[0].is_some() {
                    posts.push(rows);
                }
            }
            first_post.push(posts.len() as u32);
        }
        let has_holes = posts.len() != width || posts.iter().any(|post| post.len() != height);
        Self { width, height, texels, swatches, has_holes, posts, first_post }
    }

    /// A texture from RGBA pixels in row order, reduced to 255 colours. Alpha under a half is a hole.
    pub fn from_rgba(width: usize, height: usize, pixels: &[[u8; 4]]) -> Self {
        // Six bits a channel bound the work for a photograph. Each bin keeps its true mean.
        let bin_of =
            |[r, g, b, _]: [u8; 4]| usize::from(r / 4) << 12 | usize::from(g / 4) << 6 | usize::from(b / 4);
        let is_opaque = |pixel: &[u8; 4]| pixel[3] >= 128;
        let mut bins: HashMap<usize, [u64; 4]> = HashMap::new();
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| is_opaque(&run[0])) {
            let [red, green, blue, _] = run[0];
            for (sum, part) in bins.entry(bin_of(run[0])).or_default().iter_mut().zip([red, green, blue, 1]) {
                *sum += u64::from(part) * run.len() as u64;
            }
        }
        let mean = |sums: &[u64; 4]| [0, 1, 2].map(|channel| ((sums[channel] + sums[3] / 2) / sums[3]) as u8);

        let mut histogram = Histogram::default();
        for sums in bins.values() {
            histogram.add(mean(sums), (sums[3] as f32).sqrt());
        }
        let mut colours = histogram.reduce(255);
        if colours.is_empty() {
            colours.push([0; 3]);
        }
        let (finder, mut counts, mut texel_of_bin) = (Finder::new(&colours), [0; 256], vec![0; 1 << 18]);
        for (&bin, sums) in &bins {
            texel_of_bin[bin] = finder.nearest(mean(sums));
            counts[usize::from(texel_of_bin[bin])] += sums[3];
        }
        let in_column_order = (0..width).flat_map(|x| pixels[x..].iter().step_by(width));
        let cells: Vec<_> =
            in_column_order.map(|pixel| is_opaque(pixel).then(|| texel_of_bin[bin_of(*pixel)])).collect();
        Self::from_columns(width, height, &cells, Swatch::from_counts(&colours, &counts))
    }

    /// One texel of one colour.
    pub fn plain(colour: Rgb) -> Self {
        Self::from_columns(1, 1, &[Some(0)], vec![Swatch { colour, share: 1.0 }])
    }

    /// Column `x` and everything after it, so at least [`Self::PADDING`] bytes more.
    #[inline]
    pub fn column(&self, x: usize) -> &[u8] {
        &self.texels[x * self.height..]
    }

    #[inline]
    pub fn posts(&self, x: usize) -> &[Range<u16>] {
        &self.posts[self.first_post[x] as usize..self.first_post[x + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_columns_and_holes_split_posts() {
        let (red, blue, hole) = ([255, 0, 0, 255], [0, 0, 255, 255], [9, 9, 9, 0]);
        let texture = Texture::from_rgba(2, 3, &[red, blue, hole, blue, blue, red]);
        let colour = |x: usize, y: usize| texture.swatches[usize::from(texture.column(x)[y])].colour;
        assert_eq!([colour(0, 0), colour(0, 2), colour(1, 2)], [[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
        assert_eq!(texture.column(0)[1], Texture::HOLE);
        assert_eq!(texture.posts(0), [0..1, 2..3]);
        assert!(texture.has_holes && texture.posts(1).len() == 1);
    }
}
