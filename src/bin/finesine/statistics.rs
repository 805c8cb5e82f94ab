//! Summaries of repeated measurements.

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

/// The nearest-rank percentile of `values`. `fraction` is from 0 to 1.
pub fn percentile(values: &[f64], fraction: f64) -> f64 {
    let rank = (values.len() as f64 * fraction).ceil() as usize;
    sorted(values)[rank.clamp(1, values.len()) - 1]
}

pub fn median(values: &[f64]) -> f64 {
    percentile(values, 0.5)
}

pub fn minimum(values: &[f64]) -> f64 {
    percentile(values, 0.0)
}

/// The spread of repeated times: how much slower the median is than the fastest, as a fraction.
pub fn noise(times: &[f64]) -> f64 {
    // Of two times, this picks the slower.
    let upper_median = percentile(times, 0.51);
    let fastest = minimum(times);
    if fastest > 0.0 { upper_median / fastest - 1.0 } else { 0.0 }
}

/// A 99% confidence interval for the median of what eight or more `samples` were drawn from.
///
/// The number of samples below the true median is binomial. Samples are dropped from each end for as long as the chance
/// that the median lies beyond those that remain is under 0.5%.
pub fn median_interval(samples: &[f64]) -> [f64; 2] {
    const MAX_TAIL_CHANCE: f64 = 0.005;

    let sorted = sorted(samples);
    let count = samples.len();
    let mut dropped = 0;
    // The chance that exactly `dropped` samples are below the median, and the chance that at most so many are.
    let mut exact_chance = 0.5f64.powi(count as i32);
    let mut tail_chance = exact_chance;
    loop {
        exact_chance *= (count - dropped) as f64 / (dropped + 1) as f64;
        tail_chance += exact_chance;
        if tail_chance > MAX_TAIL_CHANCE {
            return [sorted[dropped], sorted[count - 1 - dropped]];
        }
        dropped += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_and_noise_go_by_rank() {
        let times: Vec<f64> = (100..300).rev().map(f64::from).collect();
        assert_eq!([0.0, 0.5, 0.99].map(|fraction| percentile(&times, fraction)), [100.0, 199.0, 297.0]);
        assert_eq!(noise(&[8.0, 10.0, 99.0]), 0.25);
        assert_eq!(noise(&[8.0]), 0.0);
    }

    #[test]
    fn the_interval_has_the_ranks_of_the_sign_test() {
        for (count, ranks) in
            [(8, [1.0, 8.0]), (12, [2.0, 11.0]), (15, [3.0, 13.0]), (20, [4.0, 17.0]), (100, [37.0, 64.0])]
        {
            let samples: Vec<f64> = (1..=count).rev().map(f64::from).collect();
            assert_eq!(median_interval(&samples), ranks);
        }
    }
}
