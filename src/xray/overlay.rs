//! The colours, labels and legends that all X-ray pictures share.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};

use crate::frame::{Canvas, Frame};
use crate::probe::Stage;

pub const WHITE: u32 = 0xff_ff_ff;
pub const GREY: u32 = 0x70_74_80;
pub const BACKDROP: u32 = 0x10_12_1a;
// These can be told apart with most kinds of colour blindness.
pub const ORANGE: u32 = 0xf0_a0_20;
pub const BLUE: u32 = 0x50_b0_f0;
pub const GREEN: u32 = 0x20_c0_88;
pub const YELLOW: u32 = 0xf8_e8_48;
pub const RED: u32 = 0xf0_50_30;
pub const PINK: u32 = 0xe0_80_c0;

pub fn stage_colour(stage: usize) -> u32 {
    [
        WHITE, 0xa0_80_ff, GREEN, ORANGE, 0x30_60_c0, 0xff_d8_a0, GREY, YELLOW, 0xa0_68_40, 0x48_40_58, PINK,
        BLUE, 0xb8_c0_d8, 0x80_f0_e0, 0xc0_d0_a0, RED,
    ][stage % Stage::NAMES.len()]
}

fn channels(colour: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| (colour >> shift & 255) as f32))
}

/// Interpolates linearly between two `0x00RRGGBB` colours, as `part` goes from 0 to 1.
pub fn mix(from: u32, to: u32, part: f32) -> u32 {
    let mixed = channels(from).lerp(channels(to), part).as_uvec3();
    mixed.x << 16 | mixed.y << 8 | mixed.z
}

/// `colour`, modulated by the brightness of `pixel` so that the picture's shapes stay recognisable.
pub fn tinted(pixel: u32, colour: u32) -> u32 {
    let brightness = channels(pixel).dot(Vec3::new(0.3, 0.6, 0.1)) / 255.0;
    mix(0, colour, (0.55 + (brightness * 8.0).round() / 11.0).min(1.0))
}

/// A heat map ramp that brightens steadily from dark blue at 0 to pale yellow at 1.
pub fn heat(part: f32) -> u32 {
    const STOPS: [u32; 5] = [0x20_18_68, 0x78_28_90, 0xd0_48_68, 0xf8_98_30, 0xfc_f8_b0];
    let place = if part > 0.0 { part.min(0.9999) * 4.0 } else { 0.0 };
    mix(STOPS[place as usize], STOPS[place as usize + 1], place.fract())
}

/// Gives consecutive numbers clearly different colours. They repeat after seven.
pub fn distinct_colour(number: u32) -> u32 {
    [GREEN, ORANGE, BLUE, PINK, YELLOW, RED, 0xa0_80_ff][number as usize % 7]
}

/// The text scale that gives about 40 to 60 letters per line, which is large enough to read on a projector.
pub fn text_scale_for_width(width: i32) -> i32 {
    ((width + 160) / 400).max(1)
}

pub fn text_scale(canvas: &Canvas) -> i32 {
    text_scale_for_width(canvas.size()[0])
}

/// Draws white text on a darkened rectangle.
pub fn label(canvas: &mut Canvas, text: &str, [x, y]: [i32; 2], scale: i32) {
    let size =
        [text.lines().map(str::len).max().unwrap_or(0) as i32 * 8 + 2, text.lines().count() as i32 * 10];
    canvas.darken([x - scale, y - scale], size.map(|side| side * scale));
    canvas.text(text, [x, y], scale as u16, WHITE);
}

/// A title, a sentence and a row of labelled colour swatches, drawn along the bottom of a canvas.
pub struct Legend {
    title: String,
    text: String,
    swatches: Vec<(u32, String)>,
}

impl Legend {
    pub fn new<T: ToString>(
        title: &str,
        text: impl ToString,
        swatches: impl IntoIterator<Item = (u32, T)>,
    ) -> Self {
        let swatches = swatches.into_iter().map(|(colour, name)| (colour, name.to_string())).collect();
        Self { title: title.to_uppercase(), text: text.to_string(), swatches }
    }

