//! Colour quantisation: choosing a few colours to stand for many.
//!
//! Start with all colours in one cluster. Split the cluster with the largest error along its widest axis, until
//! there are enough clusters. Then refine by k-means: move each choice to the mean of the colours nearest to it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3A};

use super::rgb::Rgb;
use crate::math::sort_by;

/// A colour as luma and two axes of chroma, scaled so that equal distances look about equally different.
///
/// In plain RGB, the nearest colour to a grey is often a pink or a green of the same brightness. The eye notices
/// a slight hue on a grey far more than a change between two strong colours, so chroma is stretched near grey.
fn to_perceptual(colour: Rgb) -> Vec3A {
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
        self.best_match(colour).index
    }

    /// The nearest colour. The search goes outwards from the same luma.
    ///
    /// A browser optimises a function only between calls. Inlined into the loop that fills a table, this would stay slow.
    #[inline(never)]
    pub fn best_match(&self, colour: Rgb) -> BestMatch {
        let wanted = to_perceptual(colour);
        let darker_count = self.by_luma.partition_point(|entry| entry.point.x < wanted.x);
        let (darker, lighter) = self.by_luma.split_at(darker_count);
        let mut best = BestMatch { squared_distance: f32::INFINITY, index: 0 };
        best.improve(wanted, lighter.iter());
        best.improve(wanted, darker.iter().rev());
        best
    }
}

/// Colours, each with a weight.
#[derive(Default)]
pub struct Histogram(BTreeMap<Rgb, f32>);

impl Histogram {
    pub fn add(&mut self, colour: Rgb, weight: f32) {
        *self.0.entry(colour).or_default() += weight;
    }

    /// Chooses at most `count` colours, where `count` is at most 256. If there are no more than that, all are kept.
    pub fn quantise(self, count: usize) -> Vec<Rgb> {
        Self::quantise_together(vec![self], count).concat()
    }

    /// Chooses some colours for each histogram, and at most `count` in all. Each new colour goes where the error is
    /// largest. No histogram may be empty unless it is the only one, and there must be no more than `count` of them.
    pub fn quantise_together(histograms: Vec<Self>, count: usize) -> Vec<Vec<Rgb>> {
        const REFINEMENTS: usize = 3;
        let sample_count: usize = histograms.iter().map(|histogram| histogram.0.len()).sum();
        if sample_count <= count {
            return histograms.into_iter().map(|histogram| histogram.0.into_keys().collect()).collect();
        }
        let mut sample_sets: Vec<Vec<ColourSample>> =
            histograms.into_iter().map(Self::into_samples).collect();
        let mut chosen_sets = split(&mut sample_sets, count);
        for (chosen, samples) in chosen_sets.iter_mut().zip(&sample_sets) {
            for _ in 0..REFINEMENTS {
                *chosen = refine(chosen, samples);
            }
        }
        chosen_sets
    }

    fn into_samples(self) -> Vec<ColourSample> {
        let mut samples = Vec::with_capacity(self.0.len());
        for (colour, weight) in self.0 {
            samples.push(ColourSample { colour, point: to_perceptual(colour), weight });
        }
        samples
    }
}

/// One step of k-means: moves each chosen colour to the mean of the samples nearest to it, or drops it if there are none.
fn refine(chosen: &[Rgb], samples: &[ColourSample]) -> Vec<Rgb> {
    let search = NearestColour::new(chosen);
    let mut clusters = vec![Vec::new(); chosen.len()];
    for &sample in samples {
        clusters[usize::from(search.nearest(sample.colour))].push(sample);
    }
    clusters.retain(|members| !members.is_empty());
    clusters.iter().map(|members| mean_colour(members)).collect()
}

/// One colour of a histogram.
#[derive(Clone, Copy)]
struct ColourSample {
    colour: Rgb,
    /// The colour, from [`to_perceptual`].
    point: Vec3A,
    weight: f32,
}

fn weighted_mean(samples: &[ColourSample], value: impl Fn(&ColourSample) -> Vec3A) -> Vec3A {
    let weight: f32 = samples.iter().map(|sample| sample.weight).sum();
    samples.iter().map(|sample| value(sample) * sample.weight).sum::<Vec3A>() / weight
}

fn mean_colour(samples: &[ColourSample]) -> Rgb {
    let mean = weighted_mean(samples, |sample| sample.colour.map(f32::from).into());
    mean.to_array().map(|channel| channel.round() as u8)
}

struct ColourCluster<'a> {
    /// The number of the set that the samples are from.
    set: usize,
    samples: &'a mut [ColourSample],
    /// The weighted mean of the samples' points.
    mean: Vec3A,
    /// The weighted squared error along each axis.
    error: Vec3A,
}

impl<'a> ColourCluster<'a> {
    fn new(set: usize, samples: &'a mut [ColourSample]) -> Self {
        let mean = weighted_mean(samples, |sample| sample.point);
        let mut error = Vec3A::ZERO;
        // One sample has no error, though rounding might give it some.
        if samples.len() > 1 {
            for sample in samples.iter() {
                let offset = sample.point - mean;
                error += offset * offset * sample.weight;
            }
        }
        Self { set, samples, mean, error }
    }
}

/// Splits some sets of samples into `count` clusters, and returns the mean colours of each set's clusters. There must be
/// more samples than `count`.
fn split(sets: &mut [Vec<ColourSample>], count: usize) -> Vec<Vec<Rgb>> {
    let mut means = vec![Vec::new(); sets.len()];
    let mut clusters = Vec::with_capacity(count);
    for (set, samples) in sets.iter_mut().enumerate() {
        clusters.push(ColourCluster::new(set, samples));
    }
    while clusters.len() < count {
        sort_by(&mut clusters, |first, second| {
            first.error.element_sum().total_cmp(&second.error.element_sum())
        });
        let Some(worst) = clusters.pop_if(|cluster| cluster.samples.len() > 1) else { break };

        let axis = worst.error.max_position();
        worst.samples.sort_by(|first, second| first.point[axis].total_cmp(&second.point[axis]));
        let middle = worst.samples.partition_point(|sample| sample.point[axis] < worst.mean[axis]);
        let (low, high) = worst.samples.split_at_mut(middle.clamp(1, worst.samples.len() - 1));
        clusters.extend([ColourCluster::new(worst.set, low), ColourCluster::new(worst.set, high)]);
    }
    for cluster in clusters {
        means[cluster.set].push(mean_colour(cluster.samples));
    }
    means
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
    fn clusters_become_their_means() {
        let mut histogram = Histogram::default();
        for colour in [[10, 0, 0], [12, 0, 0], [0, 200, 50], [0, 204, 50]] {
            histogram.add(colour, 1.0);
        }
        let mut found = histogram.quantise(2);
        found.sort_unstable();
        assert_eq!(found, [[0, 202, 50], [11, 0, 0]]);
    }
}
