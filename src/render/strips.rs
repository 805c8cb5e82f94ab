//! Cuts a frame into vertical strips, and shares them among threads.

use std::mem::take;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::pool::WorkerPool;
use crate::frame::{Strip, StripMemory, TILE};
use crate::probe::{Log, Overrides, Trace};
use crate::view::CameraView;

#[derive(Default)]
pub struct Strips<T> {
    pub pool: WorkerPool<ThreadMemory<T>>,
    /// The allocation for [`Undrawn::rows`]. It is empty between frames.
    rows: Vec<&'static mut [u32]>,
}

/// What decides how a frame is cut. It changes no pixel.
#[derive(Clone, Copy)]
pub struct StripPlan {
    pub is_worth_threads: bool,
    pub is_true_colour: bool,
    /// The memory that the translucent fragments of the last frame took. This frame's are likely to take as much.
    pub fragment_bytes: usize,
}

/// What one thread keeps from frame to frame.
#[derive(Default)]
pub struct ThreadMemory<T> {
    pub worker: T,
    pub trace: Trace,
    strip: StripMemory,
    /// The allocation for the strip's part of each row of the frame. It is empty between frames.
    rows: Vec<&'static mut [u32]>,
}

/// The part of a frame that no thread has taken yet.
struct Undrawn<'a> {
    columns: Range<usize>,
    /// What is left of each row.
    rows: Vec<&'a mut [u32]>,
    /// What is left of the frame's z-buffer. It is empty if the frame keeps none.
    z_buffer: &'a mut [f32],
}

impl<'a> Undrawn<'a> {
    /// Cuts a strip off the left of every row, so that threads can write side by side. Its parts go into `rows`.
    /// Returns its columns and its part of the z-buffer.
    fn take_strip(
        &mut self,
        width: usize,
        pitch: usize,
        rows: &mut Vec<&'a mut [u32]>,
    ) -> (Range<usize>, &'a mut [f32]) {
        let columns = self.columns.start..self.columns.end.min(self.columns.start + width);
        self.columns.start = columns.end;
        rows.clear();
        if !columns.is_empty() {
            let left_parts =
                self.rows.iter_mut().map(|row| row.split_off_mut(..columns.len()).unwrap_or_default());
            rows.extend(left_parts);
        }
        let z_buffer = self.z_buffer.split_off_mut(..columns.len() * pitch).unwrap_or_default();
        (columns, z_buffer)
    }
}

impl<T: Default + Send> Strips<T> {
    /// The log that the X-ray views record. While there is one, a frame is drawn as one strip on one thread.
    pub fn log(&mut self) -> &mut Option<Box<Log>> {
        &mut self.pool.workers[0].trace.log
    }

    /// Calls `draw` for each strip, with its thread's worker and its part of each row of `pixels`.
    pub fn for_each(
        &mut self,
        view: &CameraView,
        overrides: &Overrides,
        plan: StripPlan,
        pixels: &mut [u32],
        z_buffer: &mut [f32],
        draw: impl Fn(&mut T, &mut Strip, &mut [&mut [u32]]) + Sync,
    ) {
        let CameraView { width, height, .. } = *view;
        let is_logged = self.log().is_some();
        let threads = if plan.is_worth_threads && !is_logged { self.pool.workers.len() } else { 1 };
        let strip_width = if is_logged { width } else { strip_width(width, height, threads, plan) };
        let pitch = Strip::pitch_for(height);

        let mut rows = emptied(take(&mut self.rows));
        rows.extend(pixels.chunks_exact_mut(width));
        let undrawn = Mutex::new(Undrawn { columns: 0..width, rows, z_buffer });
        self.pool.run(threads, |memory| {
            let mut rows = emptied(take(&mut memory.rows));
            loop {
                let (columns, kept_z_buffer) = undrawn
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .take_strip(strip_width, pitch, &mut rows);
                if columns.is_empty() {
                    break;
                }
                let ThreadMemory { worker, trace, strip, .. } = memory;
                let mut strip = strip.strip(columns, height, overrides, trace);
                if !kept_z_buffer.is_empty() {
                    strip.z_buffer = kept_z_buffer;
                }
                draw(worker, &mut strip, &mut rows);
                trace.clock.switch(None);
            }
            memory.rows = emptied(rows);
        });
        self.rows = emptied(undrawn.into_inner().unwrap_or_else(PoisonError::into_inner).rows);
    }
}

/// Each strip walks the map and the props by itself, so wide strips repeat less work. Narrow ones fit the cache, and
/// can be shared evenly among threads.
fn strip_width(width: usize, height: usize, threads: usize, plan: StripPlan) -> usize {
    const MAX_BYTES: usize = 2_700_000;
    // A pixel has a palette index and a depth, and perhaps a colour.
    let bytes_per_pixel = if plan.is_true_colour { 9 } else { 5 };
    let strips_for_cache = (width * height * bytes_per_pixel + plan.fragment_bytes / 2).div_ceil(MAX_BYTES);
    let strips_for_threads = if threads > 1 { 3 * threads } else { 1 };
    let strips = strips_for_cache.max(strips_for_threads);
    width.div_ceil(strips).next_multiple_of(2 * TILE)
}

/// Reuses a list's allocation for borrows of another lifetime. Collecting in place allocates nothing.
fn emptied<'a>(mut rows: Vec<&mut [u32]>) -> Vec<&'a mut [u32]> {
    rows.clear();
    rows.into_iter().map(|_| Default::default()).collect()
}
