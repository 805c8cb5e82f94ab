//! Replacing a file so that nothing is lost.
//!
//! The new contents go under a temporary name, which is then renamed, so a failed write leaves the old file intact.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

/// Fails if saving to `path` would be refused: its folder does not exist, it is a folder, or it is read-only.
///
/// Every function that saves makes this check. A program can also make it early, before a long job.
///
/// # Errors
/// The message names the file and the cause.
pub fn check_writable(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    check(path).map_err(|error| with_file_name(path, &error))
}

pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    check_writable(path)?;
    replace(path, write).map_err(|error| with_file_name(path, &error))
}

pub fn invalid_input(message: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, message)
}

fn with_file_name(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: cannot be written: {error}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

fn check(path: &Path) -> io::Result<()> {
    if !folder_of(path).is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    let Ok(old) = path.metadata() else { return Ok(()) };
    if old.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
    }
    // Renaming asks only for leave to change the folder, so the file's permissions are checked here.
    if is_read_only(&old.permissions()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    if old.is_file() {
        // This changes nothing, but fails if only other users may write to the file.
        File::options().write(true).open(path)?;
    }
    Ok(())
}

/// Goes by the owner's permission bit, because the system lets root write to any file.
#[cfg(unix)]
fn is_read_only(permissions: &Permissions) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const OWNER_MAY_WRITE: u32 = 0o200;
    permissions.mode() & OWNER_MAY_WRITE == 0
}

#[cfg(not(unix))]
fn is_read_only(permissions: &Permissions) -> bool {
    permissions.readonly()
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A symbolic link is followed, so that it is not replaced itself.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = target.metadata().ok();
    let is_device_or_pipe = old.as_ref().is_some_and(|old| !old.is_file());
    if is_device_or_pipe {
        return write_buffered(&File::create(&target)?, write);
    }

    let temporary = tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
    write_buffered(temporary.as_file(), write)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.persist(&target)?;
    Ok(())
}

fn write_buffered(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out)?;
    out.flush()
}
