//! The host of the viewer. It does for a page what `src/window` does for a window.

use finesine::load::Error;
use finesine::viewer::{Event, Session, Status};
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
    /// How many of the inputs are WADs that loaded by themselves. Any others are patches that were dropped later.
    base_wads: usize,
    failed: Option<FailedDrop>,
}

/// The last files, if they did not load. They may do so once a missing one is dropped too.
struct FailedDrop {
    files: Files,
    error: Error,
}

impl Default for Visit {
    fn default() -> Self {
        let mut scene = Scene::new();
        let mut renderer = Renderer::new();
        let mut session = Session::new(&scene, [MIN_WIDTH, 400]);
        session.save_with(browser::save);

        // H hides the viewer's list of keys, since the page has its own.
        let press = Event::Key('H'.into(), true);
        let release = Event::Key('H'.into(), false);
        session.update(&mut scene, &mut renderer, vec![press, release], 0.0);

        Self {
            scene,
            renderer,
            session,
            pixels: Vec::new(),
            files: Files::default(),
            base_wads: 0,
            failed: None,
        }
    }
}

/// The debug views and the switches, for the page's menus.
pub fn choices() -> Value {
    let mut views = Vec::new();
    for view in View::ALL {
        views.push(json!({ "name": view.name(), "about": view.about() }));
    }
    let mut switches = Vec::new();
    for switch in Switches::ALL {
        switches.push(json!({ "name": switch.name, "values": switch.values, "meanings": switch.meanings }));
    }
    json!({ "views": views, "switches": switches })
}

impl Visit {
    /// Shows dropped files: with the drop that lacked them, with the scene that is shown, or else by themselves.
    pub fn open(&mut self, dropped: Vec<File>) -> Value {
        // WADs that fail by themselves are tried again as patches, which takes a copy.
        let may_be_patches = self.files.are_wads() && files::has_wads(&dropped);
        let patches = if may_be_patches { dropped.clone() } else { Vec::new() };

        let files = if let Some(mut failed) = self.failed.take()
            && !failed.files.are_wads()
            && files::are_wanted_by(&dropped, &failed.error)
        {
            failed.files.add(dropped);
            failed.files
        } else if files::are_companions(&dropped) && !self.files.inputs.is_empty() {
            self.files.add(dropped);
            return self.reload();
        } else {
            Files::new(dropped)
        };

        let loaded = files.load(None);
        match &loaded {
            Ok(_) => {
                self.base_wads = files.inputs.len();
                self.files = files;
            }
            Err(_) if files.are_wads() && self.files.are_wads() => {
                return self.open_patches(&files.inputs, patches);
            }
            Err(error) => self.failed = Some(FailedDrop { files, error: error.clone() }),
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

    /// Shows the editor's text, from its start or from where the walker is.
    pub fn edit(&mut self, text: String, mut dropped: Vec<File>, restarts: bool) -> Value {
        dropped.push((EDITED.into(), text.into()));
        self.files.add(dropped);
        self.files.inputs = vec![EDITED.into()];
        if restarts { self.start_in(self.files.load(None)) } else { self.reload() }
    }

    /// Shows a scene from its start. After an error, the old scene stays.
    fn start_in(&mut self, loaded: Result<Scene, Error>) -> Value {
        match loaded {
            Ok(scene) => {
                self.session.restart(&scene);
                self.scene = scene;
                self.describe_scene()
            }
            Err(error) => describe_error(&error),
        }
    }

    /// Loads the files again, and keeps the walker's place. After an error, the old scene stays.
    fn reload(&mut self) -> Value {
        let map = if self.files.are_wads() { self.scene.map_name() } else { None };
        match self.files.load(map) {
            Ok(scene) => {
                self.session.reload(&mut self.scene, scene);
                self.describe_scene()
            }
            Err(error) => describe_error(&error),
        }
    }

    fn describe_scene(&self) -> Value {
        json!({
            "inputs": self.files.inputs,
            "warnings": self.scene.warnings(),
            "maps": self.scene.map_names(),
            "map": self.scene.map_name(),
            "title": self.scene.map_title(),
        })
    }

    /// Handles the input since the last frame, and draws the next for a picture that has this size on the screen.
    pub fn frame(&mut self, inputs: Vec<Input>, seconds: f32, size: [usize; 2]) -> Value {
        let mut events = Vec::new();
        let mut chosen_map = None;
        for input in inputs {
            match input {
                Input::View { name } => {
                    let view = View::ALL.iter().copied().find(|view| view.name() == name);
                    self.session.set_view(view);
                }
                Input::Switch { name, value } => {
                    let switches = self.renderer.switches_mut();
                    switches.set(&name, &value).expect("the page offers only the listed choices");
                }
                Input::Resolution { size } => self.session.set_resolution(size),
                Input::Restart => self.session.restart(&self.scene),
                Input::Map { name } => chosen_map = Some(name),
                _ => {
                    if let Some(event) = input.event() {
                        events.push(event);
                    }
                }
            }
        }
        self.session.update(&mut self.scene, &mut self.renderer, events, seconds);

        let mut loaded = None;
        if let Some(map) = chosen_map.or_else(|| self.session.requested_map(&self.scene)) {
            loaded = Some(self.start_in(self.files.load(Some(&map))));
        }

        let status = self.session.status(&self.scene, &self.renderer);
        let size = status.resolution.unwrap_or(size);
        let reply = describe_status(&status, loaded);
        self.draw(size);
        reply
    }

    /// Draws a frame and sends it to the page. A narrow one is enlarged by a whole number, to fit the viewer's text.
    fn draw(&mut self, size: [usize; 2]) {
        let [width, height] = size.map(|side| side.max(1));
        let scale = MIN_WIDTH.div_ceil(width);
        let canvas_width = width * scale;
        let canvas_height = height * scale;

        self.pixels.resize(canvas_width * canvas_height, 0);
        let drawn = self.session.draw(&self.scene, &mut self.renderer, &mut self.pixels, canvas_width);
        drawn.expect("the page asks only for sizes that a frame can have");
        browser::present(&mut self.pixels, canvas_width);
    }
}

/// An error has a line only if that is a line of the editor's text.
fn describe_error(error: &Error) -> Value {
    let line = if error.file().as_os_str() == EDITED { error.line() } else { None };
    json!({ "error": error.to_string(), "line": line })
}

/// `loaded` is the outcome of a change of map, if this frame had one.
fn describe_status(status: &Status, loaded: Option<Value>) -> Value {
    let mut switches = Map::new();
    for switch in Switches::ALL {
        switches.insert(switch.name.into(), status.switches.get(switch.name).into());
    }
    let mut toggles = Map::new();
    for &(key, is_on) in &status.toggles {
        toggles.insert(input::code_of(key), is_on.into());
    }
    let [x, y, z] = status.camera.position;
    json!({
        "pose": [x, y, z, status.camera.yaw, status.camera.pitch],
        "capturesMouse": status.captures_mouse,
        "resolution": status.resolution,
        "view": status.view.map(View::name),
        "switches": switches,
        "story": status.story.as_ref().map(|story| story.to_string()),
        "toggles": toggles,
        "loaded": loaded,
    })
}
