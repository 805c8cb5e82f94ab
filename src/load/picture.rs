//! PNG, JPEG, TGA, BMP and GIF files, through `image`.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader, Limits, RgbaImage};

use super::bytes::Cause;
use super::{Error, Files};
use crate::palette::Texture;

/// The most texels of all the pictures that one file names: four of the largest size.
pub const MAX_TEXELS: usize = 4 * Texture::MAX_SIDE * Texture::MAX_SIDE;

pub fn read(files: &dyn Files, path: &Path) -> Result<RgbaImage, Error> {
    decode(&files.read(path)?, ImageFormat::from_path(path).ok()).map_err(|cause| Error::new(path, cause))
}

/// The bytes know their format better than the `name` does, except that TGA has no signature.
pub fn decode(bytes: &[u8], named: Option<ImageFormat>) -> Result<RgbaImage, Cause> {
    let format = image::guess_format(bytes).ok().or(named).filter(|format| format.reading_enabled());
    let mut reader = ImageReader::with_format(
        Cursor::new(bytes),
        format.ok_or("is not a PNG, JPEG, TGA, BMP or GIF picture")?,
    );
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(Texture::MAX_SIDE as u32), Some(Texture::MAX_SIDE as u32));
    reader.limits(limits);
    let mut picture = match reader.decode() {
        Ok(picture) if picture.width() > 0 && picture.height() > 0 => picture.into_rgba8(),
        Ok(_) => return Err("has no pixels".into()),
        Err(image::ImageError::Limits(_)) => {
            return Err("is too large: the limit is 8,192 pixels a side".into());
        }
        Err(error) => return Err(format!("is damaged: {error}")),
    };
    // Some programs write an alpha channel and leave it at zero.
    if picture.pixels().all(|pixel| pixel[3] == 0) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

pub fn to_texture(picture: &RgbaImage) -> Texture {
    Texture::from_rgba(picture.width() as usize, picture.height() as usize, picture.as_raw().as_chunks().0)
}
