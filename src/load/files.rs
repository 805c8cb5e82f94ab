//! File access for the loaders: the trait that they read through, and its form for the disk.
//!
//! The disk records every path that a loader reads or looks for. A reloader watches those paths, and the command line
//! refuses to write to them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::math::sort_by;
use crate::scene::{FileStamp, Scene};

/// The limit on the length of one file.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The limit on the files and folders under one folder.
const MAX_FOLDER_ENTRIES: usize = 200_000;
/// The limit on the leading folders that [`Files::find`] removes from a name.
const MAX_FOLDERS_REMOVED: usize = 31;

/// An open file, of which any part can be read.
pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

pub trait Files {
    /// Reads a whole file.
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error>;

    /// Opens a file of which only some parts may be needed.
    fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>, Error> {
        Ok(Box::new(Cursor::new(self.read(path)?)))
    }

    /// The file at `path`, or one whose path differs only in letter case.
    fn locate(&self, path: &Path) -> Option<PathBuf>;

    /// If `folder` is one, the paths of all the files under it, relative to it.
    ///
    /// An entry that cannot be followed, such as a dangling link, is listed as a file. Reading it gives the cause.
    fn list(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>, Error>;

    /// The first file, in the order of their names, that is in the same folder as `path` and that `is_wanted`. The files that
    /// are only looked at in this search are not recorded.
    fn find_beside(&self, path: &Path, is_wanted: &dyn Fn(&dyn Files, &Path) -> bool) -> Option<PathBuf>;

    /// Reads `length` bytes from `start` on, or fewer if the file ends first. A loader checks a header this way,
    /// before it spends memory on the rest.
    fn read_part(&self, path: &Path, start: u64, length: u64) -> Result<Vec<u8>, Error> {
        read_range(&mut *self.open(path)?, start, length).map_err(|error| unreadable(path, error))
    }

    /// Resolves a file name that appears inside the file `from`.
    ///
    /// The name may have backslashes, or be an absolute path on another computer. So leading folders are removed one
    /// at a time, and each result is tried relative to the folder of `from`. Last, a `textures` folder is tried.
    fn find(&self, from: &Path, name: &str) -> Option<PathBuf> {
        let folder = from.parent().unwrap_or(Path::new(""));
        let name = name.replace('\\', "/");

        let mut rest = name.as_str();
        for _ in 0..=MAX_FOLDERS_REMOVED {
            if let Some(path) = self.locate(&folder.join(rest)) {
                return Some(path);
            }
            let Some((_, after_slash)) = rest.split_once('/') else { break };
            rest = after_slash.trim_start_matches('/');
        }

        let file_name = name.rsplit('/').next().unwrap_or_default();
        self.locate(&folder.join("textures").join(file_name))
    }

    /// Records that the file `from` names another, which may never be read: a normal map, for example. That file is
    /// still the user's work, so no output may replace it.
    fn record_name(&self, from: &Path, name: &str) {
        self.find(from, name);
    }
}

fn read_range(stream: &mut dyn Stream, start: u64, length: u64) -> io::Result<Vec<u8>> {
    let end_of_file = stream.seek(SeekFrom::End(0))?;
    let start = start.min(end_of_file);
    let length = length.min(end_of_file - start);

    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    stream.seek(SeekFrom::Start(start))?;
    stream.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(path, format!("cannot be read: {cause}"))
}

/// A file's modification time and length, if it exists.
pub fn stamp(path: &Path) -> FileStamp {
    let metadata = path.metadata().ok();
    let state = metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
    FileStamp { path: path.into(), state }
}

/// Runs `load` on the disk. The stamps of its files go into the result's `sources`, or into the error.
pub fn with_stamps<T>(
    sources: fn(&mut T) -> &mut Vec<FileStamp>,
    load: impl FnOnce(&dyn Files) -> Result<T, Error>,
) -> Result<T, Error> {
    let disk = Disk::default();
    let mut result = load(&disk);

    let mut stamps = disk.stamps.into_inner();
    sort_by(&mut stamps, Ord::cmp);
    stamps.dedup();
    match &mut result {
        Ok(loaded) => sources(loaded).extend(stamps),
        Err(error) => error.sources = stamps,
    }
    result
}

impl Scene {
    /// Every path that a program must not write to, if the scene is to load as it did.
    ///
    /// These are its [`files`](Self::files), which include those that it names but does not draw, and also the paths
    /// at which a file was looked for in vain. A folder stands for every file in it. Letter case does not matter to the
    /// loaders, so a path stands for all its spellings.
    pub fn input_paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|stamp| stamp.path.as_path())
    }
}

