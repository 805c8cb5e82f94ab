//! What the walker is asked to do, apart from any keyboard or mouse.

/// The input for one [`Walker::step`](super::Walker::step).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From -1, backwards, to 1.
    pub forward: f32,
    /// From -1, leftwards, to 1.
    pub right: f32,
    /// From -1, downwards, to 1. It counts only in flight.
    pub up: f32,
    /// Degrees to turn to the left, in this step.
    pub turn: f32,
    /// Degrees to look up, in this step.
    pub look: f32,
    /// Go twice as fast.
    pub run: bool,
    /// Press the door or switch that is ahead, once.
    pub press: bool,
    /// Jump 36 units high, if there is ground to jump from.
    pub jump: bool,
    /// Crouch to half height, and go half as fast.
    pub crouch: bool,
}
