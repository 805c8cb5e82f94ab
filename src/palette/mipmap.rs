//! Mipmaps: smaller copies of a texture, for where it is far away.
//!
//! Where a pixel covers many texels, taking just one of them makes the picture shimmer as the camera moves. So each
//! **level** of a texture is half the size of the last, and a surface uses the level whose texels are about a pixel wide.
//!
//! A level's texels are averaged in red, green, blue, alpha and glow, and rounded to the texture's own colours. So all
//! its levels share one colormap.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::colours::Palette;
use super::rgb::{Rgb, to_vec3};
use super::soft::NearestSwatch;
use super::table::ColourTable;
use super::table::WeightedColour;
use super::texture::Texture;

/// The level to use where one pixel covers this many texels of level 0.
#[inline(always)]
pub fn mip_level(texels_per_pixel: f32) -> usize {
    /// This makes each level start a little before its texels are a pixel wide.
    const BIAS: f32 = 1.25;
    // A float's exponent is its base 2 logarithm, rounded down. It is stored above 23 other bits, with 127 added.
    let bits = (texels_per_pixel * BIAS).max(1.0).to_bits();
    (bits >> 23) as usize - 127
}

impl Texture {
    /// One of the texture's levels, or the smallest if there is no such level. They are made when first needed.
    #[inline]
    pub fn level(&self, level: usize, palette: &Palette) -> &Self {
        if level == 0 {
            return self;
        }
        let levels = self.levels.get_or_init(|| self.make_levels(palette));
        levels.get(level - 1).or(levels.last()).unwrap_or(self)
    }

    /// The colours of the texture and of all its levels. The table is made when first needed.
    #[inline]
    pub fn colour_table(&self, palette: &Palette) -> &ColourTable {
        self.colour_table.get_or_init(|| {
            let of_palette = palette.swatches(&self.palette_indices);
            Arc::new(ColourTable::new(if self.swatches.is_empty() { &of_palette } else { &self.swatches }))
        })
    }

    #[cold]
    fn make_levels(&self, palette: &Palette) -> Arc<[Self]> {
        let swatches =
            if self.swatches.is_empty() { &palette.swatches(&self.palette_indices) } else { &self.swatches };
        let mut search = NearestSwatch::new(swatches);

        let mut levels = Vec::new();
        if self.width * self.height == 1 {
            return levels.into();
        }
        let mut exact = ExactLevel::first(self, swatches, |swatch| swatch.colour);
        // The glow is averaged as a second picture.
        let mut glow = self.has_glow.then(|| ExactLevel::first(self, swatches, |swatch| swatch.glow));
        loop {
            let cells = exact.rounded(glow.as_ref(), swatches, &mut search);
            levels.push(Self {
                has_soft_alpha: self.has_soft_alpha,
                has_glow: self.has_glow,
                ..Self::from_columns(exact.width, exact.height, &cells, swatches.len())
            });
            if exact.width * exact.height == 1 {
                return levels.into();
            }
            exact = exact.halved();
            glow = glow.as_ref().map(ExactLevel::halved);
        }
    }
}

/// A level before it is rounded to the texture's colours.
struct ExactLevel {
    width: usize,
    height: usize,
    /// The texels, column by column. Each is a colour times its coverage, and in `w` the coverage, which is 0 for a hole.
    texels: Vec<Vec4>,
}

/// The share of its pixel that a texel of some colour covers, from 0 to 1.
fn coverage_of(swatch: &WeightedColour) -> f32 {
    f32::from(swatch.alpha) / 255.0
}

/// The two rows or columns, of the `count` that a level has, from which one of the next level's comes.
fn source_pair(number: usize, count: usize) -> [usize; 2] {
    let first = number * count / count.div_ceil(2);
    [first, (first + 1) % count]
}

impl ExactLevel {
    /// Level 1 of a texture.
    fn first(texture: &Texture, swatches: &[WeightedColour], colour_of: fn(&WeightedColour) -> Rgb) -> Self {
        // A hole's number comes after those of the colours, so its entry stays zero.
        let mut exact_of_texel = [Vec4::ZERO; 256];
        for (exact, swatch) in exact_of_texel.iter_mut().zip(swatches) {
            *exact = to_vec3(colour_of(swatch)).extend(1.0) * coverage_of(swatch);
        }
        let exact_of = |texel: u8| exact_of_texel[usize::from(texel)];
        Self::half_of(texture.width, texture.height, &texture.texels, exact_of)
    }

    /// The next level.
    fn halved(&self) -> Self {
        Self::half_of(self.width, self.height, &self.texels, |texel| texel)
    }

    /// A level in which each texel is the mean of four of a `source`, which is stored column by column and repeats.
    fn half_of<T: Copy>(
        source_width: usize,
        source_height: usize,
        source: &[T],
        exact_of: impl Fn(T) -> Vec4,
    ) -> Self {
        let width = source_width.div_ceil(2);
        let height = source_height.div_ceil(2);
        let row_pairs: Vec<[usize; 2]> = (0..height).map(|row| source_pair(row, source_height)).collect();

        let mut texels = Vec::with_capacity(width * height);
        for column in 0..width {
            let [left, right] = source_pair(column, source_width).map(|x| &source[x * source_height..]);
            for &[upper, lower] in &row_pairs {
                let sum = exact_of(left[upper])
                    + exact_of(right[upper])
                    + exact_of(left[lower])
                    + exact_of(right[lower]);
                texels.push(sum / 4.0);
            }
        }
        Self { width, height, texels }
    }

    /// Each texel's nearest colour, or `None` for a hole.
    fn rounded(
        &self,
        glow: Option<&Self>,
        swatches: &[WeightedColour],
        search: &mut NearestSwatch,
    ) -> Vec<Option<u8>> {
        /// A texel that covers less than its nearest colour does is dithered with holes. So a railing keeps its share
        /// of holes, and does not vanish.
        const THRESHOLDS: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];
        let mut cells = vec![None; self.texels.len()];
        for (x, column) in self.texels.chunks(self.height).enumerate() {
            for (y, texel) in column.iter().enumerate() {
                let coverage = texel.w;
                if coverage == 0.0 {
                    continue;
                }
                let colour = (texel / coverage + 0.5).truncate().as_u8vec3();
                let glow =
                    glow.map_or(Vec3::ZERO, |glow| glow.texels[x * self.height + y].truncate() / coverage);
                let nearest = search.nearest(colour.into(), coverage * 255.0, glow);
                if coverage > THRESHOLDS[x % 2][y % 2] * coverage_of(&swatches[usize::from(nearest)]) {
                    cells[x * self.height + y] = Some(nearest);
                }
            }
        }
        cells
    }
}
