//! A bar chart of each stage's time, and of the time to present the frame.

use std::time::Duration;

use crate::frame::Canvas;
use crate::render::Stats;
use crate::xray::overlay::{self, WHITE};

/// The name of the last bar, which is the time to present the frame.
const PRESENT: &str = "present";
/// The newest frame's share in a bar's average.
const NEWEST_WEIGHT: f32 = 0.05;
/// The least time, in milliseconds, that a full bar can stand for.
const SMALLEST_RANGE: f32 = 1e-3;

// The layout, in pixels at a text scale of 1.
const CHART_WIDTH: i32 = 280;
const MARGIN: i32 = 4;
const ROW_HEIGHT: i32 = 12;
const LABEL_WIDTH: i32 = 120;
const BAR_HEIGHT: i32 = 8;
const FULL_BAR_LENGTH: f32 = 150.0;
const GAP_ABOVE_PRESENT: i32 = 6;

#[derive(Default)]
pub struct Bars {
    bars: Vec<Bar>,
}

struct Bar {
    name: &'static str,
    /// An exponential moving average of the stage's time.
    milliseconds: f32,
}

impl Bars {
    /// Takes a frame's times into the averages.
    pub fn add(&mut self, stats: &Stats, present_time: Duration) {
        let times = stats.stages().chain([(PRESENT, present_time)]);
        for (index, (name, time)) in times.enumerate() {
            let milliseconds = time.as_secs_f32() * 1e3;
            match self.bars.get_mut(index) {
                Some(bar) => {
                    bar.milliseconds = bar.milliseconds * (1.0 - NEWEST_WEIGHT) + milliseconds * NEWEST_WEIGHT
                }
                None => self.bars.push(Bar { name, milliseconds }),
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let [width, height] = canvas.size();
        let scale = (overlay::text_scale(canvas) + 1) / 2;
        let left = width - CHART_WIDTH * scale;
        let top = height / 3;
        let row_height = ROW_HEIGHT * scale;
        // There is a row for the heading, and another for the margins.
        let row_count = self.bars.len() as i32 + 2;
        canvas.darken([left, top], [CHART_WIDTH * scale, row_count * row_height]);

        let text_left = left + MARGIN * scale;
        let bar_left = text_left + LABEL_WIDTH * scale;
        let mut y = top + MARGIN * scale;
        canvas.text("ms a frame, over all threads", [text_left, y], scale as u16, WHITE);

        let longest = self.bars.iter().map(|bar| bar.milliseconds).fold(SMALLEST_RANGE, f32::max);
        for (index, &Bar { name, milliseconds }) in self.bars.iter().enumerate() {
            y += row_height;
            // Presenting is not a stage of the renderer, so a gap separates its bar from the others.
            if name == PRESENT {
                y += GAP_ABOVE_PRESENT * scale;
            }
            let length = (milliseconds / longest * FULL_BAR_LENGTH) as i32 * scale;
            canvas.text(&format!("{name:8}{milliseconds:6.2}"), [text_left, y], scale as u16, WHITE);
            canvas.fill([bar_left, y], [length, BAR_HEIGHT * scale], overlay::stage_colour(index));
        }
    }
}
