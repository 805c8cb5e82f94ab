//! Animated GIFs. A frame of up to 256 colours loses nothing, and one with more is quantised by itself.

use std::io;
use std::path::Path;

use super::file::{invalid_input, write_atomically};
use crate::frame::Frame;
use crate::palette::{IndexCache, Texture, unpack};

/// The shortest delay that viewers of GIFs honour, in seconds.
const MIN_DELAY: f32 = 0.02;
/// The longest delay, in seconds. The file holds it as 16 bits of hundredths.
const MAX_DELAY: f32 = 600.0;
/// A value that no pixel has, which marks one that is the same as in the previous frame.
const TRANSPARENT: u32 = u32::MAX;

/// A looping GIF, built frame by frame in memory. A frame that is much like the last stores only its changed pixels.
///
/// Draw the frames in [256 colours](crate::Scene::set_256_colours). Otherwise each gets a palette of its own, with no
/// dither, so smooth light shows bands that flicker.
///
/// ```no_run
/// use finesine::{Frame, Renderer, play, save::Animation};
///
/// let mut scene = finesine::load::built_in();
/// scene.set_256_colours(true);
/// let mut frame = Frame::new(320, 200)?;
/// let mut animation = Animation::new();
/// for _ in 0..50 {
///     Renderer::new().render(&scene, &scene.start(), &mut frame);
///     animation.add(&frame, 0.04)?;
///     play::advance(&mut scene, 0.04, None);
/// }
/// animation.save("two-seconds.gif")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Animation {
    /// The encoder, which is made when the first frame gives the size.
    encoder: Option<gif::Encoder<Vec<u8>>>,
    previous_frame: Option<Frame>,
    /// The total length of the frames so far.
    seconds: f64,
}

impl Animation {
    /// An animation with no frames.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a frame that is shown for `seconds`. GIF delays are in hundredths of a second, and viewers need at least
    /// 0.02.
    ///
    /// # Errors
    /// If the frame's size differs from that of the first frame.
    pub fn add(&mut self, frame: &Frame, seconds: f32) -> io::Result<()> {
        if let Some(previous) = &self.previous_frame
            && (previous.width != frame.width || previous.height != frame.height)
        {
            return Err(invalid_input("all frames of a GIF must have one size"));
        }

        let mut smallest = encode(frame, self.previous_frame.as_ref());
        smallest.width = frame.width as u16;
        smallest.height = frame.height as u16;
        smallest.delay = self.advance(seconds);

        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            None => self.encoder.insert(looping_encoder(smallest.width, smallest.height)?),
        };
        self.previous_frame = Some(frame.clone());
        encoder.write_lzw_pre_encoded_frame(&smallest).map_err(io::Error::other)
    }

    /// Adds a frame's time, and returns its delay in hundredths of a second.
    fn advance(&mut self, seconds: f32) -> u16 {
        // The total is rounded, and not each delay, so that rounding errors do not accumulate.
        let start = (self.seconds * 100.0).round();
        self.seconds += f64::from(if seconds > MIN_DELAY { seconds.min(MAX_DELAY) } else { MIN_DELAY });
        let end = (self.seconds * 100.0).round();
        (end - start) as u16
    }

    /// Writes the file.
    ///
    /// # Errors
    /// If there is no frame, or the file cannot be written.
    pub fn save(self, path: impl AsRef<Path>) -> io::Result<()> {
        write_atomically(path.as_ref(), |out| {
            let encoder = self.encoder.ok_or_else(|| invalid_input("there is no frame"))?;
            out.write_all(&encoder.into_inner().map_err(io::Error::other)?)
        })
    }
}

impl std::fmt::Debug for Animation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Animation({:.2} s)", self.seconds)
    }
}

fn looping_encoder(width: u16, height: u16) -> io::Result<gif::Encoder<Vec<u8>>> {
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    Ok(encoder)
}

