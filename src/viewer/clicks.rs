//! What a click does: it captures the mouse, or it explains a pixel.

use glam::Vec2;

use super::events::{Button, Key};
use super::inspector::ExplainedPixel;
use super::session::Session;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::xray::Recording;

/// How far one count of a captured mouse turns the view, at a sensitivity of 1.
const DEGREES_PER_COUNT: f32 = 0.1;

impl Session {
    /// Captures or frees the mouse, and explains a pixel if one was clicked. Returns whether Escape freed the mouse.
    pub(super) fn handle_mouse(&mut self, scene: &Scene, renderer: &mut Renderer) -> bool {
        let may_capture = self.may_capture();
        let is_inspecting = self.inspector.explained.is_some() || self.inspector.is_showing();
        let click_captures = may_capture && !is_inspecting;
        self.update_explanation(scene, renderer, click_captures);

        let is_capturing = click_captures && self.input.clicked(Button::Left);
        let is_escaping = self.input.is_mouse_captured() && self.input.pressed(Key::Escape);
        let must_be_free = is_escaping || !may_capture || self.inspector.explained.is_some();
        let mouse = &mut self.input.mouse;
        if must_be_free {
            mouse.is_captured = false;
        } else if is_capturing {
            mouse.is_captured = true;
        }
        mouse.was_just_captured = mouse.awaits_click && mouse.is_captured;
        mouse.awaits_click = click_captures && !mouse.is_captured && !mouse.was_refused;
        mouse.centre = self.screen.size().as_vec2() / 2.0;

        self.input.mouse.degrees_per_unit = self.degrees_per_unit();
        is_escaping
    }

    /// The host calls this if it cannot capture the mouse.
    #[cfg(feature = "window")]
    pub(crate) fn refuse_capture(&mut self) {
        if !self.input.mouse.was_refused {
            self.hud.show_message("This system does not let the mouse be captured, so drag to look round");
        }
        self.input.mouse.is_captured = false;
        self.input.mouse.was_refused = true;
    }

    /// Whether the settings allow the mouse to be captured. An orbit is always steered by dragging.
    fn may_capture(&self) -> bool {
        let by_default = self.is_game || self.mouse_settings.explains_clicks;
        self.mouse_settings.captures.unwrap_or(by_default) && self.pivot.is_none()
    }

    /// How far the view turns to the right and downwards for each unit of the mouse's motion.
    fn degrees_per_unit(&self) -> Vec2 {
        let degrees = if self.input.is_mouse_captured() {
            DEGREES_PER_COUNT
        } else if self.is_game && !self.may_capture() {
            // A pointing game has its own use for drags.
            0.0
        } else {
            // A drag across half of the window turns the view by its whole width.
            let half_width = self.input.mouse.centre.x.max(1.0);
            self.walker.camera().fov / half_width
        };
        let vertical_sign = if self.mouse_settings.is_inverted { -1.0 } else { 1.0 };
        Vec2::new(1.0, vertical_sign) * degrees * self.mouse_settings.sensitivity
    }

    /// A right click explains a pixel, or ends an explanation. A left click explains one if it does not capture the mouse.
    fn update_explanation(&mut self, scene: &Scene, renderer: &mut Renderer, click_captures: bool) {
        let is_left_click = self.input.clicked(Button::Left);
        let is_right_click = self.input.clicked(Button::Right);
        let was_explaining = self.inspector.explained.is_some();
        if let Some(explained) = &self.inspector.explained
            && (is_right_click || explained.camera != self.walker.camera())
        {
            self.inspector.explained = None;
        }

        let is_asked = (is_left_click && !click_captures) || (is_right_click && !was_explaining);
        let may_explain =
            self.mouse_settings.explains_clicks && !self.is_game && !self.inspector.is_stepping();
        if is_asked && may_explain {
            self.explain_pixel_at_pointer(scene, renderer);
        }
    }

    fn explain_pixel_at_pointer(&mut self, scene: &Scene, renderer: &mut Renderer) {
        let camera = self.walker.camera();
        let [width, height] = self.frame_size();
        let recording = match Recording::new(renderer, scene, &camera, width, height) {
            Ok(recording) => recording,
            Err(error) => return self.hud.show_message(&error.to_string()),
        };

        let pointer = Vec2::from(self.input.pointer());
        let pixel = self.screen.to_frame(pointer).floor().as_ivec2();
        // A negative coordinate wraps round to a huge one, which is outside the frame too and so has no story.
        let story = recording.explain(pixel.x as usize, pixel.y as usize);
        self.inspector.explained =
            story.map(|story| ExplainedPixel { story, camera, click: pointer.as_ivec2() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::events::Event;

    #[test]
    fn only_the_click_that_captures_the_mouse_is_reported_as_that() {
        let mut scene = crate::load::built_in();
        let mut renderer = Renderer::new();
        let mut session = Session::new(&scene, [64, 40]);
        let click = vec![Event::Button(Button::Left, true), Event::Button(Button::Left, false)];
        let frames = [(vec![], false), (click.clone(), true), (vec![], false), (click, false)];
        for (events, is_reported) in frames {
            session.update(&mut scene, &mut renderer, events, 0.01);
            assert_eq!(session.input.just_captured(), is_reported);
        }
        assert!(session.input.pressed(Button::Left));
    }
}
