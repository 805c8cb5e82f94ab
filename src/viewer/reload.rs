//! Swapping in a changed version of the scene, without losing the walker's place.

use std::io::{self, Write};

use super::session::Session;
use super::{animations, orbit};
use crate::load::Reloader;
use crate::play;
use crate::scene::Scene;

impl Session {
    /// Replaces a scene with a changed version of it, and keeps the walker's place and the scene's time.
    pub fn reload(&mut self, scene: &mut Scene, mut reloaded: Scene) {
        let gains_map = !scene.has_sectors() && reloaded.has_sectors();
        if gains_map || !self.walker.is_flying() {
            self.needs_floor = true;
        }
        let message = self.reload_message(&reloaded);
        self.hud.set_error(None);
        self.hud.show_message(&message);

        play::resume(&mut reloaded, scene);
        if self.has_chosen_animation {
            animations::resume(&mut reloaded, scene);
        }
        *scene = reloaded;
        if self.pivot.is_some() {
            self.pivot = orbit::pivot(scene);
        }
        self.walker.set_flying(scene, true);
        self.inspector.explained = None;
        self.inspector.invalidate_cache();
    }

    fn reload_message(&self, reloaded: &Scene) -> String {
        let [x, y, _] = self.walker.camera().position;
        if let Some(warning) = reloaded.warnings().first() {
            format!("Reloaded, but {warning}")
        } else if reloaded.has_sectors() && reloaded.sector_at([x, y]).is_none() {
            "Reloaded, and you are now outside the rooms".into()
        } else {
            "Reloaded".into()
        }
    }

    /// Takes the reloader's new scene or error, if it has one, and lands a walker who is waiting for a floor.
    pub(super) fn poll_reload(&mut self, scene: &mut Scene) {
        let result = self.reloader.as_ref().and_then(Reloader::poll);
        self.was_reloaded = matches!(result, Some(Ok(_)));
        match result {
            Some(Ok(reloaded)) => self.reload(scene, reloaded),
            Some(Err(error)) => {
                let _ = writeln!(io::stderr(), "error: {error}");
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