/// Compresses a whole frame, or only its changes.
///
/// Compressing takes most of the time, so both are tried only where either may win. When the camera moves, the scattered
/// transparent pixels compress worse than a whole frame.
fn encode(frame: &Frame, previous: Option<&Frame>) -> gif::Frame<'static> {
    /// If a smaller share of the pixels than this has changed, only the changes are tried.
    const FEW_CHANGES: f32 = 0.1;
    /// If a larger share than this has changed, only the whole frame is tried.
    const MANY_CHANGES: f32 = 0.5;

    let exact = index_exactly(frame.pixels());
    let is_exact = exact.is_some();
    let whole = || compress(exact.unwrap_or_else(|| quantise(frame.pixels())));
    let Some(previous) = previous else { return whole() };

    let changed = changed_pixels(frame, previous);
    let changed_count = changed.iter().filter(|&&pixel| pixel != TRANSPARENT).count();
    let changed_share = changed_count as f32 / changed.len() as f32;
    if changed_share > MANY_CHANGES {
        return whole();
    }
    let changes = match index_exactly(&changed) {
        Some(changes) => compress(changes),
        // Transparency takes an index too, and no colour of a frame that fits is given up for it.
        None if is_exact => return whole(),
        None => compress(quantise(&changed)),
    };
    if changed_share < FEW_CHANGES {
        return changes;
    }
    let whole = whole();
    if changes.buffer.len() < whole.buffer.len() { changes } else { whole }
}

/// The pixels of a frame, with [`TRANSPARENT`] for each that has not changed.
fn changed_pixels(frame: &Frame, previous: &Frame) -> Vec<u32> {
    let pairs = frame.pixels().iter().zip(previous.pixels());
    pairs.map(|(&pixel, &old_pixel)| if pixel == old_pixel { TRANSPARENT } else { pixel }).collect()
}

/// Compresses a GIF frame that has a local palette. The caller sets its size and delay.
fn compress(mut gif_frame: gif::Frame<'static>) -> gif::Frame<'static> {
    gif_frame.dispose = gif::DisposalMethod::Keep;
    gif_frame.make_lzw_pre_encoded();
    gif_frame
}

/// Gives each distinct pixel an index. `None` if there are over 256.
fn index_exactly(pixels: &[u32]) -> Option<gif::Frame<'static>> {
    let mut distinct = Vec::new();
    let mut cache = IndexCache::new();
    let mut indices = vec![0; pixels.len()];
    for (index, &pixel) in indices.iter_mut().zip(pixels) {
        if let Some(cached) = cache.get(pixel) {
            *index = cached;
            continue;
        }
        let place = distinct.iter().position(|&listed| listed == pixel).unwrap_or(distinct.len());
        if place == distinct.len() {
            distinct.push(pixel);
        }
        *index = u8::try_from(place).ok()?;
        cache.insert(pixel, *index);
    }

    let palette = distinct.iter().flat_map(|&pixel| unpack(pixel)).collect();
    let transparent = distinct.iter().position(|&pixel| pixel == TRANSPARENT).map(|index| index as u8);
    Some(gif::Frame { buffer: indices.into(), palette: Some(palette), transparent, ..gif::Frame::default() })
}

/// Reduces the colours as a texture does.
fn quantise(pixels: &[u32]) -> gif::Frame<'static> {
    let mut rgba = Vec::with_capacity(pixels.len());
    for &pixel in pixels {
        let [_, red, green, blue] = pixel.to_be_bytes();
        let alpha = if pixel == TRANSPARENT { 0 } else { 255 };
        rgba.push([red, green, blue, alpha]);
    }
    // A texture is stored column by column, so one that is a single column keeps the order of the pixels.
    let texture = Texture::from_rgba(1, pixels.len(), &rgba);

    let mut palette: Vec<u8> = texture.swatches.iter().flat_map(|swatch| swatch.colour).collect();
    let colour_of_hole = [0; 3];
    palette.extend(colour_of_hole);
    let indices = texture.texels[..pixels.len()].to_vec();
    gif::Frame {
        buffer: indices.into(),
        palette: Some(palette),
        transparent: texture.hole,
        ..gif::Frame::default()
    }
}

#[test]
fn a_frame_of_256_colours_loses_none_when_only_a_part_of_it_changes() {
    use image::AnimationDecoder;

    let mut random = fastrand::Rng::with_seed(2);
    let mut frame = Frame::new(256, 16).unwrap();
    frame.parts().0.fill_with(|| 0x01_01_01 * random.u32(..256));
    let mut animation = Animation::new();
    animation.add(&frame, 0.1).unwrap();
    for pixel in &mut frame.parts().0[..2048] {
        *pixel ^= 0xff_ff_ff;
    }
    animation.add(&frame, 0.1).unwrap();

    let bytes = io::Cursor::new(animation.encoder.unwrap().into_inner().unwrap());
    let decoded = image::codecs::gif::GifDecoder::new(bytes).unwrap().into_frames().last().unwrap().unwrap();
    assert!(image::DynamicImage::from(decoded.into_buffer()).into_rgb8().into_raw() == frame.to_rgb());
}
