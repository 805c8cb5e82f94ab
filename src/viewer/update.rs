//! What the viewer does between frames: it handles the keys, moves the walker, and advances time.

use super::bars::Bars;
use super::capture::PathRecorder;
use super::events::{Event, Key};
use super::input::zoom_factor;
use super::session::Session;
use super::{animations, inspector, orbit};
use crate::math::clamp_or;
use crate::play::{self, Controls, Exit, Walker};
use crate::render::Renderer;
use crate::scene::Scene;

/// The longest step of time, in seconds. After a longer pause, the scene does not catch up.
const LONGEST_STEP: f32 = 0.25;

/// The render sizes that R cycles through. `None` is the size of the window.
const RESOLUTIONS: [Option<[usize; 2]>; 3] = [None, Some([320, 200]), Some([640, 400])];

/// The automap's pixels per map unit: at first, at least and at most.
const FIRST_AUTOMAP_ZOOM: f32 = 0.3;
const MIN_AUTOMAP_ZOOM: f32 = 0.01;
const MAX_AUTOMAP_ZOOM: f32 = 8.0;

impl Session {
    /// Handles the `events` since the last call, which was `seconds` ago. The time step is capped at a quarter of a second.
    pub fn update(&mut self, scene: &mut Scene, renderer: &mut Renderer, events: Vec<Event>, seconds: f32) {
        let seconds = clamp_or(seconds, 0.0..=f32::MAX, 0.0);
        self.hud.advance(seconds);
        let seconds = seconds.min(LONGEST_STEP);
        self.input.update(events, seconds);

        let escape_freed_mouse = self.handle_mouse(scene, renderer);
        if self.input.pressed(Key::Escape) && self.escape_quits && !escape_freed_mouse {
            self.is_quitting = true;
        }
        if self.input.pressed(Key::F(11)) {
            self.is_fullscreen = !self.is_fullscreen;
        }

        if self.is_game {
            self.seconds += seconds;
            self.poll_reload(scene);
            return;
        }

        self.handle_xray_keys(scene, renderer);
        self.handle_keys(scene);
        self.poll_reload(scene);
        if let Some(is_on) = self.wants_256_colours
            && is_on != scene.has_256_colours()
        {
            scene.set_256_colours(is_on);
        }
        self.exit = self.advance(scene, seconds);
        if let Some(recorder) = &mut self.path_recorder {
            recorder.follow(self.walker.camera(), seconds);
        }
    }

    fn handle_keys(&mut self, scene: &mut Scene) {
        if self.input.pressed('R') {
            self.resolution = next_resolution(self.resolution);
        }
        if self.input.pressed('C') {
            let is_on = !scene.has_256_colours();
            self.wants_256_colours = Some(is_on);
            self.hud.show_message(if is_on { "256 colours" } else { "True colour" });
        }
        if self.input.pressed('H') || self.input.pressed(Key::F(1)) {
            self.hud.cycle();
        }
        if self.input.pressed(Key::Tab) {
            self.automap_zoom = if self.automap_zoom.is_some() { None } else { Some(FIRST_AUTOMAP_ZOOM) };
        }
        if let Some(zoom) = &mut self.automap_zoom {
            *zoom *= zoom_factor(self.input.zoom());
            *zoom = zoom.clamp(MIN_AUTOMAP_ZOOM, MAX_AUTOMAP_ZOOM);
        }
        if self.input.pressed('F') {
            self.toggle_flying(scene);
        }
        if (self.input.pressed('N') || self.input.pressed('B'))
            && let Some(message) = animations::step(scene, self.input.pressed('N'))
        {
            self.has_chosen_animation = true;
            self.hud.show_message(&message);
        }
        self.wants_screenshot = self.input.pressed('P') || self.input.pressed(Key::F(12));
        if self.input.pressed('M') {
            match self.path_recorder.take() {
                Some(mut recorder) => self.hud.show_message(&recorder.finish()),
                None => self.path_recorder = Some(PathRecorder::start(self.walker.camera(), self.save_file)),
            }
        }
    }

    /// Changes between flying and walking, or in a scene with no map between flying and orbiting.
    fn toggle_flying(&mut self, scene: &Scene) {
        self.pivot = self.pivot.xor(orbit::pivot(scene));
        let was_flying = self.walker.is_flying();
        self.walker.set_flying(scene, !was_flying);
        let failed_to_land = was_flying && self.walker.is_flying();
        if failed_to_land && scene.has_sectors() {
            self.hud.show_message("There is no floor to land on here");
        }
    }

    fn handle_xray_keys(&mut self, scene: &Scene, renderer: &mut Renderer) {
        if !self.input.is_idle() {
            self.inspector.invalidate_cache();
        }
        self.inspector.handle_keys(&self.input);

        let switches = renderer.switches_mut();
        if let Some(message) =
            inspector::handle_switch_keys(&self.input, switches, scene.settings.has_doom_walls)
        {
            self.inspector.explained = None;
            self.hud.show_message(&message);
        }
        if self.input.pressed('T') {
            self.bars = if self.bars.is_some() { None } else { Some(Bars::default()) };
        }
        if self.input.pressed('Z') {
            match self.inspector.toggle_frozen(self.walker.camera()) {
                Some(unfrozen_camera) => self.walker = Walker::new(scene, unfrozen_camera),
                None => self.walker.set_flying(scene, true),
            }
        }
    }

    /// Moves the walker, and advances scene time unless an X-ray has paused it. Returns the exit that was taken, if any.
    fn advance(&mut self, scene: &mut Scene, seconds: f32) -> Option<Exit> {
        let controls = self.input.controls();
        if controls != Controls::default() {
            self.inspector.explained = None;
        }

        // While a debug view is shown, time advances only during input.
        let awaits_input = self.inspector.is_showing() && self.input.is_idle();
        if awaits_input || self.inspector.explained.is_some() || self.inspector.is_stepping() {
            return None;
        }
        let scene_seconds = if self.inspector.is_frozen() { 0.0 } else { seconds };
        self.seconds += scene_seconds;

        if let Some(pivot) = self.pivot {
            play::advance(scene, scene_seconds, None);
            let camera = orbit::step(self.walker.camera(), pivot, &controls, self.input.wheel(), seconds);
            self.walker = Walker::new(scene, camera);
            None
        } else if self.inspector.is_frozen() {
            self.walker.drift(scene, &controls, seconds);
            None
        } else {
            self.walker.step(scene, &controls, seconds)
        }
    }

    /// The map of the WADs to load next, if the last update reached an exit, or N or B was pressed.
    pub fn requested_map(&mut self, scene: &Scene) -> Option<String> {
        if let Some(exit) = self.exit {
            let next_map = play::next_map(scene, exit);
            match next_map {
                Some(name) => self.hud.show_message(&format!("On to {name}")),
                None => self.hud.show_message("That was the last map"),
            }
            return next_map.map(String::from);
        }

        let names = scene.map_names();
        let current_name = scene.map_name()?;
        let current = names.iter().position(|name| name == current_name)?;
        let wanted = if self.input.pressed('N') {
            (current + 1) % names.len()
        } else if self.input.pressed('B') {
            (current + names.len() - 1) % names.len()
        } else {
            return None;
        };
        Some(names[wanted].clone())
    }
}

/// The size after `resolution` in [`RESOLUTIONS`]. After any other, it is the size of the window.
fn next_resolution(resolution: Option<[usize; 2]>) -> Option<[usize; 2]> {
    let current = RESOLUTIONS.iter().position(|&size| size == resolution)?;
    RESOLUTIONS[(current + 1) % RESOLUTIONS.len()]
}
