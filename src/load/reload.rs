//! Loading a scene again when one of its files is saved.
//!
//! Loading records the modification time and length of every file that it reads or fails to find. Polling those
//! needs no file-watching API, and still works when an editor saves by replacing the file.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::error::Error;
use super::files::stamp;
use crate::scene::{FileStamp, Scene};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Watches the files that a scene came from: its text or WADs, its models, and their materials and pictures.
///
/// It loads on a separate thread, which ends when the reloader is dropped.
///
/// ```no_run
/// use finesine::load::{self, Reloader};
///
/// let mut scene = load::scene("world.toml")?;
/// let reloader = Reloader::new(&scene, || load::scene("world.toml"));
/// loop {
///     match reloader.poll() {
///         Some(Ok(new)) => scene = new,
///         Some(Err(error)) => eprintln!("{error}"),
///         None => {}
///     }
///     // Draw a frame.
/// }
/// # Ok::<(), load::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "hot reload")]
pub struct Reloader {
    results: Receiver<Result<Scene, Error>>,
    /// The thread stops once this has been dropped.
    _alive: Arc<()>,
}

impl Reloader {
    /// Calls `load` whenever one of the files has changed and then stayed the same for a tenth of a second.
    pub fn new(scene: &Scene, mut load: impl FnMut() -> Result<Scene, Error> + Send + 'static) -> Self {
        let (result_sender, results) = mpsc::sync_channel(1);
        let alive = Arc::new(());
        let reloader = Arc::downgrade(&alive);
        let mut watch = FileWatch { when_loaded: scene.sources.clone(), when_polled: Vec::new() };

        std::thread::spawn(move || {
            loop {
                std::thread::sleep(POLL_INTERVAL);
                if reloader.strong_count() == 0 {
                    return;
                }
                if !watch.poll() {
                    continue;
                }
                let result = load();
                watch.follow(&result);
                if let Ok(scene) = &result {
                    // Build the palette and colormaps on this thread, so that the next frame does not stall.
                    scene.colormaps();
                }
                if result_sender.send(result).is_err() {
                    return;
                }
            }
        });
        Self { results, _alive: alive }
    }

    /// The next reloaded scene or error, if there is one. It does not block.
    pub fn poll(&self) -> Option<Result<Scene, Error>> {
        self.results.try_recv().ok()
    }
}

/// The stamps of the files that are watched, at two times.
struct FileWatch {
    when_loaded: Vec<FileStamp>,
    when_polled: Vec<FileStamp>,
}

impl FileWatch {
    /// Whether a file has changed since the last load, and none since the last poll.
    fn poll(&mut self) -> bool {
        let now: Vec<FileStamp> = self.when_loaded.iter().map(|loaded| stamp(&loaded.path)).collect();
        let has_changed = now != self.when_loaded;
        let has_settled = now == self.when_polled;
        self.when_polled = now;
        has_changed && has_settled
    }

    /// Watches the files of a new load.
    fn follow(&mut self, result: &Result<Scene, Error>) {
        match result {
            Ok(scene) => self.when_loaded = scene.sources.clone(),
            Err(error) => {
                // Keep watching the files that the failed load did not reach. Its stamps are sorted by path.
                let was_reached =
                    |old: &FileStamp| error.sources.binary_search_by_key(&&old.path, |new| &new.path).is_ok();
                self.when_loaded = self.when_polled.clone();
                self.when_loaded.retain(|old| !was_reached(old));
                self.when_loaded.extend_from_slice(&error.sources);
            }
        }
    }
}
