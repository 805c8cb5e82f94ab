//! What the viewer does between frames: it handles input, swaps in a reloaded scene, and advances time.

use std::io::Write;

use super::events::{Event, Key};
use super::session::Session;
use super::{capture, orbit};
use crate::load::Reloader;
use crate::math::clamp_or;
use crate::play::{self, Exit, Walker};
use crate::render::Renderer;
use crate::scene::Scene;

/// The render sizes that R cycles through. `None` is the window's own.
const RESOLUTIONS: [Option<[usize; 2]>; 3] = [None, Some([320, 200]), Some([640, 400])];

impl Session {
    /// Handles the `events` since the last call, which was `seconds` ago. The time step is capped at a quarter of a second.
    pub fn update(&mut self, scene: &mut Scene, renderer: &mut Renderer, events: Vec<Event>, seconds: f32) {
        let seconds = clamp_or(seconds, 0.0..=f32::MAX, 0.0);
        self.hud.advance(seconds);
        let seconds = seconds.min(0.25);
        self.input.update(events, seconds);
        let is_escape_used = self.handle_mouse(scene, renderer);
        self.is_quitting |= self.input.pressed(Key::Escape) && self.escape_quits && !is_escape_used;
        self.is_fullscreen ^= self.input.pressed(Key::F(11));
        if self.is_game {
            self.seconds += seconds;
            return self.poll_reload(scene);
        }
        self.handle_xray_keys(scene, renderer);
        self.handle_keys(scene);
        self.poll_reload(scene);
        self.exit = self.advance(scene, seconds);
        if let Some(recording) = &mut self.recording {
            recording.follow(self.walker.camera(), seconds);
        }
        if let Some(zoom) = &mut self.automap_zoom {
            *zoom = (*zoom * (self.input.zoom() * 0.2).exp()).clamp(0.01, 8.0);
        }
    }

    fn handle_keys(&mut self, scene: &Scene) {
        if self.input.pressed('R') {
            self.resolution =
                RESOLUTIONS.into_iter().skip_while(|&size| size != self.resolution).nth(1).flatten();
        }
        if self.input.pressed('H') || self.input.pressed(Key::F(1)) {
            self.hud.cycle();
        }
        if self.input.pressed(Key::Tab) {
            self.automap_zoom = self.automap_zoom.xor(Some(0.3));
        }
        if self.input.pressed('F') {
            self.pivot = self.pivot.xor(orbit::pivot(scene));
            let was_flying = self.walker.is_flying();
            self.walker.set_flying(scene, !was_flying);
            if was_flying && self.walker.is_flying() && scene.map.is_some() {
                self.hud.show_message("There is no floor to land on here");
            }
        }
        self.wants_screenshot = self.input.pressed('P') || self.input.pressed(Key::F(12));
        if self.input.pressed('M') {
            match self.recording.take() {
                Some(mut recording) => self.hud.show_message(&recording.finish()),
                None => self.recording = Some(capture::PathRecorder::start(self.walker.camera(), self.save)),
            }
        }
    }

    fn handle_xray_keys(&mut self, scene: &Scene, renderer: &mut Renderer) {
        if !self.input.is_idle() {
            self.inspector.invalidate_cache();
        }
        if let Some(message) =
            self.inspector.handle_keys(&self.input, renderer.switches_mut(), scene.has_doom_walls)
        {
            self.inspector.story = None;
            self.hud.show_message(&message);
        }
        if self.input.pressed('T') {
            self.bars = self.bars.take().xor(Some(Default::default()));
        }
        if self.input.pressed('Z') {
            match self.inspector.toggle_frozen(self.walker.camera()) {
                Some(camera) => self.walker = Walker::new(scene, camera),
                None => self.walker.set_flying(scene, true),
            }
        }
    }

    /// Moves the visitor, and advances scene time unless an X-ray has paused it.
    fn advance(&mut self, scene: &mut Scene, seconds: f32) -> Option<Exit> {
        let controls = self.input.controls();
        if controls != play::Controls::default() {
            self.inspector.story = None;
        }
        // While a debug view is shown, time advances only during input.
        let is_still = self.inspector.story.is_some()
            || self.inspector.is_stepping()
            || (self.inspector.is_showing() && self.input.is_idle());
        let scene_seconds = if is_still || self.inspector.is_frozen() { 0.0 } else { seconds };
        self.seconds += scene_seconds;
        match self.pivot {
            _ if is_still => {}
            Some(pivot) => {
                play::advance(scene, scene_seconds, None);
                let camera = orbit::step(self.walker.camera(), pivot, &controls, self.input.wheel(), seconds);
                self.walker = Walker::new(scene, camera);
            }
            None if self.inspector.is_frozen() => self.walker.drift(scene, &controls, seconds),
            None => return self.walker.step(scene, &controls, seconds),
        }
        None
    }

    /// Replaces a scene with a changed version of it, and keeps the visitor's place and the scene's time.
    pub fn reload(&mut self, scene: &mut Scene, mut reloaded: Scene) {
        self.needs_floor |= !self.walker.is_flying() || (scene.map.is_none() && reloaded.map.is_some());
        self.hud.set_error(None);
        let warning = reloaded.warnings().first().map(|warning| format!("Reloaded, but {warning}"));
        let [x, y, _] = self.walker.camera().position;
        let is_outside = reloaded.map.is_some() && reloaded.sector_at([x, y]).is_none();
        let message = if is_outside { "Reloaded, and you are now outside the rooms" } else { "Reloaded" };
        self.hud.show_message(warning.as_deref().unwrap_or(message));
        play::resume(&mut reloaded, scene);
        *scene = reloaded;
        self.pivot = self.pivot.and_then(|_| orbit::pivot(scene));
        self.walker.set_flying(scene, true);
        self.inspector.story = None;
        self.inspector.invalidate_cache();
    }

    /// The map of the WADs to load next, if the last update reached an exit, or N or B was pressed.
    pub fn requested_map(&mut self, scene: &Scene) -> Option<String> {
        if let Some(exit) = self.exit {
            let next = play::next_map(scene, exit).map(String::from);
            let message =
                next.as_ref().map_or("That was the last map".into(), |name| format!("On to {name}"));
            self.hud.show_message(&message);
            return next;
        }
        let names = scene.map_names();
        let current = names.iter().position(|name| Some(name.as_str()) == scene.map_name())?;
        let step =
            [('N', 1), ('B', names.len() - 1)].into_iter().find(|&(key, _)| self.input.pressed(key))?.1;
        Some(names[(current + step) % names.len()].clone())
    }

    fn poll_reload(&mut self, scene: &mut Scene) {
        let result = self.reloader.as_ref().and_then(Reloader::poll);
        self.was_reloaded = matches!(result, Some(Ok(_)));
        match result {
            Some(Ok(reloaded)) => self.reload(scene, reloaded),
            Some(Err(error)) => {
                let _ = writeln!(std::io::stderr(), "error: {error}");
                self.hud.set_error(Some(error.to_string()));
            }
            None => {}
        }
        if self.needs_floor {
            self.walker.set_flying(scene, false);
            self.needs_floor = self.walker.is_flying();
        }
    }
}
