//! The text over the picture: frame time, keys and messages.

use std::time::{Duration, Instant};

use super::screen::{LETTER, Screen};
use crate::Frame;

#[derive(Clone, Copy)]
pub enum Manner {
    Walking,
    Flying,
    Orbiting,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Detail {
    #[default]
    Keys,
    Figures,
    Nothing,
}

#[derive(Default)]
pub struct Hud {
    detail: Detail,
    message: Option<(String, Instant)>,
    /// The frames since the figures last changed: when they began, their count, and the time spent drawing them.
    tally: Option<(Instant, u32, Duration)>,
    figures: String,
}

impl Hud {
    pub fn cycle(&mut self) {
        self.detail = match self.detail {
            Detail::Keys => Detail::Figures,
            Detail::Figures => Detail::Nothing,
            Detail::Nothing => Detail::Keys,
        };
    }

    pub fn say(&mut self, message: &str) {
        self.message = Some((message.into(), Instant::now()));
    }

    /// Counts a frame. The figures are means over half a second, so that they can be read.
    pub fn time(&mut self, drawing: Duration) {
        let (since, frames, total) = self.tally.get_or_insert((Instant::now(), 0, Duration::ZERO));
        (*frames, *total) = (*frames + 1, *total + drawing);
        if since.elapsed() > Duration::from_millis(500) {
            let (milliseconds, rate) =
                (total.as_secs_f32() * 1e3 / *frames as f32, *frames as f32 / since.elapsed().as_secs_f32());
            self.figures = format!("{milliseconds:.2} ms to draw   {rate:.0} fps shown");
            self.tally = Some((Instant::now(), 0, Duration::ZERO));
        }
    }

    pub fn draw(&mut self, screen: &mut Screen, frame: &Frame, manner: Manner, caption: &str) {
        self.message.take_if(|(_, since)| since.elapsed() > Duration::from_secs(4));
        let figures = format!("{}x{}   {}", frame.width(), frame.height(), self.figures);
        let shown = figures.lines().chain(caption.lines()).filter(|_| self.detail != Detail::Nothing);
        write_lines(screen, shown.chain(self.message.iter().flat_map(|message| message.0.lines())), false);
        let moving = match manner {
            Manner::Walking => "WASD/arrows walk   drag look   Shift run   E use   F fly   Tab map",
            Manner::Flying => "WASD/arrows fly   drag look   Shift faster   Space/X up/down   F stop flying",
            Manner::Orbiting => "drag or A/D circle   wheel or W/S closer   Space/X up/down   F fly",
        };
        if self.detail == Detail::Keys {
            write_lines(
                screen,
                ["R resolution   P screenshot   H hide text   Esc quit", moving].into_iter(),
                true,
            );
        }
    }
}

fn write_lines<'a>(screen: &mut Screen, lines: impl Iterator<Item = &'a str>, from_the_foot: bool) {
    let scale = (screen.width() / 640).min(screen.height() / 400).max(1);
    let (margin, height) = (4 * scale, (LETTER + 6) * scale);
    for (row, line) in lines.enumerate() {
        let top =
            if from_the_foot { screen.height().saturating_sub((row + 1) * height) } else { row * height };
        screen.darken([0, top], [line.trim_end().chars().count() * LETTER * scale + 2 * margin, height]);
        screen.write(line, [margin, top + 3 * scale], scale, 0xff_f4_dc);
    }
}
