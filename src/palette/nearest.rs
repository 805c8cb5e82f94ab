//! Finding which of a few colours looks most like any other.

use glam::{Vec2, Vec3A};

use super::rgb::{BINS, Rgb, colour_of_bin};
use crate::math::sort_by;

/// A colour as luma and two axes of chroma, scaled so that equal distances look about equally different.
///
/// In plain RGB, the nearest colour to a grey is often a pink or a green of the same brightness. The eye notices
/// a slight hue on a grey far more than a change between two strong colours, so chroma is stretched near grey.
#[inline]
pub fn to_perceptual(colour: Rgb) -> Vec3A {
    const GAIN_AT_GREY: f32 = 2.0;
    /// The chroma at which the gain has fallen by a factor of √2.
    const KNEE: f32 = 12.0;
    let [red, green, blue] = colour.map(f32::from);
    let chroma = Vec2::new(red - green, red.midpoint(green) - blue);
    let chroma = chroma * GAIN_AT_GREY / (1.0 + chroma.length() / KNEE).sqrt();
    Vec3A::new(0.3 * red + 0.59 * green + 0.11 * blue, chroma.x, chroma.y)
}

/// Finds the nearest of a set of colours.
#[derive(Clone, Debug)]
pub struct NearestColour {
    /// The colours, in order of luma.
    by_luma: Vec<IndexedColour>,
}

#[derive(Clone, Copy, Debug)]
struct IndexedColour {
    /// The colour, from [`to_perceptual`]. Its luma is `x`.
    point: Vec3A,
    /// The colour's index in the set.
    index: u8,
}

/// The nearest colour that a search has met so far.
pub struct BestMatch {
    pub squared_distance: f32,
    pub index: u8,
}

impl BestMatch {
    /// Tries candidates whose luma is ever farther from the `wanted` colour's, until luma alone is too far off.
    #[inline]
    fn improve<'a>(&mut self, wanted: Vec3A, candidates: impl Iterator<Item = &'a IndexedColour>) {
        for candidate in candidates {
            let squared_distance = candidate.point.distance_squared(wanted);
            if squared_distance < self.squared_distance {
                *self = Self { squared_distance, index: candidate.index };
            }
            let luma_difference = candidate.point.x - wanted.x;
            if luma_difference * luma_difference > self.squared_distance {
                break;
            }
        }
    }
}

impl NearestColour {
    pub fn new(colours: &[Rgb]) -> Self {
        let mut by_luma = Vec::with_capacity(colours.len());
        for (index, &colour) in (0..=u8::MAX).zip(colours) {
            by_luma.push(IndexedColour { point: to_perceptual(colour), index });
        }
        sort_by(&mut by_luma, |first, second| first.point.x.total_cmp(&second.point.x));
        Self { by_luma }
    }

    /// The index of the nearest colour.
    pub fn nearest(&self, colour: Rgb) -> u8 {
        self.best_match(to_perceptual(colour)).index
    }

    /// The nearest colour to a point from [`to_perceptual`]. The search goes outwards from the same luma.
    ///
    /// A browser optimises a function only between calls. Inlined into the loop that fills a table, this would stay slow.
    #[inline(never)]
    pub fn best_match(&self, wanted: Vec3A) -> BestMatch {
        let darker_count = self.by_luma.partition_point(|entry| entry.point.x < wanted.x);
        let (darker, lighter) = self.by_luma.split_at(darker_count);
        let mut best = BestMatch { squared_distance: f32::INFINITY, index: 0 };
        best.improve(wanted, lighter.iter());
        best.improve(wanted, darker.iter().rev());
        best
    }

    /// The index of the nearest colour to each bin.
    ///
    /// The bins are taken in small cubes. Only a few colours can be the nearest to any bin of a cube, so its bins search
    /// only those.
    pub fn inverse_colormap(&self) -> Box<[u8]> {
        let mut indices = vec![0; BINS];
        let mut points = [Vec3A::ZERO; BINS_PER_CUBE];
        for corner in 0..BINS {
            if corner & PLACE_IN_CUBE != 0 {
                continue;
            }
            let bins: [usize; BINS_PER_CUBE] = std::array::from_fn(|place| bin_in_cube(corner, place));
            for (point, bin) in points.iter_mut().zip(bins) {
                *point = to_perceptual(colour_of_bin(bin));
            }
            let shortlist = self.shortlist_for(&points);
            for (point, bin) in points.into_iter().zip(bins) {
                indices[bin] = shortlist.best_match(point).index;
            }
        }
        indices.into()
    }

    /// Leaves out colours that cannot be the nearest to any of some `points`, because the whole box around those is nearer
    /// to the colour that is nearest to its middle.
    fn shortlist_for(&self, points: &[Vec3A]) -> Self {
        /// This allows for the rounding of squared distances.
        const MARGIN: f32 = 1.0;

        let low = points.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let high = points.iter().copied().fold(Vec3A::MIN, Vec3A::max);
        let favourite_index = self.best_match(low.midpoint(high)).index;
        let Some(favourite) = self.by_luma.iter().find(|entry| entry.index == favourite_index) else {
            return self.clone();
        };

        let mut by_luma = Vec::new();
        for &rival in &self.by_luma {
            // This corner of the box is the most in the rival's favour.
            let corner = Vec3A::select(rival.point.cmpgt(favourite.point), high, low);
            if corner.distance_squared(rival.point) <= corner.distance_squared(favourite.point) + MARGIN {
                by_luma.push(rival);
            }
        }
        Self { by_luma }
    }
}

/// A cube is four bins along each side.
const BINS_PER_CUBE: usize = 64;
/// The bits of a bin's number that say where in its cube it is: the low two of each channel's six.
const PLACE_IN_CUBE: usize = 0b000011_000011_000011;

/// The number of one of the bins of the cube that has this darkest `corner`.
fn bin_in_cube(corner: usize, place: usize) -> usize {
    let red = place / 16;
    let green = place / 4 % 4;
    let blue = place % 4;
    corner + (red << 12) + (green << 6) + blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pruned_search_finds_what_a_full_one_does() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut colour = || [random.u8(..), random.u8(..), random.u8(..)];
        let colours: Vec<Rgb> = (0..256).map(|_| colour()).collect();
        let search = NearestColour::new(&colours);
        for wanted in (0..2000).map(|_| colour()) {
            let distance = |to: &Rgb| to_perceptual(*to).distance_squared(to_perceptual(wanted));
            let least = colours.iter().map(distance).fold(f32::INFINITY, f32::min);
            assert_eq!(distance(&colours[usize::from(search.nearest(wanted))]), least);
        }
    }

    #[test]
    fn the_inverse_colormap_has_the_nearest_colour_to_every_bin() {
        let mut random = fastrand::Rng::with_seed(4);
        // Greys make ties, and dull reds leave most bins far from any colour.
        let mut colours: Vec<Rgb> = (0..32).map(|step| [8 * step; 3]).collect();
        colours.extend((32..256).map(|_| [random.u8(..), random.u8(..90), random.u8(..60)]));
        let search = NearestColour::new(&colours);
        for (bin, &index) in search.inverse_colormap().iter().enumerate() {
            assert_eq!(index, search.nearest(colour_of_bin(bin)), "{bin}");
        }
    }
}
