//! An interactive viewer in a `minifb` window. It needs the `window` feature, which is on by default.
//!
//! ```no_run
//! use finesine::window::Viewer;
//!
//! let mut viewer = Viewer::open("My world", finesine::load::built_in())?;
//! while viewer.next_frame()? {
//!     if viewer.pressed('L') {
//!         viewer.scene.set_ambient(1.0);
//!     }
//! }
//! # Ok::<(), finesine::window::Error>(())
//! ```
//!
//! For a game that owns the keys and the camera, see [`Viewer::set_game_mode`].

mod error;
mod game;
mod host;
mod keyboard;
mod system;

use std::fmt;
use std::time::{Duration, Instant};

pub use error::Error;

use crate::frame::{Canvas, SizeError};
use crate::load::{self, Reloader};
use crate::play::{Exit, Walker};
use crate::render::{Renderer, Stats};
use crate::scene::{Ray, Scene};
use crate::view::Camera;
use crate::viewer::Session;
pub use crate::viewer::input::Input;
pub use crate::viewer::{Button, Key};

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
    session: Session,
    host: host::Host,
    frames_left: Option<u64>,
    next_frame_due: Instant,
    last_step: Instant,
}

impl Viewer {
    /// Opens a window of 960x600, at the scene's start.
    ///
    /// # Errors
    /// If there is no display that it can use, or on macOS if this is not the main thread.
    pub fn open(title: &str, scene: Scene) -> Result<Self, Error> {
        Self::open_sized(title, scene, 960, 600)
    }

    /// Opens a window of the given size, at the scene's start.
    ///
    /// # Errors
    /// As [`Viewer::open`], or if no [`Frame`](crate::Frame) can have that size.
    pub fn open_sized(title: &str, scene: Scene, width: usize, height: usize) -> Result<Self, Error> {
        SizeError::check("frame", width, height)?;
        let host = host::Host::open(title, width, height)?;
        let frames = std::env::var("FINESINE_FRAMES").ok().map(|count| {
            let message = format!("FINESINE_FRAMES is `{count}`, which is not a number of frames");
            count.trim().parse().map_err(|_| Error(message))
        });
        Ok(Self {
            session: Session::new(&scene, [width, height]),
            scene,
            renderer: Renderer::new(),
            caption: String::new(),
            explains_clicks: true,
            host,
            frames_left: frames.transpose()?,
            next_frame_due: Instant::now(),
            last_step: Instant::now(),
        })
    }

    /// Shows frames until the window is closed.
    ///
    /// # Errors
    /// As [`Viewer::next_frame`].
    pub fn run(mut self) -> Result<(), Error> {
        while self.next_frame()? {}
        Ok(())
    }

    /// Draws and shows a frame, reads the keys and mouse, moves the visitor, and advances the scene's time.
    /// Returns `false` once the window is closed or Escape is pressed while the mouse is free.
    ///
    /// # Errors
    /// If the window system refuses the frame.
    pub fn next_frame(&mut self) -> Result<bool, Error> {
        self.next_frame_with(|_| {})
    }

    /// As [`Viewer::next_frame`], but `overlay` draws over the window's pixels before they are shown.
    ///
    /// # Errors
    /// If the window system refuses the frame.
    pub fn next_frame_with(&mut self, overlay: impl FnOnce(&mut Canvas)) -> Result<bool, Error> {
        if self.frames_left.is_none() {
            std::thread::sleep(self.next_frame_due.saturating_duration_since(Instant::now()));
        }
        self.next_frame_due = Instant::now() + SHORTEST_FRAME;
        let Self { session, host, scene, renderer, caption, .. } = self;
        if session.is_game {
            scene.fix_palette();
        }
        if !host.set_fullscreen(session.is_fullscreen) {
            session.is_fullscreen ^= true;
            session
                .hud
                .show_message("On this system, only the desktop's own key can make a window fullscreen");
        }
        session.present_time = host.present(|pixels, width| {
            Ok(session.draw_with(scene, renderer, caption, (pixels, width), overlay)?)
        })?;

        let seconds = std::mem::replace(&mut self.last_step, Instant::now()).elapsed().as_secs_f32();
        session.mouse.explains_clicks = self.explains_clicks;
        session.update(scene, renderer, host.events(), seconds);
        if !host.set_captured(session.input.is_mouse_captured()) {
            session.refuse_capture();
        }
        self.frames_left = self.frames_left.map(|count| count.saturating_sub(1));
        // A screenshot is taken from the next frame, so quitting waits for it.
        let is_quitting = !session.wants_screenshot && std::mem::take(&mut session.is_quitting);
        Ok(host.is_open() && !is_quitting && self.frames_left != Some(0))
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

    /// Puts the visitor somewhere else, walking if there is a floor there and flying if not. In game mode, the next
    /// frame is drawn from exactly this camera.
    pub fn set_camera(&mut self, camera: Camera) {
        (self.session.walker, self.session.pivot) = (Walker::new(&self.scene, camera), None);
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

    /// The viewer's own walker, which says what the visitor has pressed or entered. In game mode it never moves.
    pub fn walker(&self) -> &Walker {
        &self.session.walker
    }

    /// The exit that the visitor took during the last frame, if any.
    pub fn exit(&self) -> Option<Exit> {
        self.session.exit
    }

    /// The map of the WADs to load next, if the visitor took an exit or pressed N or B during the last frame.
    pub fn requested_map(&mut self) -> Option<String> {
        self.session.requested_map(&self.scene)
    }

    /// Statistics of the last frame.
    pub fn stats(&self) -> Stats {
        self.session.stats
    }

    /// The seconds of scene time since the window opened. In game mode, it is the sum of [`Input::seconds`].
    pub fn seconds(&self) -> f32 {
        self.session.seconds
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
