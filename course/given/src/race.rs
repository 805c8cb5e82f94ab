//! Times two weeks against each other.

use std::time::Instant;

use crate::frame::draw_frame;
use crate::screen::{Draw, Screen};
use crate::world::World;

/// The number of frames that each week draws.
const ROUNDS: usize = 41;

pub struct Runner {
    pub week: usize,
    pub draw: Draw,
}

/// Both draw the world of the first. They take turns, so that a busy machine slows both alike.
pub fn race(runners: [Runner; 2]) {
    let (world, camera) = World::for_week(runners[0].week);
    let mut milliseconds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (runner, times) in runners.iter().zip(&mut milliseconds) {
            let began = Instant::now();
            std::hint::black_box(draw_frame(runner.draw, &world, &camera));
            times.push(began.elapsed().as_secs_f64() * 1e3);
        }
    }

    let mut medians = Vec::new();
    for (runner, mut times) in runners.iter().zip(milliseconds) {
        times.sort_by(f64::total_cmp);
        let lower_quartile = times[ROUNDS / 4];
        let median = times[ROUNDS / 2];
        let upper_quartile = times[ROUNDS * 3 / 4];
        let checksum = checksum(&draw_frame(runner.draw, &world, &camera));
        println!(
            "week {}: median {median:.2} ms, middle half {lower_quartile:.2} to {upper_quartile:.2} ms, checksum {checksum:08x}",
            runner.week
        );
        medians.push(median);
    }
    let speed_up = medians[0] / medians[1];
    println!("week {} is {speed_up:.2} times as fast as week {}", runners[1].week, runners[0].week);
}

fn checksum(screen: &Screen) -> u32 {
    let mut sum: u32 = 0;
    for &pixel in &screen.pixels {
        sum = sum.wrapping_mul(31).wrapping_add(pixel.into());
    }
    sum
}
