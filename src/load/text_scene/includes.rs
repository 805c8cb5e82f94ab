//! Gathering the tables of a scene from all its files.
//!
//! An `include` adds the whole of another file, as it is. A `[[copy]]` reads another file as a scene of its own, moves
//! what that holds, and leaves its settings behind. The result is one [`SceneFile`], and the later steps know nothing
//! of either.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::defaults::fill;
use super::format::{Name, SceneFile};
use super::source::SceneText;
use super::{copies, parse, shapes};
use crate::load::bundle::key_of;
use crate::load::error::excerpt;
use crate::load::{Error, text};
use crate::scene::game_data::SourceFile;

/// The limit on all of a scene's text. A file counts once for each time that it is copied.
const MAX_BYTES: usize = 8 << 20;
/// The limit on a scene's files, counted in the same way.
const MAX_FILES: usize = 4096;
/// The limit on a chain of files, of which each includes or copies the next.
const MAX_DEPTH: usize = 16;

/// Reads the scene whose own file has this `path` and these `bytes`. The texts of all its files are added to `source`.
pub fn gather(source: &mut SceneText, path: &Path, bytes: &[u8]) -> Result<SceneFile, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(path, "is past the limit of 8 MiB for a text scene"));
    }
    let mut gatherer = FileGatherer { source, chain: Vec::new(), byte_count: bytes.len(), corner_count: 0 };
    let mut file = gatherer.read(path, bytes, &mut IncludeScope::default())?;
    give_rooms_their_defaults(&mut file);
    shapes::cut_stairs(source, &mut file)?;
    Ok(file)
}

struct FileGatherer<'a, 'b> {
    source: &'a mut SceneText<'b>,
    /// The files that are being read, from the scene's own inwards.
    chain: Vec<String>,
    byte_count: usize,
    corner_count: usize,
}

/// The scene itself or one copy, with all that it includes.
#[derive(Default)]
struct IncludeScope {
    /// The files that it has included. Each is included only once.
    included: HashSet<String>,
    /// For a copy, the file that places it, and the offset of its `[[copy]]`.
    copied_at: Option<(Arc<SourceFile>, usize)>,
}

impl FileGatherer<'_, '_> {
    /// The tables of one file, and of those that it includes and copies.
    fn read(&mut self, path: &Path, bytes: &[u8], scope: &mut IncludeScope) -> Result<SceneFile, Error> {
        let text = Arc::new(SourceFile {
            path: path.into(),
            text: text::lines(&text::decode(bytes)).flat_map(|(_, line)| [line, "\n"]).collect(),
            // A span can be at the very end of a text, so one offset is left free after each.
            start: self.source.texts.last().map_or(0, |last| last.start + last.text.len() + 1),
            copied_at: scope.copied_at.clone(),
            ..SourceFile::default()
        });
        self.source.texts.push(text.clone());
        let mut file = parse::tables_of(&text)?;
        shapes::add_outlines(self.source, &mut file, &mut self.corner_count)?;

        self.chain.push(key_of(path));
        for name in std::mem::take(&mut file.include) {
            let Some(included) = self.read_named(&name, scope)? else { continue };
            take_settings(&mut file, &included);
            self.take_contents(&mut file, &text, included)?;
        }
        for copy in std::mem::take(&mut file.copy) {
            let copied_at = Some((text.clone(), copy.file.span().start));
            let mut copy_scope = IncludeScope { included: HashSet::new(), copied_at };
            let Some(mut part) = self.read_named(&copy.file, &mut copy_scope)? else { continue };
            if let Some(wad) = &part.wad {
                return self.source.reject(wad, "a Doom map cannot be copied: use `include` for this file");
            }
            give_rooms_their_defaults(&mut part);
            copies::place(self.source, &copy, &mut part)?;
            self.take_contents(&mut file, &text, part)?;
        }
        self.chain.pop();
        Ok(file)
    }

    /// Finds a file, checks the limits and reads it. `None` if the `scope` has it already.
    fn read_named(&mut self, name: &Name, scope: &mut IncludeScope) -> Result<Option<SceneFile>, Error> {
        let source = &*self.source;
        let path = source.find(name, std::iter::empty())?;
        let key = key_of(&path);
        if self.chain.contains(&key) {
            return source.reject(name, "a file cannot include or copy itself, even by way of others");
        }
        if !scope.included.insert(key) {
            return Ok(None);
        }
        if self.chain.len() == MAX_DEPTH {
            return source.reject(name, format!("files are nested past the limit of {MAX_DEPTH} deep"));
        }
        if source.texts.len() == MAX_FILES {
            return source
                .reject(name, format!("the scene is past the limit of {MAX_FILES} files and copies"));
        }

        let bytes = source.files.read_part(&path, 0, MAX_BYTES as u64 + 1)?;
        self.byte_count += bytes.len();
        if self.byte_count > MAX_BYTES {
            return source.reject(name, "with this file, the scene is past the limit of 8 MiB of text");
        }
        self.read(&path, &bytes, scope).map(Some)
    }

    /// Adds the textures and the objects of a `part` to a `file`, whose own text is `text`.
    fn take_contents(&self, file: &mut SceneFile, text: &SourceFile, part: SceneFile) -> Result<(), Error> {
        for (name, table) in part.texture {
            let Some(earlier) = file.texture.get(&name) else {
                file.texture.insert(name, table);
                continue;
            };
            let earlier_file = self.source.file_of(earlier.file.span());
            let is_overridden = earlier_file.start == text.start;
            let is_repeated =
                key_of(&earlier_file.path) == key_of(&self.source.file_of(table.file.span()).path);
            if !is_overridden && !is_repeated {
                let place = self.source.place_of(earlier.file.span(), table.file.span());
                let cause =
                    format!("the texture `{}` is also defined on {place}: rename one", excerpt(&name));
                return self.source.reject(&table.file, cause);
            }
        }
        file.room.extend(part.room);
        file.pillar.extend(part.pillar);
        file.slab.extend(part.slab);
        file.wall.extend(part.wall);
        file.mirror.extend(part.mirror);
        file.portal.extend(part.portal);
        file.horizon.extend(part.horizon);
        file.fence.extend(part.fence);
        file.sprite.extend(part.sprite);
        file.prop.extend(part.prop);
        file.light.extend(part.light);
        file.entity.extend(part.entity);
        Ok(())
    }
}

/// Gives a `file` the settings that it leaves out, from a file that it includes.
fn take_settings(file: &mut SceneFile, included: &SceneFile) {
    fill(&mut file.sky, &included.sky);
    fill(&mut file.sun, &included.sun);
    fill(&mut file.ambient, &included.ambient);
    fill(&mut file.palette, &included.palette);
    fill(&mut file.colours, &included.colours);
    fill(&mut file.wall_setup, &included.wall_setup);
    fill(&mut file.fog, &included.fog);
    fill(&mut file.fog_distance, &included.fog_distance);
    fill(&mut file.sky_distance, &included.sky_distance);
    fill(&mut file.mipmaps, &included.mipmaps);
    fill(&mut file.blob_shadows, &included.blob_shadows);
    fill(&mut file.diminishing, &included.diminishing);
    fill(&mut file.start, &included.start);
    fill(&mut file.sky_room, &included.sky_room);
    fill(&mut file.wad, &included.wad);
    file.room_defaults.fall_back_on(&included.room_defaults);
}

/// The rooms of a copy have their own file's defaults by now, and those come first.
fn give_rooms_their_defaults(file: &mut SceneFile) {
    for room in &mut file.room {
        room.defaults.fall_back_on(&file.room_defaults);
    }
}
