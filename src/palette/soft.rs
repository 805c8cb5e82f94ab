//! Textures with soft alpha, and textures that glow.
//!
//! Alpha and glow belong to a texture's colours, so a texel is still one byte. The pixels are sorted into **classes** by
//! their rounded alpha and glow, and the classes share the texture's 254 colours. The price: a picture with many levels
//! of alpha has few colours at each.

use glam::Vec3;

use super::bins::BinnedColours;
use super::cache::IndexCache;
use super::nearest::{NearestColour, to_perceptual};
use super::quantise::Histogram;
use super::rgb::{Rgb, Rgba, pack, to_vec3};
use super::table::WeightedColour;
use super::texture::Texture;
use crate::math::sort_by_key;

/// The steps from a hole to an opaque pixel.
const ALPHA_STEPS: usize = 31;
/// The steps from no glow to full glow in one channel. If glows of many colours make too many classes, the next of these
/// is tried.
const GLOW_STEPS: [usize; 3] = [7, 3, 1];
/// The most classes: as many as white glows can make in the finest steps, or coloured ones in the coarsest.
const MAX_CLASSES: usize = ALPHA_STEPS * 8;
const _: () = assert!(MAX_CLASSES <= Texture::MAX_COLOURS, "each class needs a colour");

/// Rounds a value from 0 to 255 to one from 0 to `steps`.
fn step_of(value: u8, steps: usize) -> usize {
    (usize::from(value) * steps + 127) / 255
}

/// Whether an alpha rounds neither to a hole nor to an opaque pixel.
fn is_partial(alpha: u8) -> bool {
    (1..ALPHA_STEPS).contains(&step_of(alpha, ALPHA_STEPS))
}

/// A number that the pixels of one class share, or `None` for a hole.
fn class_key(alpha: u8, glow: Rgb, glow_steps: usize) -> Option<usize> {
    let alpha_place = step_of(alpha, ALPHA_STEPS).checked_sub(1)?;
    let [red, green, blue] = glow.map(|channel| step_of(channel, glow_steps));
    let levels = glow_steps + 1;
    let glow_place = (red * levels + green) * levels + blue;
    Some(glow_place * ALPHA_STEPS + alpha_place)
}

impl Texture {
    /// Whether these arguments of [`Self::from_soft_rgba`] have any partial alpha or any glow.
    pub fn is_soft(pixels: &[Rgba], glows: &[Rgb]) -> bool {
        let has_partial_alpha = |run: &[Rgba]| run.iter().filter(|pixel| is_partial(pixel[3])).count() > 0;
        // Counting a run of pixels, with no early exit, lets the compiler test many at once.
        glows.iter().any(|&glow| glow != [0; 3]) || pixels.chunks(4096).any(has_partial_alpha)
    }

    /// A texture that keeps the alpha of some RGBA pixels, in row order. `glows` has each pixel's glow, or is empty.
    /// `uses` is as for [`Self::from_rgba_as_used`].
    pub fn from_soft_rgba(
        width: usize,
        height: usize,
        pixels: &[Rgba],
        glows: &[Rgb],
        uses: &[(usize, u64)],
    ) -> Self {
        let classes = if Self::is_soft(pixels, glows) { classes_of(pixels, glows, uses) } else { Vec::new() };
        if classes.is_empty() {
            return Self::from_rgba_as_used(width, height, pixels, uses);
        }
        let is_any_used = classes.iter().any(|class| !class.uses.is_empty());
        let histograms = classes.iter().map(|class| class.histogram(is_any_used)).collect();
        let colours_by_class = Histogram::quantise_together(histograms, Self::MAX_COLOURS);

        // The colours of each class take the next texel numbers.
        let mut cells = vec![None; pixels.len()];
        let mut counts = [0; 256];
        let mut first_texel = 0;
        for (class, colours) in classes.iter().zip(&colours_by_class) {
            for (&index, nearest) in class.indices.iter().zip(class.nearest_of_pixels(colours)) {
                let x = index as usize % width;
                let y = index as usize / width;
                let texel = first_texel + nearest;
                cells[x * height + y] = Some(texel);
                counts[usize::from(texel)] += 1;
            }
            first_texel += colours.len() as u8;
        }

        let mut swatches = WeightedColour::from_counts(&colours_by_class.concat(), &counts);
        let mut unset_swatches = swatches.iter_mut();
        for (class, colours) in classes.iter().zip(&colours_by_class) {
            for swatch in unset_swatches.by_ref().take(colours.len()) {
                swatch.alpha = class.alpha();
                swatch.glow = class.glow();
            }
        }
        Self::from_columns(width, height, &cells, swatches.len()).with_swatches(swatches)
    }
}

