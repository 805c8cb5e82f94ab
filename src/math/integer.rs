//! Small operations on integers.

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros() as usize;
        // Subtracting 1 flips the lowest set bit and the zeros below it, so this clears just that bit.
        bits &= bits - 1;
        Some(lowest)
    })
}

/// `value` modulo `size`. The two common cases need no division.
#[inline(always)]
pub fn wrap(value: i64, size: i64) -> i64 {
    let is_power_of_two = size & (size - 1) == 0;
    if is_power_of_two {
        value & (size - 1)
    } else if (0..size).contains(&value) {
        value
    } else {
        value.rem_euclid(size)
    }
}
