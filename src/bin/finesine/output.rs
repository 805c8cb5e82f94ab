//! Where the subcommands write, and the checks that they make before any frame is drawn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};
use finesine::Frame;
use finesine::save::{self, Animation};
use indicatif::ProgressBar;

use crate::{Outcome, progress};

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub fn check_output(file: &Path, extensions: &[&str]) -> Outcome {
    let fail = |cause: &str| Err(format!("{}: cannot be written: {cause}", file.display()).into());
    if !has_extension(file, extensions) {
        return fail(&format!("expected .{}", extensions.join(", .")));
    }
    if file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return fail("its folder does not exist");
    }
    Ok(())
}

/// The files that were read, keyed by file ID, so that links and other spellings of a path are recognised.
pub struct Inputs(HashMap<FileId, PathBuf>);

impl Inputs {
    pub fn new<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        Self(files.filter_map(|file| Some((get_file_id(file).ok()?, file.into()))).collect())
    }

    /// Fails unless `output` can be written, has one of the `extensions`, and is not an input.
    pub fn check(&self, output: &Path, extensions: &[&str]) -> Outcome {
        check_output(output, extensions).and_then(|()| self.protect_from(output, None))
    }

    /// Fails if `output`, or with a `count` any of its numbered files, is an input.
    pub fn protect_from(&self, output: &Path, count: Option<usize>) -> Outcome {
        for file in (1..=count.unwrap_or(1)).map(|number| numbered(output, number, count)) {
            if let Some(input) = get_file_id(&file).ok().and_then(|id| self.0.get(&id)) {
                let cause = format!("the scene is made from it, as {}", input.display());
                return Err(format!("{}: cannot be written: {cause}", file.display()).into());
            }
        }
        Ok(())
    }
}

/// The cells must be numbers or the program's own names, because nothing is quoted.
pub fn write_csv(file: &Path, rows: &[Vec<String>]) -> Outcome {
    let text = String::from_iter(rows.iter().map(|row| row.join(",") + "\n"));
    Ok(std::fs::write(file, text)
        .map_err(|error| format!("{}: cannot be written: {error}", file.display()))?)
}

/// The kinds of file that hold one picture.
pub const PICTURES: [&str; 5] = ["png", "bmp", "tga", "jpg", "jpeg"];

/// Writes frames into one GIF, or each into its own file.
pub struct FrameWriter<'a> {
    output: &'a Path,
    animation: Option<Animation>,
    /// The number of frames, or `None` for a single picture, whose file name is not numbered.
    count: Option<usize>,
    progress: ProgressBar,
}

impl<'a> FrameWriter<'a> {
    pub fn new(output: &'a Path, count: Option<usize>, inputs: &Inputs) -> Outcome<Self> {
        let progress = count.map_or_else(ProgressBar::hidden, progress::frames);
        let animation = has_extension(output, &["gif"]).then(Animation::new);
        inputs.protect_from(output, count.filter(|_| animation.is_none()))?;
        Ok(Self { output, animation, count, progress })
    }

    /// The name of `file` with the next frame's number.
    pub fn name(&self, file: &Path) -> PathBuf {
        numbered(file, self.progress.position() as usize + 1, self.count)
    }

    pub fn add(&mut self, frame: &Frame, seconds: f32) -> Outcome {
        match &mut self.animation {
            Some(animation) => animation.add(frame, seconds)?,
            None => save::picture(frame, self.name(self.output))?,
        }
        self.progress.inc(1);
        Ok(())
    }

    pub fn finish(self) -> Outcome {
        Ok(self.animation.map_or(Ok(()), |animation| animation.save(self.output))?)
    }
}

/// `walk.png` becomes `walk-0001.png`, with as many digits as the last needs. With no `count`, it stays as it is.
fn numbered(file: &Path, number: usize, count: Option<usize>) -> PathBuf {
    let Some(last) = count else { return file.into() };
    let (mut name, digits) = (file.file_stem().unwrap_or_default().to_owned(), last.to_string().len().max(4));
    name.push(format!("-{number:0digits$}."));
    name.push(file.extension().unwrap_or_default());
    file.with_file_name(name)
}
