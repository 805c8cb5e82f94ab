//! What a click does: it captures the mouse, or it explains a pixel.

use glam::Vec2;

use super::events::{Button, Key};
use super::session::Session;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::xray::Recording;

/// What the user or the program has chosen.
pub struct MouseSettings {
    pub sensitivity: f32,
    pub is_inverted: bool,
    /// Whether a click captures the mouse. By default it does, unless the program uses clicks in the viewer's own mode.
    pub captures: Option<bool>,
    pub explains_clicks: bool,
    /// Whether the system has refused to capture the mouse.
    has_failed: bool,
}

impl Default for MouseSettings {
    fn default() -> Self {
        Self {
            sensitivity: 1.0,
            is_inverted: false,
            captures: None,
            explains_clicks: true,
            has_failed: false,
        }
    }
}

impl Session {
    /// Captures or frees the mouse, and explains a pixel if one was clicked. Returns whether Escape freed the mouse.
    pub(super) fn handle_mouse(&mut self, scene: &Scene, renderer: &mut Renderer) -> bool {
        const DEGREES_PER_COUNT: f32 = 0.1;
        let [left, right] = [Button::Left, Button::Right].map(|button| self.input.clicked(button));
        let (camera, had_story) = (self.walker.camera(), self.inspector.story.is_some());
        let may_capture =
            self.mouse.captures.unwrap_or(self.is_game || self.mouse.explains_clicks) && self.pivot.is_none();
        let left_captures = may_capture && !had_story && !self.inspector.is_showing();

        self.inspector.story.take_if(|story| story.1 != camera || right);
        let asks = (left && !left_captures) || (right && !had_story);
        if asks && self.mouse.explains_clicks && !self.is_game && !self.inspector.is_stepping() {
            self.explain(scene, renderer);
        }
        let is_escaping = self.input.pressed(Key::Escape) && self.input.mouse.is_captured;
        let mouse = &mut self.input.mouse;
        mouse.is_captured = (mouse.is_captured || (left && left_captures))
            && (may_capture && !is_escaping && self.inspector.story.is_none());
        mouse.awaits_click = left_captures && !mouse.is_captured && !self.mouse.has_failed;
        mouse.centre = self.screen.size().as_vec2() / 2.0;
        // A drag across half of the window turns the view by its whole width. A pointing game has its own use for drags.
        let by_drag = if self.is_game && !may_capture { 0.0 } else { camera.fov / mouse.centre.x.max(1.0) };
        let degrees = if mouse.is_captured { DEGREES_PER_COUNT } else { by_drag };
        mouse.degrees_per_unit = Vec2::new(1.0, if self.mouse.is_inverted { -1.0 } else { 1.0 })
            * degrees
            * self.mouse.sensitivity;
        is_escaping
    }

    /// The host calls this if it cannot capture the mouse.
    #[cfg(feature = "window")]
    pub(crate) fn refuse_capture(&mut self) {
        self.input.mouse.is_captured = false;
        if !std::mem::replace(&mut self.mouse.has_failed, true) {
            self.hud.show_message("This system does not let the mouse be captured, so drag to look round");
        }
    }

    fn explain(&mut self, scene: &Scene, renderer: &mut Renderer) {
        let (camera, pointer, [width, height]) =
            (self.walker.camera(), Vec2::from(self.input.pointer()), self.frame_size());
        let [x, y] = self.screen.to_frame(pointer).floor().as_ivec2().to_array().map(|at| at as usize);
        match Recording::new(renderer, scene, &camera, width, height) {
            Ok(recording) => {
                self.inspector.story =
                    recording.explain(x, y).map(|story| (story, camera, pointer.as_ivec2().into()))
            }
            Err(error) => self.hud.show_message(&error.to_string()),
        }
    }
}
