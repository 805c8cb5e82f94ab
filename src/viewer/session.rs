//! The viewer's state between frames. The scene and the renderer are not part of it, because the program owns them.

use std::time::Duration;

use glam::Vec3;

use super::{bars, capture, hud, input, inspector, mouse, orbit, screen};
use crate::frame::Frame;
use crate::load::Reloader;
use crate::play::{Exit, Walker};
use crate::render::Stats;
use crate::scene::Scene;

/// A visitor in a scene, and all that the viewer's keys have chosen. See [the module](super) for an example.
pub struct Session {
    pub(crate) save: capture::Save,
    /// Whether the program owns the keys, the camera and the scene's time. The walker then only holds the camera.
    pub(crate) is_game: bool,
    pub(crate) escape_quits: bool,
    pub(crate) is_quitting: bool,
    pub(crate) is_fullscreen: bool,
    pub(crate) mouse: mouse::MouseSettings,
    pub(crate) walker: Walker,
    /// The point that the camera orbits, in world space. `None` when walking or flying.
    pub(crate) pivot: Option<Vec3>,
    /// Whether a reload has removed the floor under the visitor, who then flies until there is one again.
    pub(crate) needs_floor: bool,
    pub(crate) exit: Option<Exit>,
    /// Scene time, in seconds.
    pub(crate) seconds: f32,
    pub(crate) input: input::Input,
    /// The size to render at. `None` is that of the window.
    pub(crate) resolution: Option<[usize; 2]>,
    /// What is drawn into when the picture cannot go straight to the window's pixels.
    pub(crate) frame: Option<Frame>,
    pub(crate) wants_screenshot: bool,
    pub(crate) stats: Stats,
    pub(crate) screen: screen::Screen,
    /// The time that the last frame took to get from the renderer to the display.
    pub(crate) present_time: Duration,
    pub(crate) hud: hud::Hud,
    pub(crate) inspector: inspector::Inspector,
    pub(crate) bars: Option<bars::Bars>,
    /// Pixels per map unit, if the automap is showing.
    pub(crate) automap_zoom: Option<f32>,
    pub(crate) reloader: Option<Reloader>,
    pub(crate) was_reloaded: bool,
    pub(crate) recording: Option<capture::PathRecorder>,
}

impl Session {
    /// A visitor at the scene's start, in a window of this width and height.
    pub fn new(scene: &Scene, window_size: [usize; 2]) -> Self {
        Self {
            save: capture::save_numbered,
            is_game: false,
            escape_quits: true,
            is_quitting: false,
            is_fullscreen: false,
            mouse: mouse::MouseSettings::default(),
            walker: Walker::new(scene, scene.start()),
            pivot: orbit::first_pivot(scene),
            needs_floor: false,
            exit: None,
            seconds: 0.0,
            input: input::Input::default(),
            resolution: None,
            frame: None,
            wants_screenshot: false,
            stats: Stats::default(),
            screen: screen::Screen::new(window_size, window_size),
            present_time: Duration::ZERO,
            hud: hud::Hud::default(),
            inspector: inspector::Inspector::default(),
            bars: None,
            automap_zoom: None,
            reloader: None,
            was_reloaded: false,
            recording: None,
        }
    }

    /// The size that the scene is rendered at.
    pub(crate) fn frame_size(&self) -> [usize; 2] {
        self.resolution.unwrap_or(self.screen.size().into())
    }

    /// The ray from the eye through the mouse pointer.
    #[cfg(feature = "window")]
    pub(crate) fn pointer_ray(&self, scene: &Scene) -> crate::scene::Ray {
        let point = self.screen.to_frame(self.input.pointer().into());
        scene.pixel_ray(&self.walker.camera(), self.frame_size(), point.into())
    }

    /// Entering game mode closes whatever the viewer's own keys have opened.
    #[cfg(feature = "window")]
    pub(crate) fn set_game_mode(&mut self, is_game: bool) {
        if is_game {
            (self.inspector, self.bars, self.automap_zoom, self.recording) = Default::default();
            (self.pivot, self.exit) = (None, None);
        }
        self.is_game = is_game;
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Session").field("camera", &self.walker.camera()).finish_non_exhaustive()
    }
}
