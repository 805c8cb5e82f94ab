//! Reading the text lumps that are lists of statements and can include other files: `TEXTURES`, `ANIMDEFS`, `GLDEFS` and
//! `MAPINFO`.

use std::collections::HashSet;

use super::archive::Archive;
use super::lump::{Lump, Namespace};
use super::tokens::{self, Tokens};
use crate::load::bytes::Cause;
use crate::load::error::{Warnings, excerpt};
use crate::load::{Error, text};

/// The limit on files that include one another in a chain.
const MAX_DEPTH: usize = 32;

/// The grammar of one kind of lump, and what has been read so far.
pub trait Parser<'a> {
    /// Reads the rest of a statement of a `lump`. The `keyword` is its first token, in lower case.
    fn statement(&mut self, lump: &'a Lump<'a>, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause>;
}

/// Reads lumps of one kind. It includes each file only once, so files that include each other do no harm.
pub struct StatementReader<'r, 'a> {
    archive: &'r Archive<'a>,
    /// The addresses of the lumps that have been read.
    already_read: HashSet<*const Lump<'a>>,
    /// The number of lumps that are being read.
    depth: usize,
}

impl<'r, 'a> StatementReader<'r, 'a> {
    pub fn new(archive: &'r Archive<'a>) -> Self {
        Self { archive, already_read: HashSet::new(), depth: 0 }
    }

    /// Hands the statements of a lump to a parser. A fault is a warning, and the statements before it still count.
    pub fn read(&mut self, lump: &'a Lump<'a>, parser: &mut dyn Parser<'a>, warnings: &mut Warnings) {
        if !self.already_read.insert(lump) {
            return;
        }
        self.depth += 1;
        if let Err(error) = self.read_statements(lump, parser, warnings) {
            warnings.add(error);
        }
        self.depth -= 1;
    }

    fn read_statements(
        &mut self,
        lump: &'a Lump<'a>,
        parser: &mut dyn Parser<'a>,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let text = text::decode(lump.bytes()?);
        tokens::parse(lump, &text, |tokens| {
            tokens.semicolon_starts_comment = true;
            while let Some(word) = tokens.next()? {
                match word.to_lowercase().as_str() {
                    "#include" | "include" => match self.find_included(tokens.value()?) {
                        Ok(included) => self.read(included, parser, warnings),
                        Err(cause) => warnings.add(lump.error(cause)),
                    },
                    keyword => parser.statement(lump, keyword, tokens)?,
                }
            }
            Ok(())
        })
    }

    /// The file that has this path from the top of an archive, or else the lump that has this name.
    fn find_included(&self, name: &str) -> Result<&'a Lump<'a>, Cause> {
        if self.depth == MAX_DEPTH {
            return Err(format!("it includes {} past the limit of {MAX_DEPTH} files deep", excerpt(name)));
        }
        let long_name = name.replace('\\', "/").to_uppercase();
        let file = self.archive.find(Namespace::Other, &long_name);
        let lump = file.or_else(|| self.archive.find(Namespace::General, &long_name));
        lump.ok_or_else(|| format!("it includes {}, which is missing or empty", excerpt(name)))
    }
}
