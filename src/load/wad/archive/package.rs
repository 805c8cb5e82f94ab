//! Listing the lumps of a WAD, of a zip archive such as a pk3, and of a folder.
//!
//! Only headers and directories are read here, and each count is checked before anything is allocated for it.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;

use zip::ZipArchive;

use crate::load::bytes::{Cause, Reader};
use crate::load::wad::lump::container::{OpenFile, WadContainer, ZipContainer, check_range};
use crate::load::wad::lump::storage::{Allowance, Storage};
use crate::load::wad::lump::{Lump, Namespace, name_from};
use crate::load::{Error, Files};

/// The limit on zip archives inside one another.
const MAX_DEPTH: usize = 3;

/// The extensions of the files in an archive or a folder that are opened as packages of their own.
const PACKAGE_EXTENSIONS: [&str; 2] = ["WAD", "PK3"];

/// The extensions of the files that are opened only if nothing else is there. Beside a mod, they are its backups or sources.
const LAST_RESORT_EXTENSIONS: [&str; 6] = ["ZIP", "IPK3", "IWAD", "PK7", "7Z", "RAR"];

/// The folder that has a folder of files for each game.
const FILTER_FOLDER: &str = "FILTER/";

/// The lumps of one WAD, archive or folder.
#[derive(Default)]
pub struct Package<'a> {
    pub lumps: Vec<Lump<'a>>,
    pub is_iwad: bool,
    /// An error for each WAD, archive or folder inside the package that could not be opened.
    pub skipped: Vec<Error>,
    /// The warning for a package that has nothing in it. That is no error, since every mod starts so.
    pub empty_warning: Option<Error>,
}

impl<'a> Package<'a> {
    /// The non-empty lumps that have one of these names and are outside any markers.
    pub fn named(&self, names: &[&str]) -> impl DoubleEndedIterator<Item = &Lump<'a>> {
        self.lumps.iter().filter(move |lump| {
            lump.namespace == Namespace::General && names.contains(&lump.name.as_str()) && !lump.is_empty()
        })
    }

    pub fn has_lump(&self, name: &str) -> bool {
        self.lumps.iter().any(|lump| lump.name == name)
    }

    /// Makes the files in these folders of `filter` count as if they were at the top, and after all other files.
    pub fn apply_filters(&mut self, filters: &[String]) {
        if !self.lumps.iter().any(|lump| lump.long_name.starts_with(FILTER_FOLDER)) {
            return;
        }
        let place_among_filters = |lump: &Lump| {
            let (filter, _) = split_filter(&lump.long_name)?;
            filters.iter().position(|wanted| wanted == filter)
        };
        self.lumps.sort_by_cached_key(place_among_filters);
        for lump in &mut self.lumps {
            if place_among_filters(lump).is_some()
                && let Some((_, path_in_filter)) = split_filter(&lump.long_name)
            {
                lump.namespace = namespace_of_file(path_in_filter);
                lump.long_name = path_in_filter.into();
            }
        }
    }

    /// Skips the files in a `maps` folder that cannot be opened, such as dangling links, so that none is chosen by
    /// default. If no map would be left, they all stay, and the one that is chosen gives its error.
    fn skip_unreadable_maps(&mut self) {
        let is_map = |lump: &Lump| lump.namespace == Namespace::Maps;
        if !self.lumps.iter().any(|lump| is_map(lump) && lump.size().is_ok()) {
            return;
        }
        self.lumps.retain(|lump| {
            if is_map(lump)
                && let Err(error) = lump.size()
            {
                self.skipped.push(error);
                return false;
            }
            true
        });
    }

    /// Whether the package has more than loose files, such as a read-me.
    fn has_game_data(&self) -> bool {
        self.lumps.iter().any(|lump| {
            let is_at_top_of_archive = !lump.long_name.is_empty() && !lump.long_name.contains('/');
            let is_in_filter = split_filter(&lump.long_name).is_some();
            is_in_filter || (lump.namespace != Namespace::Other && !is_at_top_of_archive)
        })
    }
}

/// Opens a file or a folder that the user has named. The WADs and pk3s in it follow it as packages of their own.
pub fn open_input<'a>(files: &'a dyn Files, path: &Path) -> Result<Vec<Package<'a>>, Error> {
    let opener = Opener { path: path.into(), allowance: Rc::new(Allowance::new()), depth: 0 };
    let packages = match files.list(path)? {
        Some(names) => opener.open_folder(files, &names)?,
        None => opener.open_file(&Storage::File { files, path: path.into() })?,
    };

    // If nothing else is there, then what could not be opened is what the user wanted.
    let first_skipped = packages.iter().flat_map(|package| &package.skipped).next();
    if let Some(error) = first_skipped
        && !packages.iter().any(Package::has_game_data)
    {
        return Err(error.clone());
    }
    Ok(packages)
}

