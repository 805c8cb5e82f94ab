//! Mipmaps: smaller copies of a texture, for where it is far away.
//!
//! Where a pixel covers many texels, taking just one of them makes the picture shimmer as the camera moves. So each
//! **level** of a texture is half the size of the last, and a surface uses the level whose texels are about a pixel wide.
//!
//! A level's texels are averaged in red, green and blue, and rounded to the texture's own colours. So all its levels
//! share one colormap.

use std::sync::Arc;

use glam::Vec4;

use super::colours::Palette;
use super::quantise::NearestColour;
use super::rgb::{Rgb, to_vec3};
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

    /// The same texture with no smaller levels. That suits an atlas of unrelated colours.
    pub fn without_mipmaps(self) -> Self {
        let no_levels: Arc<[Self]> = Arc::new([]);
        Self { levels: no_levels.into(), ..self }
    }

    #[cold]
    fn make_levels(&self, palette: &Palette) -> Arc<[Self]> {
        let swatches =
            if self.swatches.is_empty() { &palette.swatches(&self.palette_indices) } else { &self.swatches };
        let colours: Vec<Rgb> = swatches.iter().map(|swatch| swatch.colour).collect();
        let search = NearestColour::new(&colours);

        let mut levels = Vec::new();
        let mut exact = ExactLevel::new(self, &colours);
        while exact.width * exact.height > 1 {
            exact = exact.halved();
            let cells = exact.rounded(&search);
            levels.push(Self::from_columns(exact.width, exact.height, &cells, colours.len()));
        }
        levels.into()
    }
}

/// A level before it is rounded to the texture's colours.
struct ExactLevel {
    width: usize,
    height: usize,
    /// The texels, column by column. Each is a colour times its coverage, and in `w` the coverage, which is 0 for a hole.
    texels: Vec<Vec4>,
}

impl ExactLevel {
    fn new(texture: &Texture, colours: &[Rgb]) -> Self {
        let &Texture { width, height, hole, .. } = texture;
        let exact = |&texel: &u8| match colours.get(usize::from(texel)) {
            Some(&colour) if Some(texel) != hole => to_vec3(colour).extend(1.0),
            _ => Vec4::ZERO,
        };
        Self { width, height, texels: texture.texels[..width * height].iter().map(exact).collect() }
    }

    /// The texel in column `x` and row `y`. The texture repeats.
    fn at(&self, x: usize, y: usize) -> Vec4 {
        self.texels[(x % self.width) * self.height + y % self.height]
    }

    /// The next level, in which each texel is the mean of four.
    fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        let mut texels = Vec::with_capacity(width * height);
        for column in 0..width {
            let x = column * self.width / width;
            for row in 0..height {
                let y = row * self.height / height;
                let sum = self.at(x, y) + self.at(x + 1, y) + self.at(x, y + 1) + self.at(x + 1, y + 1);
                texels.push(sum / 4.0);
            }
        }
        Self { width, height, texels }
    }

    /// Each texel's nearest colour, or `None` for a hole.
    fn rounded(&self, search: &NearestColour) -> Vec<Option<u8>> {
        /// A texel that is partly covered is dithered, so that a railing keeps its share of holes and does not vanish.
        const THRESHOLDS: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];
        let mut cells = Vec::with_capacity(self.texels.len());
        for (x, column) in self.texels.chunks(self.height).enumerate() {
            for (y, texel) in column.iter().enumerate() {
                let coverage = texel.w;
                if coverage > THRESHOLDS[x % 2][y % 2] {
                    let colour = (texel.truncate() / coverage).round().as_u8vec3();
                    cells.push(Some(search.nearest(colour.into())));
                } else {
                    cells.push(None);
                }
            }
        }
        cells
    }
}
