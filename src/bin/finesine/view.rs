//! `finesine view`: a window to walk in.

#[cfg(feature = "window")]
use finesine::window::Viewer;

use crate::console::Outcome;
use crate::options::SceneOptions;
use crate::values;

#[derive(clap::Args)]
pub struct ViewArguments {
    #[command(flatten)]
    options: SceneOptions,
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
pub fn run(_: &ViewArguments) -> Outcome {
    Err("this finesine was built without the `window` feature; use `finesine render -o picture.png`".into())
}

#[cfg(feature = "window")]
pub fn run(arguments: &ViewArguments) -> Outcome {
    let mut viewer = open_window(arguments)?;
    while viewer.next_frame()? {
        if let Some(name) = viewer.requested_map() {
            change_map(&mut viewer, &arguments.options, name);
        }
    }
    Ok(())
}

#[cfg(feature = "window")]
fn open_window(arguments: &ViewArguments) -> Outcome<Viewer> {
    const DEFAULT_SIZE: [usize; 2] = [960, 600];

    let options = &arguments.options;
    let scene = options.scene()?;
    let camera = options.camera(&scene);
    let is_lone_model = is_lone_model(&scene);
    let [width, height] = options.size.unwrap_or(DEFAULT_SIZE);
    let title = match options.inputs.last().and_then(|input| input.file_name()) {
        Some(file_name) => format!("{} - finesine", file_name.display()),
        None => "finesine".into(),
    };

    let mut viewer = Viewer::open_sized(&title, scene, width, height)?;
    viewer.renderer = options.renderer();
    viewer.set_fullscreen(arguments.fullscreen);
    viewer.set_mouse_look(arguments.sensitivity, arguments.invert_look);
    viewer.set_camera(camera);
    if is_lone_model
        && options.pose.is_none()
        && let Some([low, high]) = viewer.scene.bounds()
    {
        let centre = [0, 1, 2].map(|axis| low[axis].midpoint(high[axis]));
        viewer.orbit(centre);
    }
    watch(&mut viewer, options.clone());
    Ok(viewer)
}

#[cfg(feature = "window")]
fn is_lone_model(scene: &finesine::Scene) -> bool {
    !scene.has_start() && scene.props().count() == 1
}

/// Goes to the start of another map of the same WADs. If that cannot be loaded, the window shows the error.
#[cfg(feature = "window")]
fn change_map(viewer: &mut Viewer, options: &SceneOptions, name: String) {
    let mut options = options.clone();
    options.map = Some(name);
    options.pose = None;
    match options.scene() {
        Ok(scene) => {
            viewer.scene = scene;
            viewer.set_camera(options.camera(&viewer.scene));
            watch(viewer, options);
        }
        Err(error) => viewer.say(&error.to_string()),
    }
}

/// Shows the map's name in the window, and reloads the scene whenever its files change.
#[cfg(feature = "window")]
fn watch(viewer: &mut Viewer, options: SceneOptions) {
    let scene = &viewer.scene;
    let mut caption = scene.map_name().unwrap_or_default().to_string();
    if let Some(title) = scene.map_title() {
        caption += &format!(": {title}");
    }
    if scene.map_names().len() > 1 {
        caption += "   N next map   B previous";
    }
    if is_lone_model(scene)
        && scene.props().any(|prop| scene.model(scene.prop(prop).model).animations().count() > 1)
    {
        caption += "N next animation   B previous";
    }
    viewer.caption = caption;
    viewer.reload_with(move || options.load());
}
