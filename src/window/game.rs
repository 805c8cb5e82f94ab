//! The part of [`Viewer`] that a game needs: game mode, input, and the settings of the window and the mouse.

use super::desktop_viewer::Viewer;
use crate::math::clamp_or;
use crate::viewer::input::Input;

impl Viewer {
    /// Gives the keys, the camera and the scene's time to your program, or back to the viewer.
    ///
    /// In game mode the viewer only draws the scene from [its camera](Viewer::set_camera), and gathers
    /// [input](Viewer::input). It shows no text but yours. It keeps two keys: F11 for fullscreen, and Escape, which frees
    /// the mouse or else quits. The next frame [fixes the palette](crate::Scene::fix_palette).
    ///
    /// ```no_run
    /// use finesine::play::Walker;
    /// use finesine::window::{Button, Viewer};
    ///
    /// let mut viewer = Viewer::open("My game", finesine::load::built_in())?;
    /// viewer.set_game_mode(true);
    /// let mut walker = Walker::new(&viewer.scene, viewer.scene.start());
    /// while viewer.next_frame()? {
    ///     let input = viewer.input();
    ///     walker.step(&mut viewer.scene, &input.controls(), input.seconds());
    ///     viewer.set_camera(walker.camera());
    ///     if input.pressed(Button::Left) {
    ///         viewer.scene.fade([255, 255, 255], 0.5, 0.0, 0.2);
    ///     }
    /// }
    /// # Ok::<(), finesine::window::Error>(())
    /// ```
    ///
    /// A game with no walker calls [`play::advance`](crate::play::advance) to let time pass.
    pub fn set_game_mode(&mut self, is_on: bool) {
        self.session.set_game_mode(is_on);
    }

    /// The keyboard and the mouse during the last frame, and that frame's length.
    pub fn input(&self) -> Input {
        self.session.input.clone()
    }

    /// Changes the window's title.
    pub fn set_title(&mut self, title: &str) {
        self.host.set_title(title);
    }

    /// Fills the screen, or goes back to a window, from the next frame on. F11 does the same.
    pub fn set_fullscreen(&mut self, is_on: bool) {
        self.session.is_fullscreen = is_on;
    }

    /// Sets whether a left click captures the mouse. Turning it off frees the mouse, for a menu or a pointing game.
    /// In game mode, the mouse then has no part in [`Input::controls`].
    ///
    /// By default a click does, unless [`Viewer::explains_clicks`] is off outside game mode. Where the system cannot
    /// capture the mouse, the viewer says so once, and dragging turns the view.
    #[doc(alias = "grab", alias = "pointer lock")]
    pub fn set_captures_mouse(&mut self, is_on: bool) {
        self.session.mouse_settings.captures = Some(is_on);
    }

    /// Sets how fast the mouse turns the view, from 0 to 100, and whether moving it forwards looks down.
    ///
    /// At the default of 1, the view turns by a degree for every ten counts of a captured mouse. NaN counts as 1.
    #[doc(alias = "sensitivity", alias = "invert")]
    pub fn set_mouse_look(&mut self, sensitivity: f32, is_inverted: bool) {
        self.session.mouse_settings.sensitivity = clamp_or(sensitivity, 0.0..=100.0, 1.0);
        self.session.mouse_settings.is_inverted = is_inverted;
    }

    /// Sets whether Escape quits while the mouse is free, as it does by default. Turn it off for a menu of your own.
    pub fn set_escape_quits(&mut self, is_on: bool) {
        self.session.escape_quits = is_on;
    }
}