    /// Wraps the words to the canvas's width, and returns the legend's height in pixels.
    pub fn draw(&self, canvas: &mut Canvas) -> i32 {
        let ([width, height], scale) = (canvas.size(), text_scale(canvas));
        let words = std::iter::once((None, self.title.as_str(), YELLOW))
            .chain(self.text.split(' ').map(|word| (None, word, WHITE)));
        let swatches = self.swatches.iter().map(|(swatch, name)| (Some(*swatch), name.as_str(), WHITE));
        let (mut placed, mut cursor, first_swatch) = (Vec::new(), IVec2::ZERO, words.clone().count());
        for (index, (swatch, word, colour)) in words.chain(swatches).enumerate() {
            let length = word.len() as i32 * 8 + swatch.map_or(0, |_| 11);
            if cursor.x > 0 && (cursor.x + length > width / scale - 8 || index == first_swatch) {
                cursor = IVec2::new(0, cursor.y + 11);
            }
            placed.push((cursor, swatch, word, colour));
            cursor.x += length + 8;
        }
        let legend_height = (cursor.y + 16) * scale;
        canvas.fill([0, height - legend_height], [width, legend_height], BACKDROP);
        for (at, swatch, word, colour) in placed {
            let mut at = (at + 4) * scale + IVec2::Y * (height - legend_height);
            if let Some(swatch) = swatch {
                canvas.fill(at.into(), [8 * scale; 2], swatch);
                at.x += 11 * scale;
            }
            canvas.text(word, at.into(), scale as u16, colour);
        }
        legend_height
    }
}

/// Maps a frame's pixels to a canvas. The frame is centred, and as large as fits without changing its aspect ratio.
#[derive(Clone, Copy)]
pub struct Viewport {
    /// The frame's top left corner, in canvas pixels.
    corner: Vec2,
    /// Canvas pixels per frame pixel.
    pub scale: f32,
}

impl Viewport {
    /// `area` is the size of the part of the canvas to use, from its top left corner.
    pub fn new(frame: &Frame, area: [i32; 2]) -> Self {
        let size = Vec2::new(frame.width() as f32, frame.height() as f32);
        let area = IVec2::from(area).max(IVec2::ONE).as_vec2();
        let scale = (area / size).min_element();
        Self { corner: ((area - size * scale) / 2.0).floor(), scale }
    }

    pub fn place(self, point: Vec2) -> Vec2 {
        self.corner + point * self.scale
    }

    /// Draws each pixel of the frame as a block. `colour` is given the pixel's row-major index.
    pub fn paint(self, canvas: &mut Canvas, frame: &Frame, colour: impl Fn(usize) -> u32) {
        for pixel in 0..frame.pixels().len() {
            let at = Vec2::new((pixel % frame.width()) as f32, (pixel / frame.width()) as f32);
            let [from, to] = [at, at + 1.0].map(|corner| self.place(corner).round().as_ivec2());
            canvas.fill(from.into(), (to - from).into(), colour(pixel));
        }
    }

    /// Draws the part of a 3D line that is in front of the eye. Its ends are in the frame's homogeneous pixel coordinates.
    pub fn line(self, canvas: &mut Canvas, [from, to]: [Vec3; 2], width: u16, colour: u32) {
        let near = from.z.max(to.z) / 1000.0;
        let clip = |end: Vec3, other: Vec3| {
            if end.z < near { end.lerp(other, (near - end.z) / (other.z - end.z)) } else { end }
        };
        if near > 0.0 {
            let [from, to] = [clip(from, to), clip(to, from)].map(|end| self.place(end.truncate() / end.z));
            canvas.line(from.into(), to.into(), width, colour);
        }
    }
}

pub fn circle(canvas: &mut Canvas, centre: Vec2, radius: f32, width: u16, colour: u32) {
    let sides = (radius as u8).clamp(6, 40);
    let radius = radius.max(1.5);
    let corner = |step: u8| centre + Vec2::from_angle(f32::from(step) / f32::from(sides) * TAU) * radius;
    (0..sides).for_each(|step| canvas.line(corner(step).into(), corner(step + 1).into(), width, colour));
}
