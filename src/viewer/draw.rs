//! One frame of the viewer: the scene, scaled to the window, and the overlays.

use super::hud::{self, HudMode};
use super::screen::Screen;
use super::session::Session;
use super::{automap, capture};
use crate::frame::{Canvas, Frame, SizeError};
use crate::probe::now;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::xray;

impl Session {
    /// Draws a frame and the viewer's text into `0x00RRGGBB` pixels, which are rows of this `width` from the top.
    ///
    /// # Errors
    /// If they are not whole rows, or no [`Frame`] can have their size or the [resolution](Self::set_resolution).
    pub fn draw(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        pixels: &mut [u32],
        width: usize,
    ) -> Result<(), SizeError> {
        self.draw_with(scene, renderer, pixels, width, "", |_| {})
    }

    /// `caption` and `overlay` are the program's own text and drawing.
    pub(crate) fn draw_with(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        pixels: &mut [u32],
        width: usize,
        caption: &str,
        overlay: impl FnOnce(&mut Canvas),
    ) -> Result<(), SizeError> {
        let height = SizeError::rows(pixels.len(), width)?;
        self.draw_scene(scene, renderer, pixels, [width, height])?;

        // A screenshot is of the scene alone, unless it is of an X-ray, which needs its legend.
        if self.wants_screenshot && !self.inspector.is_showing() {
            let message = match &self.frame {
                Some(frame) => capture::screenshot(frame.pixels(), frame.width, self.save_file),
                None => capture::screenshot(pixels, width, self.save_file),
            };
            self.hud.show_message(&message);
        }

        let mut canvas = Canvas::new(pixels, width)?;
        self.draw_overlays(scene, renderer, &mut canvas, overlay);
        self.draw_text(renderer, &mut canvas, caption);

        if self.wants_screenshot && self.inspector.is_showing() {
            let message = capture::screenshot(pixels, width, self.save_file);
            self.hud.show_message(&message);
        }
        self.wants_screenshot = false;
        Ok(())
    }

    /// Renders straight into the window's pixels if it can. Otherwise it renders into `self.frame`, and scales that.
    fn draw_scene(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        pixels: &mut [u32],
        window_size: [usize; 2],
    ) -> Result<(), SizeError> {
        let start = now();
        let frame_size = self.resolution.unwrap_or(window_size);
        let [width, height] = frame_size;
        let needs_frame = frame_size != window_size || self.inspector.is_split;
        let has_frame = self.frame.as_ref().is_some_and(|frame| [frame.width, frame.height] == frame_size);
        if !needs_frame {
            self.frame = None;
        } else if !has_frame {
            self.frame = Some(Frame::new(width, height)?);
        }

        let camera = self.walker.camera();
        renderer.set_timing(self.bars.is_some());
        self.stats = match &mut self.frame {
            None => renderer.render_into(scene, &camera, pixels, width)?,
            Some(frame) if self.inspector.is_split => xray::split(renderer, scene, &camera, frame),
            Some(frame) => renderer.render(scene, &camera, frame),
        };
        let rendered = now();
        self.hud.count_frame(rendered.saturating_sub(start));

        self.screen = Screen::new(frame_size, window_size);
        if let Some(frame) = &self.frame {
            self.screen.show(frame, pixels);
        }
        self.present_time += now().saturating_sub(rendered);
        Ok(())
    }

    /// Draws the X-ray or else the program's overlay, and then the automap and the stage timings.
    fn draw_overlays(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        canvas: &mut Canvas,
        overlay: impl FnOnce(&mut Canvas),
    ) {
        let camera = self.walker.camera();
        let frame_size = self.frame_size();
        if !self.inspector.is_showing() {
            overlay(canvas);
        } else if let Err(error) = self.inspector.show(renderer, scene, &camera, frame_size, canvas) {
            self.hud.show_message(&error.to_string());
        }

        if let Some(zoom) = self.automap_zoom
            && scene.has_sectors()
        {
            automap::draw(canvas, scene, &camera, zoom);
        }
        if let Some(bars) = &mut self.bars {
            bars.add(&self.stats, self.present_time);
            bars.draw(canvas);
        }
    }

    /// Draws the head-up display, or in its place the history of a pixel.
    fn draw_text(&self, renderer: &Renderer, canvas: &mut Canvas, caption: &str) {
        if let Some(explained) = &self.inspector.explained {
            explained.mark(canvas);
            hud::draw_story(canvas, &explained.story.to_string(), explained.click.y);
        } else {
            let text = self.caption_with_status(caption, renderer);
            self.hud.draw(canvas, self.frame_size(), self.hud_mode(), &text);
        }
    }

    fn hud_mode(&self) -> HudMode {
        if self.is_game {
            HudMode::Game
        } else if self.inspector.is_showing() {
            HudMode::Inspecting
        } else if self.pivot.is_some() {
            HudMode::Orbiting
        } else if self.walker.is_flying() {
            HudMode::Flying
        } else {
            HudMode::Walking
        }
    }

    /// The program's caption, followed by the viewer's own status lines.
    fn caption_with_status(&self, caption: &str, renderer: &Renderer) -> String {
        let mut lines = vec![caption.to_owned()];
        if !self.is_game {
            lines.push(renderer.switches().to_string());
        }
        lines.push(self.inspector.hint().to_owned());
        if let Some(recorder) = &self.path_recorder {
            lines.push(format!("Recording, {:.0} s   M stop", recorder.seconds()));
        }
        lines.join("\n")
    }
}
