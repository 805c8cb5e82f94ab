//! Puts a finished week into a student's crate. What the student wrote is only ever renamed, and never written over.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::files::{Outcome, answer_path, in_file, read_text, week_path};

/// Returns a message that says what was done.
pub fn take(folder: &Path, week: usize) -> Outcome<String> {
    let path = week_path(folder, week);
    let answer = read_text(&answer_path(week))?;

    if path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        fs::write(&path, answer).map_err(in_file(&path))?;
        return Ok(format!("Week {week} is now the finished one. You had no file for it."));
    }
    // Keeping the answer as the student's newest work would hide their real work among copies.
    if read_text(&path).is_ok_and(|text| text == answer) {
        return Ok(format!("Week {week} is the finished one already, so nothing has changed."));
    }

    let kept = reserve_name(&path)?;
    fs::rename(&path, &kept).map_err(in_file(&path))?;
    let where_kept = format!("Yours is kept as {}.", kept.display());
    if let Err(error) = fs::write(&path, answer) {
        return Err(format!("{}: {error}. {where_kept}", path.display()).into());
    }
    Ok(format!("Week {week} is now the finished one. {where_kept}"))
}

/// Makes an empty file beside `path`, under the first name like `week05.mine-1.txt` that nothing has.
///
/// A rename replaces whatever has its new name, so the name must be ours first.
fn reserve_name(path: &Path) -> Outcome<PathBuf> {
    let mut number = 1;
    loop {
        let name = path.with_extension(format!("mine-{number}.txt"));
        match File::create_new(&name) {
            Ok(_) => return Ok(name),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(in_file(&name)(error).into()),
        }
    }
}