/// The pixels of a picture that have about the same alpha and the same glow.
#[derive(Clone, Default)]
struct PixelClass {
    /// Each pixel's index in the picture.
    indices: Vec<u32>,
    /// The pixels, made opaque.
    pixels: Vec<Rgba>,
    /// The index in `pixels` and the weight of each pixel that is known to be visible.
    uses: Vec<(usize, u64)>,
    alpha_sum: u64,
    glow_sums: [u64; 3],
}

/// The classes that have any pixels.
fn classes_of(pixels: &[Rgba], glows: &[Rgb], uses: &[(usize, u64)]) -> Vec<PixelClass> {
    let glow_at = |index: usize| glows.get(index).copied().unwrap_or_default();
    let mut classes = Vec::new();
    for glow_steps in GLOW_STEPS {
        let key_at = |index: usize| class_key(pixels[index][3], glow_at(index), glow_steps);
        let glow_places = if glows.is_empty() { 1 } else { (glow_steps + 1).pow(3) };
        classes = vec![PixelClass::default(); glow_places * ALPHA_STEPS];
        for (index, &[red, green, blue, alpha]) in pixels.iter().enumerate() {
            let Some(key) = key_at(index) else { continue };
            let class = &mut classes[key];
            class.indices.push(index as u32);
            class.pixels.push([red, green, blue, u8::MAX]);
            class.alpha_sum += u64::from(alpha);
            for (sum, channel) in class.glow_sums.iter_mut().zip(glow_at(index)) {
                *sum += u64::from(channel);
            }
        }
        for &(index, weight) in uses {
            let Some(key) = key_at(index) else { continue };
            let class = &mut classes[key];
            let index_in_class = class.indices.partition_point(|&earlier| (earlier as usize) < index);
            class.uses.push((index_in_class, weight));
        }

        classes.retain(|class| !class.pixels.is_empty());
        if classes.len() <= MAX_CLASSES {
            break;
        }
    }
    classes
}

impl PixelClass {
    fn mean(&self, sum: u64) -> u8 {
        let count = self.pixels.len() as u64;
        ((sum + count / 2) / count) as u8
    }

    /// The mean alpha, so that a picture with a few levels keeps them exactly. What is nearly opaque becomes opaque.
    fn alpha(&self) -> u8 {
        let alpha = self.mean(self.alpha_sum);
        if is_partial(alpha) { alpha } else { u8::MAX }
    }

    fn glow(&self) -> Rgb {
        self.glow_sums.map(|sum| self.mean(sum))
    }

    /// An error in a colour shows in proportion to its alpha, and the quantiser adds up squared errors.
    /// `is_any_used` is whether any class has uses. If none has, all pixels have the same weight.
    fn histogram(&self, is_any_used: bool) -> Histogram {
        let coverage = f32::from(self.alpha()) / 255.0;
        let is_unseen = is_any_used && self.uses.is_empty();
        let binned = BinnedColours::new(&self.pixels);
        let mut histogram = Histogram::default();
        for (bin, weight) in binned.bins.iter().zip(binned.weights(&self.pixels, &self.uses)) {
            let weight = if is_unseen { 0.0 } else { (weight as f32).sqrt() };
            histogram.add(bin.mean(), weight.max(Texture::LEAST_WEIGHT) * coverage * coverage);
        }
        histogram
    }

    /// For each pixel, the index of the nearest of some `colours`.
    fn nearest_of_pixels(&self, colours: &[Rgb]) -> impl Iterator<Item = u8> {
        let search = NearestColour::new(colours);
        let binned = BinnedColours::new(&self.pixels);
        let nearest_of_bins: Vec<u8> = binned.bins.iter().map(|bin| search.nearest(bin.mean())).collect();
        self.pixels.iter().map(move |&pixel| nearest_of_bins[binned.index_of(pixel)])
    }
}

