//! Lumps, and the three things that hold them: a WAD, a zip archive such as a pk3, and a folder.
//!
//! A lump of an archive or a folder is read only when its bytes are first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use zip::ZipArchive;

use crate::load::bytes::{Cause, Reader};
use crate::load::error::excerpt;
use crate::load::{Error, Files};

/// The limit on all that is unpacked from one archive.
const MAX_UNPACKED: u64 = 1 << 30;

/// A name of up to eight bytes, in upper case. It ends at a NUL, after which editors sometimes leave garbage.
pub fn name_from(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(8)
        .take_while(|&&byte| byte != 0)
        .map(|byte| char::from(byte.to_ascii_uppercase()))
        .collect()
}

/// Lumps in different namespaces may share a name. A WAD sets them with marker lumps, and an archive with folders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    General,
    Flats,
    Sprites,
    Textures,
    /// Larger pictures that replace others of the same name.
    HighResolution,
    /// Each is a WAD that holds one map.
    Maps,
    /// It can be found only by its path.
    Other,
}

enum Storage<'a> {
    Wad(Rc<Vec<u8>>, Range<usize>),
    Zip(Rc<Zip>, usize),
    File(&'a dyn Files, PathBuf),
}

struct Zip {
    archive: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// How many more bytes may be unpacked from it, and from the archives within it.
    allowance: Rc<Cell<u64>>,
}

pub struct Lump<'a> {
    /// The file that holds it.
    pub path: Rc<Path>,
    pub name: String,
    /// Its path within an archive or a folder, in upper case. It is empty in a WAD.
    pub long_name: String,
    pub namespace: Namespace,
    pub size: usize,
    storage: Storage<'a>,
    unpacked: OnceCell<Vec<u8>>,
}

impl<'a> Lump<'a> {
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        let place = if self.long_name.is_empty() { &self.name } else { &self.long_name.to_lowercase() };
        Error::at(&self.path, excerpt(place), cause)
    }

    pub fn bytes(&self) -> Result<&[u8], Error> {
        match (&self.storage, self.unpacked.get()) {
            (Storage::Wad(wad, range), _) => Ok(&wad[range.clone()]),
            (_, Some(bytes)) => Ok(bytes),
            (_, None) => self.read().map(|bytes| &**self.unpacked.get_or_init(|| bytes)),
        }
    }

    fn read(&self) -> Result<Vec<u8>, Error> {
        match &self.storage {
            Storage::Wad(wad, range) => Ok(wad[range.clone()].to_vec()),
            Storage::File(files, path) => Ok(files.read(path)?.into_owned()),
            Storage::Zip(zip, index) => zip.unpack(*index).map_err(|cause| self.error(cause)),
        }
    }

    /// The lumps in this lump, which is a WAD or an archive. `name` is for messages.
    fn open(&self, name: &str, depth: usize) -> Result<Vec<Package<'a>>, Error> {
        let (path, bytes) = (self.path.join(name), self.read()?);
        match &self.storage {
            Storage::Zip(zip, _) => open_bytes(&path, bytes, zip.allowance.clone(), depth),
            _ => open_bytes(&path, bytes, Rc::new(MAX_UNPACKED.into()), depth),
        }
    }

    /// The lumps of a WAD in a `maps` folder.
    pub fn open_map(&self) -> Result<Vec<Self>, Error> {
        Ok(wad(&self.path.join(self.long_name.to_lowercase()), self.read()?)?.lumps)
    }
}

impl Zip {
    fn unpack(&self, index: usize) -> Result<Vec<u8>, Cause> {
        let mut archive = self.archive.borrow_mut();
        let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked: {error}"))?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        let left = self.allowance.get().checked_sub(size);
        self.allowance.set(left.ok_or("unpacking it would go past the limit of 1 GiB for one archive")?);
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| format!("it is damaged: {error}"))?;
        Some(bytes)
            .filter(|bytes| bytes.len() as u64 == size)
            .ok_or_else(|| "its stated size is wrong".into())
    }
}

/// The lumps of one WAD, archive or folder.
pub struct Package<'a> {
    pub lumps: Vec<Lump<'a>>,
    pub is_iwad: bool,
}

/// Opens a file or a folder. Any WADs and pk3s in it follow it as packages of their own.
pub fn open<'a>(files: &'a dyn Files, path: &Path) -> Result<Vec<Package<'a>>, Error> {
    let Some(names) = files.list(path)? else {
        return open_bytes(path, files.read(path)?.into_owned(), Rc::new(MAX_UNPACKED.into()), 0);
    };
    // A file's size is not known until it is read.
    let entry =
        |name: PathBuf| (name.to_string_lossy().into(), usize::MAX, Storage::File(files, path.join(name)));
    from_tree(path, names.into_iter().map(entry).collect(), 0)
}

fn open_bytes<'a>(
    path: &Path,
    bytes: Vec<u8>,
    allowance: Rc<Cell<u64>>,
    depth: usize,
) -> Result<Vec<Package<'a>>, Error> {
    if !bytes.starts_with(b"PK") {
        return Ok(vec![wad(path, bytes)?]);
    }
    let damaged = |error| Error::at(path, "the directory of the archive", error);
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?.into();
    let zip = Rc::new(Zip { archive, allowance });
    let entry = |index| {
        let archive = zip.archive.borrow();
        let entry = archive.by_index_data(index)?;
        Ok((entry.name()?.into_owned(), entry.size() as usize, Storage::Zip(zip.clone(), index)))
    };
    let count = zip.archive.borrow().len();
    from_tree(path, (0..count).map(entry).collect::<Result<_, _>>().map_err(damaged)?, depth)
}

