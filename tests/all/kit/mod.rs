//! What `docs/kit.md` describes. `random_scenes/` checks that every way of drawing it gives one picture.

mod canvas;
mod controls;
mod decals;
mod particles;
mod viewmodels;

use finesine::xray::Recording;
use finesine::{Camera, Picture, Renderer, Scene, TextureId};

use crate::support::draw;

/// The eye is in the middle of a [`hall`](crate::support::hall), and looks east.
fn eastwards() -> Camera {
    Camera::new([0.0, 0.0, 41.0], 0.0)
}

fn green_picture() -> Picture {
    Picture::from_fn(8, 8, |_| [0, 255, 0, 255]).unwrap()
}

fn add_green(scene: &mut Scene) -> TextureId {
    scene.add_texture(&green_picture())
}

/// The column and the row of each pixel that is clearly green.
fn green_pixels(scene: &Scene, camera: &Camera) -> Vec<[usize; 2]> {
    let frame = draw(scene, camera);
    let mut found = Vec::new();
    for (index, pixel) in frame.pixels().iter().enumerate() {
        let [_, red, green, blue] = pixel.to_be_bytes();
        if green > 24 && red.max(blue) < green / 3 {
            found.push([index % frame.width(), index / frame.width()]);
        }
    }
    found
}

/// The kind of surface that the X-ray finds at a pixel.
fn kind_at(scene: &Scene, camera: &Camera, [x, y]: [usize; 2]) -> &'static str {
    let recording = Recording::new(&mut Renderer::new(), scene, camera, 160, 100).unwrap();
    recording.explain(x, y).unwrap().winner.unwrap().kind
}
