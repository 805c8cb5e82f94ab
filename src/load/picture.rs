//! PNG, JPEG, WebP, TGA, BMP, GIF and PCX files.
//!
//! `image` is not optimised, so that it builds sooner. Its generic functions are compiled with this crate and
//! are fast. The methods of `DynamicImage` would make a grey or a rotated picture load many times as slowly.

use std::convert::identity;
use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::metadata::Orientation;
use image::{
    DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, Pixel, Rgba,
    RgbaImage, imageops,
};

use super::bytes::{Cause, Reader};
use super::error::Error;
use super::files::Files;
use super::{jpeg, webp};
use crate::palette::Texture;

/// The limit on the total texels of the pictures that one file refers to: four pictures of the largest size.
pub const MAX_TEXELS: usize = 4 * Texture::MAX_SIDE * Texture::MAX_SIDE;
/// How much of a file is read for its header. Only one with unusually long metadata needs more.
const HEADER_BYTES: u64 = 1 << 16;
const TOO_LARGE: &str = "is too large: the limit is 8,192 pixels a side";
/// The index of alpha among a pixel's channels.
pub const ALPHA: usize = 3;

pub fn read(files: &dyn Files, path: &Path) -> Result<RgbaImage, Error> {
    if let Some(size) = size_of_file(files, path) {
        check_size(size).map_err(|cause| Error::new(path, cause))?;
    }
    let bytes = files.read(path)?;
    let picture =
        if is_pcx(path) { decode_pcx(&bytes) } else { decode(&bytes, ImageFormat::from_path(path).ok()) };
    picture.map_err(|cause| Error::new(path, cause))
}

/// The width and height that a file's header gives, or `None` if that cannot be read.
pub fn size_of_file(files: &dyn Files, path: &Path) -> Option<UVec2> {
    let read_start = |length| files.read_part(path, 0, length).ok();
    if is_pcx(path) {
        let header = read_start(HEADER_BYTES)?;
        return pcx::Reader::from_mem(&header).ok().map(|reader| size_of_pcx(&reader));
    }
    size_by_header(&read_start, ImageFormat::from_path(path).ok())
}

/// As [`size_of_file`], for a picture from anywhere. `read_start` gives up to that many of its first bytes.
pub fn size_by_header(
    read_start: &dyn Fn(u64) -> Option<Vec<u8>>,
    by_extension: Option<ImageFormat>,
) -> Option<UVec2> {
    for length in [HEADER_BYTES, u64::MAX] {
        let start = read_start(length)?;
        if let Ok(size) = header_size(&start, format_of(&start, by_extension).ok()?) {
            return Some(size);
        }
    }
    None
}

pub fn check_size(size: UVec2) -> Result<(), Cause> {
    if size.min_element() == 0 {
        return Err("has no pixels".into());
    }
    if size.max_element() as usize > Texture::MAX_SIDE {
        return Err(TOO_LARGE.into());
    }
    Ok(())
}

/// Counts the texels of one model's pictures against [`MAX_TEXELS`], before any is decoded.
#[derive(Default)]
pub struct TexelBudget {
    spent: usize,
}

impl TexelBudget {
    /// A picture that fails [`check_size`] costs nothing, because it will not be decoded.
    pub fn spend(&mut self, size: UVec2) -> Result<(), Cause> {
        if check_size(size).is_ok() {
            self.spent += size.element_product() as usize;
        }
        if self.spent > MAX_TEXELS {
            return Err("its pictures are past the limit of 268 million texels: scale them down".into());
        }
        Ok(())
    }
}

fn is_pcx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pcx"))
}

fn size_of_pcx(reader: &pcx::Reader<Cursor<&[u8]>>) -> UVec2 {
    UVec2::new(reader.width().into(), reader.height().into())
}

/// Quake II's skins are PCX files, which `image` does not read.
fn decode_pcx(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    let damaged = |error| format!("is damaged: {error}");
    let mut reader = pcx::Reader::from_mem(bytes).map_err(damaged)?;
    let size = size_of_pcx(&reader);
    check_size(size)?;

    let mut picture = image::RgbImage::new(size.x, size.y);
    reader.read_rgb_pixels(&mut picture).map_err(damaged)?;
    Ok(to_rgba(picture.into()))
}

/// Some programs write an alpha channel and leave it at zero, so such a picture is made opaque.
fn decode(bytes: &[u8], by_extension: Option<ImageFormat>) -> Result<RgbaImage, Cause> {
    let mut picture = decode_exactly(bytes, by_extension)?;
    if picture.pixels().all(|pixel| pixel[ALPHA] == 0) {
        make_opaque(&mut picture);
    }
    Ok(picture)
}

/// Decodes a picture, and keeps an alpha channel even if it is zero all over.
pub fn decode_exactly(bytes: &[u8], by_extension: Option<ImageFormat>) -> Result<RgbaImage, Cause> {
    let damaged = |cause| format!("is damaged: {cause}");
    let format = format_of(bytes, by_extension)?;
    let size = header_size(bytes, format).map_err(damaged)?;
    check_size(size)?;

    let decoded = match format {
        ImageFormat::Jpeg => jpeg::decode(bytes, size),
        ImageFormat::WebP => webp::decode(bytes, size),
        _ => decode_with_image(bytes, format).map_err(|error| error.to_string()),
    };
    let (stored, orientation) = decoded.map_err(damaged)?;
    let mut picture = upright(to_rgba(stored), orientation.unwrap_or(Orientation::NoTransforms));
    if format == ImageFormat::Tga && !tga_declares_alpha(bytes) {
        make_opaque(&mut picture);
    }
    Ok(picture)
}