/// Makes lumps of the files of an archive or a folder. Each entry has a file's path and its size.
fn from_tree<'a>(
    path: &Path,
    mut entries: Vec<(String, usize, Storage<'a>)>,
    depth: usize,
) -> Result<Vec<Package<'a>>, Error> {
    entries.iter_mut().for_each(|entry| entry.0 = entry.0.replace('\\', "/"));
    // macOS adds hidden files when it makes an archive.
    entries.retain(|(name, ..)| {
        !name.ends_with('/') && !name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
    });
    entries.sort_by_cached_key(|entry| entry.0.to_uppercase());
    let (path, mut lumps, mut inner) = (Rc::<Path>::from(path), Vec::new(), Vec::new());
    let wrapper = wrapping_folder(&entries).len();
    for (own_name, size, storage) in entries {
        let long_name = own_name[wrapper..].to_uppercase();
        let file_name = long_name.rsplit('/').next().unwrap_or_default();
        let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
        let namespace = match long_name.split_once('/').map(|(folder, _)| namespace_of(folder)) {
            Some(Namespace::Maps) if extension != "WAD" => Namespace::Other,
            folder => folder.unwrap_or(Namespace::General),
        };
        let is_package = namespace != Namespace::Maps && matches!(extension, "WAD" | "PK3") && depth < 2;
        // A file name cannot hold a backslash, which is a frame letter of sprites.
        let name = name_from(stem.replace('^', "\\").as_bytes());
        let lump =
            Lump { path: path.clone(), name, long_name, namespace, size, storage, unpacked: OnceCell::new() };
        if is_package {
            inner.extend(lump.open(&own_name, depth + 1)?);
        } else {
            lumps.push(lump);
        }
    }
    Ok([Package { lumps, is_iwad: false }].into_iter().chain(inner).collect())
}

fn namespace_of(folder: &str) -> Namespace {
    match folder {
        "PATCHES" | "GRAPHICS" => Namespace::General,
        "FLATS" => Namespace::Flats,
        "SPRITES" => Namespace::Sprites,
        "TEXTURES" => Namespace::Textures,
        "HIRES" => Namespace::HighResolution,
        "MAPS" => Namespace::Maps,
        _ => Namespace::Other,
    }
}

/// The folder that holds all the files, with its slash, if the archive was made of a folder and not of its contents.
fn wrapping_folder<'e>(entries: &'e [(String, usize, Storage)]) -> &'e str {
    let folder = entries.first().and_then(|entry| entry.0.split_inclusive('/').next()).unwrap_or_default();
    let is_unknown =
        folder.strip_suffix('/').is_some_and(|name| namespace_of(&name.to_uppercase()) == Namespace::Other);
    if is_unknown && entries.iter().all(|entry| entry.0.starts_with(folder)) { folder } else { "" }
}

fn wad<'a>(path: &Path, bytes: Vec<u8>) -> Result<Package<'a>, Error> {
    if !(bytes.starts_with(b"IWAD") || bytes.starts_with(b"PWAD")) {
        let what = if bytes.is_empty() { "it is empty" } else { "it does not start with IWAD or PWAD" };
        return Err(Error::new(path, format!("is not a WAD or a zip archive: {what}")));
    }
    let (path, bytes) = (Rc::<Path>::from(path), Rc::new(bytes));
    let entries = || -> Result<_, Cause> {
        let mut header = Reader(&bytes).at(4)?;
        let (count, offset) = (header.size()?, header.size()?);
        Reader(&bytes).at(offset)?.records::<16>(count)
    };
    let (mut lumps, mut namespace) = (Vec::new(), Namespace::General);
    for entry in entries().map_err(|cause| Error::at(&path, "the directory of lumps", cause))? {
        let (name, mut fields) = (name_from(&entry[8..]), Reader(entry));
        let mut contents = || match (fields.size(), fields.size()?) {
            (_, 0) => Ok(0..0),
            (offset, length) => {
                offset.and_then(|at| Reader(&bytes).at(at)?.take(length).map(|_| at..at + length))
            }
        };
        let range = contents().map_err(|cause| Error::at(&path, excerpt(&name), cause))?;
        match name.as_str() {
            "F_START" | "FF_START" => namespace = Namespace::Flats,
            "S_START" | "SS_START" => namespace = Namespace::Sprites,
            "TX_START" => namespace = Namespace::Textures,
            "HI_START" => namespace = Namespace::HighResolution,
            "F_END" | "FF_END" | "S_END" | "SS_END" | "TX_END" | "HI_END" => namespace = Namespace::General,
            _ => {
                let (size, storage) = (range.len(), Storage::Wad(bytes.clone(), range));
                let (long_name, unpacked) = Default::default();
                lumps.push(Lump { path: path.clone(), name, long_name, namespace, size, storage, unpacked });
            }
        }
    }
    Ok(Package { lumps, is_iwad: bytes.starts_with(b"IWAD") })
}
