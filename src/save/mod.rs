//! Writing pictures, animations, camera paths and voxel models.
//!
//! A failed write leaves the old file intact, and a read-only file is never replaced.

mod animation;
mod file;
mod jpeg;
mod magica;

use std::io;
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::tga::TgaEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};

pub use animation::Animation;
pub use file::check_writable;
use file::invalid_input;
pub(crate) use file::write_atomically;

use crate::frame::Frame;
use crate::view::Camera;
use crate::voxel::Volume;

/// Writes a frame as a PNG, BMP, TGA or JPEG file, by the path's extension.
///
/// # Errors
/// If the extension is none of those, or the file cannot be written. The message names the file.
pub fn picture(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    write_atomically(path, |out| {
        let mut bytes = Vec::new();
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => bytes = encode_png(frame)?,
            Ok(ImageFormat::Jpeg) => bytes = jpeg::encode(frame)?,
            Ok(ImageFormat::Bmp) => encode_with(BmpEncoder::new(&mut bytes), frame)?,
            // The encoder's run-length packets cross from one row to the next, which TGA 2.0 forbids and Pillow refuses.
            Ok(ImageFormat::Tga) => encode_with(TgaEncoder::new(&mut bytes).disable_rle(), frame)?,
            _ => return Err(invalid_input("expected .png, .bmp, .tga or .jpg")),
        }
        out.write_all(&bytes)
    })
}

pub(crate) fn encode_png(frame: &Frame) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode_with(PngEncoder::new(&mut bytes), frame)?;
    Ok(bytes)
}

fn encode_with(encoder: impl ImageEncoder, frame: &Frame) -> io::Result<()> {
    let width = frame.width as u32;
    let height = frame.height as u32;
    encoder.write_image(&frame.to_rgb(), width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)
}

/// Writes a frame's [`depth`](Frame::depth) as a PFM file: one channel of little-endian floats, bottom row first.
///
/// # Errors
/// If the frame was not made [`with_depth`](Frame::with_depth), or the file cannot be written.
pub fn depth(frame: &Frame, path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| {
        write!(out, "Pf\n{} {}\n-1.0\n", frame.width, frame.height)?;
        for y in (0..frame.height).rev() {
            for x in 0..frame.width {
                let depth =
                    frame.depth(x, y).ok_or_else(|| invalid_input("the frame has no depth buffer"))?;
                out.write_all(&depth.to_le_bytes())?;
            }
        }
        Ok(())
    })
}

/// Writes a camera path, as [`load::camera_path`](crate::load::camera_path) reads it.
///
/// # Errors
/// If the file cannot be written.
pub fn camera_path(cameras: &[Camera], path: impl AsRef<Path>) -> io::Result<()> {
    text(&encode_camera_path(cameras), path)
}

pub(crate) fn encode_camera_path(cameras: &[Camera]) -> String {
    let mut text = String::from("# x y z yaw pitch\n");
    for camera in cameras {
        let [x, y, z] = camera.position;
        text += &format!("{x} {y} {z} {} {}\n", camera.yaw, camera.pitch);
    }
    text
}

/// Writes text, such as a table of results.
///
/// # Errors
/// If the file cannot be written.
pub fn text(text: &str, path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| out.write_all(text.as_bytes()))
}

/// Writes a volume as a MagicaVoxel file. A volume over 256 a side is split into a group of models.
///
/// # Errors
/// If the file cannot be written.
pub fn vox(volume: &Volume, path: impl AsRef<Path>) -> io::Result<()> {
    write_atomically(path.as_ref(), |out| out.write_all(&magica::encode(volume)?))
}
