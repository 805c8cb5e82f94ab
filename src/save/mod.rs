//! Writing pictures, animations, camera paths and voxel models.
//!
//! Each file is written under a temporary name and then renamed, so a failed write leaves the old file intact.

mod animation;
mod magica;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use image::{ColorType, ImageFormat};

pub use animation::Animation;

use crate::frame::Frame;
use crate::view::Camera;
use crate::voxel::Volume;

/// Writes a frame as a PNG, BMP, TGA or JPEG file, by the path's extension.
///
/// # Errors
/// If the extension is none of those, or the file cannot be written. The message names the file.
pub fn picture(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    let is_supported = |format: &ImageFormat| format.writing_enabled() && *format != ImageFormat::Gif;
    let format = ImageFormat::from_path(&path).ok().filter(is_supported);
    write_atomically(path.as_ref(), |out| {
        let format = format.ok_or_else(|| invalid_input("expected .png, .bmp, .tga or .jpg"))?;
        out.write_all(&encode_picture(frame, format)?)
    })
}

pub(crate) fn encode_picture(frame: &Frame, format: ImageFormat) -> io::Result<Vec<u8>> {
    let (width, height, mut bytes) = (frame.width as u32, frame.height as u32, io::Cursor::new(Vec::new()));
    image::write_buffer_with_format(&mut bytes, &frame.to_rgb(), width, height, ColorType::Rgb8, format)
        .map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

/// Writes a frame's [`depth`](Frame::depth) as a PFM file: one channel of little-endian floats, bottom row first.
///
/// # Errors
/// If the frame was not made [`with_depth`](Frame::with_depth), or the file cannot be written.
pub fn depth(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| {
        write!(out, "Pf\n{} {}\n-1.0\n", frame.width, frame.height)?;
        for (x, y) in (0..frame.height).rev().flat_map(|y| (0..frame.width).map(move |x| (x, y))) {
            let depth = frame.depth(x, y).ok_or_else(|| invalid_input("the frame has no depth buffer"))?;
            out.write_all(&depth.to_le_bytes())?;
        }
        Ok(())
    })
}

/// Writes a camera path, as [`load::camera_path`](crate::load::camera_path) reads it.
///
/// # Errors
/// If the file cannot be written.
pub fn camera_path(cameras: &[Camera], path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| out.write_all(encode_camera_path(cameras).as_bytes()))
}

pub(crate) fn encode_camera_path(cameras: &[Camera]) -> String {
    let line = |&Camera { position: [x, y, z], yaw, pitch, .. }| format!("{x} {y} {z} {yaw} {pitch}\n");
    String::from("# x y z yaw pitch\n") + &String::from_iter(cameras.iter().map(line))
}

/// Writes a volume as a MagicaVoxel file. A volume over 256 a side is split into a group of models.
///
/// # Errors
/// If the file cannot be written.
pub fn vox(volume: &Volume, path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| out.write_all(&magica::encode(volume)?))
}

fn invalid_input(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let attempt = || {
        // Follow symbolic links, so that they are not replaced. Write directly to a device or a pipe.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return write_all(&std::fs::File::create(&target)?, write);
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file =
            tempfile::Builder::new().make_in(folder, |temporary| std::fs::File::create_new(temporary))?;
        write_all(file.as_file(), write)?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| {
        io::Error::new(error.kind(), format!("{}: cannot be written: {error}", path.display()))
    })
}

fn write_all(file: &std::fs::File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}
