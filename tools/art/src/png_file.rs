//! Saving small PNG files, because the library embeds them.

use std::collections::BTreeSet;
use std::fs::File;

use image::RgbaImage;
use png::{ColorType, Compression, Encoder, EncodingError, Filter};

const MAX_PALETTE_COLOURS: usize = 256;

/// Saves a picture that has few colours. Such pictures compress best with no filter.
pub fn save(picture: RgbaImage, path: &str) -> Result<(), EncodingError> {
    save_with_filter(picture, path, Filter::NoFilter)
}

/// The file has a palette if the colours fit one, and alpha only if the picture needs it.
pub fn save_with_filter(picture: RgbaImage, path: &str, filter: Filter) -> Result<(), EncodingError> {
    let mut encoder = Encoder::new(File::create(path)?, picture.width(), picture.height());
    encoder.set_compression(Compression::High);
    encoder.set_filter(filter);

    let pixels: &[[u8; 4]] = picture.as_raw().as_chunks().0;
    let colours: BTreeSet<[u8; 4]> = pixels.iter().copied().collect();
    let colours: Vec<[u8; 4]> = colours.into_iter().collect();
    let is_opaque = colours.iter().all(|&[_, _, _, alpha]| alpha == u8::MAX);

    let bytes = if colours.len() <= MAX_PALETTE_COLOURS {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(without_alpha(&colours));
        if !is_opaque {
            encoder.set_trns(colours.iter().map(|&[_, _, _, alpha]| alpha).collect::<Vec<u8>>());
        }
        pixels.iter().map(|pixel| colours.partition_point(|colour| colour < pixel) as u8).collect()
    } else if is_opaque {
        encoder.set_color(ColorType::Rgb);
        without_alpha(pixels)
    } else {
        encoder.set_color(ColorType::Rgba);
        picture.into_raw()
    };

    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()
}

fn without_alpha(pixels: &[[u8; 4]]) -> Vec<u8> {
    pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect()
}