impl<'a> Lump<'a> {
    /// The lumps inside this lump, which is a WAD in a `maps` folder.
    pub fn open_map(&self) -> Result<Vec<Lump<'a>>, Error> {
        let path = self.path.join(self.long_name.to_lowercase());
        let opener = Opener { path: path.into(), allowance: self.allowance.clone(), depth: 0 };
        let header = opener.read_header(&self.storage)?;
        Ok(opener.open_wad(&self.storage, &header)?.lumps)
    }
}

/// A file of a zip archive or a folder.
struct FileEntry<'a> {
    /// The file's path from the top, with forward slashes.
    name: String,
    storage: Storage<'a>,
}

impl<'a> FileEntry<'a> {
    fn new(name: &str, storage: Storage<'a>) -> Self {
        Self { name: name.replace('\\', "/"), storage }
    }

    /// Whether the entry stands for a folder, or is hidden. macOS adds hidden files when it makes an archive.
    fn is_ignored(&self) -> bool {
        let is_hidden = self.name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
        is_hidden || self.name.ends_with('/')
    }
}

/// What is needed to open one WAD, archive or folder.
struct Opener {
    /// The path that messages name. For a file inside an archive, it goes through the archive as through a folder.
    path: Rc<Path>,
    allowance: Rc<Allowance>,
    /// The number of zip archives that the file is inside.
    depth: usize,
}

impl Opener {
    fn error(&self, cause: &str) -> Error {
        Error::new(&self.path, cause)
    }

