//! Draco and WebP.
//!
//! The files beside this one were written by Google's encoders, so that the decoders are held against other code than
//! their own. Each `.drc` is a square from -1 to 1 that faces +Z, cut into a grid, in one of Draco's three encodings.
//! Each `.webp` is 32 pixels a side: red and green above, blue and white below. Where it has alpha, the white is a hole.

mod draco;
mod webp;

use finesine::Scene;
use finesine::load::Error;

/// Far more than any of these files needs, and far less than a damaged one can ask for.
const MAX_BYTES_ALLOCATED: u64 = 32 << 20;

/// Loads a scene, and fails the test if that takes much memory.
#[track_caller]
fn cheaply(load: impl FnOnce() -> Result<Scene, Error>) -> Result<Scene, Error> {
    let mut result = None;
    let allocations = allocation_counter::measure(|| result = Some(load()));
    assert!(allocations.bytes_max < MAX_BYTES_ALLOCATED, "it took {} bytes", allocations.bytes_max);
    result.unwrap()
}
