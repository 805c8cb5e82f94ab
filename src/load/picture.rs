//! PNG, JPEG, TGA, BMP, GIF and PCX files.

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::bytes::{Cause, Reader};
use super::{Error, Files};
use crate::palette::Texture;

/// The limit on the total texels of the pictures that one file refers to: four pictures of the largest size.
pub const MAX_TEXELS: usize = 4 * Texture::MAX_SIDE * Texture::MAX_SIDE;

pub fn read(files: &dyn Files, path: &Path) -> Result<RgbaImage, Error> {
    let (bytes, is_pcx) =
        (files.read(path)?, path.extension().is_some_and(|own| own.eq_ignore_ascii_case("pcx")));
    let picture = if is_pcx { decode_pcx(&bytes) } else { decode(&bytes, ImageFormat::from_path(path).ok()) };
    picture.map_err(|cause| Error::new(path, cause))
}

/// Some programs write an alpha channel and leave it at zero, so such a picture is made opaque.
fn decode(bytes: &[u8], by_extension: Option<ImageFormat>) -> Result<RgbaImage, Cause> {
    let mut picture = decode_exactly(bytes, by_extension)?;
    if picture.pixels().all(|pixel| pixel[3] == 0) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

/// Quake II's skins are PCX files, which `image` does not read.
fn decode_pcx(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    let damaged = |error| format!("is damaged: {error}");
    let mut reader = pcx::Reader::from_mem(bytes).map_err(damaged)?;
    let [width, height] = [reader.width(), reader.height()].map(u32::from);
    if !(1..=Texture::MAX_SIDE as u32).contains(&width.max(height)) || width.min(height) == 0 {
        return Err(format!("is {width}x{height}: each side must be 1 to 8,192 pixels"));
    }
    let mut picture = image::RgbImage::new(width, height);
    reader.read_rgb_pixels(&mut picture).map_err(damaged)?;
    Ok(DynamicImage::from(picture).into_rgba8())
}

/// Detects the format from the signature. `by_extension` is the fallback, because TGA has no signature.
pub fn decode_exactly(bytes: &[u8], by_extension: Option<ImageFormat>) -> Result<RgbaImage, Cause> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    by_extension.into_iter().for_each(|format| reader.set_format(format));
    let mut reader = reader.with_guessed_format().map_err(|error| error.to_string())?;
    let format = reader.format().filter(|format| format.reading_enabled());
    let format = format.ok_or("is not a PNG, JPEG, TGA, BMP or GIF picture")?;
    let mut limits = Limits::default();
    limits.max_image_width = Some(Texture::MAX_SIDE as u32);
    limits.max_image_height = Some(Texture::MAX_SIDE as u32);
    reader.limits(limits);
    let decoded = reader.into_decoder().and_then(|mut decoder| {
        // Cameras store a photo in the sensor's orientation, with an EXIF tag that says how to rotate it.
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    });
    let mut picture = match decoded {
        Ok(picture) if picture.width() > 0 && picture.height() > 0 => picture.into_rgba8(),
        Ok(_) => return Err("has no pixels".into()),
        Err(ImageError::Limits(_)) => return Err("is too large: the limit is 8,192 pixels a side".into()),
        Err(error) => return Err(format!("is damaged: {error}")),
    };
    if format == ImageFormat::Tga && !tga_declares_alpha(bytes) {
        picture.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(picture)
}

/// Whether a TGA file has alpha. The TGA 2.0 extension area, if present, overrides the header's alpha bit count.
fn tga_declares_alpha(bytes: &[u8]) -> bool {
    const IMAGE_DESCRIPTOR: usize = 17;
    const ATTRIBUTES_TYPE: usize = 494;
    let footer = bytes.strip_suffix(b"TRUEVISION-XFILE.\0").and_then(|rest| rest.last_chunk::<8>());
    let extension = footer.and_then(|footer| Reader(footer).size().ok()).filter(|&offset| offset > 0);
    match extension.and_then(|offset| bytes.get(offset + ATTRIBUTES_TYPE)) {
        // 3 is straight alpha, and 4 is premultiplied.
        Some(kind) => matches!(kind, 3 | 4),
        None => bytes[IMAGE_DESCRIPTOR] & 15 > 0,
    }
}
