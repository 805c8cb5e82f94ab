//! The choice between the plain kernels, which are written to be read, and the tuned ones. Both give the same bytes.

use crate::math::tuned::{SimdLevel, dispatch};

/// Which inner loops run: the plain ones, or the tuned ones for some level of SIMD instructions.
#[derive(Clone, Copy, Debug)]
pub enum KernelSet {
    Plain,
    Tuned(SimdLevel),
}

impl KernelSet {
    /// Runs simple loops. With the tuned kernels, the compiler may use their SIMD instructions in what is inlined here.
    #[inline(always)]
    pub fn vectorise<T>(self, loops: impl FnOnce() -> T) -> T {
        match self {
            Self::Plain => loops(),
            Self::Tuned(level) => dispatch!(level, _simd => loops()),
        }
    }

    /// The tuned kernels at every SIMD level that this processor has.
    #[cfg(test)]
    pub fn all_tuned() -> Vec<Self> {
        SimdLevel::available().into_iter().map(Self::Tuned).collect()
    }
}
