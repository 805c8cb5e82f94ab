//! `finesine view`: a window to walk in.

use crate::options::Options;
use crate::{Outcome, values};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Fill the screen; F11 does the same
    #[arg(long, help_heading = "Window")]
    fullscreen: bool,
    /// How fast the mouse turns the view
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = values::within(0.01..=100.0), allow_hyphen_values = true, help_heading = "Window")]
    sensitivity: f32,
    /// Look down when the mouse moves forwards
    #[arg(long, help_heading = "Window")]
    invert_look: bool,
}

#[cfg(not(feature = "window"))]
pub fn run(_: &Arguments) -> Outcome {
    Err("this finesine was built without the `window` feature; use `finesine render -o picture.png`".into())
}

#[cfg(feature = "window")]
pub fn run(&Arguments { ref options, fullscreen, sensitivity, invert_look }: &Arguments) -> Outcome {
    let (scene, [width, height]) = (options.scene()?, options.size.unwrap_or([960, 600]));
    let file = options.inputs.last().and_then(|input| input.file_name());
    let title = file.map_or("finesine".into(), |name| format!("{} - finesine", name.display()));
    let (camera, is_lone_model) = (options.camera(&scene), !scene.has_start() && scene.props().count() == 1);
    let mut viewer = finesine::window::Viewer::open_sized(&title, scene, width, height)?;
    viewer.renderer = options.renderer();
    viewer.set_fullscreen(fullscreen);
    viewer.set_mouse_look(sensitivity, invert_look);
    viewer.set_camera(camera);
    if let Some([low, high]) = viewer.scene.bounds().filter(|_| is_lone_model && options.pose.is_none()) {
        viewer.orbit([0, 1, 2].map(|axis| low[axis].midpoint(high[axis])));
    }
    watch(&mut viewer, options.clone());
    while viewer.next_frame()? {
        if let Some(name) = viewer.requested_map() {
            let mut options = options.clone();
            (options.map, options.pose) = (Some(name), None);
            match options.scene() {
                Ok(scene) => {
                    viewer.scene = scene;
                    viewer.set_camera(options.camera(&viewer.scene));
                    watch(&mut viewer, options);
                }
                Err(error) => viewer.say(&error.to_string()),
            }
        }
    }
    Ok(())
}

/// Shows the map's name in the window, and reloads the scene whenever its files change.
#[cfg(feature = "window")]
fn watch(viewer: &mut finesine::window::Viewer, options: Options) {
    let keys = if viewer.scene.map_names().len() > 1 { "   N next map   B previous" } else { "" };
    let title = viewer.scene.map_title().map_or(String::new(), |title| format!(": {title}"));
    viewer.caption = viewer.scene.map_name().map(|name| format!("{name}{title}{keys}")).unwrap_or_default();
    viewer.reload_with(move || options.load());
}
