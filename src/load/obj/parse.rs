//! Streaming the sanitised text to `tobj` in chunks, so that no second copy of the file is kept.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::mpsc;

use glam::Vec3;

use super::sanitise::{Metadata, Sanitiser};
use super::statements::statements;
use crate::load::Error;
use crate::load::error::Warnings;
use crate::math::Aabb;

const CHUNK_BYTES: usize = 1 << 17;

/// An `f32` has 24 bits of precision, so a small model far from the origin would lose its shape. Such a file is
/// parsed a second time, with positions relative to its own centre.
pub fn parse(path: &Path, text: &str, warnings: &mut Warnings) -> Result<(Vec<tobj::Mesh>, Metadata), Error> {
    let (parts, metadata) = parse_from(Vec3::ZERO, path, text, warnings)?;
    let bounds =
        Aabb::around(parts.iter().flat_map(|part| part.positions.as_chunks().0).map(|&at| at.into()));
    if metadata.polygons.is_empty() || bounds.centre().length() <= 256.0 * bounds.size().length() {
        return Ok((parts, metadata));
    }
    drop((parts, metadata));
    parse_from(bounds.centre(), path, text, warnings)
}

fn parse_from(
    origin: Vec3,
    path: &Path,
    text: &str,
    warnings: &mut Warnings,
) -> Result<(Vec<tobj::Mesh>, Metadata), Error> {
    let (mut sanitiser, mut statements, mut failure) = (Sanitiser::new(text, origin), statements(text), None);
    let mut chunks = std::iter::from_fn(|| {
        while failure.is_none()
            && sanitiser.output.len() < CHUNK_BYTES
            && let Some(statement) = statements.next()
        {
            let added = sanitiser.add_statement(statement.line, &statement.text);
            failure = added.err().map(|cause| Error::on_line(path, statement.line, cause));
        }
        Some(std::mem::take(&mut sanitiser.output)).filter(|chunk| !chunk.is_empty() && failure.is_none())
    });
    // Sanitising takes about as long as parsing, so for a large file the two run on separate threads.
    let threaded = (text.len() > 4 * CHUNK_BYTES).then(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(8);
            let chunks = &mut chunks;
            let produce = move || chunks.try_for_each(|chunk| sender.send(chunk));
            std::thread::Builder::new().spawn_scoped(scope, produce).ok().map(|_| load(receiver.into_iter()))
        })
    });
    let parsed = threaded.flatten().unwrap_or_else(|| load(chunks));
    if let Some(failure) = failure {
        return Err(failure);
    }
    let (models, _) = parsed.map_err(|error| Error::new(path, error))?;
    for (line, warning) in sanitiser.warnings {
        warnings.add(Error::on_line(path, line, warning));
    }
    Ok((models.into_iter().map(|model| model.mesh).collect(), sanitiser.metadata))
}

fn load(chunks: impl Iterator<Item = String>) -> tobj::LoadResult {
    let mut reader = ChunkReader { rest: chunks, current: io::Cursor::default() };
    tobj::load_obj_buf(&mut reader, &tobj::LoadOptions::default(), |_| Ok(Default::default()))
}

/// Reads strings one after another.
struct ChunkReader<I> {
    current: io::Cursor<String>,
    rest: I,
}

impl<I: Iterator<Item = String>> BufRead for ChunkReader<I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.current.fill_buf()?.is_empty() {
            self.current = io::Cursor::new(self.rest.next().unwrap_or_default());
        }
        self.current.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.current.consume(count);
    }
}

impl<I: Iterator<Item = String>> Read for ChunkReader<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.current.read(buffer)
    }
}
