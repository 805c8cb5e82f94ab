//! What one thread records while it draws: its times, its counts of work, and the X-ray's log if there is one.

use super::clock::{Clock, Stage};
use super::log::{Log, LoggedFragment, Notes, Source};

/// The counters behind [`Stats`](crate::Stats).
#[derive(Default)]
pub struct Work {
    pub triangles: usize,
    pub walls: usize,
    pub rays: usize,
    pub nodes: usize,
    pub leaves: usize,
}

/// The methods that concern the log do nothing if there is none.
#[derive(Default)]
pub struct Trace {
    pub clock: Clock,
    pub work: Work,
    pub log: Option<Box<Log>>,
}

impl Trace {
    /// Ends the stage that was running, and begins another.
    #[inline]
    pub fn begin(&mut self, stage: Stage) {
        self.clock.switch(Some(stage));
        if let Some(log) = &mut self.log {
            log.stage = stage;
            log.notes = Notes::default();
        }
    }

    /// Counts a pixel's voxel ray, and the cubes or cells that it has tested.
    pub fn add_ray(&mut self, x: usize, y: usize, work: u32, has_hit: bool) {
        self.work.rays += 1;
        self.work.nodes += work as usize;
        if has_hit {
            self.work.leaves += 1;
        }
        if let Some(log) = &mut self.log {
            log.add_work(x, y, work);
        }
    }

    /// Changes what the log notes about the next fragments.
    #[inline]
    pub fn note(&mut self, change: impl FnOnce(&mut Notes)) {
        if let Some(log) = &mut self.log {
            change(&mut log.notes);
        }
    }

    /// The number of fragments in the log so far.
    pub fn log_mark(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.fragments.len())
    }

    /// Tells the log the source of the next fragments.
    #[inline]
    pub fn set_source(&mut self, source: Source) {
        if let Some(log) = &mut self.log {
            log.source = Some(source);
        }
    }

    /// Tells the log which slab the kernels for walls and flats are drawing, if any.
    pub fn set_slab(&mut self, slab: Option<usize>) {
        if let Some(log) = &mut self.log {
            log.slab = slab;
        }
    }

    /// The log's latest fragment at a pixel, for a later pass to amend.
    pub fn last_fragment_at(&mut self, x: usize, y: usize) -> Option<&mut LoggedFragment> {
        let log = self.log.as_mut()?;
        let index = log.pixel(x, y)?.last_fragment?;
        Some(&mut log.fragments[index as usize])
    }
}
