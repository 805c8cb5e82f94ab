//! Textures with one byte per texel. They are stored column by column, because walls are drawn as columns.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Rgb;
use super::quantise::{Histogram, NearestColour};

/// One of a picture's own colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swatch {
    pub colour: Rgb,
    /// Its weight when the scene's palette is chosen. A texture's shares add up to 1.
    pub share: f32,
}

impl Swatch {
    /// The mean of some colours, weighted by their shares.
    pub fn mean(swatches: &[Self]) -> Rgb {
        let total = swatches.iter().map(|own| own.share).sum::<f32>().max(f32::MIN_POSITIVE);
        let sum = |channel: usize| {
            swatches.iter().map(|own| f32::from(own.colour[channel]) * own.share).sum::<f32>()
        };
        [0, 1, 2].map(|channel| (sum(channel) / total).round() as u8)
    }

    /// Shares are proportional to the square roots of the counts, so that a small bright detail keeps its hue.
    pub fn from_counts(colours: &[Rgb], counts: &[u64]) -> Vec<Self> {
        let weights = counts.iter().map(|&count| (count as f32).sqrt());
        let total = weights.clone().sum::<f32>().max(1.0);
        colours.iter().zip(weights).map(|(&colour, weight)| Self { colour, share: weight / total }).collect()
    }
}

/// The number of a pixel's colour at six bits a channel.
pub(super) fn bin_of([red, green, blue, _]: [u8; 4]) -> usize {
    usize::from(red / 4) << 12 | usize::from(green / 4) << 6 | usize::from(blue / 4)
}

/// What a texture or a voxel model holds at one place.
#[derive(Clone, Copy)]
pub struct Texel {
    /// One of its own colours. A colormap turns this into a palette index.
    pub number: u8,
    /// Whether it is transparent.
    pub is_hole: bool,
    /// The column and row, or the voxel's cell, for the X-ray.
    pub place: [u16; 3],
}

/// A texel is an index into the texture's own colours, and a colormap maps it to a palette index.
///
/// Clones share their texels.
#[derive(Clone, Debug)]
pub struct Texture {
    pub width: usize,
    pub height: usize,
    /// Column by column, then [`Self::PADDING`] spare bytes.
    pub texels: Arc<[u8]>,
    /// How many different texels there can be, the hole included.
    pub colours: usize,
    /// The texel that stands for a hole, if there are any. It is never 255.
    pub hole: Option<u8>,
    /// Each texel's colour, unless the picture is a WAD's.
    pub swatches: Vec<Swatch>,
    /// Each texel's palette index, if the picture was made in the palette's own colours, as a WAD's are.
    pub palette_indices: Vec<u8>,
    /// In each column, from the first opaque row to the last.
    pub extents: Arc<[Range<u16>]>,
    /// The cache of [`Self::patches`].
    pub(super) patches: OnceLock<Arc<[[u8; 4]]>>,
    /// Its mipmaps, from level 1.
    pub(super) levels: OnceLock<Arc<[Self]>>,
}

impl Texture {
    /// The greatest width or height. A row number plus a step of this size must fit Q16.16.
    pub const MAX_SIDE: usize = 8192;
    /// Lets a table of 256 entries start at the last texel.
    pub const PADDING: usize = 256;
    /// Leaves room for a hole, and keeps 255 free to mean "there is no hole".
    const MAX_COLOURS: usize = 254;

    /// `cells` are in column order. `None` is a hole, and every other value is less than `colours`.
    pub(super) fn from_columns(width: usize, height: usize, cells: &[Option<u8>], colours: usize) -> Self {
        let hole = cells.contains(&None).then_some(colours as u8);
        let texels = cells.iter().map(|cell| cell.unwrap_or(colours as u8));
        let extent = |column: &[Option<u8>]| {
            let end = column.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            column.iter().position(Option::is_some).unwrap_or(0) as u16..end as u16
        };
        Self {
            width,
            height,
            texels: texels.chain([0; Self::PADDING]).collect(),
            colours: colours + usize::from(hole.is_some()),
            hole,
            swatches: Vec::new(),
            palette_indices: Vec::new(),
            extents: cells.chunks_exact(height).map(extent).collect(),
            patches: OnceLock::new(),
            levels: OnceLock::new(),
        }
    }

    /// A texture from indices into a WAD's palette, in column order.
    pub fn from_palette_indices(width: usize, height: usize, cells: &[Option<u8>]) -> Self {
        let mut counts = [0; 256];
        cells.iter().flatten().for_each(|&index| counts[usize::from(index)] += 1);
        let mut palette_indices: Vec<u8> =
            (0..=255).filter(|&index| counts[usize::from(index)] > 0).collect();
        while palette_indices.len() > Self::MAX_COLOURS {
            // If there are too many colours, the rarest is replaced by its neighbour in the palette.
            let rarest = palette_indices.iter().copied().min_by_key(|&index| counts[usize::from(index)]);
            palette_indices.retain(|&index| Some(index) != rarest);
        }
        let texel_of: [u8; 256] = std::array::from_fn(|index| {
            palette_indices.partition_point(|&kept| usize::from(kept) <= index).saturating_sub(1) as u8
        });
        let cells: Vec<_> = cells.iter().map(|cell| cell.map(|index| texel_of[usize::from(index)])).collect();
        let texture = Self::from_columns(width, height, &cells, palette_indices.len());
        Self { palette_indices, ..texture }
    }

    /// A texture from RGBA pixels in row order, reduced to 254 colours. Alpha under a half is a hole.
    pub fn from_rgba(width: usize, height: usize, pixels: &[[u8; 4]]) -> Self {
        Self::from_rgba_as_used(width, height, pixels, &[])
    }

