//! What each old trick costs, in instructions, on a 486 with no floating-point unit.
//!
//! A 486 has no counter for this. But QEMU's `-icount shift=3` moves the clock on by exactly 8 ns for each
//! instruction, so the timer gives the count. These are not cycles: a division counts as one instruction, as
//! an addition does, although it takes a real 486 far longer.

use core::fmt::{self, Write};
use core::hint::black_box;

use tiny::integer::{Fixed, div, mul, point_to_dist, sin_cos};

use crate::pc;

const ONE: Fixed = 1 << 16;
const CALLS: usize = 500;
const NANOSECONDS_PER_INSTRUCTION: u64 = 8;

/// The instructions in a loop that calls a function on every input.
#[inline(never)]
fn total<T: Copy, U>(inputs: &[T; CALLS], function: fn(T) -> U) -> u64 {
    // `black_box` stops the compiler from inlining the function or from dropping its result.
    let function = black_box(function);
    let ticks = pc::ticks(|| {
        for &input in inputs {
            black_box(function(input));
        }
    });
    let nanoseconds = u64::from(ticks) * 1_000_000_000 / pc::TICKS_PER_SECOND;
    nanoseconds / NANOSECONDS_PER_INSTRUCTION
}

/// The mean instructions in a call, less those of a function that only returns its first argument.
fn count<T: Copy>(inputs: &[[T; 2]; CALLS], function: fn([T; 2]) -> T) -> u64 {
    let with_work = total(inputs, function);
    let without_work = total(inputs, |[first, _]| first);
    let extra = with_work.saturating_sub(without_work);
    (extra + CALLS as u64 / 2) / CALLS as u64
}

fn squared_length([x, y]: [Fixed; 2]) -> u64 {
    (i64::from(x).pow(2) + i64::from(y).pow(2)) as u64
}

/// The schoolbook square root, which finds one bit of the answer at a time.
fn root_by_bits(mut rest: u64) -> u64 {
    let mut root = 0;
    let mut bit = 1 << 62;
    while bit > 0 {
        if rest >= root + bit {
            rest -= root + bit;
            root += 2 * bit;
        }
        root >>= 1;
        bit >>= 2;
    }
    root
}

/// The first four terms of the sine's series, for angles up to a quarter turn, in radians.
/// By Horner's rule, they are `x (1 - x²/6 (1 - x²/20 (1 - x²/42)))`.
fn sine_by_series(x: Fixed) -> Fixed {
    let square = mul(x, x);
    let inner = ONE - square / 42;
    let middle = ONE - mul(square, inner) / 20;
    let outer = ONE - mul(square, middle) / 6;
    mul(x, outer)
}

/// Halving and negating a float's bits roughly halves and negates its logarithm. One Newton step follows.
fn fast_inverse_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x5f37_59df - (x.to_bits() >> 1));
    guess * (1.5 - 0.5 * x * guess * guess)
}

/// Runs exactly 100 instructions more than a function that returns its first argument.
fn hundred_more([first, _]: [Fixed; 2]) -> Fixed {
    pc::hundred_nops();
    first
}

/// Pairs of lengths from 1 to 1,025 units, from a linear congruential generator.
fn random_lengths() -> [[Fixed; 2]; CALLS] {
    let mut seed = 1_u32;
    let mut next_length = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 6) as Fixed + ONE
    };
    core::array::from_fn(|_| [next_length(), next_length()])
}

fn to_floats(pair: [Fixed; 2]) -> [f32; 2] {
    pair.map(|value| value as f32 / ONE as f32)
}

/// Measures every method and writes the table.
pub fn report(out: &mut impl Write) -> fmt::Result {
    // Dividing the longest length by this gives a quarter turn, in radians.
    const LENGTH_PER_RADIAN: i32 = 653;
    // A binary angle is this many times its radians in Q16.16, since 2³² / 2π / 2¹⁶ is 10,430.
    const ANGLE_PER_RADIAN: i32 = 10_430;

    // Every method gets the same lengths and angles, in the form that it takes.
    let lengths = random_lengths();
    let radians = lengths.map(|pair| pair.map(|length| length / LENGTH_PER_RADIAN));
    let angles = radians.map(|pair| pair.map(|angle| angle * ANGLE_PER_RADIAN));
    // A product of two lengths would overflow Q16.16, so a length is multiplied by a small number.
    let factors: [[Fixed; 2]; CALLS] = core::array::from_fn(|index| [lengths[index][0], radians[index][1]]);
    let floats = lengths.map(to_floats);
    let float_radians = radians.map(to_floats);
    let float_factors = factors.map(to_floats);

    writeln!(out, "Instructions per call, not cycles, on a 486 with no floating-point unit.")?;
    writeln!(out, "They are right only if the control reads 100.\n")?;
    let mut row =
        |job: &str, method: &str, instructions: u64| writeln!(out, "{job:10}{method:32}{instructions:5}");

    let length_by_bits = |vector| root_by_bits(squared_length(vector)) as Fixed;
    let length_by_isqrt = |vector| squared_length(vector).isqrt() as Fixed;
    row("Length", "R_PointToDist", count(&lengths, point_to_dist))?;
    row("", "integer root, bit by bit", count(&lengths, length_by_bits))?;
    row("", "integer root, u64::isqrt", count(&lengths, length_by_isqrt))?;
    row("", "soft float, sqrtf", count(&floats, |[x, y]| libm::sqrtf(x * x + y * y)))?;

    row("Sine", "fine table", count(&angles, |[angle, _]| sin_cos(angle as u32)[0]))?;
    row("", "Q16.16 series", count(&radians, |[x, _]| sine_by_series(x)))?;
    row("", "soft float, sinf", count(&float_radians, |[x, _]| libm::sinf(x)))?;

    row("Multiply", "Q16.16", count(&factors, |[a, b]| mul(a, b)))?;
    row("", "soft float", count(&float_factors, |[a, b]| a * b))?;

    row("Divide", "Q16.16", count(&lengths, |[a, b]| div(a, b)))?;
    row("", "soft float", count(&floats, |[a, b]| a / b))?;

    row("1 / root", "fast inverse root, soft float", count(&floats, |[x, _]| fast_inverse_root(x)))?;
    row("", "soft float, 1 / sqrtf", count(&floats, |[x, _]| 1.0 / libm::sqrtf(x)))?;

    row("Control", "100 nop instructions", count(&lengths, hundred_more))
}
