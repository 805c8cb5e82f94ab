//! The viewer's state between frames. The scene and the renderer are not part of it, because the program owns them.

use std::fmt;
use std::time::Duration;

use glam::Vec3;

use super::bars::Bars;
use super::capture::{self, PathRecorder, SaveFile};
use super::hud::Hud;
use super::input::Input;
use super::inspector::Inspector;
use super::mouse::MouseSettings;
use super::orbit;
use super::screen::Screen;
use crate::frame::Frame;
use crate::load::Reloader;
use crate::play::{Exit, Walker};
use crate::render::Stats;
use crate::scene::Scene;

/// A walker in a scene, and all that the viewer's keys have chosen. See [the module](super) for an example.
pub struct Session {
    /// Whether the program owns the keys, the camera and the scene's time. The walker then only holds the camera.
    pub(crate) is_game: bool,
    /// Whether Escape quits while the mouse is free.
    pub(crate) escape_quits: bool,
    pub(crate) is_quitting: bool,
    pub(crate) is_fullscreen: bool,
    pub(crate) mouse_settings: MouseSettings,
    /// The keyboard and the mouse during the last frame.
    pub(crate) input: Input,

    pub(crate) walker: Walker,
    /// The point that the camera orbits, in world space. `None` when walking or flying.
    pub(crate) pivot: Option<Vec3>,
    /// Whether a reload has removed the floor under the walker, who then flies until there is one again.
    pub(crate) needs_floor: bool,
    /// The exit that the walker took during the last frame.
    pub(crate) exit: Option<Exit>,
    /// Scene time, in seconds.
    pub(crate) seconds: f32,

    /// The size to render at. `None` is the size of the window.
    pub(crate) resolution: Option<[usize; 2]>,
    /// Whether C has turned the 256-colour mode on or off. Once it has, that holds for any scene that is loaded later.
    pub(crate) wants_256_colours: Option<bool>,
    /// Whether N or B has chosen the animation of a lone model. Once one has, that holds after a reload.
    pub(super) has_chosen_animation: bool,
    /// The frame that is drawn into when the picture cannot go straight to the window's pixels.
    pub(crate) frame: Option<Frame>,
    pub(crate) screen: Screen,
    /// The statistics of the last frame.
    pub(crate) stats: Stats,
    /// The time that the last frame took to get from the renderer to the display.
    pub(crate) present_time: Duration,

    pub(crate) hud: Hud,
    pub(crate) inspector: Inspector,
    /// The chart of stage timings, if it is showing.
    pub(crate) bars: Option<Bars>,
    /// The automap's pixels per map unit, if it is showing.
    pub(crate) automap_zoom: Option<f32>,

    /// The watcher of the scene's files, if the program has asked for reloading.
    pub(crate) reloader: Option<Reloader>,
    /// Whether the scene was replaced during the last frame.
    pub(crate) was_reloaded: bool,

    /// The function that saves screenshots and camera paths.
    pub(crate) save_file: SaveFile,
    /// Whether the next frame is to be saved.
    pub(crate) wants_screenshot: bool,
    /// The camera's path, while it is being recorded.
    pub(crate) path_recorder: Option<PathRecorder>,
}

impl Session {
    /// A walker at the scene's start, in a window of this width and height.
    pub fn new(scene: &Scene, window_size: [usize; 2]) -> Self {
        Self {
            is_game: false,
            escape_quits: true,
            is_quitting: false,
            is_fullscreen: false,
            mouse_settings: MouseSettings::default(),
            input: Input::default(),
            walker: Walker::new(scene, scene.start()),
            pivot: orbit::first_pivot(scene),
            needs_floor: false,
            exit: None,
            seconds: 0.0,
            resolution: None,
            wants_256_colours: None,
            has_chosen_animation: false,
            frame: None,
            screen: Screen::new(window_size, window_size),
            stats: Stats::default(),
            present_time: Duration::ZERO,
            hud: Hud::default(),
            inspector: Inspector::default(),
            bars: None,
            automap_zoom: None,
            reloader: None,
            was_reloaded: false,
            save_file: capture::save_numbered,
            wants_screenshot: false,
            path_recorder: None,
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
            self.inspector = Inspector::default();
            self.bars = None;
            self.automap_zoom = None;
            self.path_recorder = None;
            self.pivot = None;
            self.exit = None;
        }
        self.is_game = is_game;
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Session").field("camera", &self.walker.camera()).finish_non_exhaustive()
    }
}
