//! Key frames: the values that one property has at a few times, and how to interpolate between them.

use glam::{DQuat, DVec3, DVec4};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    /// Each key holds until the next.
    Step,
    /// A straight line from each key to the next. A rotation takes the shortest arc, at a steady speed.
    Linear,
    /// A Hermite spline, which passes through each key with the slopes that are stored beside it.
    Cubic,
}

impl Interpolation {
    /// The values that are stored for each key. A cubic key has the slope before it, its value, and the slope after it.
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

const SLOPE_BEFORE: usize = 0;
const SLOPE_AFTER: usize = 2;

pub struct Keys {
    pub interpolation: Interpolation,
    /// The time of each key in seconds, in order. There is at least one.
    pub times: Vec<f32>,
    /// The number of components in a value: three for a vector, four for a quaternion, or one for each morph target.
    pub width: usize,
    /// The components of all values.
    pub components: Vec<f32>,
}

/// A time, as a place between two keys. Before the first key and after the last, the two are the same.
#[derive(Clone, Copy)]
pub struct KeyInterval {
    from: usize,
    to: usize,
    /// How far the time is from one key to the other, from 0 to 1.
    fraction: f64,
}

impl Keys {
    /// Keeps only the last key if all are the same, as most are in the files of many exporters.
    pub fn drop_repeats(&mut self) {
        let first_value = &self.components[..self.width];
        let is_constant = self.components.chunks(self.width).all(|value| value == first_value);
        if is_constant && self.interpolation != Interpolation::Cubic {
            self.interpolation = Interpolation::Step;
            self.components = first_value.to_vec();
            self.times = self.times[self.times.len() - 1..].to_vec();
        }
    }

    pub fn interval_at(&self, seconds: f32) -> KeyInterval {
        let keys_passed = self.times.partition_point(|&time| time <= seconds);
        let from = keys_passed.saturating_sub(1);
        let to = keys_passed.min(self.times.len() - 1);
        if from == to {
            return KeyInterval { from, to, fraction: 0.0 };
        }
        let fraction = (seconds - self.times[from]) / (self.times[to] - self.times[from]);
        KeyInterval { from, to, fraction: fraction.into() }
    }

    /// One component of the interpolated value.
    pub fn component(&self, interval: KeyInterval, component: usize) -> f64 {
        let start = self.value(interval.from, component);
        let end = self.value(interval.to, component);
        match self.interpolation {
            Interpolation::Step => start,
            Interpolation::Linear => start + (end - start) * interval.fraction,
            Interpolation::Cubic => {
                // The same curve as a Bézier curve, whose two inner control points lie along the slopes.
                let after_start = start + self.handle(interval.from, SLOPE_AFTER, component);
                let before_end = end - self.handle(interval.to, SLOPE_BEFORE, component);
                let gone = interval.fraction;
                let left = 1.0 - gone;
                left * left * (left * start + 3.0 * gone * after_start)
                    + gone * gone * (3.0 * left * before_end + gone * end)
            }
        }
    }

    pub fn vector_at(&self, seconds: f32) -> DVec3 {
        let interval = self.interval_at(seconds);
        DVec3::from([0, 1, 2].map(|axis| self.component(interval, axis)))
    }

    pub fn rotation_at(&self, seconds: f32) -> DQuat {
        let interval = self.interval_at(seconds);
        if self.interpolation == Interpolation::Linear {
            let start = unit_quaternion([0, 1, 2, 3].map(|axis| self.value(interval.from, axis)));
            let end = unit_quaternion([0, 1, 2, 3].map(|axis| self.value(interval.to, axis)));
            return start.slerp(end, interval.fraction);
        }
        unit_quaternion([0, 1, 2, 3].map(|axis| self.component(interval, axis)))
    }

    /// One component of a key's value.
    pub fn value(&self, key: usize, component: usize) -> f64 {
        let value = if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key };
        self.components[value * self.width + component].into()
    }

    /// How far the control points beside a key are from its value. A Bézier curve stays between its control points.
    pub fn overshoot(&self, key: usize, component: usize) -> f64 {
        if self.interpolation != Interpolation::Cubic {
            return 0.0;
        }
        let before = self.handle(key, SLOPE_BEFORE, component);
        let after = self.handle(key, SLOPE_AFTER, component);
        before.abs().max(after.abs())
    }

    /// How much one of a cubic key's slopes rises in a third of the time to the neighbouring key on its side.
    fn handle(&self, key: usize, slope: usize, component: usize) -> f64 {
        let last_key = self.times.len() - 1;
        let neighbour = if slope == SLOPE_BEFORE { key.saturating_sub(1) } else { last_key.min(key + 1) };
        let seconds = (self.times[neighbour] - self.times[key]).abs();
        f64::from(self.components[(3 * key + slope) * self.width + component]) * f64::from(seconds) / 3.0
    }
}

/// The rotation of a quaternion of any length, given as x, y, z and w. Four zeros do not rotate.
pub fn unit_quaternion(components: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(components).normalize_or(DVec4::W))
}
