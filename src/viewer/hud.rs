//! The head-up display: frame time, keys and messages.

use std::time::Duration;

use super::text_block::{Anchor, TextBlock};
use crate::frame::Canvas;
use crate::xray::overlay;

const TEXT_COLOUR: u32 = 0xff_f4_dc;
const ERROR_COLOUR: u32 = 0xff_98_80;

/// How long a message is shown.
const MESSAGE_SECONDS: f32 = 4.0;
/// The frame time that is shown is a mean over this long, so that it changes slowly enough to read.
const TIMING_SECONDS: f32 = 0.5;
/// The text is enlarged as many times as this width and height fit in the window.
const SIZE_PER_SCALE: [i32; 2] = [640, 400];
/// A pixel's history is enlarged no more times than this height fits in the window.
const STORY_HEIGHT_PER_SCALE: i32 = 300;
const MAX_STORY_LINES: usize = 8;

/// The help for the keys that are the same however the camera moves.
const COMMON_KEYS: &str = "\
V X-ray   right click explain   O step   Z freeze   1-0 switches   I split
Tab map   T times   R resolution   P screenshot   M record   H hide text
C 256 colours   F11 fullscreen   Esc free the mouse, or quit";

/// What the viewer is doing, which selects the key help that is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum HudMode {
    Walking,
    Flying,
    Orbiting,
    /// No key help is shown, because the X-ray's legend takes its place.
    Inspecting,
    /// Only the program's own text is shown.
    Game,
}

impl HudMode {
    /// The help for the keys that move the camera, if this mode shows any.
    fn movement_keys(self) -> Option<&'static str> {
        match self {
            Self::Walking => {
                Some("click look   WASD walk   Shift run   Space jump   X crouch   E use   F fly")
            }
            Self::Flying => Some("click look   WASD fly   Shift faster   Space/X up/down   F stop flying"),
            Self::Orbiting => Some("drag or A/D circle   wheel or W/S closer   Space/X up/down   F fly"),
            Self::Inspecting | Self::Game => None,
        }
    }
}

/// How much text is shown. H steps through these.
#[derive(Clone, Copy, Default, PartialEq)]
enum HudDetail {
    #[default]
    KeysAndTiming,
    Timing,
    Nothing,
}

struct HudMessage {
    text: String,
    /// The seconds since the message was first shown.
    age: f32,
}

/// Sums over some frames.
#[derive(Default)]
struct FrameTotals {
    count: u32,
    elapsed_seconds: f32,
    drawing_time: Duration,
}

#[derive(Default)]
pub struct Hud {
    detail: HudDetail,
    message: Option<HudMessage>,
    /// The error from the last reload. It is shown until a reload succeeds.
    error: Option<String>,
    /// The text that gives the frame time and the frame rate.
    timing: String,
    /// The frames since that text was last written.
    totals: FrameTotals,
}

impl Hud {
    /// Shows less text, or all of it again.
    pub fn cycle(&mut self) {
        self.detail = match self.detail {
            HudDetail::KeysAndTiming => HudDetail::Timing,
            HudDetail::Timing => HudDetail::Nothing,
            HudDetail::Nothing => HudDetail::KeysAndTiming,
        };
    }

    pub fn set_error(&mut self, error: Option<String>) {
        self.message = None;
        self.error = error;
    }

    pub fn show_message(&mut self, text: &str) {
        self.message = Some(HudMessage { text: text.into(), age: 0.0 });
    }

    /// Advances the timers, and removes a message that has been shown for long enough.
    pub fn advance(&mut self, seconds: f32) {
        self.totals.elapsed_seconds += seconds;
        if let Some(message) = &mut self.message {
            message.age += seconds;
            if message.age >= MESSAGE_SECONDS {
                self.message = None;
            }
        }
    }

    /// Takes a frame into the timing that is shown.
    pub fn count_frame(&mut self, drawing_time: Duration) {
        let totals = &mut self.totals;
        if totals.elapsed_seconds > TIMING_SECONDS && totals.count > 0 {
            let milliseconds = totals.drawing_time.as_secs_f32() * 1e3 / totals.count as f32;
            let frame_rate = totals.count as f32 / totals.elapsed_seconds;
            self.timing = format!("{milliseconds:.2} ms to draw   {frame_rate:.0} fps shown");
            *totals = FrameTotals::default();
        }
        totals.count += 1;
        totals.drawing_time += drawing_time;
    }

    /// Draws the timing, the caption and any message at the top of the window, and the key help at the bottom.
    pub fn draw(&self, canvas: &mut Canvas, frame_size: [usize; 2], mode: HudMode, caption: &str) {
        let [width, height] = canvas.size();
        let scale = (width / SIZE_PER_SCALE[0]).min(height / SIZE_PER_SCALE[1]).max(1);

        let mut status = TextBlock::new(canvas, scale);
        if mode == HudMode::Game {
            status.add(caption, TEXT_COLOUR);
        } else if self.detail != HudDetail::Nothing {
            let [frame_width, frame_height] = frame_size;
            status.add(&format!("{frame_width}x{frame_height}   {}", self.timing), TEXT_COLOUR);
            status.add(caption, TEXT_COLOUR);
        }
        if let Some(message) = &self.message {
            status.add(&message.text, TEXT_COLOUR);
        }
        if let Some(error) = &self.error {
            status.add(error, ERROR_COLOUR);
        }
        status.draw(canvas, Anchor::Top);

        if self.detail == HudDetail::KeysAndTiming
            && let Some(movement_keys) = mode.movement_keys()
        {
            let mut help = TextBlock::new(canvas, scale);
            help.add(movement_keys, TEXT_COLOUR);
            help.add(COMMON_KEYS, TEXT_COLOUR);
            help.draw(canvas, Anchor::Bottom);
        }
    }
}

/// Draws the history of a pixel in the other half of the window from the pixel's row, so that it does not cover the pixel.
pub fn draw_story(canvas: &mut Canvas, story: &str, pixel_row: i32) {
    let [_, height] = canvas.size();
    let scale = overlay::text_scale(canvas).min(height / STORY_HEIGHT_PER_SCALE).max(1);

    let mut block = TextBlock::new(canvas, scale);
    for line in story.lines().take(MAX_STORY_LINES) {
        block.add(line, TEXT_COLOUR);
    }
    let left_out = story.lines().count().saturating_sub(MAX_STORY_LINES);
    if left_out > 0 {
        block.add(&format!("and {left_out} more hidden fragments"), TEXT_COLOUR);
    }

    let anchor = if pixel_row < height / 2 { Anchor::Bottom } else { Anchor::Top };
    block.draw(canvas, anchor);
}
