//! The scene, the controls and the function of each week's figure.

use finesine::{Scene, load};
use serde::Serialize;

use crate::drawing::{Drawing, WIDTH};
use crate::{octree, sectors, shapes, whole_frames, worlds};

/// A function that draws a figure's panels, and returns its caption.
pub type DrawFigure = fn(&mut Drawing) -> String;

/// A point that the reader can drag.
#[derive(Serialize)]
pub struct Handle {
    label: &'static str,
    /// The handle's place, in the pixels of the first panel.
    pub at: [f32; 2],
}

#[derive(Serialize)]
pub struct Slider {
    label: &'static str,
    min: i32,
    max: i32,
    pub value: i32,
    /// The names of the values, for a slider that chooses among a few things.
    stops: &'static [&'static str],
}

/// A figure as it starts. Its function finds the handles and the sliders by their order.
pub struct Setup {
    pub scene: Scene,
    pub draw: DrawFigure,
    pub handles: Vec<Handle>,
    pub sliders: Vec<Slider>,
}

impl Setup {
    fn new(scene: Scene, draw: DrawFigure) -> Self {
        Self { scene, draw, handles: Vec::new(), sliders: Vec::new() }
    }

    fn handle(mut self, label: &'static str, at: [f32; 2]) -> Self {
        self.handles.push(Handle { label, at });
        self
    }

    /// Adds the two handles of a camera on a plan.
    fn camera(self, [eye, target]: [[f32; 2]; 2]) -> Self {
        self.handle("Eye", eye).handle("Look at", target)
    }

    fn slider(mut self, label: &'static str, [min, max]: [i32; 2], value: i32) -> Self {
        self.sliders.push(Slider { label, min, max, value, stops: &[] });
        self
    }

    fn choice(mut self, label: &'static str, stops: &'static [&'static str], value: i32) -> Self {
        self.sliders.push(Slider { label, min: 0, max: stops.len() as i32 - 1, value, stops });
        self
    }
}

/// The figure of a week from 1 to 13.
pub fn setup(week: usize) -> Setup {
    const IN_YARD: [[f32; 2]; 2] = [[150.0, 225.0], [158.0, 165.0]];
    const IN_MAZE: [[f32; 2]; 2] = [[50.0, 214.0], [110.0, 196.0]];
    const BEFORE_DOORWAYS: [[f32; 2]; 2] = [[30.0, 140.0], [80.0, 130.0]];
    const IN_CROWD: [[f32; 2]; 2] = [[86.0, 222.0], [130.0, 168.0]];
    const IN_CLOISTER: [[f32; 2]; 2] = [[138.0, 212.0], [164.0, 156.0]];
    match week {
        1 => Setup::new(worlds::yard(), shapes::line)
            .handle("From", [40.0, 200.0])
            .handle("To", [296.0, 88.0])
            .slider("Light of the yard", [0, 255], 160),
        2 => Setup::new(worlds::yard(), sectors::projection)
            .camera(IN_YARD)
            .handle("Urn", [215.0, 150.0])
            .slider("Field of view", [30, 140], 90),
        3 => {
            let columns = [0, WIDTH as i32 - 1];
            Setup::new(worlds::maze(), sectors::grid_ray).camera(IN_MAZE).slider("Column", columns, 170)
        }
        4 => {
            let setup = Setup::new(worlds::maze(), sectors::spans_and_columns);
            setup.camera(IN_MAZE).slider("Progress", [0, 1000], 780)
        }
        5 => {
            let setup = Setup::new(worlds::doorways(), sectors::portal_windows);
            setup.camera(BEFORE_DOORWAYS).slider("Sectors visited", [0, 8], 3)
        }
        6 => Setup::new(worlds::yard(), sectors::sprite).camera(IN_YARD).handle("Sprite", [124.0, 108.0]),
        7 => Setup::new(Scene::new(), shapes::triangles)
            .handle("A", [40.0, 56.0])
            .handle("B", [216.0, 24.0])
            .handle("C", [120.0, 216.0])
            .handle("D", [312.0, 184.0]),
        8 => Setup::new(worlds::checked_quad(), shapes::quad)
            .handle("Left end", [130.0, 165.0])
            .handle("Right end", [250.0, 50.0])
            .choice("Texture", &["affine", "perspective-correct"], 0),
        9 => Setup::new(Scene::new(), shapes::magic_constant)
            .slider("Magic constant", [0x5f00_0000, 0x5f70_0000], 0x5f37_59df)
            .choice("Newton's steps", &["none", "one", "two"], 0),
        10 => {
            let setup = Setup::new(worlds::crowd(), whole_frames::culling);
            setup.camera(IN_CROWD).slider("Field of view", [20, 140], 60)
        }
        11 => Setup::new(worlds::hill(), octree::ray)
            .handle("From", [20.0, 60.0])
            .handle("Towards", [120.0, 100.0])
            .slider("Cubes tested", [0, 60], 60),
        12 => {
            let setup = Setup::new(load::built_in(), whole_frames::kernels);
            setup.camera(IN_CLOISTER).choice("Kernels", &["plain", "tuned"], 1)
        }
        _ => Setup::new(load::built_in(), whole_frames::three_renderers)
            .camera(IN_CLOISTER)
            .choice("Draw", &["rooms", "rooms and meshes", "all three"], 2)
            .choice("Show", &["the picture", "depth", "stages"], 2),
    }
}
