//! Reading the integers of the JSON. glTF lets 400 be written as `400.0` or `4e2`, which `serde_json` would refuse.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

/// Reads a field that holds integers. It is for serde's `deserialize_with`.
pub fn integers<'de, D: Deserializer<'de>, T: HoldsIntegers>(deserializer: D) -> Result<T, D::Error> {
    T::Written::deserialize(deserializer).map(T::from_written)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct WholeNumber(u64);

impl From<u32> for WholeNumber {
    fn from(number: u32) -> Self {
        Self(number.into())
    }
}

impl TryFrom<f64> for WholeNumber {
    type Error = String;
    fn try_from(number: f64) -> Result<Self, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("expected a whole number from 0 up, but found {number:?}"));
        }
        Ok(Self(number as u64))
    }
}

/// The type of a field that holds integers.
pub trait HoldsIntegers {
    /// The same type, with a [`WholeNumber`] in place of each integer.
    type Written: DeserializeOwned;
    fn from_written(written: Self::Written) -> Self;
}

impl HoldsIntegers for u64 {
    type Written = WholeNumber;
    fn from_written(number: WholeNumber) -> Self {
        number.0
    }
}

/// A number that is too large becomes the greatest, which is the index of no item and the code of nothing.
impl HoldsIntegers for u32 {
    type Written = WholeNumber;
    fn from_written(number: WholeNumber) -> Self {
        number.0.try_into().unwrap_or(Self::MAX)
    }
}

impl HoldsIntegers for Option<u32> {
    type Written = Option<WholeNumber>;
    fn from_written(number: Self::Written) -> Self {
        number.map(u32::from_written)
    }
}

impl HoldsIntegers for Vec<u32> {
    type Written = Vec<WholeNumber>;
    fn from_written(numbers: Self::Written) -> Self {
        numbers.into_iter().map(u32::from_written).collect()
    }
}
