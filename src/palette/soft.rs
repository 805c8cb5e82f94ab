//! Textures with soft alpha, and textures that glow.
//!
//! Alpha and glow belong to a texture's colours, so a texel is still one byte. The pixels are sorted into **classes** by
//! their rounded alpha and glow, and the classes share the texture's 254 colours. The price: a picture with many levels
//! of alpha has few colours at each.

use super::bins::BinnedColours;
use super::quantise::{Histogram, NearestColour};
use super::rgb::{Rgb, Rgba};
use super::table::WeightedColour;
use super::texture::Texture;

/// The steps from a hole to an opaque pixel.
const ALPHA_STEPS: usize = 31;
/// The steps from no glow to full glow.
const GLOW_STEPS: usize = 7;
/// The number of classes. A hole is in none.
const CLASSES: usize = ALPHA_STEPS * (GLOW_STEPS + 1);
const _: () = assert!(CLASSES <= Texture::MAX_COLOURS, "each class needs a colour");

/// Rounds a value from 0 to 255 to one from 0 to `steps`.
fn step_of(value: u8, steps: usize) -> usize {
    (usize::from(value) * steps + 127) / 255
}

/// Whether an alpha rounds neither to a hole nor to an opaque pixel.
fn is_partial(alpha: u8) -> bool {
    (1..ALPHA_STEPS).contains(&step_of(alpha, ALPHA_STEPS))
}

impl Texture {
    /// Whether these arguments of [`Self::from_soft_rgba`] have any partial alpha or any glow.
    pub fn is_soft(pixels: &[Rgba], glows: &[u8]) -> bool {
        let has_partial_alpha = |run: &[Rgba]| run.iter().filter(|pixel| is_partial(pixel[3])).count() > 0;
        // Counting a run of pixels, with no early exit, lets the compiler test many at once.
        glows.iter().any(|&glow| glow > 0) || pixels.chunks(4096).any(has_partial_alpha)
    }

