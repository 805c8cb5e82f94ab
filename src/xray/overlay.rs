//! The colours, labels and legends that all X-ray pictures share.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};

use crate::frame::{Canvas, Frame};
use crate::palette::pack;
use crate::probe::Stage;

pub const BLACK: u32 = 0x00_00_00;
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
pub const VIOLET: u32 = 0xa0_80_ff;

/// A coordinate is limited to this many pixels before it becomes an integer. It is far outside any canvas.
pub const FAR_OFF_CANVAS: f32 = 1e4;

/// The width and the height of a letter, in pixels at text scale 1.
const LETTER_SIZE: i32 = 8;

/// The colour of each stage, in the order of [`Stage::NAMES`].
const STAGE_COLOURS: [u32; Stage::NAMES.len()] = [
    WHITE,      // cull
    VIOLET,     // walk
    GREEN,      // flats
    ORANGE,     // walls
    0x30_60_c0, // sky
    0xff_d8_a0, // lights
    GREY,       // depth
    YELLOW,     // masked
    0xa0_68_40, // slabs
    0x48_40_58, // blobs
    PINK,       // meshes
    BLUE,       // voxels
    0x80_f0_e0, // subviews
    0xc0_d0_a0, // blend
    RED,        // resolve
];

/// The colour of the stage that has this number.
pub fn stage_colour(stage: usize) -> u32 {
    STAGE_COLOURS[stage % STAGE_COLOURS.len()]
}

/// The red, green and blue of a `0x00RRGGBB` colour, each from 0 to 255.
fn channels(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into())
}

/// Interpolates linearly between two `0x00RRGGBB` colours, as `fraction` goes from 0 to 1.
pub fn mix(from: u32, to: u32, fraction: f32) -> u32 {
    let [red, green, blue] = channels(from).lerp(channels(to), fraction).as_uvec3().to_array();
    red << 16 | green << 8 | blue
}

/// Adds a `share` of the `front` colour to the `back` one. Both are `0x00RRGGBB`.
pub fn add(back: u32, front: u32, share: f32) -> u32 {
    let sum = channels(back) + channels(front) * share;
    pack(sum.to_array().map(|channel| channel as u8))
}

/// `tint`, modulated by the brightness of `original` so that the picture's shapes stay recognisable.
pub fn tinted(original: u32, tint: u32) -> u32 {
    const LUMA_WEIGHTS: Vec3 = Vec3::new(0.3, 0.6, 0.1);
    /// The strength of the tint where the original is black.
    const MIN_STRENGTH: f32 = 0.55;

    let brightness = channels(original).dot(LUMA_WEIGHTS) / 255.0;
    // Brightness is rounded to eighths, so that the result has few colours.
    let eighths = (brightness * 8.0).round();
    let strength = (MIN_STRENGTH + eighths / 11.0).min(1.0);
    mix(BLACK, tint, strength)
}

/// A heat map ramp that brightens steadily from dark blue at 0 to pale yellow at 1. NaN counts as 0.
pub fn heat(fraction: f32) -> u32 {
    const STOPS: [u32; 5] = [0x20_18_68, 0x78_28_90, 0xd0_48_68, 0xf8_98_30, 0xfc_f8_b0];
    const ALMOST_ONE: f32 = 0.9999;

    let fraction = if fraction > 0.0 { fraction.min(ALMOST_ONE) } else { 0.0 };
    let position = fraction * (STOPS.len() - 1) as f32;
    let stop = position as usize;
    mix(STOPS[stop], STOPS[stop + 1], position.fract())
}

/// Gives consecutive numbers clearly different colours. They repeat after seven.
pub fn distinct_colour(number: u32) -> u32 {
    const COLOURS: [u32; 7] = [GREEN, ORANGE, BLUE, PINK, YELLOW, RED, VIOLET];
    COLOURS[number as usize % COLOURS.len()]
}

/// The text scale that gives about 40 to 60 letters per line, which is large enough to read on a projector.
pub fn text_scale_for_width(width: i32) -> i32 {
    ((width + 160) / 400).max(1)
}

pub fn text_scale(canvas: &Canvas) -> i32 {
    let [width, _] = canvas.size();
    text_scale_for_width(width)
}

/// The width of one line of text, in pixels at text scale 1.
pub fn text_width(line: &str) -> i32 {
    line.len() as i32 * LETTER_SIZE
}

/// Draws white text on a darkened rectangle.
pub fn label(canvas: &mut Canvas, text: &str, [x, y]: [i32; 2], scale: i32) {
    const BORDER: i32 = 1;
    let width = text.lines().map(text_width).max().unwrap_or(0) + 2 * BORDER;
    let height = text.lines().count() as i32 * (LETTER_SIZE + 2 * BORDER);
    canvas.darken([x - BORDER * scale, y - BORDER * scale], [width * scale, height * scale]);
    canvas.text(text, [x, y], scale as u16, WHITE);
}

/// Draws a circle as a polygon, which has more sides the larger it is.
pub fn circle(canvas: &mut Canvas, centre: Vec2, radius: f32, line_width: u16, colour: u32) {
    const MIN_RADIUS: f32 = 1.5;
    let side_count = (radius as u8).clamp(6, 40);
    let radius = radius.max(MIN_RADIUS);
    let corner = |number: u8| {
        let angle = f32::from(number) / f32::from(side_count) * TAU;
        centre + Vec2::from_angle(angle) * radius
    };
    for side in 0..side_count {
        canvas.line(corner(side).into(), corner(side + 1).into(), line_width, colour);
    }
}

