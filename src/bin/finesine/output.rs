//! Where the subcommands write, and the checks that they make before any frame is drawn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};
use finesine::Frame;
use finesine::save::{self, Animation};
use indicatif::ProgressBar;

use crate::{Outcome, progress};

/// The kinds of file that hold one picture.
pub const PICTURES: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];
/// The fewest digits of a frame's number.
const MIN_DIGITS: usize = 4;

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn check_extension(file: &Path, extensions: &[&str]) -> Outcome {
    if has_extension(file, extensions) {
        return Ok(());
    }
    refuse(file, &format!("expected .{}", extensions.join(", .")))
}

fn refuse(file: &Path, cause: &str) -> Outcome {
    Err(format!("{}: cannot be written: {cause}", file.display()).into())
}

/// A name in a folder, which need not exist yet. The loaders ignore letter case, so this does too.
#[derive(PartialEq, Eq, Hash)]
struct NameInFolder {
    folder: FileId,
    lower_case_name: String,
}

impl NameInFolder {
    /// `None` if the folder does not exist.
    fn of(path: &Path) -> Option<Self> {
        let folder = get_file_id(Path::new(".").join(path.parent()?)).ok()?;
        Some(Self { folder, lower_case_name: path.file_name()?.to_string_lossy().to_lowercase() })
    }
}

/// The paths that no output may take: those of `Scene::input_paths`, and any other file that the command reads.
pub struct Inputs {
    /// The files and folders that exist, by their IDs, so that links and other spellings of a path are recognised.
    existing: HashMap<FileId, PathBuf>,
    /// Every name that was read or looked for.
    names: HashMap<NameInFolder, PathBuf>,
}

impl Inputs {
    pub fn new<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut inputs = Self { existing: HashMap::new(), names: HashMap::new() };
        for path in paths {
            if let Ok(id) = get_file_id(path) {
                inputs.existing.insert(id, path.into());
            }
            if let Some(name) = NameInFolder::of(path) {
                inputs.names.insert(name, path.into());
            }
        }
        inputs
    }

    /// Fails unless `output` has one of the `extensions`, can be written, and neither is nor would become an input.
    pub fn check(&self, output: &Path, extensions: &[&str]) -> Outcome {
        check_extension(output, extensions)?;
        self.check_file(output)
    }

    /// Makes the checks of [`Self::check_file`] on `output` or, with a `count`, on each of its numbered files.
    pub fn check_numbered(&self, output: &Path, count: Option<usize>) -> Outcome {
        for number in 1..=count.unwrap_or(1) {
            self.check_file(&numbered(output, number, count))?;
        }
        Ok(())
    }

    fn check_file(&self, output: &Path) -> Outcome {
        if let Ok(id) = get_file_id(output)
            && let Some(input) = self.existing.get(&id)
        {
            return refuse(output, &format!("the scene is made from it, as {}", input.display()));
        }

        // If the output is a link, the file that it leads to is the one that is written.
        let target = output.canonicalize().unwrap_or_else(|_| output.into());
        if let Some(name) = NameInFolder::of(&target) {
            if let Some(folder) = self.existing.get(&name.folder) {
                return refuse(output, &format!("the scene is made from every file in {}", folder.display()));
            }
            if let Some(wanted) = self.names.get(&name) {
                let risk = "so it would become a skin, a texture or some other part of it";
                return refuse(output, &format!("the scene looks for {}, {risk}", wanted.display()));
            }
        }
        Ok(save::check_writable(output)?)
    }
}

/// The cells must be numbers or the program's own names, because nothing is quoted.
pub fn write_csv(file: &Path, rows: &[Vec<String>]) -> Outcome {
    let text: String = rows.iter().map(|row| row.join(",") + "\n").collect();
    Ok(save::text(&text, file)?)
}

/// Writes frames into one GIF, or each into a separate file.
pub struct FrameWriter<'a> {
    output: &'a Path,
    /// The frames so far, if the output is a GIF.
    animation: Option<Animation>,
    /// The number of frames, or `None` for a single picture, whose file name is not numbered.
    count: Option<usize>,
    frames_written: usize,
    progress: ProgressBar,
}

impl<'a> FrameWriter<'a> {
    pub fn new(output: &'a Path, count: Option<usize>, inputs: &Inputs) -> Outcome<Self> {
        let is_gif = has_extension(output, &["gif"]);
        inputs.check_numbered(output, if is_gif { None } else { count })?;

        let animation = if is_gif { Some(Animation::new()) } else { None };
        let progress = count.map_or_else(ProgressBar::hidden, progress::frames);
        Ok(Self { output, animation, count, frames_written: 0, progress })
    }

    /// The name of `file` with the next frame's number.
    pub fn next_name(&self, file: &Path) -> PathBuf {
        numbered(file, self.frames_written + 1, self.count)
    }

    pub fn add(&mut self, frame: &Frame, seconds: f32) -> Outcome {
        match &mut self.animation {
            Some(animation) => animation.add(frame, seconds)?,
            None => save::picture(frame, self.next_name(self.output))?,
        }
        self.frames_written += 1;
        self.progress.inc(1);
        Ok(())
    }

    pub fn finish(self) -> Outcome {
        if let Some(animation) = self.animation {
            animation.save(self.output)?;
        }
        Ok(())
    }
}

/// `walk.png` becomes `walk-0001.png`, with as many digits as the last needs. With no `count`, it stays as it is.
fn numbered(file: &Path, number: usize, count: Option<usize>) -> PathBuf {
    let Some(last_number) = count else { return file.into() };
    let digits = last_number.to_string().len().max(MIN_DIGITS);
    let mut name = file.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:0digits$}."));
    name.push(file.extension().unwrap_or_default());
    file.with_file_name(name)
}
