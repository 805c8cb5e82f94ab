//! Colour quantisation: choosing a few colours to stand for many.
//!
//! Start with all colours in one cluster. Split the cluster with the largest error along its widest axis, until
//! there are enough clusters. Then refine by k-means: move each choice to the mean of the colours nearest to it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3A};

use super::Rgb;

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
    /// In order of luma, each with its index.
    by_luma: Vec<(Vec3A, u8)>,
}

impl NearestColour {
    pub fn new(colours: &[Rgb]) -> Self {
        let mut by_luma: Vec<_> = colours.iter().map(|&colour| to_perceptual(colour)).zip(0..=255).collect();
        by_luma.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        Self { by_luma }
    }

    /// Searches outwards from the same luma, until luma alone is too far off.
    ///
    /// A browser optimises a function only between calls. Inlined into the loop that fills a table, this would stay slow.
    #[inline(never)]
    pub fn nearest(&self, colour: Rgb) -> u8 {
        let wanted = to_perceptual(colour);
        let (darker, lighter) =
            self.by_luma.split_at(self.by_luma.partition_point(|entry| entry.0.x < wanted.x));
        let mut best = (f32::INFINITY, 0);
        let mut is_too_far = |&(candidate, index): &(Vec3A, u8)| {
            let distance = candidate.distance_squared(wanted);
            if distance < best.0 {
                best = (distance, index);
            }
            (candidate.x - wanted.x).powi(2) > best.0
        };
        lighter.iter().any(&mut is_too_far);
        darker.iter().rev().any(is_too_far);
        best.1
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
        const REFINEMENTS: usize = 3;
        if self.0.len() <= count {
            return self.0.into_keys().collect();
        }
        let sample = |(colour, weight)| Sample { colour, point: to_perceptual(colour), weight };
        let mut samples: Vec<Sample> = self.0.into_iter().map(sample).collect();
        let mut chosen = split(&mut samples, count);
        for _ in 0..REFINEMENTS {
            let (search, mut members) = (NearestColour::new(&chosen), vec![Vec::new(); chosen.len()]);
            for &sample in &samples {
                members[usize::from(search.nearest(sample.colour))].push(sample);
            }
            chosen = members.iter().filter(|some| !some.is_empty()).map(|some| mean_colour(some)).collect();
        }
        chosen
    }
}

#[derive(Clone, Copy)]
struct Sample {
    colour: Rgb,
    /// From [`to_perceptual`].
    point: Vec3A,
    weight: f32,
}

fn weighted_mean(samples: &[Sample], value: impl Fn(&Sample) -> Vec3A) -> Vec3A {
    let weight: f32 = samples.iter().map(|sample| sample.weight).sum();
    samples.iter().map(|sample| value(sample) * sample.weight).sum::<Vec3A>() / weight
}

fn mean_colour(samples: &[Sample]) -> Rgb {
    let mean = weighted_mean(samples, |sample| sample.colour.map(f32::from).into());
    mean.to_array().map(|channel| channel.round() as u8)
}

struct Cluster<'a> {
    samples: &'a mut [Sample],
    mean: Vec3A,
    /// The weighted squared error along each axis.
    error: Vec3A,
}

impl<'a> Cluster<'a> {
    fn new(samples: &'a mut [Sample]) -> Self {
        let mean = weighted_mean(samples, |sample| sample.point);
        let squared = |offset: Vec3A| offset * offset;
        let error = samples.iter().map(|sample| squared(sample.point - mean) * sample.weight).sum();
        Self { error: if samples.len() > 1 { error } else { Vec3A::ZERO }, samples, mean }
    }
}

/// Splits the samples into `count` clusters, and returns their mean colours. There must be more samples than `count`.
fn split(samples: &mut [Sample], count: usize) -> Vec<Rgb> {
    let mut clusters = vec![Cluster::new(samples)];
    while clusters.len() < count {
        clusters.sort_by(|a, b| a.error.element_sum().total_cmp(&b.error.element_sum()));
        let Some(worst) = clusters.pop_if(|cluster| cluster.samples.len() > 1) else { break };
        let axis = worst.error.max_position();
        worst.samples.sort_by(|a, b| a.point[axis].total_cmp(&b.point[axis]));
        let middle = worst.samples.partition_point(|sample| sample.point[axis] < worst.mean[axis]);
        let (low, high) = worst.samples.split_at_mut(middle.clamp(1, worst.samples.len() - 1));
        clusters.extend([Cluster::new(low), Cluster::new(high)]);
    }
    clusters.iter().map(|cluster| mean_colour(cluster.samples)).collect()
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
