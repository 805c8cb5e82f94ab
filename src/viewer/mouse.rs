//! The settings of the mouse, and whether it is captured.

use glam::Vec2;

/// What the user or the program has chosen for the mouse.
pub struct MouseSettings {
    /// The factor by which the mouse turns the view faster than usual.
    pub sensitivity: f32,
    /// Whether moving the mouse forwards looks down.
    pub is_inverted: bool,
    /// Whether a click captures the mouse. By default it does, unless the program uses clicks in the viewer's own mode.
    pub captures: Option<bool>,
    /// Whether a click can show the history of a pixel.
    pub explains_clicks: bool,
}

impl Default for MouseSettings {
    fn default() -> Self {
        Self { sensitivity: 1.0, is_inverted: false, captures: None, explains_clicks: true }
    }
}

/// What the viewer has decided about the mouse.
#[derive(Clone, Copy, Debug, Default)]
pub struct MouseState {
    pub is_captured: bool,
    /// Whether the next left click will capture the mouse. That click is then not a press.
    pub awaits_click: bool,
    /// Whether that click came in this frame.
    pub was_just_captured: bool,
    /// Whether the system has ever refused to capture the mouse.
    pub was_refused: bool,
    /// The middle of the window, where a captured pointer counts as being.
    pub centre: Vec2,
    /// How far the view turns to the right and downwards for each unit of motion.
    pub degrees_per_unit: Vec2,
}
