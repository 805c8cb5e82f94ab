//! [`Viewer`]: the loop that passes a window's events to a [`Session`], and the session's pixels to the window.

use std::fmt;
use std::time::{Duration, Instant};

use super::error::WindowError;
use super::host::Host;
use crate::frame::{Canvas, SizeError};
use crate::load::{self, Reloader};
use crate::play::{Exit, Walker};
use crate::render::{Renderer, Stats};
use crate::scene::{Ray, Scene};
use crate::view::Camera;
use crate::viewer::{Button, Session};

/// Few screens show more than 144 frames a second, so drawing more would waste power.
const SHORTEST_FRAME: Duration = Duration::from_micros(1_000_000 / 144);

/// A window that shows a scene from a first-person camera, which the keyboard and mouse control.
///
/// It uses the digits and A, D, E, F, H, I, M, O, P, R, S, T, V, W, X and Z. The other letters are free for your program.
/// In [game mode](Viewer::set_game_mode), all of them are.
///
/// For profiling, set the environment variable `FINESINE_FRAMES` to a number. The window then draws that many frames
/// with no frame rate limit, and closes.
pub struct Viewer {
    /// The scene that is shown. Change it freely between frames.
    pub scene: Scene,
    /// The renderer that draws the scene.
    pub renderer: Renderer,
    /// Text to show at the top of the window.
    pub caption: String,
    /// Whether the viewer uses clicks: a left one to capture the mouse, and a right one to show the history of a pixel.
    /// The default is `true`. Turn it off to use clicks for something else.
    pub explains_clicks: bool,
    pub(super) session: Session,
    pub(super) host: Host,
    /// How many more frames to draw before closing, if `FINESINE_FRAMES` sets a limit.
    frames_left: Option<u64>,
    /// The earliest time to begin the next frame.
    next_frame_due: Instant,
    /// The time when the session was last updated.
    last_update: Instant,
}

impl Viewer {
    /// Opens a window of 960x600, at the scene's start.
    ///
    /// # Errors
    /// If there is no display that it can use, or on macOS if this is not the main thread.
    pub fn open(title: &str, scene: Scene) -> Result<Self, WindowError> {
        Self::open_sized(title, scene, 960, 600)
    }

    /// Opens a window of the given size, at the scene's start.
    ///
    /// # Errors
    /// As [`Viewer::open`], or if no [`Frame`](crate::Frame) can have that size.
    pub fn open_sized(title: &str, scene: Scene, width: usize, height: usize) -> Result<Self, WindowError> {
        SizeError::check("frame", width, height)?;
        let host = Host::open(title, width, height)?;
        Ok(Self {
            session: Session::new(&scene, [width, height]),
            scene,
            renderer: Renderer::new(),
            caption: String::new(),
            explains_clicks: true,
            host,
            frames_left: frame_limit()?,
            next_frame_due: Instant::now(),
            last_update: Instant::now(),
        })
    }

    /// Shows frames until the window is closed.
    ///
    /// # Errors
    /// As [`Viewer::next_frame`].
    pub fn run(mut self) -> Result<(), WindowError> {
        while self.next_frame()? {}
        Ok(())
    }

    /// Draws and shows a frame, reads the keys and mouse, moves the walker, and advances the scene's time.
    /// Returns `false` once the window is closed or Escape is pressed while the mouse is free.
    ///
    /// # Errors
    /// If the window system refuses the frame.
    pub fn next_frame(&mut self) -> Result<bool, WindowError> {
        self.next_frame_with(|_| {})
    }

    /// As [`Viewer::next_frame`], but `overlay` draws over the window's pixels before they are shown.
    ///
    /// # Errors
    /// If the window system refuses the frame.
    pub fn next_frame_with(&mut self, overlay: impl FnOnce(&mut Canvas)) -> Result<bool, WindowError> {
        self.wait_for_next_frame();
        self.apply_fullscreen();
        self.draw(overlay)?;
        self.update();

        if let Some(frames_left) = &mut self.frames_left {
            *frames_left = frames_left.saturating_sub(1);
        }
        // A screenshot is taken from the next frame, so quitting waits for it.
        if self.session.is_quitting && !self.session.wants_screenshot {
            self.session.is_quitting = false;
            return Ok(false);
        }
        Ok(self.host.is_open() && self.frames_left != Some(0))
    }

    fn wait_for_next_frame(&mut self) {
        let is_profiling = self.frames_left.is_some();
        if !is_profiling {
            std::thread::sleep(self.next_frame_due.saturating_duration_since(Instant::now()));
        }
        self.next_frame_due = Instant::now() + SHORTEST_FRAME;
    }

    /// Makes the window fullscreen or not, as the session wishes. If the system refuses, the wish is taken back.
    fn apply_fullscreen(&mut self) {
        let is_fullscreen = self.session.is_fullscreen;
        if !self.host.set_fullscreen(is_fullscreen) {
            self.session.is_fullscreen = !is_fullscreen;
            self.say("On this system, only the desktop's own key can make a window fullscreen");
        }
    }