/// Finds the nearest of a texture's colours, by alpha and glow too.
pub struct NearestSwatch {
    classes: Vec<SwatchClass>,
    /// The texels that have been found, if there is one class and so only the colour counts.
    cache: IndexCache,
}

/// Those of a texture's colours that have about the same alpha and the same glow.
struct SwatchClass {
    /// The number in the texture of each of the `colours`.
    texels: Vec<u8>,
    alpha: f32,
    glow: Vec3,
    colours: NearestColour,
}

impl NearestSwatch {
    pub fn new(swatches: &[WeightedColour]) -> Self {
        let keys: Vec<_> =
            swatches.iter().map(|swatch| class_key(swatch.alpha, swatch.glow, GLOW_STEPS[0])).collect();
        let key_of = |&texel: &u8| keys[usize::from(texel)];
        let mut all_texels: Vec<u8> = (0..=u8::MAX).take(swatches.len()).collect();
        sort_by_key(&mut all_texels, key_of);

        let mut classes = Vec::new();
        for texels in all_texels.chunk_by(|texel, next| key_of(texel) == key_of(next)) {
            let colours: Vec<Rgb> = texels.iter().map(|&texel| swatches[usize::from(texel)].colour).collect();
            let first = swatches[usize::from(texels[0])];
            classes.push(SwatchClass {
                texels: texels.to_vec(),
                alpha: first.alpha.into(),
                glow: to_vec3(first.glow),
                colours: NearestColour::new(&colours),
            });
        }
        Self { classes, cache: IndexCache::new() }
    }

    /// The texel that is nearest to a colour with this alpha and this glow, each from 0 to 255.
    #[inline]
    pub fn nearest(&mut self, colour: Rgb, alpha: f32, glow: Vec3) -> u8 {
        let [only_class] = &self.classes[..] else { return self.nearest_of_any_class(colour, alpha, glow) };
        self.cache.get(pack(colour)).unwrap_or_else(|| {
            let texel = only_class.colours.nearest(colour);
            self.cache.insert(pack(colour), texel);
            texel
        })
    }

    fn nearest_of_any_class(&self, colour: Rgb, alpha: f32, glow: Vec3) -> u8 {
        /// A difference in alpha or glow shows as about this much difference in brightness.
        const WEIGHT: f32 = 0.5;

        let point = to_perceptual(colour);
        let coverage = alpha / 255.0;
        let error_of_class = |class: &SwatchClass| {
            let alpha_error = (class.alpha - alpha) * WEIGHT;
            let glow_error = (class.glow - glow).abs().max_element() * WEIGHT * coverage;
            alpha_error * alpha_error + glow_error * glow_error
        };

        // The class with the nearest alpha and glow goes first, and usually rules out most of the others.
        let by_error = |first: &&SwatchClass, second: &&SwatchClass| {
            error_of_class(first).total_cmp(&error_of_class(second))
        };
        let likeliest = self.classes.iter().min_by(by_error);
        let mut least_error = f32::INFINITY;
        let mut best_texel = 0;
        for class in likeliest.into_iter().chain(&self.classes) {
            let class_error = error_of_class(class);
            if class_error >= least_error {
                continue;
            }
            let found = class.colours.best_match(point);
            let error = class_error + found.squared_distance * coverage * coverage;
            if error < least_error {
                least_error = error;
                best_texel = class.texels[usize::from(found.index)];
            }
        }
        best_texel
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::palette::Palette;

    const SIDE: usize = 64;

    fn picture<T>(mut pixel: impl FnMut(usize, usize) -> T) -> Vec<T> {
        (0..SIDE * SIDE).map(|index| pixel(index % SIDE, index / SIDE)).collect()
    }

    /// The colour of a texel of one of a texture's levels. A hole has no alpha.
    fn swatch_at(texture: &Texture, level: usize, x: usize, y: usize) -> WeightedColour {
        let texel = texture.level(level, &Palette::new(&[])).texel(x, y);
        if texel.is_hole {
            return WeightedColour { alpha: 0, ..WeightedColour::new([0; 3], 0.0) };
        }
        texture.swatches[usize::from(texel.number)]
    }

    #[test]
    fn a_picture_with_no_partial_alpha_is_an_ordinary_texture() {
        let pixels = picture(|x, y| [4 * x as u8, 4 * y as u8, 9, [0, 4, 251, 255][x % 4]]);
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &pixels, &[[0; 3]; SIDE * SIDE], &[]);
        let ordinary = Texture::from_rgba(SIDE, SIDE, &pixels);
        assert!(texture.texels == ordinary.texels && texture.swatches == ordinary.swatches);
        assert!(!texture.has_soft_alpha && !texture.has_glow);
    }

