//! The three trigonometric tables, computed by the compiler.
//!
//! Sines and tangents are sampled at *half* steps: entry `index` belongs to the angle
//! `(index + ½) / 8192` of a turn. Truncating an angle to an index then picks the
//! nearest entry, and no entry is zero, so any of them can be a divisor.
//!
//! `f64::sin` cannot run at compile time, so two power series are used instead.

use std::f64::consts::{PI, TAU};

/// The number of entries of the sine table in a full turn.
pub const FINE_ANGLES: usize = 8192;

/// The slope 1, or 45°, as an index into [`TANGENT_TO_ANGLE`].
pub const SLOPE_RANGE: usize = 2048;

/// The angle from one entry to the next, in radians.
const STEP: f64 = TAU / FINE_ANGLES as f64;

/// Sines over a full turn, as Q16.16 bits.
pub static FINE_SINE: [i32; FINE_ANGLES] = {
    let mut table = [0; FINE_ANGLES];
    let mut index = 0;
    while index < FINE_ANGLES / 2 {
        table[index] = to_q16(sine((index as f64 + 0.5) * STEP));
        table[index + FINE_ANGLES / 2] = -table[index];
        index += 1;
    }
    table
};

/// Tangents from -90° to 90°, as Q16.16 bits.
pub static FINE_TANGENT: [i32; FINE_ANGLES / 2] = {
    let mut table = [0; FINE_ANGLES / 2];
    let mut index = 0;
    while index < table.len() {
        let radians = (index as f64 + 0.5) * STEP - PI / 2.0;
        table[index] = to_q16(sine(radians) / sine(radians + PI / 2.0));
        index += 1;
    }
    table
};

/// The binary angle of each slope from 0 to 1.
pub static TANGENT_TO_ANGLE: [u32; SLOPE_RANGE + 1] = {
    let mut table = [0; SLOPE_RANGE + 1];
    let mut index = 0;
    while index < table.len() {
        let turns = arctangent(index as f64 / SLOPE_RANGE as f64) / TAU;
        table[index] = (turns * (1u64 << 32) as f64).round() as u32;
        index += 1;
    }
    table
};

const fn to_q16(value: f64) -> i32 {
    (value * 65536.0).round() as i32
}

/// Taylor's series, x - x³/3! + x⁵/5! - …, good to 1e-14 within ±π.
const fn sine(x: f64) -> f64 {
    let mut sum = 0.0;
    let mut term = x;
    let mut power = 1.0;
    while power < 28.0 {
        sum += term;
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    sum
}

/// Euler's series. Each term is the last times `ratio * n / (n + 1)`, for n = 2, 4, 6, …, so the terms at least halve
/// each time for slopes up to 1.
const fn arctangent(x: f64) -> f64 {
    let ratio = x * x / (1.0 + x * x);
    let mut sum = 0.0;
    let mut term = x / (1.0 + x * x);
    let mut n = 2.0;
    while term > 1e-13 {
        sum += term;
        term *= ratio * n / (n + 1.0);
        n += 2.0;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_the_nearest_to_the_truth() {
        for (index, &entry) in FINE_SINE.iter().enumerate() {
            assert_eq!(entry, to_q16(((index as f64 + 0.5) * STEP).sin()), "sine {index}");
        }
        for (index, &entry) in FINE_TANGENT.iter().enumerate() {
            assert_eq!(entry, to_q16(((index as f64 + 0.5) * STEP - PI / 2.0).tan()), "tangent {index}");
        }
        for (index, &entry) in TANGENT_TO_ANGLE.iter().enumerate() {
            let exact = (index as f64 / 2048.0).atan() / TAU * 2f64.powi(32);
            assert!((f64::from(entry) - exact).abs() <= 0.501, "slope {index}");
        }
    }

    #[test]
    fn no_sine_or_tangent_is_zero() {
        assert!(!FINE_SINE.contains(&0) && !FINE_TANGENT.contains(&0));
    }
}
