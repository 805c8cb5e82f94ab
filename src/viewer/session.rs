//! The viewer's state between frames. The scene and the renderer are not part of it, because the program owns them.

use std::time::Duration;

use glam::Vec3;

use super::{bars, capture, hud, input, inspector, mouse, orbit, screen};
use crate::frame::Frame;
use crate::load::Reloader;
use crate::play::{Exit, Walker};
use crate::render::Stats;
use crate::scene::{Ray, Scene};

pub struct Session {
    /// The host's clock. It gives the time since any fixed moment.
    pub clock: fn() -> Duration,
    /// Whether the program owns the keys, the camera and the scene's time. The walker then only holds the camera.
    pub is_game: bool,
    pub escape_quits: bool,
    pub is_quitting: bool,
    pub is_fullscreen: bool,
    pub mouse: mouse::MouseSettings,
    pub walker: Walker,
    /// The point that the camera orbits, in world space. `None` when walking or flying.
    pub pivot: Option<Vec3>,
    /// Whether a reload has removed the floor under the visitor, who then flies until there is one again.
    pub needs_floor: bool,
    pub exit: Option<Exit>,
    /// Scene time, in seconds.
    pub seconds: f32,
    pub input: input::Input,
    /// The size to render at. `None` is that of the window.
    pub resolution: Option<[usize; 2]>,
    /// What is drawn into when the picture cannot go straight to the window's pixels.
    pub frame: Option<Frame>,
    pub wants_screenshot: bool,
    pub stats: Stats,
    pub screen: screen::Screen,
    /// The time that the last frame took to get from the renderer to the display.
    pub present_time: Duration,
    pub hud: hud::Hud,
    pub inspector: inspector::Inspector,
    pub bars: Option<bars::Bars>,
    /// Pixels per map unit, if the automap is showing.
    pub automap_zoom: Option<f32>,
    pub reloader: Option<Reloader>,
    pub was_reloaded: bool,
    pub recording: Option<capture::PathRecorder>,
}

impl Session {
    pub fn new(scene: &Scene, window_size: [usize; 2], clock: fn() -> Duration) -> Self {
        Self {
            clock,
            is_game: false,
            escape_quits: true,
            is_quitting: false,
            is_fullscreen: false,
            mouse: mouse::MouseSettings::default(),
            walker: Walker::new(scene, scene.start()),
            pivot: orbit::pivot(scene).filter(|_| scene.props.len() == 1),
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
    pub fn frame_size(&self) -> [usize; 2] {
        self.resolution.unwrap_or(self.screen.size().into())
    }

    /// The ray from the eye through the mouse pointer.
    pub fn pointer_ray(&self, scene: &Scene) -> Ray {
        let point = self.screen.to_frame(self.input.pointer().into());
        scene.pixel_ray(&self.walker.camera(), self.frame_size(), point.into())
    }

    /// Entering game mode closes whatever the viewer's own keys have opened.
    pub fn set_game_mode(&mut self, is_game: bool) {
        if is_game {
            (self.inspector, self.bars, self.automap_zoom, self.recording) = Default::default();
            (self.pivot, self.exit) = (None, None);
        }
        self.is_game = is_game;
    }
}
