//! Textures with one byte per texel. They are stored column by column, because walls are drawn as columns.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::bins::BinnedColours;
use super::nearest::NearestColour;
use super::quantise::Histogram;
use super::rgb::{HALF_ALPHA, Rgb, Rgba, is_opaque};
use super::table::{ColourTable, WeightedColour};

/// What a texture or a voxel model holds at one place.
#[derive(Clone, Copy)]
pub struct Texel {
    /// The number of one of its colours. A colormap turns this into a palette index.
    pub number: u8,
    /// Whether the texel is transparent.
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
    /// The texels column by column, and then [`Self::PADDING`] spare bytes.
    pub texels: Arc<[u8]>,
    /// How many different texels there can be, the hole included.
    pub colours: usize,
    /// The texel that stands for a hole, if there are any. It is never 255.
    pub hole: Option<u8>,
    /// Whether any of its colours is partly transparent.
    pub has_soft_alpha: bool,
    /// Whether any of its colours glows.
    pub has_glow: bool,
    /// Each texel's colour, unless the picture is a WAD's.
    pub swatches: Vec<WeightedColour>,
    /// Each texel's palette index, if the picture was made in the palette's own colours, as a WAD's are.
    pub palette_indices: Vec<u8>,
    /// The rows of each column, from the first opaque one to the last.
    pub extents: Arc<[Range<u16>]>,
    /// The cache of [`Self::patches`], for each of their two sizes.
    pub(super) patches: [OnceLock<Arc<[u8]>>; 2],
    /// The mipmaps, from level 1.
    pub(super) levels: OnceLock<Arc<[Self]>>,
    /// The cache of [`Self::colour_table`].
    pub(super) colour_table: OnceLock<Arc<ColourTable>>,
}

impl Texture {
    /// The greatest width or height. A row number plus a step of this size must fit Q16.16.
    pub const MAX_SIDE: usize = 8192;
    /// The number of spare bytes, which let a table of 256 entries start at the last texel.
    pub const PADDING: usize = 256;
    /// The most colours in a texture. It leaves room for a hole, and keeps 255 free to mean "there is no hole".
    pub(super) const MAX_COLOURS: usize = 254;
    /// The weight in quantising of a colour that is not visible.
    pub(super) const LEAST_WEIGHT: f32 = 0.01;

    /// `cells` are in column order. `None` is a hole, and every other value is less than `colours`.
    pub(super) fn from_columns(width: usize, height: usize, cells: &[Option<u8>], colours: usize) -> Self {
        // A hole takes the first number after the colours.
        let hole_texel = colours as u8;
        // Counting, with no early exit, lets the compiler test many cells at once.
        let has_holes = cells.iter().filter(|cell| cell.is_none()).count() > 0;
        let mut texels = vec![0; cells.len() + Self::PADDING];
        for (texel, cell) in texels.iter_mut().zip(cells) {
            *texel = cell.unwrap_or(hole_texel);
        }
        Self {
            width,
            height,
            texels: texels.into(),
            colours: if has_holes { colours + 1 } else { colours },
            hole: if has_holes { Some(hole_texel) } else { None },
            has_soft_alpha: false,
            has_glow: false,
            swatches: Vec::new(),
            palette_indices: Vec::new(),
            extents: cells.chunks_exact(height).map(opaque_rows).collect(),
            patches: Default::default(),
            levels: OnceLock::new(),
            colour_table: OnceLock::new(),
        }
    }

