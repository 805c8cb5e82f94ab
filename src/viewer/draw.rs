//! One frame of the viewer: the scene, scaled to the window, and the overlays.

use super::hud::Mode;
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
        self.draw_with(scene, renderer, "", (pixels, width), |_| {})
    }

    /// `caption` and `overlay` are the program's own text and drawing.
    pub(crate) fn draw_with(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        caption: &str,
        (pixels, width): (&mut [u32], usize),
        overlay: impl FnOnce(&mut Canvas),
    ) -> Result<(), SizeError> {
        let window_size = [width, SizeError::rows(pixels.len(), width)?];
        let frame = self.draw_scene(scene, renderer, pixels, window_size)?;
        // A screenshot is of the scene alone, unless it is of an X-ray, which needs its legend.
        if !self.inspector.is_showing() && std::mem::take(&mut self.wants_screenshot) {
            let (pixels, width) =
                frame.as_ref().map_or((&*pixels, width), |frame| (frame.pixels(), frame.width));
            self.hud.show_message(&capture::screenshot(pixels, width, self.save));
        }
        self.frame = frame;
        self.draw_overlays(scene, renderer, caption, &mut Canvas::new(pixels, width)?, overlay);
        if std::mem::take(&mut self.wants_screenshot) {
            self.hud.show_message(&capture::screenshot(pixels, width, self.save));
        }
        Ok(())
    }

    /// Renders straight into the window's pixels if it can. Otherwise it scales a frame, and returns that frame.
    fn draw_scene(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        pixels: &mut [u32],
        window_size: [usize; 2],
    ) -> Result<Option<Frame>, SizeError> {
        let (start, camera, size) = (now(), self.walker.camera(), self.resolution.unwrap_or(window_size));
        let mut frame = self.frame.take().filter(|frame| [frame.width, frame.height] == size);
        if size == window_size && !self.inspector.is_split {
            frame = None;
        } else if frame.is_none() {
            frame = Some(Frame::new(size[0], size[1])?);
        }
        renderer.set_timing(self.bars.is_some());
        self.stats = match &mut frame {
            None => renderer.render_into(scene, &camera, pixels, size[0])?,
            Some(frame) if self.inspector.is_split => xray::split(renderer, scene, &camera, frame),
            Some(frame) => renderer.render(scene, &camera, frame),
        };
        let drawn = now();
        self.hud.count_frame(drawn.saturating_sub(start));
        self.screen = Screen::new(size, window_size);
        frame.iter().for_each(|frame| self.screen.show(frame, pixels));
        self.present_time += now().saturating_sub(drawn);
        Ok(frame)
    }

    fn draw_overlays(
        &mut self,
        scene: &Scene,
        renderer: &mut Renderer,
        caption: &str,
        canvas: &mut Canvas,
        overlay: impl FnOnce(&mut Canvas),
    ) {
        let (camera, size) = (self.walker.camera(), self.frame_size());
        if !self.inspector.is_showing() {
            overlay(canvas);
        } else if let Err(error) = self.inspector.show(renderer, scene, &camera, size, canvas) {
            self.hud.show_message(&error.to_string());
        }
        if let Some((zoom, map)) = self.automap_zoom.zip(scene.map.as_ref()) {
            automap::draw(canvas, map, &scene.script, &camera, zoom);
        }
        if let Some(bars) = &mut self.bars {
            bars.add(&self.stats, self.present_time);
            bars.draw(canvas);
        }
        let mode = match (self.pivot, self.walker.is_flying()) {
            _ if self.is_game => Mode::Game,
            _ if self.inspector.is_showing() => Mode::Inspecting,
            (Some(_), _) => Mode::Orbiting,
            (None, true) => Mode::Flying,
            (None, false) => Mode::Walking,
        };
        self.inspector.mark(canvas);
        let story = self.inspector.story.as_ref().map(|(story, _, [_, y])| (story.to_string(), *y));
        self.hud.draw(canvas, size, mode, &self.text_lines(caption, renderer), story);
    }

    /// The program's caption, followed by the viewer's own status lines.
    fn text_lines(&self, caption: &str, renderer: &Renderer) -> String {
        let recorded =
            self.recording.as_ref().map(|path| format!("Recording, {:.0} s   M stop", path.seconds()));
        let switches = if self.is_game { String::new() } else { renderer.switches().to_string() };
        [caption, &switches, self.inspector.hint(), &recorded.unwrap_or_default()].join("\n")
    }
}
