//! What a host reads from the viewer, and what it can set without a key.

use std::io;

use super::events::Key;
use super::orbit;
use super::session::Session;
use crate::play::Walker;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::view::Camera;
use crate::xray::{Story, Switches, View};

/// What the viewer is doing, for a host to act on or to show in its own buttons. It comes from [`Session::status`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The camera of the next frame.
    pub camera: Camera,
    /// Whether the host should capture the mouse. If it cannot, it reports [`Event::FocusLost`](super::Event::FocusLost).
    pub captures_mouse: bool,
    /// The size that the scene is rendered at. `None` is the size of the window.
    pub resolution: Option<[usize; 2]>,
    /// The debug view that is chosen.
    pub view: Option<View>,
    /// The renderer's switches, with the scene's own choice of `walls`.
    pub switches: Switches,
    /// The history of the pixel that was clicked.
    pub story: Option<Story>,
    /// The keys that turn something on and off, each with whether it is on.
    pub toggles: Vec<(Key, bool)>,
}

impl Session {
    /// What the viewer is doing now.
    pub fn status(&self, scene: &Scene, renderer: &Renderer) -> Status {
        let inspector = &self.inspector;
        Status {
            camera: self.walker.camera(),
            captures_mouse: self.input.is_mouse_captured(),
            resolution: self.resolution,
            view: inspector.view,
            switches: renderer.switches().with_default_walls(scene.settings.has_doom_walls),
            story: inspector.explained.as_ref().map(|explained| explained.story.clone()),
            toggles: vec![
                ('C'.into(), scene.has_256_colours()),
                ('F'.into(), self.walker.is_flying() && self.pivot.is_none()),
                ('I'.into(), inspector.is_split),
                ('M'.into(), self.path_recorder.is_some()),
                ('O'.into(), inspector.is_stepping()),
                ('T'.into(), self.bars.is_some()),
                ('Z'.into(), inspector.is_frozen()),
                (Key::Tab, self.automap_zoom.is_some()),
            ],
        }
    }

    /// Puts the walker at a scene's start. Call it after loading another scene or map.
    pub fn restart(&mut self, scene: &Scene) {
        self.walker = Walker::new(scene, scene.start());
        self.pivot = orbit::first_pivot(scene);
        self.needs_floor = false;
        self.exit = None;
        self.inspector.forget_scene();
    }

    /// Shows a debug view, or with `None` the normal picture. V steps through the same choices.
    pub fn set_view(&mut self, view: Option<View>) {
        self.inspector.set_view(view);
    }

    /// Renders at this size, and scales the frame to fit the window. `None`, the default, is the window's own size.
    pub fn set_resolution(&mut self, size: Option<[usize; 2]>) {
        self.resolution = size;
    }

    /// Sets how screenshots and recorded camera paths are saved. `save` gets a file's extension and its bytes, and
    /// returns its name. By default they go into the current folder.
    pub fn save_with(&mut self, save: fn(&str, &[u8]) -> io::Result<String>) {
        self.save_file = save;
    }
}
