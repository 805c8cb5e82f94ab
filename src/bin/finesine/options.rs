//! The options that all subcommands share, and the scene, camera and renderer that they make.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use finesine::load::{self, Things};
use finesine::{Camera, Kernels, Light, Playback, Prop, Renderer, Scene, Shading};

use crate::console::{self, Outcome};
use crate::output::has_extension;
use crate::{progress, values};

const THINGS: [(&str, Things); 3] =
    [("none", Things::None), ("scenery", Things::Scenery), ("all", Things::All)];
const SHADINGS: [(&str, Shading); 3] =
    [("gouraud", Shading::Gouraud), ("flat", Shading::Flat), ("wireframe", Shading::Wireframe)];
pub const KERNELS: [(&str, Kernels); 2] = [("plain", Kernels::Plain), ("tuned", Kernels::Tuned)];

#[derive(Args, Clone)]
pub struct SceneOptions {
    /// A scene (.toml), a model (such as .obj, .glb or .vox), or a base WAD and patch WADs, pk3s, zips or folders
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Which map of the WADs [default: the first of the last WAD that has one]
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    pub map: Option<String>,
    /// Which of a map's things to show
    #[arg(long, default_value = "all", value_parser = values::one_of(THINGS), help_heading = "Scene")]
    things: Things,
    /// Add a model; may be given many times
    #[arg(long, value_name = "FILE@X,Y,Z[,YAW[,SCALE]]", value_parser = values::placement, help_heading = "Scene")]
    prop: Vec<values::PropPlacement>,
    /// Show the backs of all meshes' triangles too, as leaves need [default: as the scene and the model say]
    #[arg(long, help_heading = "Scene")]
    two_sided: bool,
    /// Which animation a lone model plays: a name, a number from 0, or `none` [default: its first]
    #[arg(long, value_name = "NAME", help_heading = "Scene")]
    animation: Option<String>,
    /// Give a lone glTF or MD2 the animations of a second file; may be given many times
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    animations_from: Vec<PathBuf>,
    /// The picture that a lone MD2 wears [default: the one that it names, or one beside it]
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    skin: Option<PathBuf>,
    /// Draw far textures and voxels from smaller copies, so that they do not shimmer [default: in a text scene, unless it says no]
    #[arg(long, help_heading = "Scene")]
    mipmaps: bool,
    /// Repeat a lone model N times along each axis
    #[arg(long, value_name = "N,SPACING", value_parser = values::grid, help_heading = "Scene")]
    grid: Option<values::ModelGrid>,

    /// The eye's position, then yaw (counter-clockwise from east) and pitch (upwards) in degrees [default: the
    /// scene's start]
    #[arg(long, value_name = "X,Y,Z,YAW[,PITCH]", value_parser = values::pose, allow_hyphen_values = true, help_heading = "Camera")]
    pub pose: Option<Camera>,
    /// Width and height in pixels [default: 640x400; 960x600 for a window]
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Camera")]
    pub size: Option<[usize; 2]>,
    /// The horizontal field of view [default: 90; 60 for a lone model with no --pose or --path]
    #[arg(long, value_name = "DEGREES", value_parser = values::within(Camera::FOV_RANGE), allow_hyphen_values = true, help_heading = "Camera")]
    fov: Option<f32>,
    /// A pixel's height over its width; 1.2 is a 320x200 monitor
    #[arg(long, value_name = "A", default_value = "1", value_parser = values::within(Camera::PIXEL_ASPECT_RANGE), help_heading = "Camera")]
    pixel_aspect: f32,
    /// The near plane for meshes [default: a 4096th of each mesh's radius]
    #[arg(long, value_name = "D", value_parser = values::within(1e-12..=1e12), allow_hyphen_values = true, help_heading = "Camera")]
    near: Option<f32>,

    /// The direction towards the sun, which shades props
    #[arg(long, value_name = "X,Y,Z", value_parser = values::direction, allow_hyphen_values = true, help_heading = "Light")]
    sun: Option<[f32; 3]>,
    /// The ambient light, from 0 to 1
    #[arg(long, value_name = "A", value_parser = values::within(0.0..=1.0), allow_hyphen_values = true, help_heading = "Light")]
    ambient: Option<f32>,
    /// Add a point light; may be given many times
    #[arg(long, value_name = "X,Y,Z,RADIUS[,BRIGHTNESS]", value_parser = values::light, allow_hyphen_values = true, help_heading = "Light")]
    light: Vec<Light>,
    /// The colour of empty space
    #[arg(long, value_name = "RRGGBB", value_parser = values::colour, help_heading = "Light")]
    background: Option<[u8; 3]>,
    /// The shading of all meshes [default: as the scene says]
    #[arg(long, value_parser = values::one_of(SHADINGS), help_heading = "Light")]
    shading: Option<Shading>,
    /// The strength, from 0 to 1, of the specular highlight on all meshes [default: as the scene says]
    #[arg(long, value_name = "H", value_parser = values::within(0.0..=1.0), help_heading = "Light")]
    highlight: Option<f32>,

    /// Dither each frame to one palette of 256 colours, as for a VGA card [default: for a GIF, or if the scene says so]
    #[arg(long, alias = "colors", value_name = "256", value_parser = values::colour_count, help_heading = "Renderer")]
    colours: Option<u32>,
    /// Threads to draw with [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Renderer::MAX_THREADS as i64), help_heading = "Renderer")]
    threads: Option<u16>,
    /// The inner loops to run; both give the same picture
    #[arg(long, default_value = "tuned", value_parser = values::one_of(KERNELS), help_heading = "Renderer")]
    kernels: Kernels,
    /// Set a switch for a trick or a deliberate fault; may be given many times. `finesine tricks` lists them
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::switch, help_heading = "Renderer")]
    set: Vec<values::SwitchSetting>,
}

