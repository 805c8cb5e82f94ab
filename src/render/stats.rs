//! The work that went into a frame.

use std::time::Duration;

use crate::probe::{Clock, Stage, Work};

/// The work that went into a frame.
///
/// More threads cut the frame into more strips, and each strip repeats some work. So compare the counts of frames that
/// one thread drew, as `finesine bench` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of props in the scene.
    pub props: usize,
    /// The number of props that passed frustum culling.
    pub props_kept: usize,
    /// Triangles whose vertices were transformed, counted once for each strip of the frame that did so.
    pub triangles: usize,
    /// Walls that were crossed, counted once for each run of columns. The plain kernels count every column.
    pub walls: usize,
    /// Rays that were cast into voxel models.
    pub rays: usize,
    /// Nodes of the voxel models' trees that were visited. The tuned kernels visit a node once for all its rays.
    pub nodes: usize,
    /// Solid cubes that single rays hit, and faces that the tuned kernels drew for many rays at once.
    pub leaves: usize,
    times: [Duration; Stage::NAMES.len()],
}

impl Stats {
    /// Each stage's name, and its time summed over all threads. The times are zero unless
    /// [timing](crate::Renderer::set_timing) is on.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        Stage::NAMES.into_iter().zip(self.times)
    }

    /// Adds what one thread has done.
    pub(super) fn add(&mut self, work: Work, clock: &Clock) {
        self.triangles += work.triangles;
        self.walls += work.walls;
        self.rays += work.rays;
        self.nodes += work.nodes;
        self.leaves += work.leaves;
        for (total, time) in self.times.iter_mut().zip(clock.times) {
            *total += time;
        }
    }
}
