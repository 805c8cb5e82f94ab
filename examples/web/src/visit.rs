//! The host of the viewer. It does for a page what `src/window` does for a window.

use finesine::load::Error;
use finesine::viewer::{Event, Session};
use finesine::xray::{Switches, View};
use finesine::{Renderer, Scene};
use serde_json::{Map, Value, json};

use crate::browser;
use crate::files::{self, File, Files};
use crate::input::{self, Input};

/// The viewer's text needs a canvas that is at least this wide.
const MIN_WIDTH: usize = 640;
/// The name that messages give to the editor's text.
const EDITED: &str = "scene.toml";

pub struct Visit {
    scene: Scene,
    renderer: Renderer,
    session: Session,
    pixels: Vec<u32>,
    /// The files of the scene that is shown.
    files: Files,
    /// How many of their inputs are WADs that loaded by themselves. Any others are patches that were dropped later.
    base_wads: usize,
    /// The last files and their error, if they did not load. They may do so once a missing one is dropped too.
    failed: Option<(Files, Error)>,
}

impl Default for Visit {
    fn default() -> Self {
        let (mut scene, mut renderer) = (Scene::new(), Renderer::new());
        let mut session = Session::new(&scene, [MIN_WIDTH, 400]);
        session.save_with(browser::save);
        // H hides the viewer's list of keys, since the page has its own.
        let tap = [true, false].map(|is_down| Event::Key('H'.into(), is_down));
        session.update(&mut scene, &mut renderer, tap.into(), 0.0);
        Self {
            scene,
            renderer,
            session,
            pixels: Vec::new(),
            files: Files::default(),
            failed: None,
            base_wads: 0,
        }
    }
}

pub fn choices() -> Value {
    let views = View::ALL.iter().map(|view| json!({ "name": view.name(), "about": view.about() }));
    let switches = Switches::ALL
        .iter()
        .map(|switch| json!({ "name": switch.name, "values": switch.values, "meanings": switch.meanings }));
    json!({ "views": Value::from_iter(views), "switches": Value::from_iter(switches) })
}

impl Visit {
    pub fn open(&mut self, dropped: Vec<File>) -> Value {
        let spare =
            Some(&dropped).filter(|dropped| self.files.are_wads() && files::has_wads(dropped)).cloned();
        let files = match self
            .failed
            .take()
            .filter(|(old, error)| !old.are_wads() && files::are_wanted_by(&dropped, error))
        {
            Some((mut files, _)) => {
                files.add(dropped);
                files
            }
            None if files::are_companions(&dropped) && !self.files.inputs.is_empty() => {
                self.files.add(dropped);
                return self.reload();
            }
            None => Files::new(dropped),
        };
        let loaded = files.load(None);
        match &loaded {
            Ok(_) => (self.base_wads, self.files) = (files.inputs.len(), files),
            Err(_) if files.are_wads() && self.files.are_wads() => {
                return self.open_patches(&files.inputs, spare.unwrap_or_default());
            }
            Err(error) => self.failed = Some((files, error.clone())),
        }
        self.start_in(loaded)
    }

    /// Loads WADs that do not load by themselves over the base WADs that are shown.
    fn open_patches(&mut self, names: &[String], patches: Vec<File>) -> Value {
        let inputs = [&self.files.inputs[..self.base_wads], names].concat();
        let old_inputs = std::mem::replace(&mut self.files.inputs, inputs);
        self.files.add(patches);
        let loaded = self.files.load(None);
        if loaded.is_err() {
            self.files.inputs = old_inputs;
        }
        self.start_in(loaded)
    }

    pub fn edit(&mut self, text: String, mut dropped: Vec<File>, restarts: bool) -> Value {
        dropped.push((EDITED.into(), text.into()));
        self.files.add(dropped);
        self.files.inputs = vec![EDITED.into()];
        if restarts { self.start_in(self.files.load(None)) } else { self.reload() }
    }

    /// Shows a scene from its start. After an error, the old scene stays.
    fn start_in(&mut self, loaded: Result<Scene, Error>) -> Value {
        let outcome = loaded.map(|scene| {
            self.session.restart(&scene);
            self.scene = scene;
        });
        self.describe(outcome)
    }

    fn reload(&mut self) -> Value {
        let map = self.scene.map_name().filter(|_| self.files.are_wads());
        let outcome = self.files.load(map).map(|scene| self.session.reload(&mut self.scene, scene));
        self.describe(outcome)
    }

    fn describe(&self, outcome: Result<(), Error>) -> Value {
        let scene = &self.scene;
        match outcome {
            Ok(()) => json!({
                "inputs": self.files.inputs,
                "warnings": scene.warnings(),
                "maps": scene.map_names(),
                "map": scene.map_name(),
                "title": scene.map_title(),
            }),
            Err(error) => {
                let line = error.line().filter(|_| error.file().as_os_str() == EDITED);
                json!({ "error": error.to_string(), "line": line })
            }
        }
    }

    pub fn frame(&mut self, input: Vec<Input>, seconds: f32, size: [usize; 2]) -> Value {
        let events = input.iter().filter_map(Input::event).collect();
        let chosen_map = input.into_iter().filter_map(|input| self.choose(input)).last();
        self.session.update(&mut self.scene, &mut self.renderer, events, seconds);
        let map = chosen_map.or_else(|| self.session.requested_map(&self.scene));
        let loaded = map.map(|map| self.start_in(self.files.load(Some(&map))));

        let status = self.session.status(&self.scene, &self.renderer);
        let size = status.resolution.unwrap_or(size).map(|side| side.max(1));
        let [width, height] = size.map(|side| side * MIN_WIDTH.div_ceil(size[0]));
        self.pixels.resize(width * height, 0);
        let drawn = self.session.draw(&self.scene, &mut self.renderer, &mut self.pixels, width);
        drawn.expect("the page asks only for sizes that a frame can have");
        browser::present(&mut self.pixels, width);

        let (camera, switches) = (status.camera, Switches::ALL.iter());
        let toggles = status.toggles.iter().map(|&(key, is_on)| (input::code_of(key), is_on.into()));
        json!({
            "pose": [camera.position[0], camera.position[1], camera.position[2], camera.yaw, camera.pitch],
            "capturesMouse": status.captures_mouse,
            "resolution": status.resolution,
            "view": status.view.map(View::name),
            "switches": Map::from_iter(switches.map(|own| (own.name.into(), status.switches.get(own.name).into()))),
            "story": status.story.map(|story| story.to_string()),
            "toggles": Map::from_iter(toggles),
            "loaded": loaded,
        })
    }

    /// Applies a choice from one of the page's menus. If it is that of a map, returns the map's name.
    fn choose(&mut self, input: Input) -> Option<String> {
        match input {
            Input::View { name } => {
                self.session.set_view(View::ALL.iter().copied().find(|view| view.name() == name))
            }
            Input::Switch { name, value } => self
                .renderer
                .switches_mut()
                .set(&name, &value)
                .expect("the page offers only the listed choices"),
            Input::Resolution { size } => self.session.set_resolution(size),
            Input::Restart => self.session.restart(&self.scene),
            Input::Map { name } => return Some(name),
            _ => {}
        }
        None
    }
}
