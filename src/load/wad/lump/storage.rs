//! Where the bytes of a lump are kept: in a file, in a WAD or in a zip archive.
//!
//! Nothing is read before it is needed. So a fault in a lump that no map uses does no harm, and a large file costs
//! only what is read from it.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::container::{Container, OpenFile};
use crate::load::bytes::Cause;
use crate::load::{Error, Files};

/// The limit on the bytes that are read or unpacked from one input, with all that is inside it.
const MAX_BYTES: u64 = 1 << 30;

/// The limit on the lumps and files of one input, with all that is inside it.
const MAX_ENTRIES: u64 = 200_000;

/// How much more may be taken from one WAD, archive or folder that the user has named.
pub struct Allowance {
    bytes_left: Cell<u64>,
    entries_left: Cell<u64>,
    /// Whether anything has been refused.
    is_exceeded: Cell<bool>,
}

impl Allowance {
    pub fn new() -> Self {
        Self { bytes_left: MAX_BYTES.into(), entries_left: MAX_ENTRIES.into(), is_exceeded: false.into() }
    }

    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded.get()
    }

    /// Fails if fewer than `count` bytes are left.
    pub fn check_bytes(&self, count: u64) -> Result<(), Cause> {
        if count > self.bytes_left.get() {
            self.is_exceeded.set(true);
            return Err("reading it would go past the limit of 1 GiB for one archive".into());
        }
        Ok(())
    }

    fn spend_bytes(&self, count: u64) -> Result<(), Cause> {
        self.check_bytes(count)?;
        self.bytes_left.set(self.bytes_left.get() - count);
        Ok(())
    }

    /// Fails if fewer than `count` entries are left.
    pub fn check_entries(&self, count: u64) -> Result<(), Cause> {
        if count > self.entries_left.get() {
            self.is_exceeded.set(true);
            return Err(format!(
                "its {count} entries go past the limit of 200,000 for one WAD, archive or folder"
            ));
        }
        Ok(())
    }

    pub fn spend_entries(&self, count: u64) -> Result<(), Cause> {
        self.check_entries(count)?;
        self.entries_left.set(self.entries_left.get() - count);
        Ok(())
    }
}

/// Why bytes could not be read.
pub enum ReadError {
    /// An error that names its file already.
    OfFile(Error),
    /// A fault within a WAD or an archive.
    OfEntry(Cause),
}

impl ReadError {
    /// The error to report, if the bytes are those of the whole WAD or archive at `path`.
    pub fn in_file(self, path: &Path) -> Error {
        match self {
            Self::OfFile(error) => error,
            Self::OfEntry(cause) => Error::new(path, cause),
        }
    }

    /// The error to report, for the entry `name` of the WAD or archive at `path`.
    pub fn at(self, path: &Path, name: &str) -> Error {
        match self {
            Self::OfFile(error) => error,
            Self::OfEntry(cause) => Error::at(path, name, cause),
        }
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::OfFile(error)
    }
}

impl From<Cause> for ReadError {
    fn from(cause: Cause) -> Self {
        Self::OfEntry(cause)
    }
}

pub enum Storage<'a> {
    /// A whole file.
    File { files: &'a dyn Files, path: PathBuf },
    /// An entry of a WAD or of a zip archive.
    Entry { container: Rc<dyn Container + 'a>, index: usize },
}

impl<'a> Storage<'a> {
    /// The number of bytes, if a directory states one that can be right.
    pub fn stated_size(&self) -> Option<u64> {
        match self {
            Self::File { .. } => None,
            Self::Entry { container, index } => container.entry_size(*index).ok(),
        }
    }

    /// The number of bytes, found without reading them.
    pub fn size(&self) -> Result<u64, ReadError> {
        match self {
            Self::File { files, path } => Ok(OpenFile::new(files.open(path)?)?.length),
            Self::Entry { container, index } => Ok(container.entry_size(*index)?),
        }
    }

    /// Reads all the bytes.
    pub fn read(&self, allowance: &Allowance) -> Result<Vec<u8>, ReadError> {
        self.read_start(u64::MAX, allowance)
    }

    /// Reads the first `count` bytes, or all of them if there are fewer.
    pub fn read_start(&self, count: u64, allowance: &Allowance) -> Result<Vec<u8>, ReadError> {
        match self {
            Self::File { files, path } => {
                let mut file = OpenFile::new(files.open(path)?)?;
                let count = count.min(file.length);
                allowance.spend_bytes(count)?;
                Ok(file.read_range(0, count)?)
            }
            Self::Entry { container, index } => {
                let count = count.min(container.entry_size(*index)?);
                allowance.spend_bytes(count)?;
                Ok(container.read_entry(*index, count)?)
            }
        }
    }

    /// Opens the bytes as a file, to read parts of it later.
    pub fn open(&self, allowance: &Allowance) -> Result<OpenFile<'a>, ReadError> {
        /// A system lets a program keep only so many files open, and a folder may hold thousands of small WADs.
        const MIN_BYTES_TO_STAY_OPEN: u64 = 1 << 20;

        if let Self::File { files, path } = self {
            let file = OpenFile::new(files.open(path)?)?;
            if file.length >= MIN_BYTES_TO_STAY_OPEN {
                return Ok(file);
            }
        }
        Ok(OpenFile::in_memory(self.read(allowance)?))
    }
}