impl SceneOptions {
    /// Loads the scene, and prints its warnings.
    pub fn scene(&self) -> Outcome<Scene> {
        let extensions: Vec<&str> = load::model_extensions().collect();
        let is_model = |input: &PathBuf| has_extension(input, &extensions);
        if self.grid.is_some() && !self.inputs.first().is_some_and(is_model) {
            let cause =
                format!("--grid repeats a lone model, so INPUT must be one of .{}", extensions.join(", ."));
            return Err(console::bad_usage(&cause));
        }
        Ok(self.load()?)
    }

    /// Like [`Self::scene`], but without checking that the options are compatible.
    pub fn load(&self) -> Result<Scene, load::Error> {
        let mut loading = load::Options::new().things(self.things);
        if let Some(map) = &self.map {
            loading = loading.map(map);
        }
        if let Some(name) = &self.animation {
            loading = loading.animation(name);
        }
        for path in &self.animations_from {
            loading = loading.animations_from(path);
        }
        if let Some(path) = &self.skin {
            loading = loading.skin(path);
        }

        let spinner = progress::while_loading();
        let mut scene = loading.scene(&self.inputs)?;
        self.repeat_on_grid(&mut scene);
        self.add_props(&mut scene)?;
        self.set_light(&mut scene);
        self.restyle_props(&mut scene);
        if self.mipmaps {
            scene.set_mipmaps(true);
        }
        if self.colours.is_some() {
            scene.set_256_colours(true);
        }
        drop(spinner);

        for warning in scene.warnings() {
            console::say(&format!("warning: {warning}"));
        }
        Ok(scene)
    }

    fn repeat_on_grid(&self, scene: &mut Scene) {
        let Some(values::ModelGrid { count, spacing }) = self.grid else { return };
        let Some(first_prop) = scene.props().next() else { return };
        let model = scene.prop(first_prop).model;
        let animation = scene.playing_animation(first_prop).map(String::from);

        // The first prop stands in cell 0 already.
        for cell in 1..count.pow(3) {
            let x = cell / (count * count);
            let y = cell / count % count;
            let z = cell % count;
            let copy = scene.add_prop(Prop::new(model, [x, y, z].map(|steps| steps as f32 * spacing)));
            if let Some(name) = &animation {
                scene.play_animation(copy, name, Playback::LOOP);
            }
        }
    }

    fn add_props(&self, scene: &mut Scene) -> Result<(), load::Error> {
        let mut models = HashMap::new();
        for values::PropPlacement { file, position, yaw, scale } in &self.prop {
            if !models.contains_key(file) {
                models.insert(file, scene.add_model(load::model(file)?));
            }
            let prop = scene.add_prop(Prop::new(models[file], *position).turned(*yaw).scaled(*scale));
            scene.play_animation(prop, "0", Playback::LOOP);
            if scene.sectors().is_some()
                && *scale == 1.0
                && let Some(suggested) = scene.model(models[file]).suggested_scale()
            {
                let cause = "is in metres, and so is too small to see among rooms";
                console::say(&format!(
                    "warning: {}: {cause}: give it a SCALE of {suggested}",
                    file.display()
                ));
            }
        }
        Ok(())
    }

    fn set_light(&self, scene: &mut Scene) {
        if let Some(direction) = self.sun {
            scene.set_sun(direction);
        }
        if let Some(ambient) = self.ambient {
            scene.set_ambient(ambient);
        }
        if let Some(colour) = self.background {
            scene.set_background(colour);
        }
        for &light in &self.light {
            scene.add_light(light);
        }
    }

    fn restyle_props(&self, scene: &mut Scene) {
        if self.shading.is_none() && self.highlight.is_none() && !self.two_sided {
            return;
        }
        for id in scene.props() {
            let mut prop = scene.prop(id);
            prop.highlight = self.highlight.unwrap_or(prop.highlight);
            prop.shading = self.shading.unwrap_or(prop.shading);
            prop.two_sided |= self.two_sided;
            scene.set_prop(id, prop);
        }
    }

    pub fn size(&self) -> [usize; 2] {
        const DEFAULT_SIZE: [usize; 2] = [640, 400];
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    /// A camera at the same pose, with the field of view, pixel aspect and near plane of the options.
    pub fn with_lens(&self, mut camera: Camera) -> Camera {
        camera.fov = self.fov.unwrap_or(camera.fov);
        camera.pixel_aspect = self.pixel_aspect;
        camera.near = self.near;
        camera
    }

    /// The camera at `--pose`, or at the scene's start, or else at a place that shows the whole scene.
    pub fn camera(&self, scene: &Scene) -> Camera {
        if self.pose.is_some() || scene.has_start() {
            return self.with_lens(self.pose.unwrap_or_else(|| scene.start()));
        }
        // An empty scene starts with the same lens as any other that has no start, and takes no time to frame.
        let camera = self.with_lens(Scene::new().start());
        let [width, height] = self.size();
        scene.framing(&camera, width as f32 / height as f32)
    }

    pub fn renderer(&self) -> Renderer {
        let mut renderer = Renderer::new();
        if let Some(threads) = self.threads {
            renderer.set_threads(threads.into());
        }
        renderer.set_kernels(self.kernels);
        for setting in &self.set {
            setting.apply(&mut renderer);
        }
        renderer
    }

    /// Loads a camera path, and applies [`Self::with_lens`] to each camera.
    pub fn path(&self, file: &Path) -> Outcome<Vec<Camera>> {
        let cameras = load::camera_path(file)?;
        Ok(cameras.into_iter().map(|camera| self.with_lens(camera)).collect())
    }
}