/// A title, a sentence and a row of labelled colour swatches, drawn along the bottom of a canvas.
pub struct Legend {
    /// The title and the words of the sentence, and then the labels of the swatches.
    items: Vec<LegendItem>,
    /// The index of the first item that has a swatch.
    first_swatch: usize,
}

/// A part of a legend that is never broken across lines.
struct LegendItem {
    /// The colour of the square in front of the text, if there is one.
    swatch: Option<u32>,
    text: String,
    text_colour: u32,
}

impl Legend {
    // These sizes are in pixels at text scale 1.
    const MARGIN: i32 = 4;
    const LINE_HEIGHT: i32 = 11;
    /// The width of a swatch, with the gap before its label.
    const SWATCH_WIDTH: i32 = 11;

    pub fn new(title: &str, sentence: &str) -> Self {
        let mut items = vec![LegendItem { swatch: None, text: title.to_uppercase(), text_colour: YELLOW }];
        for word in sentence.split(' ') {
            items.push(LegendItem { swatch: None, text: word.into(), text_colour: WHITE });
        }
        Self { first_swatch: items.len(), items }
    }

    pub fn add_swatch(&mut self, colour: u32, label: impl Into<String>) {
        self.items.push(LegendItem { swatch: Some(colour), text: label.into(), text_colour: WHITE });
    }

    /// Wraps the words to the canvas's width, and returns the legend's height in pixels.
    pub fn draw(&self, canvas: &mut Canvas) -> i32 {
        let [canvas_width, canvas_height] = canvas.size();
        let scale = text_scale(canvas);
        let positions = self.lay_out(canvas_width / scale - 2 * Self::MARGIN);

        let last_line_top = positions.last().map_or(0, |position| position.y);
        let height = (last_line_top + LETTER_SIZE + 2 * Self::MARGIN) * scale;
        let top = canvas_height - height;
        canvas.fill([0, top], [canvas_width, height], BACKDROP);

        for (item, position) in self.items.iter().zip(positions) {
            let mut corner = IVec2::new(0, top) + (position + Self::MARGIN) * scale;
            if let Some(swatch) = item.swatch {
                canvas.fill(corner.into(), [LETTER_SIZE * scale; 2], swatch);
                corner.x += Self::SWATCH_WIDTH * scale;
            }
            canvas.text(&item.text, corner.into(), scale as u16, item.text_colour);
        }
        height
    }

    /// The top left corner of each item, at text scale 1. The swatches begin a new line.
    fn lay_out(&self, line_width: i32) -> Vec<IVec2> {
        let mut positions = Vec::new();
        let mut cursor = IVec2::ZERO;
        for (index, item) in self.items.iter().enumerate() {
            let mut width = text_width(&item.text);
            if item.swatch.is_some() {
                width += Self::SWATCH_WIDTH;
            }
            let needs_new_line = cursor.x + width > line_width || index == self.first_swatch;
            if needs_new_line && cursor.x > 0 {
                cursor = IVec2::new(0, cursor.y + Self::LINE_HEIGHT);
            }
            positions.push(cursor);
            cursor.x += width + LETTER_SIZE;
        }
        positions
    }
}

/// Maps a frame's pixels to a canvas. The frame is centred, and as large as fits without changing its aspect ratio.
#[derive(Clone, Copy)]
pub struct Viewport {
    /// The frame's top left corner, in canvas pixels.
    corner: Vec2,
    /// The number of canvas pixels per frame pixel.
    pub scale: f32,
}

impl Viewport {
    /// `area` is the size of the part of the canvas to use, from its top left corner.
    pub fn new(frame: &Frame, area: [i32; 2]) -> Self {
        let frame_size = Vec2::new(frame.width() as f32, frame.height() as f32);
        let area = IVec2::from(area).max(IVec2::ONE).as_vec2();
        let scale = (area / frame_size).min_element();
        let spare = area - frame_size * scale;
        Self { corner: (spare / 2.0).floor(), scale }
    }

    /// Converts a point of the frame to one of the canvas.
    pub fn to_canvas(self, point: Vec2) -> Vec2 {
        self.corner + point * self.scale
    }

    /// Draws each pixel of the frame as a block. `colour_of` is given the pixel's row-major index.
    pub fn paint(self, canvas: &mut Canvas, frame: &Frame, colour_of: impl Fn(usize) -> u32) {
        let edge_of = |number: usize| self.to_canvas(Vec2::splat(number as f32)).round().as_ivec2();
        let column_edges: Vec<i32> = (0..=frame.width()).map(|x| edge_of(x).x).collect();
        for y in 0..frame.height() {
            let top = edge_of(y).y;
            let height = edge_of(y + 1).y - top;
            for x in 0..frame.width() {
                let left = column_edges[x];
                let width = column_edges[x + 1] - left;
                canvas.fill([left, top], [width, height], colour_of(y * frame.width() + x));
            }
        }
    }

    /// Draws the part of a 3D line that is in front of the eye. Its ends are in the frame's homogeneous pixel coordinates.
    pub fn line(self, canvas: &mut Canvas, [from, to]: [Vec3; 2], line_width: u16, colour: u32) {
        let near = from.z.max(to.z) / 1000.0;
        if near > 0.0 {
            let ends = [clip_to_near(from, to, near), clip_to_near(to, from, near)];
            let [from, to] = ends.map(|end| self.to_canvas(end.truncate() / end.z));
            canvas.line(from.into(), to.into(), line_width, colour);
        }
    }
}

/// Moves an end of a line along it, until its depth is at least `near`.
fn clip_to_near(end: Vec3, opposite_end: Vec3, near: f32) -> Vec3 {
    if end.z < near { end.lerp(opposite_end, (near - end.z) / (opposite_end.z - end.z)) } else { end }
}
