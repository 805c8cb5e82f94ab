//! Handing text to `tobj` in chunks, so that no second copy of a file is kept.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;

pub const CHUNK_BYTES: usize = 1 << 17;
/// A shorter text does not repay the start of a thread.
const MIN_THREADED_BYTES: usize = 4 * CHUNK_BYTES;
/// How many chunks may wait for `tobj`.
const QUEUE_LENGTH: usize = 8;

type Chunks<'a> = &'a mut (dyn Iterator<Item = String> + Send);

/// Has `tobj` parse the chunks. If the text that they come from is long, they are made on another thread meanwhile.
pub fn load(chunks: Chunks, text_bytes: usize) -> tobj::LoadResult {
    if text_bytes >= MIN_THREADED_BYTES
        && let Ok(loaded) = load_with_thread(chunks)
    {
        return loaded;
    }
    load_chunks(chunks)
}

/// Fails where no thread can be started, as in a browser.
fn load_with_thread(chunks: Chunks) -> io::Result<tobj::LoadResult> {
    let (sender, receiver) = mpsc::sync_channel(QUEUE_LENGTH);
    let send_chunks = move || {
        for chunk in chunks {
            let has_tobj_stopped = sender.send(chunk).is_err();
            if has_tobj_stopped {
                break;
            }
        }
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, send_chunks)?;
        Ok(load_chunks(&mut receiver.into_iter()))
    })
}

fn load_chunks(chunks: Chunks) -> tobj::LoadResult {
    let mut reader = BufReader::new(ChunkReader { current: Cursor::default(), rest: chunks });
    let no_materials = |_: &Path| Ok(Default::default());
    tobj::load_obj_buf(&mut reader, &tobj::LoadOptions::default(), no_materials)
}

/// Reads strings one after another.
struct ChunkReader<'a> {
    current: Cursor<String>,
    rest: Chunks<'a>,
}

impl Read for ChunkReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.current.position() == self.current.get_ref().len() as u64;
        if is_used_up {
            self.current = Cursor::new(self.rest.next().unwrap_or_default());
        }
        self.current.read(buffer)
    }
}
