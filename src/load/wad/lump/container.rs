//! Reading one entry of a WAD or of a zip archive.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use zip::ZipArchive;

use crate::load::bytes::{Cause, Reader};
use crate::load::files::Stream;

/// An open WAD or zip archive, on the disk or in memory.
pub struct OpenFile<'a> {
    pub stream: Box<dyn Stream + 'a>,
    /// The length of the file in bytes.
    pub length: u64,
}

impl<'a> OpenFile<'a> {
    pub fn new(mut stream: Box<dyn Stream + 'a>) -> Result<Self, Cause> {
        let length = stream.seek(SeekFrom::End(0)).map_err(unreadable)?;
        Ok(Self { stream, length })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len() as u64, stream: Box::new(Cursor::new(bytes)) }
    }

    /// Reads `size` bytes at `offset`.
    pub fn read_range(&mut self, offset: u64, size: u64) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::new();
        if size > 0 {
            bytes.try_reserve_exact(size as usize).map_err(|error| unreadable(error.into()))?;
            bytes.resize(size as usize, 0);
            self.stream.seek(SeekFrom::Start(offset)).map_err(unreadable)?;
            self.stream.read_exact(&mut bytes).map_err(unreadable)?;
        }
        Ok(bytes)
    }
}

fn unreadable(error: io::Error) -> Cause {
    format!("it cannot be read: {error}")
}

/// Fails unless a file of `file_length` bytes has `size` bytes at `offset`.
pub fn check_range(offset: i64, size: i64, file_length: u64) -> Result<(), Cause> {
    if size == 0 {
        return Ok(());
    }
    if offset < 0 || size < 0 {
        return Err(format!("its offset or its size is negative ({offset}, {size})"));
    }
    let left = file_length.saturating_sub(offset as u64);
    if size as u64 > left {
        return Err(format!("it is cut short: {size} bytes are needed, and {left} are left"));
    }
    Ok(())
}

/// A file that holds numbered entries.
pub trait Container {
    /// The number of bytes in an entry, as the directory states it. It is an error if that cannot be right.
    fn entry_size(&self, index: usize) -> Result<u64, Cause>;

    /// Reads the first `count` bytes of an entry. `count` is at most the entry's size.
    fn read_entry(&self, index: usize, count: u64) -> Result<Vec<u8>, Cause>;
}

pub struct WadContainer<'a> {
    pub file: RefCell<OpenFile<'a>>,
    /// For each lump, its offset and its size as 32-bit numbers, and then its name.
    pub directory: Vec<u8>,
}

impl WadContainer<'_> {
    /// The number of bytes that the directory has for each lump.
    pub const ENTRY_SIZE: usize = 16;

    fn entry(&self, index: usize) -> &[u8] {
        &self.directory[index * Self::ENTRY_SIZE..][..Self::ENTRY_SIZE]
    }

    pub fn entry_name(&self, index: usize) -> &[u8] {
        const NAME_OFFSET: usize = 8;
        &self.entry(index)[NAME_OFFSET..]
    }
}

impl Container for WadContainer<'_> {
    fn entry_size(&self, index: usize) -> Result<u64, Cause> {
        let mut fields = Reader(self.entry(index));
        let offset = fields.i32()?;
        let size = fields.i32()?;
        check_range(offset.into(), size.into(), self.file.borrow().length)?;
        Ok(size as u64)
    }

    fn read_entry(&self, index: usize, count: u64) -> Result<Vec<u8>, Cause> {
        let offset = Reader(self.entry(index)).i32()?;
        self.file.borrow_mut().read_range(offset as u64, count)
    }
}

pub struct ZipContainer<'a> {
    pub archive: RefCell<ZipArchive<Box<dyn Stream + 'a>>>,
}

impl Container for ZipContainer<'_> {
    fn entry_size(&self, index: usize) -> Result<u64, Cause> {
        let mut archive = self.archive.borrow_mut();
        let entry = archive.by_index_raw(index).map_err(|error| error.to_string())?;
        Ok(entry.size())
    }

    fn read_entry(&self, index: usize, count: u64) -> Result<Vec<u8>, Cause> {
        let mut archive = self.archive.borrow_mut();
        let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked: {error}"))?;

        // To ask for a byte past the end shows whether the entry does end there, and has its checksum tested.
        let wanted = if count == entry.size() { count + 1 } else { count };
        let mut bytes = Vec::new();
        entry.take(wanted).read_to_end(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => unreadable(error),
            _ => format!("it is damaged: {error}"),
        })?;
        if bytes.len() as u64 != count {
            return Err("its stated size is wrong".into());
        }
        Ok(bytes)
    }
}
