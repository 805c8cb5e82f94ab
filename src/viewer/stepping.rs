//! Stepping through the drawing of one frame, from stop to stop.

use super::events::Key;
use super::input::Input;
use crate::frame::Canvas;
use crate::xray::{Grain, Recording};

/// How many stops an arrow key moves by while Shift is down.
const LONG_STRIDE: isize = 20;

/// A place in the drawing of a frame.
#[derive(Default)]
pub struct Stepper {
    /// The step of the drawing that is shown.
    step: usize,
    /// An index into [`Grain::ALL`], which says how far apart the stops are.
    grain: usize,
    /// Stops to move by, negative for backwards. They are applied at the next draw, when the list of stops is known.
    pending_moves: isize,
}

impl Stepper {
    pub fn handle_keys(&mut self, input: &Input) {
        let stride = if input.held(Key::Shift) { LONG_STRIDE } else { 1 };
        self.pending_moves += input.net_taps(Key::Right, Key::Left) * stride;

        let grain = self.grain as isize + input.net_taps(Key::Down, Key::Up);
        self.grain = grain.rem_euclid(Grain::ALL.len() as isize) as usize;
    }

    /// Draws the frame as far as the current step.
    pub fn draw(&mut self, recording: &Recording, canvas: &mut Canvas) {
        let grain = Grain::ALL[self.grain];
        if self.pending_moves != 0 {
            self.apply_moves(&recording.steps(grain));
        }
        recording.draw_step(self.step, grain, canvas);
    }

    /// `stops` are the steps where this grain stops, in order.
    fn apply_moves(&mut self, stops: &[usize]) {
        // If the step is between two stops, the first move goes to the nearest in its direction.
        let from = match stops.binary_search(&self.step) {
            Ok(stop) => stop,
            Err(next_stop) if self.pending_moves > 0 => next_stop - 1,
            Err(next_stop) => next_stop,
        };
        let last_stop = stops.len() - 1;
        let to = from.saturating_add_signed(self.pending_moves).min(last_stop);
        self.step = stops[to];
        self.pending_moves = 0;
    }
}