    fn draw(&mut self, overlay: impl FnOnce(&mut Canvas)) -> Result<(), WindowError> {
        if self.session.is_game {
            self.scene.fix_palette();
        }
        self.session.present_time = self.host.present(|pixels, width| {
            self.session.draw_with(&self.scene, &mut self.renderer, pixels, width, &self.caption, overlay)
        })?;
        Ok(())
    }

    /// Gives the window's events and the elapsed time to the session, and captures or frees the mouse as it decides.
    fn update(&mut self) {
        let now = Instant::now();
        let seconds = (now - self.last_update).as_secs_f32();
        self.last_update = now;

        self.session.mouse_settings.explains_clicks = self.explains_clicks;
        self.session.update(&mut self.scene, &mut self.renderer, self.host.events(), seconds);
        if !self.host.set_captured(self.session.input.is_mouse_captured()) {
            self.session.refuse_capture();
        }
    }

    /// Calls `load` whenever one of the scene's files is saved, and shows the new scene at the same place and time.
    ///
    /// After an error the old scene keeps running, with the message drawn over it. See [`Reloader`].
    pub fn reload_with(&mut self, load: impl FnMut() -> Result<Scene, load::Error> + Send + 'static) {
        self.session.reloader = Some(Reloader::new(&self.scene, load));
    }

    /// Whether the scene was replaced during the last frame. Ids from the old one are then invalid.
    pub fn was_reloaded(&self) -> bool {
        self.session.was_reloaded
    }

    /// Draws frames of this size and scales them to fit the window. `None`, the default, draws at the window's own size.
    /// A size that no [`Frame`](crate::Frame) can have makes the next frame fail.
    pub fn set_resolution(&mut self, size: Option<[usize; 2]>) {
        self.session.resolution = size;
    }

    /// Shows a message for a few seconds.
    pub fn say(&mut self, message: &str) {
        self.session.hud.show_message(message);
    }

    /// The camera of the next frame.
    pub fn camera(&self) -> Camera {
        self.session.walker.camera()
    }

    /// Puts the walker somewhere else, walking if there is a floor there and flying if not. In game mode, the next
    /// frame is drawn from exactly this camera.
    pub fn set_camera(&mut self, camera: Camera) {
        self.session.walker = Walker::new(&self.scene, camera);
        self.session.pivot = None;
    }

    /// Makes the camera orbit a point in world space, as it does by default when the scene is a single model.
    pub fn orbit(&mut self, pivot: [f32; 3]) {
        self.session.pivot = Some(pivot.into());
    }

    /// Whether a letter or digit was pressed during the last frame. [`Viewer::input`] has the other keys.
    pub fn pressed(&self, key: char) -> bool {
        key.is_ascii_alphanumeric() && self.session.input.pressed(key)
    }

    /// Whether a mouse button was clicked during the last frame. A drag does not count as a click.
    pub fn clicked(&self, button: Button) -> bool {
        self.session.input.clicked(button)
    }

    /// The unit vector from the eye through the mouse pointer, in world space.
    pub fn pointer_direction(&self) -> [f32; 3] {
        self.pointer_ray().direction
    }

    /// The ray from the eye through the mouse pointer, for [`Scene::cast_ray`].
    #[doc(alias = "pick")]
    pub fn pointer_ray(&self) -> Ray {
        self.session.pointer_ray(&self.scene)
    }

    /// The viewer's own walker, which says what it has pressed or entered. In game mode it never moves.
    pub fn walker(&self) -> &Walker {
        &self.session.walker
    }

    /// The exit that the walker took during the last frame, if any.
    pub fn exit(&self) -> Option<Exit> {
        self.session.exit
    }

    /// The map of the WADs to load next, if the walker took an exit or pressed N or B during the last frame.
    pub fn requested_map(&mut self) -> Option<String> {
        self.session.requested_map(&self.scene)
    }

    /// Statistics of the last frame.
    pub fn stats(&self) -> Stats {
        self.session.stats
    }

    /// The seconds of scene time since the window opened. In game mode, it is the sum of [`Input::seconds`](super::Input::seconds).
    pub fn seconds(&self) -> f32 {
        self.session.seconds
    }
}

/// The number of frames that the environment variable `FINESINE_FRAMES` asks for, if it is set.
fn frame_limit() -> Result<Option<u64>, WindowError> {
    let Ok(text) = std::env::var("FINESINE_FRAMES") else { return Ok(None) };
    match text.trim().parse() {
        Ok(count) => Ok(Some(count)),
        Err(_) => Err(WindowError(format!("FINESINE_FRAMES is `{text}`, which is not a number of frames"))),
    }
}

impl fmt::Debug for Viewer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Viewer")
            .field("scene", &self.scene)
            .field("camera", &self.camera())
            .finish_non_exhaustive()
    }
}