    /// Like [`Self::from_rgba`], for a picture of which only a part may be visible. `uses` lists the index and the weight
    /// of each visible pixel, and their colours get priority. If it is empty, all pixels have the same weight.
    pub fn from_rgba_as_used(width: usize, height: usize, pixels: &[[u8; 4]], uses: &[(usize, u64)]) -> Self {
        // Binning colours by six bits per channel limits the work for a photograph. Each bin keeps its exact mean.
        let is_opaque = |pixel: &[u8; 4]| pixel[3] >= 128;
        // The bins that are in use are listed in `bins`. For any bin, `places` has its place there, counted from 1.
        let (mut bins, mut places) = (Vec::<(usize, [u64; 4])>::new(), vec![0u32; 1 << 18]);
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| is_opaque(&run[0])) {
            let ([red, green, blue, _], bin) = (run[0], bin_of(run[0]));
            if places[bin] == 0 {
                bins.push((bin, [0; 4]));
                places[bin] = bins.len() as u32;
            }
            for (sum, part) in bins[places[bin] as usize - 1].1.iter_mut().zip([red, green, blue, 1]) {
                *sum += u64::from(part) * run.len() as u64;
            }
        }
        let mean = |sums: &[u64; 4]| [0, 1, 2].map(|channel| ((sums[channel] + sums[3] / 2) / sums[3]) as u8);

        let mut used: HashMap<usize, u64> = HashMap::new();
        for &(pixel, weight) in uses.iter().filter(|&&(pixel, _)| is_opaque(&pixels[pixel])) {
            *used.entry(bin_of(pixels[pixel])).or_default() += weight;
        }
        let count = |bin: &usize, sums: &[u64; 4]| {
            if used.is_empty() { sums[3] } else { used.get(bin).copied().unwrap_or(0) }
        };

        let mut histogram = Histogram::default();
        for (bin, sums) in &bins {
            histogram.add(mean(sums), (count(bin, sums) as f32).sqrt().max(0.01));
        }
        let mut colours = histogram.quantise(Self::MAX_COLOURS);
        if colours.is_empty() {
            colours.push([0; 3]);
        }
        let search = NearestColour::new(&colours);
        let (mut counts, texels) =
            ([0; 256], Vec::from_iter(bins.iter().map(|bin| search.nearest(mean(&bin.1)))));
        for ((bin, sums), &texel) in bins.iter().zip(&texels) {
            counts[usize::from(texel)] += count(bin, sums);
        }
        let in_column_order = (0..width).flat_map(|x| pixels[x..].iter().step_by(width));
        let cells: Vec<_> = in_column_order
            .map(|pixel| is_opaque(pixel).then(|| texels[places[bin_of(*pixel)] as usize - 1]))
            .collect();
        Self {
            swatches: Swatch::from_counts(&colours, &counts),
            ..Self::from_columns(width, height, &cells, colours.len())
        }
    }

    /// Cuts the texture into a grid of equal tiles, listed column by column. Together they keep its weight in the palette.
    ///
    /// # Errors
    /// If the tiles would not be whole numbers of texels, or would be too many.
    pub fn tiles(&self, columns: usize, rows: usize) -> Result<Vec<Self>, String> {
        const MAX_TILES: usize = 4096;
        let (width, height) = (self.width, self.height);
        if !width.is_multiple_of(columns) || !height.is_multiple_of(rows) {
            return Err(format!(
                "a picture of {width}x{height} cannot be cut into {columns} by {rows} equal parts"
            ));
        } else if columns * rows > MAX_TILES {
            return Err(format!("{columns} by {rows} parts of a picture are past the limit of {MAX_TILES}"));
        }
        let (width, height, count) = (width / columns, height / rows, columns * rows);
        let swatches = self.swatches.iter().map(|own| Swatch { share: own.share / count as f32, ..*own });
        let tile = |index: usize| {
            let (left, top) = (index / rows * width, index % rows * height);
            let texels = (left..left + width).flat_map(|x| &self.column(x)[top..top + height]);
            let cells = Vec::from_iter(texels.map(|&texel| Some(texel).filter(|_| Some(texel) != self.hole)));
            let tile = Self::from_columns(width, height, &cells, self.swatches.len());
            Self { swatches: swatches.clone().collect(), ..tile }
        };
        Ok(if count == 1 { vec![self.clone()] } else { (0..count).map(tile).collect() })
    }

    /// One texel of one colour.
    pub fn plain(colour: Rgb) -> Self {
        Self { swatches: vec![Swatch { colour, share: 1.0 }], ..Self::from_columns(1, 1, &[Some(0)], 1) }
    }

    #[inline]
    pub fn texel(&self, column: usize, row: usize) -> Texel {
        let number = self.column(column)[row];
        Texel { number, is_hole: Some(number) == self.hole, place: [column as u16, row as u16, 0] }
    }

    /// The texels from the top of column `x` onwards. At least [`Self::PADDING`] bytes follow the column.
    #[inline]
    pub fn column(&self, x: usize) -> &[u8] {
        &self.texels[x * self.height..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_columns_and_holes_get_a_texel() {
        let (red, blue, hole) = ([255, 0, 0, 255], [0, 0, 255, 255], [9, 9, 9, 0]);
        let texture = Texture::from_rgba(2, 3, &[red, blue, hole, blue, blue, red]);
        let colour = |x: usize, y: usize| texture.swatches[usize::from(texture.column(x)[y])].colour;
        assert_eq!([colour(0, 0), colour(0, 2), colour(1, 2)], [[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
        assert_eq!((texture.column(0)[1], texture.hole, texture.colours), (2, Some(2), 3));
    }
}
