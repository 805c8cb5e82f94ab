//! finesine in a browser. The page sends a [`Request`] as JSON, and gets back JSON and perhaps a picture.
//!
//! | File | Job |
//! | --- | --- |
//! | `browser.rs` | The imports and the exports |
//! | `visit.rs`, `input.rs` | The host of the viewer, and the browser's events as the viewer's |
//! | `files.rs` | Which of the dropped files to load |
//! | `timing.rs` | The time of a camera path, for `measure.ts` |
//!
//! The course's live figures are the crate `live-figures`, which `tools/figures` uses too.

mod browser;
mod files;
mod input;
mod timing;
mod visit;

use live_figures::LiveFigure;
use serde::Deserialize;
use serde_json::{Value, json};
use test_common::golden;
use visit::Visit;

/// `page/protocol.ts` has the same requests, and the replies to them.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", tag = "type")]
enum Request {
    /// Lists the debug views and the switches.
    Choices,
    /// Loads the files that come with the request. With none, it loads the built-in scene.
    Open { names: Vec<String> },
    /// Loads a scene's text, which can name the files that were sent before or that come with the request.
    Edit { text: String, names: Vec<String>, restarts: bool },
    /// Handles the input since the last frame, and draws the next for a picture that has this size on the screen.
    Frame { input: Vec<input::Input>, seconds: f32, size: [usize; 2] },
    /// Draws a week's live figure, with its handles and sliders where they start unless they are given.
    Figure { week: usize, handles: Option<Vec<[f32; 2]>>, sliders: Option<Vec<i32>> },
    /// Computes the golden checksums.
    Golden,
    /// Times the built-in scene along a camera path, with time passing at `fps` poses a second.
    Time { poses: Vec<[f32; 5]>, size: [usize; 2], fps: f32 },
}

#[derive(Default)]
struct App {
    visit: Visit,
    figure: Option<LiveFigure>,
}

impl App {
    fn answer(&mut self, request: Request, files: Vec<Vec<u8>>) -> Value {
        match request {
            Request::Choices => visit::choices(),
            Request::Open { names } => self.visit.open(names.into_iter().zip(files).collect()),
            Request::Edit { text, names, restarts } => {
                self.visit.edit(text, names.into_iter().zip(files).collect(), restarts)
            }
            Request::Frame { input, seconds, size } => self.visit.frame(input, seconds, size),
            Request::Figure { week, handles, sliders } => {
                self.figure.take_if(|figure| figure.week != week);
                let figure = self.figure.get_or_insert_with(|| LiveFigure::new(week));
                figure.set(handles, sliders);
                let (frame, caption) = figure.draw();
                browser::present(&mut frame.pixels().to_vec(), frame.width());
                json!({ "handles": figure.handles, "sliders": figure.sliders, "caption": caption })
            }
            Request::Golden => golden::CASES.iter().map(run_golden_case).collect(),
            Request::Time { poses, size, fps } => timing::time_path(&poses, size, fps),
        }
    }
}

fn run_golden_case(case: &golden::Case) -> Value {
    let found = golden::in_hex(&(case.run)());
    json!({ "name": case.name, "found": found, "expected": case.expected })
}
