//! Progress on standard error. It shows only on a terminal, and is erased when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants")
}

/// A progress bar for `count` frames.
pub fn frames(count: usize) -> ProgressBar {
    steps(count, "frames")
}

/// A progress bar for `count` steps, which are called `name`.
pub fn steps(count: usize, name: &str) -> ProgressBar {
    let style = style(&format!("{{wide_bar}} {{pos}}/{{len}} {name}, {{eta}} to go"));
    ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Shows the elapsed time, once loading has taken more than half a second.
pub fn while_loading() -> ProgressBar {
    const TICK: Duration = Duration::from_millis(100);

    let spinner =
        ProgressBar::new_spinner().with_style(style("{loading}").with_key("loading", write_loading_time));
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(TICK);
    }
    spinner.with_finish(ProgressFinish::AndClear)
}

fn write_loading_time(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    const QUIET_TIME: Duration = Duration::from_millis(500);

    if state.elapsed() > QUIET_TIME {
        let _ = write!(out, "Loading, {:.1} s", state.elapsed().as_secs_f32());
    }
}