/// The names in one folder, each under its lower-case form.
type Listing = HashMap<String, OsString>;

#[derive(Default)]
pub struct Disk {
    /// The listing of each folder that has been searched.
    listings: RefCell<HashMap<PathBuf, Listing>>,
    /// A stamp of every file that was read or searched for, and of every folder that was listed.
    stamps: RefCell<Vec<FileStamp>>,
}

impl Disk {
    fn record(&self, path: &Path) {
        self.stamps.borrow_mut().push(stamp(path));
    }

    /// Opens an ordinary file that is within the limit.
    fn open_file(&self, path: &Path) -> Result<File, Error> {
        self.record(path);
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

    /// `name` in the letter case that it has in `folder`. If it is not there, it is returned as it is.
    fn spelling_in(&self, folder: &Path, name: &OsStr) -> OsString {
        if folder.join(name).exists() {
            return name.into();
        }
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(folder.into()).or_insert_with(|| read_listing(folder));
        listing.get(&lower_case(name)).map_or(name, OsString::as_os_str).into()
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Cow<'_, [u8]>, Error> {
        Ok(self.read_part(path, 0, MAX_FILE_BYTES)?.into())
    }

    fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>, Error> {
        Ok(Box::new(BufReader::new(self.open_file(path)?)))
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        let mut parts = path.iter();
        for part in parts.by_ref() {
            found.push(self.spelling_in(&found, part));
            if !found.is_dir() {
                break;
            }
        }
        // After a folder that is missing, the rest of the path stays as it was written.
        found.extend(parts);

        // A recorded folder would mean that every file in it is an input.
        if found.is_dir() {
            return None;
        }
        self.record(&found);
        if found.is_file() { Some(found) } else { None }
    }

    fn find_beside(&self, path: &Path, is_wanted: &dyn Fn(&dyn Files, &Path) -> bool) -> Option<PathBuf> {
        let folder = path.parent()?;
        let unrecorded = Self::default();
        let paths = read_listing(folder).into_values().map(|name| folder.join(name));
        paths.filter(|path| is_wanted(&unrecorded, path)).min()
    }

    fn list(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>, Error> {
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
            if count == MAX_FOLDER_ENTRIES {
                return Err(Error::new(folder, "is past the limit of 200,000 files and folders"));
            }
            let path = match &entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    self.record(entry.path());
                    continue;
                }
                Ok(entry) => {
                    // Recording the folder covers the files in it, but not a file that a link leads to.
                    if entry.path_is_symlink() {
                        self.record(entry.path());
                    }
                    entry.path()
                }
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
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}

/// Lists a folder. Of names that differ only in letter case, the first in sorted order is kept.
fn read_listing(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    let Ok(entries) = std::fs::read_dir(Path::new(".").join(folder)) else { return listing };
    let mut names: Vec<OsString> = entries.flatten().map(|entry| entry.file_name()).collect();
    sort_by(&mut names, Ord::cmp);
    for name in names {
        listing.entry(lower_case(&name)).or_insert(name);
    }
    listing
}

/// Whether an entry is a link to a folder that holds `root`. To follow it would list everything beside `root` too.
fn leads_above(entry: &walkdir::DirEntry, root: &Path) -> bool {
    let is_link_to_folder = entry.path_is_symlink() && entry.file_type().is_dir();
    is_link_to_folder && entry.path().canonicalize().is_ok_and(|target| root.starts_with(target))
}
