//! Playing a prop's frames as time passes, and fixing one prop to a bone of another. This is only data.

use std::ops::Range;

use glam::{DQuat, DVec3};

use crate::math::clamp_or;
use crate::mesh::animation::Clip;

/// How [`Scene::play_animation`](super::Scene::play_animation) plays an animation.
///
/// ```
/// # use finesine::Playback;
/// let hurry = Playback::LOOP.at_speed(1.5).fading_in(0.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// Whether it starts again when it ends. Otherwise the prop stays in the last pose.
    pub repeats: bool,
    /// Its speed, as a multiple of the file's. 0 holds it still.
    pub speed: f32,
    /// The seconds over which it takes over from what the prop showed before.
    pub fade: f32,
    /// How many seconds into the animation it starts.
    pub start: f32,
}

impl Playback {
    /// Plays round and round.
    pub const LOOP: Self = Self { repeats: true, speed: 1.0, fade: 0.0, start: 0.0 };
    /// Plays to the end, and stays there.
    pub const ONCE: Self = Self { repeats: false, ..Self::LOOP };

    /// The same, with another [speed](Self::speed).
    #[must_use]
    pub const fn at_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same, with a cross-fade of some seconds.
    #[must_use]
    #[doc(alias = "cross_fade", alias = "blend")]
    pub const fn fading_in(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// The same, from some seconds into the animation. That keeps a crowd out of step.
    #[must_use]
    pub const fn starting_at(self, seconds: f32) -> Self {
        Self { start: seconds, ..self }
    }
}

/// Some frames that a prop is playing: a clip of a mesh, or those of a voxel model.
#[derive(Clone, Debug)]
pub struct PlayingFrames {
    pub frames: Range<usize>,
    pub frames_per_second: f64,
    /// The scene's time when they began to play, in seconds.
    pub started: f64,
    /// How many of the frames counted as played then.
    pub skipped: f64,
    /// If they play only once, how many have been played at the end.
    pub end: Option<f64>,
    /// The seconds over which they replace what was playing before.
    pub fade: f32,
}

impl PlayingFrames {
    /// Frames that go round and round from the time 0.
    pub fn looping(frames: Range<usize>, frames_per_second: f64) -> Self {
        Self { frames, frames_per_second, started: 0.0, skipped: 0.0, end: None, fade: 0.0 }
    }

    /// A clip that starts `now`.
    pub fn of_clip(clip: &Clip, playback: Playback, now: f64) -> Self {
        const LIMIT: f32 = 1e9;
        let count = clip.frames.len() as f64;
        // A clip that takes no time is one pose, which is over at once.
        let is_one_pose = clip.seconds == 0.0;
        let natural_rate = if is_one_pose { 0.0 } else { count / f64::from(clip.seconds) };
        let end = if clip.closes_loop || is_one_pose { count - 1.0 } else { count };
        Self {
            frames: clip.frames.clone(),
            frames_per_second: natural_rate * f64::from(clamp_or(playback.speed, 0.0..=LIMIT, 1.0)),
            started: now,
            skipped: natural_rate * f64::from(clamp_or(playback.start, 0.0..=LIMIT, 0.0)),
            end: if playback.repeats { None } else { Some(end) },
            fade: clamp_or(playback.fade, 0.0..=LIMIT, 0.0),
        }
    }

    /// One moment, which lasts for ever.
    pub fn held(frame: usize, blend: f32) -> Self {
        let blend = f64::from(clamp_or(blend, 0.0..=1.0, 0.0));
        Self { skipped: blend, end: Some(blend), ..Self::looping(frame..frame.saturating_add(1), 0.0) }
    }

    /// How many frames have been played by a time, if they never end.
    pub fn played_by(&self, now: f64) -> f64 {
        self.skipped + (now - self.started) * self.frames_per_second
    }

    /// The frame that shows at a time, and how far it is towards the next.
    pub fn frame_at(&self, now: f64) -> (usize, f32) {
        let count = self.frames.len().max(1) as f64;
        let played = match self.end {
            Some(end) => self.played_by(now).min(end),
            None => self.played_by(now).rem_euclid(count),
        };
        let whole_frames = played.floor().min(count - 1.0);
        (self.frames.start + whole_frames as usize, (played - whole_frames) as f32)
    }

    /// How much of what was playing before they have replaced by a time, from 0 to 1.
    pub fn share_at(&self, now: f64) -> f32 {
        if self.fade > 0.0 { ((now - self.started) as f32 / self.fade).min(1.0) } else { 1.0 }
    }
}

/// Where a prop is, relative to a node of the prop that holds it.
#[derive(Clone, Copy, Debug)]
pub struct BoneAttachment {
    /// The index of a node in the holder's skeleton.
    pub node: usize,
    /// The prop's position along the node's axes, in world units.
    pub offset: DVec3,
    pub rotation: DQuat,
}