    /// A texture from indices into a WAD's palette, in column order.
    pub fn from_palette_indices(width: usize, height: usize, cells: &[Option<u8>]) -> Self {
        let mut counts = [0; 256];
        for &index in cells.iter().flatten() {
            counts[usize::from(index)] += 1;
        }
        let mut palette_indices: Vec<u8> =
            (0..=255).filter(|&index| counts[usize::from(index)] > 0).collect();
        while palette_indices.len() > Self::MAX_COLOURS {
            // If there are too many colours, the rarest is replaced by its neighbour in the palette.
            let rarest = palette_indices.iter().copied().min_by_key(|&index| counts[usize::from(index)]);
            palette_indices.retain(|&index| Some(index) != rarest);
        }

        let texel_of: [u8; 256] = std::array::from_fn(|index| {
            let kept_so_far = palette_indices.partition_point(|&kept| usize::from(kept) <= index);
            kept_so_far.saturating_sub(1) as u8
        });
        let cells: Vec<_> = cells.iter().map(|cell| cell.map(|index| texel_of[usize::from(index)])).collect();
        let texture = Self::from_columns(width, height, &cells, palette_indices.len());
        Self { palette_indices, ..texture }
    }

    /// A texture from RGBA pixels in row order, reduced to 254 colours. Alpha under a half is a hole.
    pub fn from_rgba(width: usize, height: usize, pixels: &[Rgba]) -> Self {
        Self::from_rgba_as_used(width, height, pixels, &[])
    }

    /// Like [`Self::from_rgba`], for a picture of which only a part may be visible. `uses` lists the index and the weight
    /// of each visible pixel, and their colours get priority. If it is empty, all pixels have the same weight.
    pub fn from_rgba_as_used(width: usize, height: usize, pixels: &[Rgba], uses: &[(usize, u64)]) -> Self {
        let binned = BinnedColours::new(pixels);
        let weights = binned.weights(pixels, uses);

        let mut histogram = Histogram::default();
        for (bin, &weight) in binned.bins.iter().zip(&weights) {
            histogram.add(bin.mean(), (weight as f32).sqrt().max(Self::LEAST_WEIGHT));
        }
        let mut colours = histogram.quantise(Self::MAX_COLOURS);
        if colours.is_empty() {
            colours.push([0; 3]);
        }

        let search = NearestColour::new(&colours);
        let bin_texels: Vec<u8> = binned.bins.iter().map(|bin| search.nearest(bin.mean())).collect();
        let mut counts = [0; 256];
        for (&texel, &weight) in bin_texels.iter().zip(&weights) {
            counts[usize::from(texel)] += weight;
        }
        let cells = cells_by_column(width, pixels, |pixel| bin_texels[binned.index_of(pixel)]);
        let texture = Self::from_columns(width, height, &cells, colours.len());
        texture.with_swatches(WeightedColour::from_counts(&colours, &counts))
    }

    /// The same texels, with these colours.
    pub fn with_swatches(self, swatches: Vec<WeightedColour>) -> Self {
        Self {
            has_soft_alpha: swatches.iter().any(|swatch| swatch.alpha < u8::MAX),
            has_glow: swatches.iter().any(WeightedColour::glows),
            swatches,
            levels: OnceLock::new(),
            colour_table: OnceLock::new(),
            ..self
        }
    }

    /// Cuts the texture into a grid of equal tiles, listed column by column. Together they keep its weight in the palette.
    ///
    /// # Errors
    /// If the tiles would not be whole numbers of texels, or would be too many.
    pub fn tiles(&self, columns: usize, rows: usize) -> Result<Vec<Self>, String> {
        const MAX_TILES: usize = 4096;
        let &Self { width, height, .. } = self;
        if !width.is_multiple_of(columns) || !height.is_multiple_of(rows) {
            return Err(format!(
                "a picture of {width}x{height} cannot be cut into {columns} by {rows} equal parts"
            ));
        }
        let count = columns * rows;
        if count > MAX_TILES {
            return Err(format!("{columns} by {rows} parts of a picture are past the limit of {MAX_TILES}"));
        }
        if count == 1 {
            return Ok(vec![self.clone()]);
        }

        let tile_width = width / columns;
        let tile_height = height / rows;
        let mut tiles = Vec::with_capacity(count);
        for left in (0..width).step_by(tile_width) {
            for top in (0..height).step_by(tile_height) {
                let mut tile = self.part(left..left + tile_width, top..top + tile_height);
                for swatch in &mut tile.swatches {
                    swatch.share /= count as f32;
                }
                tiles.push(tile);
            }
        }
        Ok(tiles)
    }

