//! WebP pictures, lossy or lossless. Of an animation, the first frame is read.
//!
//! `image-webp` is called directly. Through `image`, it would be compiled twice, and its memory could not be limited.

use std::io::Cursor;

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage, RgbaImage};
use image_webp::WebPDecoder;

use super::bytes::{Cause, Reader};

/// The file starts with `RIFF`, its length and `WEBP`.
const FILE_HEADER_BYTES: usize = 12;

fn decoder_for(bytes: &[u8]) -> Result<WebPDecoder<Cursor<&[u8]>>, Cause> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    // This limits the metadata, for which memory is taken before it is read.
    decoder.set_memory_limit(bytes.len());
    Ok(decoder)
}

/// The width and height that the header gives.
pub fn size(bytes: &[u8]) -> Result<UVec2, Cause> {
    Ok(decoder_for(bytes)?.dimensions().into())
}

/// Decodes a picture whose [`size`] has been checked. The orientation is that of its EXIF tag.
pub fn decode(bytes: &[u8], size: UVec2) -> Result<(DynamicImage, Option<Orientation>), Cause> {
    let mut decoder = decoder_for(bytes)?;
    check_lossy_frames(Reader(bytes).at(FILE_HEADER_BYTES)?, size)?;

    let exif = decoder.exif_metadata().unwrap_or_default().unwrap_or_default();
    let orientation = Orientation::from_exif_chunk(&exif);
    let picture = if decoder.has_alpha() {
        let mut picture = RgbaImage::new(size.x, size.y);
        decoder.read_image(&mut picture).map(|()| picture.into())
    } else {
        let mut picture = RgbImage::new(size.x, size.y);
        decoder.read_image(&mut picture).map(|()| picture.into())
    };
    Ok((picture.map_err(|error| error.to_string())?, orientation))
}

/// A part of the file. Its reader goes on to the end of the file, as the decoder may.
struct WebpChunk<'a> {
    name: [u8; 4],
    data: Reader<'a>,
}

/// Reads a chunk's header, and skips its data.
fn next_chunk<'a>(chunks: &mut Reader<'a>) -> Option<WebpChunk<'a>> {
    let name = chunks.array().ok()?;
    let length = u32::from_le_bytes(chunks.array().ok()?) as usize;
    let data = *chunks;
    let padded_length = length.saturating_add(length % 2);
    *chunks = chunks.at(padded_length).unwrap_or(Reader(&[]));
    Some(WebpChunk { name, data })
}

/// A lossy frame states its size a second time. Where that differs, the decoder would take up to 400 MB for it, or panic.
fn check_lossy_frames(mut chunks: Reader, canvas_size: UVec2) -> Result<(), Cause> {
    while let Some(chunk) = next_chunk(&mut chunks) {
        match &chunk.name {
            b"VP8 " => check_lossy_size(chunk.data, canvas_size)?,
            b"ANMF" => check_animation_frame(chunk.data)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_animation_frame(mut frame: Reader) -> Result<(), Cause> {
    let side = |[low, middle, high]: [u8; 3]| 1 + u32::from_le_bytes([low, middle, high, 0]);
    let _position = frame.take(6)?;
    let width = side(frame.array()?);
    let height = side(frame.array()?);
    let _duration_and_flags = frame.take(4)?;
    let size = UVec2::new(width, height);

    let Some(first) = next_chunk(&mut frame) else { return Ok(()) };
    match &first.name {
        b"VP8 " => check_lossy_size(first.data, size),
        // Whatever follows an alpha plane is taken for a lossy frame.
        b"ALPH" => check_lossy_size(next_chunk(&mut frame).ok_or("a frame has only alpha")?.data, size),
        _ => Ok(()),
    }
}

fn check_lossy_size(frame: Reader, expected: UVec2) -> Result<(), Cause> {
    /// The size comes after a tag and a start code.
    const SIZE_OFFSET: usize = 6;
    /// The two bits above each side are a hint for scaling.
    const SIDE_MASK: u16 = 0x3fff;
    /// The bit of the tag that is set if the frame depends on an earlier one, and so states no size.
    const INTERFRAME: u8 = 1;

    let mut sides = frame.at(SIZE_OFFSET)?;
    let width = sides.u16()? & SIDE_MASK;
    let height = sides.u16()? & SIDE_MASK;
    if frame.0[0] & INTERFRAME != 0 || UVec2::new(width.into(), height.into()) != expected {
        return Err("a frame does not have the size that its header gives".into());
    }
    Ok(())
}
