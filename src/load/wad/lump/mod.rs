//! A lump is a named block of bytes: an entry of a WAD, or a file of a zip archive or a folder.

pub mod container;
pub mod storage;

use std::cell::OnceCell;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use crate::load::Error;
use crate::load::error::excerpt;
use crate::scene::game_data::SourceFile;
use storage::{Allowance, ReadError, Storage};

/// The most bytes that the name of a lump, a texture or a flat can have.
pub const NAME_LENGTH: usize = 8;

/// A name of up to eight bytes, in upper case. It ends at a NUL, after which editors sometimes leave garbage.
pub fn name_from(bytes: &[u8]) -> String {
    let letters = bytes.iter().take(NAME_LENGTH).take_while(|&&byte| byte != 0);
    letters.map(|byte| char::from(byte.to_ascii_uppercase())).collect()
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
    /// WADs that each hold one map.
    Maps,
    /// Files that can be found only by their paths.
    Other,
}

pub struct Lump<'a> {
    /// The WAD, archive or folder that holds the lump.
    pub path: Rc<Path>,
    pub name: String,
    /// The lump's path within an archive or a folder, in upper case. It is empty in a WAD.
    pub long_name: String,
    pub namespace: Namespace,
    pub storage: Storage<'a>,
    /// The allowance that reading the lump is charged to.
    pub allowance: Rc<Allowance>,
    /// The outcome of reading the lump, once its bytes have been asked for.
    pub contents: OnceCell<Result<Vec<u8>, Box<Error>>>,
}

impl Lump<'_> {
    /// The lump's name as it appears in messages.
    fn label(&self) -> String {
        if self.long_name.is_empty() { excerpt(&self.name) } else { excerpt(&self.long_name.to_lowercase()) }
    }

    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::at(&self.path, self.label(), cause)
    }

    /// The lump as a file that a game's keys come from.
    pub fn source_file(&self, text: String) -> SourceFile {
        SourceFile {
            path: self.path.to_path_buf(),
            text,
            lump: self.label().to_string(),
            ..SourceFile::default()
        }
    }

    fn read_error(&self, error: ReadError) -> Error {
        error.at(&self.path, &self.label())
    }

    /// Whether a directory says that the lump has fewer than `size` bytes.
    pub fn is_shorter_than(&self, size: u64) -> bool {
        self.storage.stated_size().is_some_and(|stated| stated < size)
    }

    pub fn is_empty(&self) -> bool {
        self.is_shorter_than(1)
    }

    /// The number of bytes, found without reading them.
    pub fn size(&self) -> Result<u64, Error> {
        self.storage.size().map_err(|error| self.read_error(error))
    }

    /// The lump's bytes. The first call reads them.
    pub fn bytes(&self) -> Result<&[u8], Error> {
        let read = || self.storage.read(&self.allowance).map_err(|error| Box::new(self.read_error(error)));
        match self.contents.get_or_init(read) {
            Ok(bytes) => Ok(bytes),
            Err(error) => Err(Error::clone(error)),
        }
    }
}
