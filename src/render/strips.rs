//! Cuts a frame into vertical strips, and shares them among threads.

use std::sync::{Mutex, PoisonError};

use super::pool::WorkerPool;
use crate::frame::{Strip, TILE};
use crate::probe::{Log, Overrides, Trace};
use crate::view::View;

pub struct Strips<T> {
    pub pool: WorkerPool<Thread<T>>,
    /// Each strip's slice of each row of the frame. It is empty between frames, and is kept only for its allocation.
    rows: Vec<&'static mut [u32]>,
}

/// What one thread keeps from frame to frame.
#[derive(Default)]
pub struct Thread<T> {
    pub memory: T,
    pub trace: Trace,
    pixels: Vec<u8>,
    /// The strip's z-buffer, unless the frame keeps one.
    z_buffer: Vec<f32>,
}

impl<T: Default + Send> Strips<T> {
    pub fn new(threads: usize) -> Self {
        Self { pool: WorkerPool::new(threads), rows: Vec::new() }
    }

    /// The log that the X-ray views record. While there is one, a frame is drawn as one strip on one thread.
    pub fn log(&mut self) -> &mut Option<Box<Log>> {
        &mut self.pool.workers[0].trace.log
    }

    /// Calls `draw` for each strip, with its thread's memory and its part of each row of `pixels`.
    pub fn for_each(
        &mut self,
        &View { width, height, .. }: &View,
        overrides: &Overrides,
        is_worth_threads: bool,
        pixels: &mut [u32],
        z_buffer: &mut [f32],
        draw: impl Fn(&mut T, &mut Strip, &mut [&mut [u32]]) + Sync,
    ) {
        let is_logged = self.log().is_some();
        let threads = if is_worth_threads && !is_logged { self.pool.workers.len() } else { 1 };
        let strip_width = if is_logged { width } else { strip_width(width, height, threads) };
        let pitch = Strip::pitch_for(height);

        // Each strip borrows its own piece of every row, so that threads can write side by side. The first starts with
        // whole rows, and each passes what is beyond its width on to the next.
        let mut rows = emptied(std::mem::take(&mut self.rows));
        rows.extend(pixels.chunks_exact_mut(width));
        for at in 0..(width.div_ceil(strip_width) - 1) * height {
            let (own, rest) = std::mem::take(&mut rows[at]).split_at_mut(strip_width);
            rows[at] = own;
            rows.push(rest);
        }
        let mut z_buffers = z_buffer.chunks_mut(strip_width * pitch);
        let strips = Mutex::new(rows.chunks_mut(height).map(|rows| (rows, z_buffers.next())).enumerate());
        let next_strip = || strips.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.pool.run(threads, |Thread { memory, trace, pixels, z_buffer }| {
            while let Some((index, (rows, kept_z_buffer))) = next_strip() {
                let columns = index * strip_width..width.min((index + 1) * strip_width);
                pixels.resize(pixels.len().max(columns.len().next_multiple_of(2 * TILE) * pitch), 0);
                z_buffer.resize(pixels.len(), 0.0);
                let z_buffer = kept_z_buffer.unwrap_or(z_buffer);
                draw(memory, &mut Strip { columns, height, pitch, pixels, z_buffer, overrides, trace }, rows);
                trace.clock.switch(None);
            }
        });
        self.rows = emptied(rows);
    }
}

/// Each strip walks the map and the props by itself, so wide strips repeat less work. Narrow ones fit the cache, and
/// can be shared evenly among threads.
fn strip_width(width: usize, height: usize, threads: usize) -> usize {
    const MAX_PIXELS: usize = 540_000;
    let for_threads = if threads > 1 { 3 * threads } else { 1 };
    width.div_ceil((width * height).div_ceil(MAX_PIXELS).max(for_threads)).next_multiple_of(2 * TILE)
}

/// Reuses a list's allocation for borrows of another lifetime. Collecting in place allocates nothing.
fn emptied<'a>(mut rows: Vec<&mut [u32]>) -> Vec<&'a mut [u32]> {
    rows.clear();
    rows.into_iter().map(|_| Default::default()).collect()
}
