//! Choosing a few colours to stand for many.
//!
//! Start with all colours in one group. Split the group that is served worst
//! by its own mean, across its widest channel, until there are enough groups.
//! Then move each choice to the mean of the colours that it really attracts.

use std::collections::BTreeMap;

use glam::Vec3A;

use super::Rgb;

/// The eye sees errors in green most and in blue least. Distances are taken after this scaling.
const SENSITIVITY: Vec3A = Vec3A::new(1.0, 1.2, 0.85);

fn to_space(colour: Rgb) -> Vec3A {
    Vec3A::from(colour.map(f32::from)) * SENSITIVITY
}

/// Finds the nearest of a set of colours.
#[derive(Clone, Debug)]
pub struct Finder {
    /// In order of green, each with its index.
    by_green: Vec<(Vec3A, u8)>,
}

impl Finder {
    pub fn new(colours: &[Rgb]) -> Self {
        let mut by_green: Vec<_> = colours.iter().map(|&colour| to_space(colour)).zip(0..=255).collect();
        by_green.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        Self { by_green }
    }

    /// Searches outwards from the same green, until green alone is too far off.
    pub fn nearest(&self, colour: Rgb) -> u8 {
        let wanted = to_space(colour);
        let (darker, lighter) =
            self.by_green.split_at(self.by_green.partition_point(|entry| entry.0.y < wanted.y));
        let mut best = (f32::INFINITY, 0);
        let mut out_of_reach = |&(candidate, index): &(Vec3A, u8)| {
            let distance = candidate.distance_squared(wanted);
            if distance < best.0 {
                best = (distance, index);
            }
            (candidate.y - wanted.y).powi(2) > best.0
        };
        lighter.iter().any(&mut out_of_reach);
        darker.iter().rev().any(out_of_reach);
        best.1
    }
}

/// Colours, each with how much it matters.
#[derive(Default)]
pub struct Histogram(BTreeMap<Rgb, f32>);

impl Histogram {
    pub fn add(&mut self, colour: Rgb, weight: f32) {
        *self.0.entry(colour).or_default() += weight;
    }

    /// At most `count` colours, itself at most 256; the very same ones if there are that few.
    pub fn reduce(self, count: usize) -> Vec<Rgb> {
        const REFINEMENTS: usize = 3;
        if self.0.len() <= count {
            return self.0.into_keys().collect();
        }
        let mut samples: Vec<(Rgb, f32)> = self.0.into_iter().collect();
        let mut chosen = split(&mut samples, count);
        for _ in 0..REFINEMENTS {
            let (finder, mut attracted) = (Finder::new(&chosen), vec![Vec::new(); chosen.len()]);
            for &sample in &samples {
                attracted[usize::from(finder.nearest(sample.0))].push(sample);
            }
            chosen = attracted
                .iter_mut()
                .filter(|some| !some.is_empty())
                .map(|some| Group::new(some).colour())
                .collect();
        }
        chosen
    }
}

struct Group<'a> {
    samples: &'a mut [(Rgb, f32)],
    mean: Vec3A,
    /// The weighted squared error in each channel.
    error: Vec3A,
}

impl<'a> Group<'a> {
    fn new(samples: &'a mut [(Rgb, f32)]) -> Self {
        let weight: f32 = samples.iter().map(|sample| sample.1).sum();
        let mean = samples.iter().map(|&(colour, weight)| to_space(colour) * weight).sum::<Vec3A>() / weight;
        let squared = |offset: Vec3A| offset * offset;
        let error = samples.iter().map(|&(colour, weight)| squared(to_space(colour) - mean) * weight).sum();
        Self { error: if samples.len() > 1 { error } else { Vec3A::ZERO }, samples, mean }
    }

    fn colour(&self) -> Rgb {
        (self.mean / SENSITIVITY).to_array().map(|channel| channel.round() as u8)
    }
}

/// Needs more samples than `count`.
fn split(samples: &mut [(Rgb, f32)], count: usize) -> Vec<Rgb> {
    let mut groups = vec![Group::new(samples)];
    while groups.len() < count {
        groups.sort_by(|a, b| a.error.element_sum().total_cmp(&b.error.element_sum()));
        let Some(worst) = groups.pop_if(|group| group.samples.len() > 1) else { break };
        let channel = worst.error.max_position();
        worst.samples.sort_by_key(|sample| sample.0[channel]);
        let middle =
            worst.samples.partition_point(|sample| to_space(sample.0)[channel] < worst.mean[channel]);
        let (low, high) = worst.samples.split_at_mut(middle.clamp(1, worst.samples.len() - 1));
        groups.extend([Group::new(low), Group::new(high)]);
    }
    groups.iter().map(Group::colour).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pruned_search_finds_what_a_full_one_does() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut colour = || [random.u8(..), random.u8(..), random.u8(..)];
        let colours: Vec<Rgb> = (0..256).map(|_| colour()).collect();
        let finder = Finder::new(&colours);
        for wanted in (0..2000).map(|_| colour()) {
            let distance = |to: &Rgb| to_space(*to).distance_squared(to_space(wanted));
            let least = colours.iter().map(distance).fold(f32::INFINITY, f32::min);
            assert_eq!(distance(&colours[usize::from(finder.nearest(wanted))]), least);
        }
    }

    #[test]
    fn clusters_become_their_means() {
        let mut histogram = Histogram::default();
        for colour in [[10, 0, 0], [12, 0, 0], [0, 200, 50], [0, 204, 50]] {
            histogram.add(colour, 1.0);
        }
        let mut found = histogram.reduce(2);
        found.sort_unstable();
        assert_eq!(found, [[0, 202, 50], [11, 0, 0]]);
    }
}
