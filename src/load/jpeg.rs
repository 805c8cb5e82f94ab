//! JPEG pictures.
//!
//! `zune-jpeg` is called directly. Through `image`, its inner loops would be compiled with that crate, unoptimised.

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::bytes::Cause;

/// A decoder that has read the headers, and will give RGB whatever the file holds.
fn decoder_for(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>, Cause> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(|error| error.to_string())?;
    Ok(decoder)
}

/// The width and height that the header gives.
pub fn size(bytes: &[u8]) -> Result<UVec2, Cause> {
    let (width, height) = decoder_for(bytes)?.dimensions().unwrap_or_default();
    Ok(UVec2::new(width as u32, height as u32))
}

/// Decodes a picture whose [`size`] has been checked. The orientation is that of its EXIF tag.
pub fn decode(bytes: &[u8], size: UVec2) -> Result<(DynamicImage, Option<Orientation>), Cause> {
    let mut decoder = decoder_for(bytes)?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let mut picture = RgbImage::new(size.x, size.y);
    decoder.decode_into(&mut picture).map_err(|error| error.to_string())?;
    Ok((picture.into(), orientation))
}
