//! Cuts a frame into vertical strips, and shares them among threads.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use super::pool::WorkerPool;
use crate::frame::{Strip, TILE};
use crate::probe::{Log, Overrides, Trace};
use crate::view::View;

pub struct Strips<T> {
    pub pool: WorkerPool<Thread<T>>,
    /// What no strip has taken yet of each row. It is empty between frames, and is kept only for its allocation.
    remaining: Vec<&'static mut [u32]>,
}

/// What one thread keeps from frame to frame.
#[derive(Default)]
pub struct Thread<T> {
    pub memory: T,
    pub trace: Trace,
    pixels: Vec<u8>,
    /// The strip's z-buffer, unless the frame keeps one.
    z_buffer: Vec<f32>,
    /// The strip's piece of each row of the frame. This too is empty between frames.
    rows: Vec<&'static mut [u32]>,
}

impl<T: Default + Send> Strips<T> {
    pub fn new(threads: usize) -> Self {
        Self { pool: WorkerPool::new(threads), remaining: Vec::new() }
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

        // A thread takes a strip by cutting a piece off the left of every row, so that threads can write side by side.
        let mut remaining = emptied(take(&mut self.remaining));
        remaining.extend(pixels.chunks_exact_mut(width));
        let (lefts, z_buffers) = ((0..width).step_by(strip_width), z_buffer.chunks_mut(strip_width * pitch));
        let strips = Mutex::new((lefts, &mut remaining, z_buffers));
        let next_strip = |rows: &mut Vec<_>| {
            let (lefts, remaining, z_buffers) = &mut *strips.lock().unwrap_or_else(PoisonError::into_inner);
            let columns = lefts.next().map(|left| left..width.min(left + strip_width))?;
            rows.clear();
            rows.extend(
                remaining.iter_mut().map(|row| row.split_off_mut(..columns.len()).unwrap_or_default()),
            );
            Some((columns, z_buffers.next()))
        };
        self.pool.run(threads, |Thread { memory, trace, pixels, z_buffer, rows: allocation }| {
            let mut rows = emptied(take(allocation));
            while let Some((columns, kept_z_buffer)) = next_strip(&mut rows) {
                pixels.resize(pixels.len().max(columns.len().next_multiple_of(2 * TILE) * pitch), 0);
                z_buffer.resize(pixels.len(), 0.0);
                let z_buffer = kept_z_buffer.unwrap_or(z_buffer);
                draw(
                    memory,
                    &mut Strip { columns, height, pitch, pixels, z_buffer, overrides, trace },
                    &mut rows,
                );
                trace.clock.switch(None);
            }
            *allocation = emptied(rows);
        });
        self.remaining = emptied(remaining);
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
