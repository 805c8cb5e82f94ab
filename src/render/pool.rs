//! A thread pool in which each thread has its own working memory.

use std::sync::OnceLock;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub struct WorkerPool<W> {
    pub workers: Vec<W>,
    /// Threads for all workers but the first. They start when first needed. `None` if they could not be started.
    threads: OnceLock<Option<ThreadPool>>,
}

impl<W: Default> Default for WorkerPool<W> {
    fn default() -> Self {
        Self::new(1)
    }
}

impl<W: Default> WorkerPool<W> {
    pub fn new(size: usize) -> Self {
        Self { workers: std::iter::repeat_with(W::default).take(size).collect(), threads: OnceLock::new() }
    }
}

impl<W: Send> WorkerPool<W> {
    /// Runs `work` on up to `count` workers at once. It should take tasks until there are none left.
    ///
    /// The caller is the first worker, so work starts at once and does not wait for a thread to wake. Each further thread
    /// costs one small allocation.
    pub fn run(&mut self, count: usize, work: impl Fn(&mut W) + Sync) {
        let (first, others) = self.workers.split_first_mut().expect("a pool has at least one worker");
        let thread_count = others.len();
        let start = || {
            ThreadPoolBuilder::new().num_threads(thread_count).thread_name(|_| "finesine".into()).build().ok()
        };
        if count > 1
            && let Some(threads) = self.threads.get_or_init(start)
        {
            threads.in_place_scope(|scope| {
                for worker in &mut others[..count - 1] {
                    scope.spawn(|_| work(worker));
                }
                work(first);
            });
        } else {
            work(first);
        }
    }
}