    /// A texture that keeps the alpha of some RGBA pixels, in row order. `glows` has each pixel's glow, or is empty.
    pub fn from_soft_rgba(width: usize, height: usize, pixels: &[Rgba], glows: &[u8]) -> Self {
        let classes = if Self::is_soft(pixels, glows) { classes_of(pixels, glows) } else { Vec::new() };
        if classes.is_empty() {
            return Self::from_rgba(width, height, pixels);
        }
        let histograms = classes.iter().map(PixelClass::histogram).collect();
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
    alpha_sum: u64,
    glow_sum: u64,
}

/// The classes that have any pixels.
fn classes_of(pixels: &[Rgba], glows: &[u8]) -> Vec<PixelClass> {
    let mut classes = vec![PixelClass::default(); CLASSES];
    for (index, &[red, green, blue, alpha]) in pixels.iter().enumerate() {
        let glow = glows.get(index).copied().unwrap_or(0);
        let alpha_step = step_of(alpha, ALPHA_STEPS);
        if alpha_step == 0 {
            continue;
        }
        let class = &mut classes[step_of(glow, GLOW_STEPS) * ALPHA_STEPS + alpha_step - 1];
        class.indices.push(index as u32);
        class.pixels.push([red, green, blue, u8::MAX]);
        class.alpha_sum += u64::from(alpha);
        class.glow_sum += u64::from(glow);
    }
    classes.retain(|class| !class.pixels.is_empty());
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

    fn glow(&self) -> u8 {
        self.mean(self.glow_sum)
    }

    /// An error in a colour shows in proportion to its alpha, and the quantiser adds up squared errors.
    fn histogram(&self) -> Histogram {
        let coverage = f32::from(self.alpha()) / 255.0;
        let mut histogram = Histogram::default();
        for bin in BinnedColours::new(&self.pixels).bins {
            histogram.add(bin.mean(), (bin.count as f32).sqrt() * coverage * coverage);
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
}

/// A run of a texture's colours that have one alpha and one glow.
struct SwatchClass {
    first_texel: u8,
    alpha: f32,
    glow: f32,
    colours: NearestColour,
}

impl NearestSwatch {
    pub fn new(swatches: &[WeightedColour]) -> Self {
        let mut classes = Vec::new();
        let mut first_texel = 0;
        for run in swatches.chunk_by(|first, second| first.alpha == second.alpha && first.glow == second.glow)
        {
            let colours: Vec<Rgb> = run.iter().map(|swatch| swatch.colour).collect();
            classes.push(SwatchClass {
                first_texel,
                alpha: run[0].alpha.into(),
                glow: run[0].glow.into(),
                colours: NearestColour::new(&colours),
            });
            first_texel += run.len() as u8;
        }
        Self { classes }
    }

    /// The texel that is nearest to a colour with this alpha and this glow, each from 0 to 255.
    pub fn nearest(&self, colour: Rgb, alpha: f32, glow: f32) -> u8 {
        /// A difference in alpha or glow shows as about this much difference in brightness.
        const WEIGHT: f32 = 0.5;

        if let [only_class] = &self.classes[..] {
            return only_class.colours.nearest(colour);
        }
        let coverage = alpha / 255.0;
        let error_of_class = |class: &SwatchClass| {
            let alpha_error = (class.alpha - alpha) * WEIGHT;
            let glow_error = (class.glow - glow) * WEIGHT * coverage;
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
            let found = class.colours.best_match(colour);
            let error = class_error + found.squared_distance * coverage * coverage;
            if error < least_error {
                least_error = error;
                best_texel = class.first_texel + found.index;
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
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &pixels, &[0; SIDE * SIDE]);
        let ordinary = Texture::from_rgba(SIDE, SIDE, &pixels);
        assert!(texture.texels == ordinary.texels && texture.swatches == ordinary.swatches);
        assert!(!texture.has_soft_alpha && !texture.has_glow);
    }

    #[test]
    fn a_gradient_keeps_its_alpha_and_its_colours_in_tiles_and_mipmaps() {
        let pixel = |x: usize, y: usize| [[250, 20, 20, 4 * x as u8], [20, 20, 250, 4 * x as u8]][y / 32];
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &picture(pixel), &[]);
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
        let glows = picture(|x, y| if y == 0 { 128 } else { [0, 255][x % 2] });
        let glowing = Texture::from_soft_rgba(SIDE, SIDE, &picture(|_, _| [90, 90, 90, 255]), &glows);
        assert!(glowing.has_glow && !glowing.has_soft_alpha);
        assert_eq!([0, 1].map(|level| swatch_at(&glowing, level, 5, 5).glow), [255, 128]);

        let lines = Texture::from_soft_rgba(SIDE, SIDE, &picture(|x, _| [9, 9, 9, [0, 100][x % 2]]), &[]);
        let alphas = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, y]| swatch_at(&lines, 1, x, y).alpha);
        assert_eq!(alphas, [100, 0, 0, 100]);
    }

    #[test]
    fn noise_in_every_class_fits_a_texture() {
        let mut random = fastrand::Rng::with_seed(1);
        let pixels = picture(|_, _| random.u32(..).to_le_bytes());
        let glows = picture(|_, _| random.u8(..));
        let texture = Texture::from_soft_rgba(SIDE, SIDE, &pixels, &glows);
        assert!(texture.swatches.len() <= Texture::MAX_COLOURS);
        for (index, (pixel, glow)) in pixels.iter().zip(glows).enumerate() {
            let swatch = swatch_at(&texture, 0, index % SIDE, index / SIDE);
            assert!(swatch.alpha.abs_diff(pixel[3]) <= 8, "{pixel:?}: {swatch:?}");
            assert!(swatch.alpha == 0 || swatch.glow.abs_diff(glow) <= 36, "{glow}: {swatch:?}");
        }
    }

    #[test]
    fn a_glowing_picture_may_be_all_holes() {
        let texture = Texture::from_soft_rgba(1, 2, &[[5, 5, 5, 0]; 2], &[255; 2]);
        assert!(texture.texel(0, 1).is_hole && !texture.has_glow);
    }
}