/// Detects the format from the signature. `by_extension` is the fallback, because TGA has no signature.
fn format_of(bytes: &[u8], by_extension: Option<ImageFormat>) -> Result<ImageFormat, Cause> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, WebP};

    match image::guess_format(bytes).ok().or(by_extension) {
        Some(format @ (Png | Jpeg | WebP | Tga | Bmp | Gif)) => Ok(format),
        _ => Err("is not a PNG, JPEG, WebP, TGA, BMP or GIF picture".into()),
    }
}

/// The width and height that a picture's header gives.
fn header_size(bytes: &[u8], format: ImageFormat) -> Result<UVec2, Cause> {
    match format {
        ImageFormat::Jpeg => jpeg::size(bytes),
        ImageFormat::WebP => webp::size(bytes),
        _ => {
            let size = ImageReader::with_format(Cursor::new(bytes), format).into_dimensions();
            size.map(UVec2::from).map_err(|error| error.to_string())
        }
    }
}

fn decode_with_image(bytes: &[u8], format: ImageFormat) -> ImageResult<(DynamicImage, Option<Orientation>)> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_image_width = Some(Texture::MAX_SIDE as u32);
    limits.max_image_height = Some(Texture::MAX_SIDE as u32);
    reader.limits(limits);

    let mut decoder = reader.into_decoder()?;
    let orientation = decoder.orientation().ok();
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

/// Cameras store a photo in the sensor's orientation, with an EXIF tag that says how to rotate it.
fn upright(stored: RgbaImage, orientation: Orientation) -> RgbaImage {
    let mut picture = match orientation {
        Orientation::NoTransforms | Orientation::FlipHorizontal => stored,
        Orientation::Rotate90 | Orientation::Rotate90FlipH => imageops::rotate90(&stored),
        Orientation::Rotate180 => imageops::rotate180(&stored),
        Orientation::Rotate270 | Orientation::Rotate270FlipH => imageops::rotate270(&stored),
        Orientation::FlipVertical => imageops::flip_vertical(&stored),
    };
    if let Orientation::FlipHorizontal | Orientation::Rotate90FlipH | Orientation::Rotate270FlipH =
        orientation
    {
        imageops::flip_horizontal_in_place(&mut picture);
    }
    picture
}

fn to_rgba(picture: DynamicImage) -> RgbaImage {
    let from_16_bits = |channel: u16| ((u32::from(channel) + 128) / 257) as u8;
    match picture {
        DynamicImage::ImageLuma8(picture) => convert(&picture, identity),
        DynamicImage::ImageLumaA8(picture) => convert(&picture, identity),
        DynamicImage::ImageRgb8(picture) => convert(&picture, identity),
        DynamicImage::ImageLuma16(picture) => convert(&picture, from_16_bits),
        DynamicImage::ImageLumaA16(picture) => convert(&picture, from_16_bits),
        DynamicImage::ImageRgb16(picture) => convert(&picture, from_16_bits),
        DynamicImage::ImageRgba16(picture) => convert(&picture, from_16_bits),
        // The decoders give only one other kind, which is RGBA already.
        picture => picture.into_rgba8(),
    }
}

fn convert<P: Pixel>(
    picture: &ImageBuffer<P, Vec<P::Subpixel>>,
    to_byte: impl Fn(P::Subpixel) -> u8,
) -> RgbaImage {
    let mut converted = RgbaImage::new(picture.width(), picture.height());
    for (target, source) in converted.pixels_mut().zip(picture.pixels()) {
        *target = Rgba(source.to_rgba().0.map(&to_byte));
    }
    converted
}

fn make_opaque(picture: &mut RgbaImage) {
    for pixel in picture.pixels_mut() {
        pixel[ALPHA] = 255;
    }
}

/// Whether a TGA file has alpha. The TGA 2.0 extension area, if present, overrides the header's count of alpha bits.
fn tga_declares_alpha(bytes: &[u8]) -> bool {
    /// The offset in the header of the image descriptor, whose low four bits count the alpha bits.
    const IMAGE_DESCRIPTOR: usize = 17;
    /// The offset in the extension area of the attributes type.
    const ATTRIBUTES_TYPE: usize = 494;
    const STRAIGHT_ALPHA: u8 = 3;
    const PREMULTIPLIED_ALPHA: u8 = 4;

    let footer = bytes.strip_suffix(b"TRUEVISION-XFILE.\0").and_then(|rest| rest.last_chunk::<8>());
    let extension_area = footer.and_then(|footer| Reader(footer).size().ok()).filter(|&offset| offset > 0);
    match extension_area.and_then(|offset| bytes.get(offset + ATTRIBUTES_TYPE)) {
        Some(&attributes_type) => matches!(attributes_type, STRAIGHT_ALPHA | PREMULTIPLIED_ALPHA),
        None => bytes[IMAGE_DESCRIPTOR] & 0x0f > 0,
    }
}
