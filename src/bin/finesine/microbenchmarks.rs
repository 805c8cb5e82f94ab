//! The speed and the error of each maths function that a switch can select, apart from any frame.

use std::hint::black_box;
use std::time::Instant;

use finesine::math::{
    Angle, Fixed, LOMONT_MAGIC, QUAKE_MAGIC, approx_distance, inv_sqrt_with, point_to_dist,
};

/// The measurements of one function.
#[derive(Clone, Copy)]
pub struct FunctionCost {
    pub nanoseconds_per_call: f64,
    /// The worst error against the exact result. It is absolute for the sine, and relative for the others.
    pub worst_error: f64,
}

/// Measures the function that a value of a switch selects. `None` if the switch selects no maths function.
pub fn measure(switch: &str, value: &str) -> Option<FunctionCost> {
    match switch {
        "sine" => Some(measure_sine(value)),
        "distance" => Some(measure_distance(value)),
        "inv_sqrt" => Some(measure_inverse_square_root(value)),
        _ => None,
    }
}

/// A number from 0 to 1. Those of consecutive steps are spread evenly, by the golden ratio.
fn fraction(step: u32) -> f64 {
    const GOLDEN_RATIO_OF_32_BITS: u32 = 0x9e37_79b9;
    f64::from(step.wrapping_mul(GOLDEN_RATIO_OF_32_BITS)) / (1u64 << 32) as f64
}

/// One angle, in the form that each sine function takes.
#[derive(Clone, Copy)]
struct SineInput {
    angle: Angle,
    radians: f32,
}

fn measure_sine(value: &str) -> FunctionCost {
    let input = |step: u32| SineInput {
        angle: Angle::from_degrees((fraction(step) * 360.0) as f32),
        radians: (fraction(step) * std::f64::consts::TAU) as f32,
    };
    let error = |input: SineInput, sine: f64| (sine - f64::from(input.radians).sin()).abs();
    match value {
        "table" => measure_function(input, |input| input.angle.sin(), Fixed::to_num, error),
        _ => measure_function(input, |input| input.radians.sin(), f64::from, error),
    }
}

fn measure_distance(value: &str) -> FunctionCost {
    let coordinate = |step: u32| Fixed::from_num(fraction(step) * 2000.0 - 999.5);
    let input = |step: u32| [coordinate(step), coordinate(step * step + 7)];
    let error = |[dx, dy]: [Fixed; 2], distance: f64| {
        let exact = dx.to_num::<f64>().hypot(dy.to_num());
        (distance / exact - 1.0).abs()
    };
    match value {
        "table" => measure_function(input, |[dx, dy]| point_to_dist(dx, dy), Fixed::to_num, error),
        "approx" => measure_function(input, |[dx, dy]| approx_distance(dx, dy), Fixed::to_num, error),
        _ => measure_function(input, |[dx, dy]| exact_distance(dx, dy), Fixed::to_num, error),
    }
}

fn exact_distance(dx: Fixed, dy: Fixed) -> Fixed {
    let dx = f64::from(dx.to_bits());
    let dy = f64::from(dy.to_bits());
    Fixed::from_bits((dx * dx + dy * dy).sqrt() as i32)
}

/// A value such as `quake-1` names a magic constant and a number of Newton steps.
fn measure_inverse_square_root(value: &str) -> FunctionCost {
    // The error repeats at each power of 4, so inputs from 1 to 4 show all of it.
    let input = |step: u32| (1.0 + 3.0 * fraction(step)) as f32;
    let error = |x: f32, inverse_root: f64| (inverse_root * f64::from(x).sqrt() - 1.0).abs();
    let magic = if value.starts_with("quake") { QUAKE_MAGIC } else { LOMONT_MAGIC };

    // Each number of steps is a constant in its own call, so that no loop is timed.
    match value.rsplit('-').next() {
        Some("0") => measure_function(input, |x| inv_sqrt_with(x, magic, 0), f64::from, error),
        Some("1") => measure_function(input, |x| inv_sqrt_with(x, magic, 1), f64::from, error),
        Some("2") => measure_function(input, |x| inv_sqrt_with(x, magic, 2), f64::from, error),
        _ => measure_function(input, |x| x.sqrt().recip(), f64::from, error),
    }
}

/// Times `function` on one input at a time, as the plain kernels call it. `black_box` prevents vectorisation.
fn measure_function<Input: Copy, Output: Copy>(
    input_at: impl Fn(u32) -> Input,
    function: impl Fn(Input) -> Output,
    to_f64: impl Fn(Output) -> f64,
    error: impl Fn(Input, f64) -> f64,
) -> FunctionCost {
    const TIMED_INPUTS: u32 = 4096;
    const REPEATS: u32 = 64;
    const CHECKED_INPUTS: u32 = 60_000;

    let inputs: Vec<Input> = (0..TIMED_INPUTS).map(&input_at).collect();
    let start = Instant::now();
    for _ in 0..REPEATS {
        for &input in black_box(&inputs) {
            black_box(function(input));
        }
    }
    let nanoseconds = start.elapsed().as_secs_f64() * 1e9;

    let mut worst_error: f64 = 0.0;
    for step in 0..CHECKED_INPUTS {
        let input = input_at(step);
        worst_error = worst_error.max(error(input, to_f64(function(input))));
    }
    FunctionCost { nanoseconds_per_call: nanoseconds / f64::from(REPEATS * TIMED_INPUTS), worst_error }
}
