//! Fades and flashes of the whole screen.

use crate::palette::Rgb;

/// A colour that is blended into the whole screen, by an amount that changes with time.
#[derive(Clone, Copy, Default)]
pub struct Fade {
    pub colour: Rgb,
    /// The colour's share of each pixel at the start.
    pub from: f32,
    /// The colour's share of each pixel at the end.
    pub to: f32,
    /// The scene's time at the start, in seconds.
    pub start: f64,
    /// The length of the fade.
    pub seconds: f32,
}

impl Fade {
    /// The colour's share of each pixel at a time of the scene.
    pub fn amount_at(self, time: f64) -> f32 {
        let elapsed = (time - self.start) as f32;
        let progress = if self.seconds > 0.0 { (elapsed / self.seconds).min(1.0) } else { 1.0 };
        self.from * (1.0 - progress) + self.to * progress
    }
}