    fn directory_error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.path, "its directory", cause)
    }

    fn empty_package<'a>(&self, cause: &str) -> Package<'a> {
        Package { empty_warning: Some(self.error(cause)), ..Package::default() }
    }

    fn new_lump<'a>(&self, name: String, namespace: Namespace, storage: Storage<'a>) -> Lump<'a> {
        Lump {
            path: self.path.clone(),
            name,
            long_name: String::new(),
            namespace,
            storage,
            allowance: self.allowance.clone(),
            contents: OnceCell::new(),
        }
    }

    /// The first bytes of a file, which are enough to tell what it is.
    fn read_header(&self, storage: &Storage) -> Result<Vec<u8>, Error> {
        const WAD_HEADER_SIZE: u64 = 12;
        storage.read_start(WAD_HEADER_SIZE, &self.allowance).map_err(|error| error.in_file(&self.path))
    }

    /// Opens a WAD or a zip archive, whichever its first bytes say that it is.
    fn open_file<'a>(&self, storage: &Storage<'a>) -> Result<Vec<Package<'a>>, Error> {
        let header = self.read_header(storage)?;
        if header.starts_with(b"PK") {
            self.open_zip(storage)
        } else {
            Ok(vec![self.open_wad(storage, &header)?])
        }
    }

    /// A WAD's header has a signature, the number of lumps and the offset of their directory.
    fn open_wad<'a>(&self, storage: &Storage<'a>, header: &[u8]) -> Result<Package<'a>, Error> {
        let damaged = |cause: Cause| self.directory_error(cause);

        let is_iwad = header.starts_with(b"IWAD");
        if !is_iwad && !header.starts_with(b"PWAD") {
            let cause = if header.is_empty() { "it is empty" } else { "it does not start with IWAD or PWAD" };
            return Err(self.error(&format!("is not a WAD or a zip archive: {cause}")));
        }
        let mut fields = Reader(header).at(4).map_err(damaged)?;
        let lump_count = fields.size().map_err(damaged)? as u64;
        let directory_offset = fields.size().map_err(damaged)? as u64;
        if lump_count == 0 {
            return Ok(self.empty_package("is empty: it has no lumps"));
        }
        let directory_size = lump_count * WadContainer::ENTRY_SIZE as u64;
        let wad_size = storage.size().map_err(|error| error.in_file(&self.path))?;
        check_range(directory_offset as i64, directory_size as i64, wad_size).map_err(damaged)?;
        self.allowance.spend_entries(lump_count).map_err(damaged)?;

        let mut file = storage.open(&self.allowance).map_err(|error| error.in_file(&self.path))?;
        let directory = file.read_range(directory_offset, directory_size).map_err(damaged)?;

        let wad = Rc::new(WadContainer { file: RefCell::new(file), directory });
        let mut lumps = Vec::with_capacity(lump_count as usize);
        let mut namespace = Namespace::General;
        for index in 0..lump_count as usize {
            let name = name_from(wad.entry_name(index));
            match namespace_after_marker(&name) {
                Some(next_namespace) => namespace = next_namespace,
                None => {
                    let storage = Storage::Entry { container: wad.clone(), index };
                    lumps.push(self.new_lump(name, namespace, storage));
                }
            }
        }
        Ok(Package { lumps, is_iwad, ..Package::default() })
    }

    fn open_zip<'a>(&self, storage: &Storage<'a>) -> Result<Vec<Package<'a>>, Error> {
        if self.depth == MAX_DEPTH {
            return Err(
                self.error("is nested too deep: the limit is archives three deep; unpack the outer one")
            );
        }
        let mut file = storage.open(&self.allowance).map_err(|error| error.in_file(&self.path))?;
        if let Some(count) = zip64_entry_count(&mut file) {
            self.allowance.check_entries(count).map_err(|cause| self.directory_error(cause))?;
        }
        let archive = ZipArchive::new(file.stream).map_err(|error| self.directory_error(error))?;
        let count = archive.len();
        self.allowance.spend_entries(count as u64).map_err(|cause| self.directory_error(cause))?;

        let zip = Rc::new(ZipContainer { archive: RefCell::new(archive) });
        let mut entries = Vec::with_capacity(count);
        for (index, name) in zip.archive.borrow().file_names().enumerate() {
            let storage = Storage::Entry { container: zip.clone(), index };
            entries.push(FileEntry::new(name, storage));
        }
        self.open_entries(entries, self.depth + 1)
    }

    fn open_folder<'a>(
        &self,
        files: &'a dyn Files,
        names: &[impl AsRef<Path>],
    ) -> Result<Vec<Package<'a>>, Error> {
        self.allowance.spend_entries(names.len() as u64).map_err(|cause| self.error(&cause))?;
        let mut entries = Vec::with_capacity(names.len());
        let mut skipped = Vec::new();
        for name in names {
            let path = self.path.join(name);
            let name = name.as_ref().to_string_lossy();

            // A folder such as `maps` is listed as a file if it is locked, or is a dangling link.
            if namespace_of_folder(&name.to_uppercase()) != Namespace::Other
                && let Err(error) = files.list(&path).and_then(|_| files.open(&path))
            {
                skipped.push(error);
            }
            entries.push(FileEntry::new(&name, Storage::File { files, path }));
        }
        let mut packages = self.open_entries(entries, self.depth)?;
        packages[0].skipped.append(&mut skipped);
        packages[0].skip_unreadable_maps();
        Ok(packages)
    }

    /// Makes a package of the files of an archive or a folder, followed by the packages that are among those files.
    /// `depth` is the number of zip archives that the files are inside.
    fn open_entries<'a>(
        &self,
        mut entries: Vec<FileEntry<'a>>,
        depth: usize,
    ) -> Result<Vec<Package<'a>>, Error> {
        entries.retain(|entry| !entry.is_ignored());
        if entries.is_empty() {
            return Ok(vec![self.empty_package("is empty: it has no files")]);
        }
        entries.sort_by_cached_key(|entry| entry.name.to_uppercase());
        let wrapper_length = wrapping_folder(&entries).len();

        let mut package = Package::default();
        let mut inner_files = Vec::new();
        let mut last_resorts = Vec::new();
        for entry in entries {
            let long_name = entry.name[wrapper_length..].to_uppercase();
            let (stem, extension) = stem_and_extension(&long_name);
            let namespace = namespace_of_file(&long_name);
            let is_in_filter = split_filter(&long_name).is_some();
            if namespace != Namespace::Maps && !is_in_filter && PACKAGE_EXTENSIONS.contains(&extension) {
                inner_files.push(entry);
            } else if LAST_RESORT_EXTENSIONS.contains(&extension) {
                last_resorts.push(entry);
            } else {
                // A file name cannot hold a backslash, which is a frame letter of sprites.
                let name = name_from(stem.replace('^', "\\").as_bytes());
                package.lumps.push(Lump { long_name, ..self.new_lump(name, namespace, entry.storage) });
            }
        }
        if package.has_game_data() {
            // In a mod, only the packages at the top are parts of it. Those in other folders are its drafts or sources.
            let has_maps = package.lumps.iter().any(|lump| lump.namespace == Namespace::Maps);
            for stray in inner_files.extract_if(.., |file| file.name[wrapper_length..].contains('/')) {
                if !has_maps {
                    let cause = "is not read, because it is neither in `maps` nor at the top of the mod";
                    package
                        .skipped
                        .push(Error::new(&self.path.join(stray.name.trim_start_matches('/')), cause));
                }
            }
        } else if inner_files.is_empty() {
            inner_files = last_resorts;
        }
        self.add_inner_files(package, &inner_files, depth)
    }

    /// Returns the `outer` package, followed by those of its `inner_files`. One that cannot be opened is skipped.
    fn add_inner_files<'a>(
        &self,
        outer: Package<'a>,
        inner_files: &[FileEntry<'a>],
        depth: usize,
    ) -> Result<Vec<Package<'a>>, Error> {
        let sizes = inner_files.iter().filter_map(|file| file.storage.stated_size());
        let total_size = sizes.fold(0, u64::saturating_add);
        self.allowance.check_bytes(total_size).map_err(|cause| self.error(&cause))?;

        let mut packages = vec![outer];
        for file in inner_files {
            let path = self.path.join(file.name.trim_start_matches('/'));
            let opener = Opener { path: path.into(), allowance: self.allowance.clone(), depth };
            match opener.open_file(&file.storage) {
                Ok(inner_packages) => packages.extend(inner_packages),
                Err(error) if self.allowance.is_exceeded() => return Err(error),
                Err(error) => packages[0].skipped.push(error),
            }
        }
        Ok(packages)
    }
}

