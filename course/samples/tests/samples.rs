//! The checks pass what is right whatever the seed, and fail what is wrong with a hint that fits.

use given::{Camera, World, vec2};
use samples::{ANSWERS, MISTAKES, STUDENTS_WEEKS, Sample, TAKEN_WEEKS};

/// Marks each week on the seeds from 0 up. Set `SEEDS` to try more of them than `usual_seeds`.
fn assert_all_pass(samples: &[Sample], usual_seeds: u64) {
    let seeds = std::env::var("SEEDS").map_or(usual_seeds, |text| text.parse().expect("SEEDS is a number"));
    let mut failures = Vec::new();
    for sample in samples {
        for seed in 0..seeds {
            if let Err(failure) = sample.mark(seed) {
                failures.push(format!("week {}, seed {seed}: {failure:?}", sample.week));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_answers_pass() {
    assert_all_pass(ANSWERS, 8);
}

#[test]
fn weeks_that_are_written_differently_pass() {
    assert_all_pass(STUDENTS_WEEKS, 25);
}

#[test]
fn each_answer_passes_on_top_of_weeks_that_are_written_differently() {
    assert_all_pass(TAKEN_WEEKS, 25);
}

#[test]
fn typical_mistakes_fail_with_the_right_hint() {
    let mut wrong_verdicts = Vec::new();
    for mistake in MISTAKES {
        let verdict = mistake.sample.mark(1993);
        if !verdict.as_ref().is_err_and(|failure| failure.hint.contains(mistake.hint)) {
            wrong_verdicts
                .push(format!("week {}: expected `{}` in {verdict:?}", mistake.sample.week, mistake.hint));
        }
    }
    assert!(wrong_verdicts.is_empty(), "{}", wrong_verdicts.join("\n"));
}

#[test]
fn every_week_has_at_least_four_mistakes() {
    for week in 1..=ANSWERS.len() {
        let count = MISTAKES.iter().filter(|mistake| mistake.sample.week == week).count();
        assert!(count >= 4, "week {week} has {count}");
    }
}

#[test]
fn the_answers_walk_ends_on_a_ray_that_clips_a_corner_of_the_pool() {
    const HEIGHT: usize = 200;
    let (world, _) = World::for_week(5);
    let corner = world.sectors[1].walls[2].left;
    for step in -100..=100 {
        // The one column looks along a line that touches the corner, moved sideways by up to a hundredth of a unit.
        let direction = vec2(0.3, 1.0).normalised();
        let eye = corner - direction * 100.0 + vec2(step as f32 / 10_000.0, 0.0);
        let yaw = direction.y.atan2(direction.x);
        let view =
            answers::week02::view(&Camera { eye: eye.with_z(41.0), yaw, pitch: 0.0, fov: 0.01 }, 1, HEIGHT);

        let column = answers::week05::walk(&world.sectors, &view, HEIGHT, 0, 0);
        let covered_rows: usize = column.pieces.iter().map(|(rows, _)| rows.len()).sum();
        assert_eq!(covered_rows, HEIGHT, "step {step}");
        assert!(matches!(column.windows.len(), 1 | 3), "step {step}: {:?}", column.windows);
    }
}

/// This seed draws a ray that clips a corner, and the walk of `crate-0.1.0` has no guard against one.
#[test]
fn a_walk_is_not_marked_on_a_ray_that_clips_a_corner() {
    STUDENTS_WEEKS[5 - 1].mark(58).unwrap();
}

/// Two of these seeds put a pixel's centre on the edge of a texel, and one puts three runs on the edge of the frustum.
#[test]
fn neither_rounding_nor_the_order_of_merging_decides_a_mark() {
    for (week, seed) in [(6, 79), (6, 163), (10, 121)] {
        STUDENTS_WEEKS[week - 1].mark(seed).unwrap();
    }
}
