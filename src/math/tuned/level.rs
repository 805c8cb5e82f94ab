//! Choosing the SIMD instructions at run time.
//!
//! A tuned kernel is generic over an instruction set, and is compiled once for each set that it may meet. Each further
//! set adds to the build's time, so x86-64 has only three: AVX-512, AVX2, and SSE2 for the processors that have neither.
//! Every other target has one set.

use fearless_simd::Level;

/// An instruction set that this processor has, and that the tuned kernels are compiled for.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub Level);

impl SimdLevel {
    /// The fastest level.
    pub fn best() -> Self {
        match Level::new() {
            #[cfg(target_arch = "x86_64")]
            Level::Sse4_2(_) => Self(Level::baseline()),
            level => Self(level),
        }
    }

    /// Every level, for the tests to compare with the plain kernels.
    #[cfg(test)]
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Self(Level::baseline())];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            levels.push(Self(Level::Avx2(avx2)));
        }
        levels.push(Self::best());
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
macro_rules! dispatch {
    ($level:expr, $simd:pat => $kernel:expr) => {{
        let level: $crate::math::tuned::SimdLevel = $level;
        match level.0 {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(token) => dispatch!(@with token, $simd => $kernel),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(token) => dispatch!(@with token, $simd => $kernel),
            #[cfg(target_arch = "x86_64")]
            level => {
                let token = level.as_sse2().expect("every x86-64 processor has SSE2");
                dispatch!(@with token, $simd => $kernel)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $kernel),
        }
    }};
    (@with $token:ident, $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $kernel)
    }};
}

pub(crate) use dispatch;