/// The namespace of the lumps that follow a lump of this name, if it is a marker.
fn namespace_after_marker(name: &str) -> Option<Namespace> {
    match name {
        "F_START" | "FF_START" => Some(Namespace::Flats),
        "S_START" | "SS_START" => Some(Namespace::Sprites),
        "TX_START" => Some(Namespace::Textures),
        "HI_START" => Some(Namespace::HighResolution),
        "F_END" | "FF_END" | "S_END" | "SS_END" | "TX_END" | "HI_END" => Some(Namespace::General),
        _ => None,
    }
}

fn namespace_of_folder(folder: &str) -> Namespace {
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

fn namespace_of_file(long_name: &str) -> Namespace {
    let Some((top_folder, _)) = long_name.split_once('/') else {
        return Namespace::General;
    };
    match namespace_of_folder(top_folder) {
        Namespace::Maps if !long_name.ends_with(".WAD") => Namespace::Other,
        namespace => namespace,
    }
}

/// If a file is in a folder of `filter`, that folder's name and the file's path within it.
fn split_filter(long_name: &str) -> Option<(&str, &str)> {
    long_name.strip_prefix(FILTER_FOLDER)?.split_once('/')
}

fn stem_and_extension(long_name: &str) -> (&str, &str) {
    let file_name = long_name.rsplit('/').next().unwrap_or_default();
    file_name.rsplit_once('.').unwrap_or((file_name, ""))
}

/// The folder that holds all the files, with its slash, if the archive was made of a folder and not of its contents.
/// Otherwise the result is empty.
fn wrapping_folder<'e>(entries: &'e [FileEntry]) -> &'e str {
    let first_name = &entries[0].name;
    let Some(slash) = first_name.find('/') else {
        return "";
    };
    let folder = &first_name[..=slash];
    let has_meaning = namespace_of_folder(&first_name[..slash].to_uppercase()) != Namespace::Other
        || folder.eq_ignore_ascii_case(FILTER_FOLDER);
    let holds_all = entries.iter().all(|entry| entry.name.starts_with(folder));
    if holds_all && !has_meaning { folder } else { "" }
}

/// The number of entries that a ZIP64 archive states. Any other zip archive has at most 65,535.
///
/// The `zip` crate gives the number only once it has stored them all.
fn zip64_entry_count(file: &mut OpenFile) -> Option<u64> {
    const RECORD_SIGNATURE: &[u8] = b"PK\x06\x06";
    const RECORD_SIZE: usize = 56;
    const COUNT_OFFSET: usize = 32;
    const LOCATOR_SIGNATURE: &[u8] = b"PK\x06\x07";
    /// The end record is followed by its locator, one more short record, and a comment of up to 64 KiB.
    const TAIL_SIZE: u64 = 65 << 10;

    let tail_size = file.length.min(TAIL_SIZE);
    let tail = file.read_range(file.length - tail_size, tail_size).ok()?;
    let locator_start = memchr::memmem::rfind(&tail, LOCATOR_SIGNATURE)?;
    let record = &tail[locator_start.checked_sub(RECORD_SIZE)?..];
    if !record.starts_with(RECORD_SIGNATURE) {
        return None;
    }
    let count = record[COUNT_OFFSET..].first_chunk()?;
    Some(u64::from_le_bytes(*count))
}