    #[test]
    fn a_gradient_keeps_its_alpha_and_its_colours_in_tiles_and_mipmaps() {
        let pixel = |x: usize, y: usize| [[250, 20, 20, 4 * x as u8], [20, 20, 250, 4 * x as u8]][y / 32];
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &picture(pixel), &[], &[]);
        let tiles = texture.tiles(1, 2).unwrap();
        assert!(tiles[1].has_soft_alpha && !tiles[1].has_glow);
        assert!(texture.level(2, &Palette::new(&[])).has_soft_alpha);
        assert!(texture.texel(0, 0).is_hole);

        for x in 4..SIDE {
            let swatch = swatch_at(&tiles[1], 0, x, 3);
            assert_eq!(swatch.colour, [20, 20, 250]);
            assert!(swatch.alpha.abs_diff(4 * x as u8) <= 4, "{x}: {swatch:?}");
        }
        for x in 2..SIDE / 4 {
            let swatch = swatch_at(&texture, 2, x, 3);
            assert_eq!(swatch.colour, [250, 20, 20]);
            assert!(swatch.alpha.abs_diff(16 * x as u8 + 6) <= 6, "{x}: {swatch:?}");
        }
    }

    #[test]
    fn mipmaps_average_glow_and_keep_the_coverage_of_thin_lines() {
        // The top row gives the texture a half glow to round to.
        let glows = picture(|x, y| if y == 0 { [128; 3] } else { [[0; 3], [255; 3]][x % 2] });
        let glowing = Texture::from_soft_rgba(SIDE, SIDE, &picture(|_, _| [90, 90, 90, 255]), &glows, &[]);
        assert!(glowing.has_glow && !glowing.has_soft_alpha);
        assert_eq!([0, 1].map(|level| swatch_at(&glowing, level, 5, 5).glow), [[255; 3], [128; 3]]);

        let lines =
            Texture::from_soft_rgba(SIDE, SIDE, &picture(|x, _| [9, 9, 9, [0, 100][x % 2]]), &[], &[]);
        let alphas = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, y]| swatch_at(&lines, 1, x, y).alpha);
        assert_eq!(alphas, [100, 0, 0, 100]);
    }

    #[test]
    fn noise_in_every_class_fits_a_texture() {
        let mut random = fastrand::Rng::with_seed(1);
        let pixels = picture(|_, _| random.u32(..).to_le_bytes());
        let glows = picture(|_, _| [random.u8(..); 3]);
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &pixels, &glows, &[]);
        assert!(texture.swatches.len() <= Texture::MAX_COLOURS);
        for (index, (pixel, glow)) in pixels.iter().zip(glows).enumerate() {
            let swatch = swatch_at(&texture, 0, index % SIDE, index / SIDE);
            assert!(swatch.alpha.abs_diff(pixel[3]) <= 8, "{pixel:?}: {swatch:?}");
            assert!(swatch.alpha == 0 || swatch.glow[0].abs_diff(glow[0]) <= 36, "{glow:?}: {swatch:?}");
        }
    }

    #[test]
    fn glows_of_every_colour_fit_a_texture_in_coarser_steps() {
        let mut random = fastrand::Rng::with_seed(2);
        let glows = picture(|_, _| [random.u8(..), random.u8(..), random.u8(..)]);
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &picture(|_, _| [255; 4]), &glows, &[]);
        assert!(texture.swatches.len() <= Texture::MAX_COLOURS);
        for (index, glow) in glows.into_iter().enumerate() {
            let swatch = swatch_at(&texture, 0, index % SIDE, index / SIDE);
            assert!(
                (to_vec3(swatch.glow) - to_vec3(glow)).abs().max_element() <= 56.0,
                "{glow:?}: {swatch:?}"
            );
        }
    }

    #[test]
    fn a_glowing_picture_may_be_all_holes() {
        let texture = Texture::from_soft_rgba(1, 2, &[[5, 5, 5, 0]; 2], &[[255; 3]; 2], &[]);
        assert!(texture.texel(0, 1).is_hole && !texture.has_glow);
    }
}
