//! Choosing the SIMD instructions at run time.
//!
//! A tuned kernel is generic over an instruction set, and is compiled once for each set that it may meet. Each further
//! set adds to the build's time, so x86-64 has only two: AVX2, and SSE2 for the processors that lack it. Every other
//! target has one.

use fearless_simd::Level;

/// An instruction set that this processor has, and that the tuned kernels are compiled for.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub Level);

impl SimdLevel {
    /// The fastest level.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self(Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2));
        #[cfg(not(target_arch = "x86_64"))]
        return Self(Level::new());
    }

    /// Every level, for the tests to compare with the plain kernels.
    #[cfg(test)]
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Self(Level::baseline()), Self::best()];
        levels.dedup_by_key(|level| level.name());
        levels
    }

    /// The level's name, such as `avx2`.
    pub fn name(self) -> String {
        let description = format!("{:?}", self.0);
        description.split('(').next().unwrap_or_default().to_lowercase()
    }
}

/// `dispatch!(level, simd => kernel(simd, ...))` runs the kernel with the instructions of a [`SimdLevel`].
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $kernel:expr) => {{
        let level: $crate::math::tuned::SimdLevel = $level;
        match level.0 {
            fearless_simd::Level::Avx2(avx2) => {
                let $simd = avx2;
                fearless_simd::Simd::vectorize(
                    avx2,
                    #[inline(always)]
                    || $kernel,
                )
            }
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $kernel
            }
        }
    }};
}

/// `dispatch!(level, simd => kernel(simd, ...))` runs the kernel with the instructions of a [`SimdLevel`].
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $kernel:expr) => {{
        let level: $crate::math::tuned::SimdLevel = $level;
        fearless_simd::dispatch!(level.0, $simd => $kernel)
    }};
}

pub(crate) use dispatch;
