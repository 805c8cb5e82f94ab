//! The head-up display: frame time, keys and messages.

use std::time::Duration;

use crate::frame::Canvas;
use crate::xray::overlay;

const TEXT: u32 = 0xff_f4_dc;
const ERROR: u32 = 0xff_98_80;

/// Selects the key help that is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Walking,
    Flying,
    Orbiting,
    /// No key help is shown, because the X-ray's legend takes its place.
    Inspecting,
    /// Only the program's own text is shown.
    Game,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Detail {
    #[default]
    Keys,
    Timing,
    Nothing,
}

#[derive(Default)]
pub struct Hud {
    detail: Detail,
    /// The current message, and its age in seconds.
    message: Option<(String, f32)>,
    /// The error from the last reload. It is shown until a reload succeeds.
    error: Option<String>,
    /// Totals since `timing` was last updated: elapsed seconds, frames, and time spent drawing.
    totals: (f32, u32, Duration),
    timing: String,
}

impl Hud {
    pub fn cycle(&mut self) {
        self.detail = match self.detail {
            Detail::Keys => Detail::Timing,
            Detail::Timing => Detail::Nothing,
            Detail::Nothing => Detail::Keys,
        };
    }

    pub fn set_error(&mut self, error: Option<String>) {
        (self.message, self.error) = (None, error);
    }

    pub fn show_message(&mut self, message: &str) {
        self.message = Some((message.into(), 0.0));
    }

    /// Advances the timers, and removes a message once it is four seconds old.
    pub fn advance(&mut self, seconds: f32) {
        self.totals.0 += seconds;
        self.message =
            self.message.take().map(|(text, age)| (text, age + seconds)).filter(|(_, age)| *age < 4.0);
    }

    /// The frame time that is shown is a mean over half a second, so that it changes slowly enough to read.
    pub fn count_frame(&mut self, drawing: Duration) {
        let (seconds, frames, total) = self.totals;
        if seconds > 0.5 && frames > 0 {
            let (milliseconds, rate) = (total.as_secs_f32() * 1e3 / frames as f32, frames as f32 / seconds);
            self.timing = format!("{milliseconds:.2} ms to draw   {rate:.0} fps shown");
            self.totals = Default::default();
        }
        (self.totals.1, self.totals.2) = (self.totals.1 + 1, self.totals.2 + drawing);
    }

    /// `story` is a pixel's history and its row in the window. If given, it is the only text, and is drawn in the
    /// other half of the window so that it does not cover the pixel.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        [width, height]: [usize; 2],
        mode: Mode,
        caption: &str,
        story: Option<(String, i32)>,
    ) {
        if let Some((story, row)) = story {
            const MAX_LINES: usize = 8;
            let left_out = story.lines().count().saturating_sub(MAX_LINES);
            let more = (left_out > 0).then(|| format!("and {left_out} more hidden fragments"));
            let lines = story.lines().take(MAX_LINES).chain(more.as_deref()).map(|line| (line, TEXT));
            let scale = overlay::text_scale(canvas).min(canvas.size()[1] / 300).max(1);
            return write_lines(canvas, lines, row < canvas.size()[1] / 2, scale);
        }
        let scale = (canvas.size()[0] / 640).min(canvas.size()[1] / 400).max(1);
        let timing = format!("{width}x{height}   {}", self.timing);
        let timing = timing.lines().filter(|_| mode != Mode::Game);
        let shown =
            timing.chain(caption.lines()).filter(|_| mode == Mode::Game || self.detail != Detail::Nothing);
        let shown = shown.chain(self.message.iter().flat_map(|message| message.0.lines()));
        let errors = self.error.iter().flat_map(|error| error.lines()).map(|line| (line, ERROR));
        write_lines(canvas, shown.map(|line| (line, TEXT)).chain(errors), false, scale);
        let moving = match mode {
            Mode::Walking => "click look   WASD walk   Shift run   Space jump   X crouch   E use   F fly",
            Mode::Flying => "click look   WASD fly   Shift faster   Space/X up/down   F stop flying",
            Mode::Inspecting | Mode::Game => return,
            Mode::Orbiting => "drag or A/D circle   wheel or W/S closer   Space/X up/down   F fly",
        };
        if self.detail == Detail::Keys {
            let keys = [
                moving,
                "V X-ray   right click explain   O step   Z freeze   1-0 switches   I split",
                "Tab map   T times   R resolution   P screenshot   M record   H hide text",
                "F11 fullscreen   Esc free the mouse, or quit",
            ];
            write_lines(canvas, keys.into_iter().map(|line| (line, TEXT)), true, scale);
        }
    }
}

/// Draws coloured lines of text at the top or bottom of the canvas, with word wrap.
fn write_lines<'a>(
    canvas: &mut Canvas,
    lines: impl Iterator<Item = (&'a str, u32)>,
    at_bottom: bool,
    scale: i32,
) {
    let [width, height] = canvas.size();
    let (margin, letter, pitch) = (4 * scale, Canvas::LETTER * scale, (Canvas::LETTER + 4) * scale);
    let mut rows = Vec::new();
    for (line, colour) in lines {
        let letters: Vec<char> = line.trim_end().replace('±', "+-").replace('…', "...").chars().collect();
        let (mut rest, max_letters) = (&letters[..], ((width - 2 * margin) / letter).max(1) as usize);
        while !rest.is_empty() {
            let length = match rest.get(..max_letters).filter(|_| rest.len() > max_letters) {
                Some(row) => row.iter().rposition(|&letter| letter == ' ').map_or(max_letters, |at| at + 1),
                None => rest.len(),
            };
            let (row, more) = rest.split_at(length);
            rows.push((String::from_iter(row), colour));
            rest = more;
        }
    }
    let first = if at_bottom { height - rows.len() as i32 * pitch } else { 0 };
    for (top, (text, colour)) in (first..height).step_by(pitch as usize).zip(rows) {
        canvas.darken([0, top], [text.chars().count() as i32 * letter + 2 * margin, pitch]);
        canvas.text(&text, [margin, top + 2 * scale], scale as u16, colour);
    }
}
