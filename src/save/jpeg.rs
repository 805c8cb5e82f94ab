//! Writing a frame as a JPEG.

use std::io;

use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, SamplingFactor, rgb_to_ycbcr};

use crate::frame::Frame;

const QUALITY: u8 = 75;

pub fn encode(frame: &Frame) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, QUALITY);
    // Every pixel keeps its own colour.
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    encoder.encode_image(FrameRows(frame)).map_err(io::Error::other)?;
    Ok(bytes)
}

/// Hands a frame to the encoder, a row at a time. No frame has a side that is too long for 16 bits.
struct FrameRows<'a>(&'a Frame);

impl ImageBuffer for FrameRows<'_> {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.0.width() as u16
    }

    fn height(&self) -> u16 {
        self.0.height() as u16
    }

    fn fill_buffers(&self, y: u16, [lumas, blue_chromas, red_chromas, _]: &mut [Vec<u8>; 4]) {
        let width = self.0.width();
        for pixel in &self.0.pixels()[usize::from(y) * width..][..width] {
            let [_, red, green, blue] = pixel.to_be_bytes();
            let (luma, blue_chroma, red_chroma) = rgb_to_ycbcr(red, green, blue);
            lumas.push(luma);
            blue_chromas.push(blue_chroma);
            red_chromas.push(red_chroma);
        }
    }
}
