//! Mipmaps: smaller copies of a texture, for where it is far away.
//!
//! Where a pixel covers many texels, taking just one of them makes the picture shimmer as the camera moves. So each
//! **level** of a texture is half the size of the last, and a surface uses the level whose texels are about a pixel wide.
//!
//! A level's texels are averaged in red, green and blue, and rounded to the texture's own colours. So all its levels
//! share one colormap.

use std::sync::Arc;

use glam::Vec3;

use super::quantise::NearestColour;
use super::{Palette, Rgb, Texture};

/// The level to use where one pixel covers this many texels of level 0.
#[inline(always)]
pub fn mip_level(texels_per_pixel: f32) -> usize {
    // This is the float's exponent, which is its base 2 logarithm rounded down.
    ((texels_per_pixel * 1.25).max(1.0).to_bits() >> 23) as usize - 127
}

impl Texture {
    /// One of its levels, or the smallest if there is no such level. They are made when first needed.
    #[inline]
    pub fn level(&self, level: usize, palette: &Palette) -> &Self {
        let Some(index) = level.checked_sub(1) else { return self };
        let levels = self.levels.get_or_init(|| self.make_levels(palette));
        levels.get(index).or(levels.last()).unwrap_or(self)
    }

    /// The same texture with no smaller levels. That suits an atlas of unrelated colours.
    pub fn without_mipmaps(self) -> Self {
        Self { levels: Arc::<[Self]>::from([]).into(), ..self }
    }

    #[cold]
    fn make_levels(&self, palette: &Palette) -> Arc<[Self]> {
        let swatches =
            if self.swatches.is_empty() { &palette.swatches(&self.palette_indices) } else { &self.swatches };
        let colours: Vec<Rgb> = swatches.iter().map(|swatch| swatch.colour).collect();
        let (search, mut levels) = (NearestColour::new(&colours), Vec::new());
        // Each entry is a colour times its coverage, and the coverage, which is 0 for a hole.
        let entry = |&texel: &u8| match colours.get(usize::from(texel)).filter(|_| Some(texel) != self.hole) {
            Some(colour) => Vec3::from(colour.map(f32::from)).extend(1.0),
            None => glam::Vec4::ZERO,
        };
        let (mut width, mut height) = (self.width, self.height);
        let mut sums = Vec::from_iter(self.texels[..width * height].iter().map(entry));
        while width * height > 1 {
            let at = |x: usize, y: usize| sums[x % width * height + y % height];
            let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
            let mean = |cell: usize| {
                let (x, y) =
                    (cell / half_height * width / half_width, cell % half_height * height / half_height);
                (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4.0
            };
            (sums, width, height) =
                ((0..half_width * half_height).map(mean).collect(), half_width, half_height);
            // A texel that is partly covered is dithered, so that a railing keeps its share of holes and does not vanish.
            let texel = |(cell, sum): (usize, &glam::Vec4)| {
                let threshold = [0.125, 0.625, 0.875, 0.375][cell / height % 2 * 2 + cell % height % 2];
                (sum.w > threshold)
                    .then(|| search.nearest((sum.truncate() / sum.w).round().as_u8vec3().into()))
            };
            let cells = Vec::from_iter(sums.iter().enumerate().map(texel));
            levels.push(Self::from_columns(width, height, &cells, colours.len()));
        }
        levels.into()
    }
}
