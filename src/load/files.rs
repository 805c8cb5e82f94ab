//! File access for the loaders: the trait that they read through, and its form for the disk.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use super::Error;
use crate::scene::Stamp;

/// An open file, of which any part can be read.
pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

pub trait Files {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error>;

    /// Opens a file of which only some parts may be needed.
    fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>, Error> {
        Ok(Box::new(Cursor::new(self.read(path)?)))
    }

    /// The file at `path`, or one whose path differs only in letter case.
    fn locate(&self, path: &Path) -> Option<PathBuf>;

    /// If `folder` is one, the paths of all the files under it, relative to it.
    /// An entry that cannot be followed, such as a dangling link, is listed as a file. Reading it gives the cause.
    fn list(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>, Error>;

    /// Resolves a file name that appears inside the file `from`.
    ///
    /// The name may have backslashes, or be an absolute path on another computer. So leading folders are removed one
    /// at a time, and each result is tried relative to the folder of `from`.
    fn find(&self, from: &Path, name: &str) -> Option<PathBuf> {
        let (folder, name) = (from.parent().unwrap_or(Path::new("")), name.replace('\\', "/"));
        let suffixes =
            name.match_indices('/').map(|(at, _)| &name[at + 1..]).filter(|suffix| !suffix.starts_with('/'));
        let file_name = name.rsplit('/').next().unwrap_or_default();
        let candidates =
            std::iter::once(name.as_str()).chain(suffixes).take(32).map(|suffix| folder.join(suffix));
        candidates.chain([folder.join("textures").join(file_name)]).find_map(|path| self.locate(&path))
    }
}

#[derive(Default)]
pub struct Disk {
    /// A cache of folder listings. Each maps a lower-case file name to the real one.
    listings: RefCell<HashMap<PathBuf, HashMap<String, OsString>>>,
    /// A stamp of every file that was read or searched for, taken just before the access.
    stamps: RefCell<Vec<Stamp>>,
}

/// A file's modification time and length, if it exists.
pub fn stamp(path: &Path) -> Stamp {
    let state = path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
    Stamp { path: path.into(), state }
}

/// Runs `load` on the disk. The stamps of its files go into the result's `sources`, or into the error.
pub fn with_stamps<T>(
    sources: fn(&mut T) -> &mut Vec<Stamp>,
    load: impl FnOnce(&dyn Files) -> Result<T, Error>,
) -> Result<T, Error> {
    let disk = Disk::default();
    let (mut loaded, mut stamps) = (load(&disk), disk.stamps.into_inner());
    stamps.sort();
    stamps.dedup();
    match &mut loaded {
        Ok(loaded) => sources(loaded).extend(stamps),
        Err(error) => error.sources = stamps,
    }
    loaded
}

/// The limit on the length of one file.
const MAX_FILE_BYTES: u64 = 1 << 30;

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(path, format!("cannot be read: {cause}"))
}

/// Whether an entry is a link to a folder that holds `root`. To follow it would list everything beside `root` too.
fn leads_above(entry: &walkdir::DirEntry, root: &Path) -> bool {
    let is_link_to_folder = entry.path_is_symlink() && entry.file_type().is_dir();
    is_link_to_folder && entry.path().canonicalize().is_ok_and(|target| root.starts_with(target))
}

impl Disk {
    /// Opens an ordinary file that is within the limit.
    fn open_file(&self, path: &Path) -> Result<File, Error> {
        self.stamps.borrow_mut().push(stamp(path));
        let metadata = std::fs::metadata(path).map_err(|error| unreadable(path, error))?;
        if !metadata.is_file() {
            let cause = if metadata.is_dir() { "is a folder, not a file" } else { "is not an ordinary file" };
            return Err(Error::new(path, cause));
        }
        if metadata.len() > MAX_FILE_BYTES {
            let cause = format!("is too large, at {} MiB; the limit is 1,024 MiB", metadata.len() >> 20);
            return Err(Error::new(path, cause));
        }
        File::open(path).map_err(|error| unreadable(path, error))
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error> {
        let file = self.open_file(path)?;
        let length = file.metadata().map_err(|error| unreadable(path, error))?.len();
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).map_err(|error| unreadable(path, error))?;
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
        Ok(bytes.into())
    }

    fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>, Error> {
        Ok(Box::new(BufReader::new(self.open_file(path)?)))
    }

    fn list(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>, Error> {
        const MAX_ENTRIES: usize = 200_000;
        if !folder.is_dir() {
            return Ok(None);
        }
        let root = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let is_listed = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(is_hidden || leads_above(entry, &root))
        };
        let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_listed);

        let mut files = Vec::new();
        for (count, entry) in entries.enumerate() {
            if count == MAX_ENTRIES {
                return Err(Error::new(folder, "is past the limit of 200,000 files and folders"));
            }
            let path = match &entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    self.stamps.borrow_mut().push(stamp(entry.path()));
                    continue;
                }
                Ok(entry) => entry.path(),
                Err(error) if error.depth() == 0 => return Err(unreadable(folder, error)),
                // A link back to a folder that is being listed adds nothing.
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => error.path().unwrap_or(folder),
            };
            if let Ok(name) = path.strip_prefix(folder) {
                files.push(name.into());
            }
        }
        Ok(Some(files))
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.stamps.borrow_mut().push(stamp(path));
        let mut found = PathBuf::new();
        for part in path {
            if found.join(part).exists() {
                found.push(part);
                continue;
            }
            let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
            let mut listings = self.listings.borrow_mut();
            let listing = listings.entry(found.clone()).or_insert_with(|| {
                let entries = std::fs::read_dir(Path::new(".").join(&found)).into_iter().flatten().flatten();
                // Of names that differ only in case, the first in order wins, because it is inserted last.
                let names = std::collections::BTreeSet::from_iter(entries.map(|entry| entry.file_name()));
                names.into_iter().rev().map(|name| (lower(&name), name)).collect()
            });
            found.push(listing.get(&lower(part))?);
        }
        found.is_file().then_some(found)
    }
}