    /// A copy of a rectangle of the texture, with all its swatches.
    fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut cells = Vec::with_capacity(columns.len() * rows.len());
        for x in columns.clone() {
            for &texel in &self.column(x)[rows.clone()] {
                cells.push(if Some(texel) == self.hole { None } else { Some(texel) });
            }
        }
        let part = Self::from_columns(columns.len(), rows.len(), &cells, self.swatches.len());
        part.with_swatches(self.swatches.clone())
    }

    /// One texel of one colour.
    pub fn plain(colour: Rgb) -> Self {
        Self::from_columns(1, 1, &[Some(0)], 1).with_swatches(vec![WeightedColour::new(colour, 1.0)])
    }

    #[inline]
    pub fn texel(&self, column: usize, row: usize) -> Texel {
        let number = self.column(column)[row];
        Texel { number, is_hole: Some(number) == self.hole, place: [column as u16, row as u16, 0] }
    }

    /// Whether a texel is a hole, or covers less than half of its pixel.
    pub fn is_see_through(&self, texel: Texel) -> bool {
        let swatch = self.swatches.get(usize::from(texel.number));
        texel.is_hole || swatch.is_some_and(|swatch| swatch.alpha < HALF_ALPHA)
    }

    /// The texels from the top of column `x` onwards. At least [`Self::PADDING`] bytes follow the column.
    #[inline]
    pub fn column(&self, x: usize) -> &[u8] {
        &self.texels[x * self.height..]
    }
}

/// The rows of a column, from the first opaque one to the last.
fn opaque_rows(column: &[Option<u8>]) -> Range<u16> {
    let start = column.iter().position(Option::is_some).unwrap_or(0);
    let end = column.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    start as u16..end as u16
}

/// Turns pixels in row order into cells in column order. A cell is what `number_of` gives for its pixel, or `None` for a
/// hole.
pub(super) fn cells_by_column(
    width: usize,
    pixels: &[Rgba],
    number_of: impl Fn(Rgba) -> u8,
) -> Vec<Option<u8>> {
    /// This many cells of a column fill a cache line.
    const BAND_HEIGHT: usize = 32;
    let height = pixels.len() / width;
    let mut cells = vec![None; pixels.len()];

    // Writing straight to the columns would miss the cache at every pixel, so a band of rows is turned by itself.
    let mut band = vec![[None; BAND_HEIGHT]; width];
    for (band_number, band_pixels) in pixels.chunks(BAND_HEIGHT * width).enumerate() {
        for (y, row) in band_pixels.chunks_exact(width).enumerate() {
            for (column, &pixel) in band.iter_mut().zip(row) {
                column[y] = if is_opaque(pixel) { Some(number_of(pixel)) } else { None };
            }
        }
        let top = band_number * BAND_HEIGHT;
        let row_count = band_pixels.len() / width;
        for (column, band_column) in cells.chunks_exact_mut(height).zip(&band) {
            column[top..top + row_count].copy_from_slice(&band_column[..row_count]);
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_become_columns_and_holes_get_a_texel() {
        let red = [255, 0, 0, 255];
        let blue = [0, 0, 255, 255];
        let hole = [9, 9, 9, 0];
        let texture = Texture::from_rgba(2, 3, &[red, blue, hole, blue, blue, red]);
        let colour = |x: usize, y: usize| texture.swatches[usize::from(texture.column(x)[y])].colour;
        assert_eq!([colour(0, 0), colour(0, 2), colour(1, 2)], [[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
        assert_eq!((texture.column(0)[1], texture.hole, texture.colours), (2, Some(2), 3));
    }
}
