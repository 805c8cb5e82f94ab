//! Colour quantisation: choosing a few colours to stand for many.
//!
//! Start with all colours in one cluster. Split the cluster with the largest error along its widest axis, until
//! there are enough clusters. Then refine by k-means: move each choice to the mean of the colours nearest to it.

use glam::Vec3A;

use super::nearest::{NearestColour, to_perceptual};
use super::rgb::{Rgb, pack, unpack};

/// Colours, each with a weight.
#[derive(Default)]
pub struct Histogram {
    /// For each colour that was added, its pixel in the high 32 bits, and the index of its weight in the low 32.
    keys: Vec<u64>,
    weights: Vec<f32>,
}

impl Histogram {
    pub fn add(&mut self, colour: Rgb, weight: f32) {
        self.keys.push(u64::from(pack(colour)) << 32 | self.weights.len() as u64);
        self.weights.push(weight);
    }

    /// Chooses at most `count` colours, where `count` is at most 256. If there are no more than that, all are kept.
    pub fn quantise(self, count: usize) -> Vec<Rgb> {
        Self::quantise_together(vec![self], count).concat()
    }

    /// Chooses some colours for each histogram, and at most `count` in all. Each new colour goes where the error is
    /// largest. No histogram may be empty unless it is the only one, and there must be no more than `count` of them.
    pub fn quantise_together(histograms: Vec<Self>, count: usize) -> Vec<Vec<Rgb>> {
        const REFINEMENTS: usize = 3;
        let mut sample_sets: Vec<Vec<ColourSample>> =
            histograms.into_iter().map(Self::into_samples).collect();
        let sample_count: usize = sample_sets.iter().map(Vec::len).sum();
        if sample_count <= count {
            let colours_of =
                |samples: &Vec<ColourSample>| samples.iter().map(|sample| sample.colour).collect();
            return sample_sets.iter().map(colours_of).collect();
        }
        let mut chosen_sets = split(&mut sample_sets, count);
        for (chosen, samples) in chosen_sets.iter_mut().zip(&sample_sets) {
            for _ in 0..REFINEMENTS {
                *chosen = refine(chosen, samples);
            }
        }
        chosen_sets
    }

    /// One sample for each distinct colour, with the sum of its weights.
    fn into_samples(mut self) -> Vec<ColourSample> {
        self.keys.sort_unstable();
        let mut samples = Vec::new();
        for keys in self.keys.chunk_by(|key, next| key >> 32 == next >> 32) {
            let colour = unpack((keys[0] >> 32) as u32);
            let weight = keys.iter().map(|&key| self.weights[key as u32 as usize]).sum();
            samples.push(ColourSample { colour, point: to_perceptual(colour), weight });
        }
        samples
    }
}

/// One step of k-means: moves each chosen colour to the mean of the samples nearest to it, or drops it if there are none.
fn refine(chosen: &[Rgb], samples: &[ColourSample]) -> Vec<Rgb> {
    let search = NearestColour::new(chosen);
    let mut clusters = vec![ColourSum::default(); chosen.len()];
    for sample in samples {
        clusters[usize::from(search.best_match(sample.point).index)].add(sample);
    }
    clusters.retain(|cluster| cluster.count > 0);
    clusters.iter().map(ColourSum::mean).collect()
}

/// One colour of a histogram.
#[derive(Clone, Copy)]
struct ColourSample {
    colour: Rgb,
    /// The colour, from [`to_perceptual`].
    point: Vec3A,
    weight: f32,
}

/// The sums from which the weighted mean of some samples' colours comes.
#[derive(Clone, Copy, Default)]
struct ColourSum {
    /// The sum of the colours, each times its weight.
    weighted_colour: Vec3A,
    weight: f32,
    count: usize,
}

impl ColourSum {
    fn add(&mut self, sample: &ColourSample) {
        self.weighted_colour += Vec3A::from(sample.colour.map(f32::from)) * sample.weight;
        self.weight += sample.weight;
        self.count += 1;
    }

    fn mean(&self) -> Rgb {
        (self.weighted_colour / self.weight).to_array().map(|channel| channel.round() as u8)
    }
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
        let weight: f32 = samples.iter().map(|sample| sample.weight).sum();
        let mean = samples.iter().map(|sample| sample.point * sample.weight).sum::<Vec3A>() / weight;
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
    // These are the clusters that are not yet in that list, which is in order of rising error.
    let mut newest = Vec::new();
    for (set, samples) in sets.iter_mut().enumerate() {
        newest.push(ColourCluster::new(set, samples));
    }
    while clusters.len() + newest.len() < count {
        for cluster in newest.drain(..) {
            insert_by_error(&mut clusters, cluster);
        }
        let Some(worst) = clusters.pop_if(|cluster| cluster.samples.len() > 1) else { break };

        let axis = worst.error.max_position();
        worst.samples.sort_by(|first, second| first.point[axis].total_cmp(&second.point[axis]));
        let middle = worst.samples.partition_point(|sample| sample.point[axis] < worst.mean[axis]);
        let (low, high) = worst.samples.split_at_mut(middle.clamp(1, worst.samples.len() - 1));
        newest.push(ColourCluster::new(worst.set, low));
        newest.push(ColourCluster::new(worst.set, high));
    }
    for cluster in clusters.iter().chain(&newest) {
        let mut sum = ColourSum::default();
        for sample in cluster.samples.iter() {
            sum.add(sample);
        }
        means[cluster.set].push(sum.mean());
    }
    means
}

/// Adds a cluster to a list that is in order of rising error.
fn insert_by_error<'a>(clusters: &mut Vec<ColourCluster<'a>>, cluster: ColourCluster<'a>) {
    let place = clusters.partition_point(|listed| listed.error.element_sum() <= cluster.error.element_sum());
    clusters.insert(place, cluster);
}

#[cfg(test)]
mod tests {
    use super::*;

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
