//! The course's live figures, one for each week. The chapters' still pictures are drawn with this same code.
//!
//! A figure is two panels and a caption. They depend only on its sliders, and on the handles in its first panel.
//! `weeks` says which scene, controls and function each week has, and `drawing` has what those functions share.

mod drawing;
mod octree;
mod plan;
mod sectors;
mod shapes;
mod weeks;
mod whole_frames;
mod worlds;

use finesine::{Frame, Renderer, Scene};

use drawing::{Drawing, WIDTH, YELLOW, blank, circle, positions};
use weeks::{DrawFigure, Handle, Slider};

/// The space between the two panels, in pixels.
const GAP: usize = 8;

pub struct LiveFigure {
    pub week: usize,
    pub handles: Vec<Handle>,
    pub sliders: Vec<Slider>,
    scene: Scene,
    renderer: Renderer,
    draw: DrawFigure,
}

impl LiveFigure {
    /// The figure of a week from 1 to 13.
    pub fn new(week: usize) -> Self {
        let weeks::Setup { scene, draw, handles, sliders } = weeks::setup(week);
        Self { week, handles, sliders, scene, renderer: Renderer::new(), draw }
    }

    /// Moves the handles and the sliders. `None` leaves them where they are.
    pub fn set(&mut self, places: Option<Vec<[f32; 2]>>, values: Option<Vec<i32>>) {
        for (handle, place) in self.handles.iter_mut().zip(places.unwrap_or_default()) {
            handle.at = place;
        }
        for (slider, value) in self.sliders.iter_mut().zip(values.unwrap_or_default()) {
            slider.value = value;
        }
    }

    /// The two panels side by side, with the handles drawn in, for a page that is not live.
    pub fn still(&mut self) -> Frame {
        const HANDLE_RADIUS: f32 = 7.0;
        let (mut frame, _caption) = self.draw();
        for handle in &self.handles {
            circle(&mut frame.canvas(), handle.at.into(), HANDLE_RADIUS, YELLOW);
        }
        frame
    }

    /// The two panels side by side, and the caption.
    pub fn draw(&mut self) -> (Frame, String) {
        let mut drawing = Drawing {
            scene: &mut self.scene,
            renderer: &mut self.renderer,
            handles: self.handles.iter().map(|handle| handle.at.into()).collect(),
            sliders: self.sliders.iter().map(|slider| slider.value).collect(),
            left: blank(WIDTH),
            right: blank(WIDTH),
            is_outside: false,
        };
        let mut caption = (self.draw)(&mut drawing);
        if drawing.is_outside {
            drawing.right = blank(WIDTH);
            caption = "The eye is inside a wall. Drag it back onto the floor.".into();
        }

        let mut both = blank(2 * WIDTH + GAP);
        copy_panel(&drawing.left, &mut both, 0);
        copy_panel(&drawing.right, &mut both, WIDTH + GAP);
        (both, caption)
    }
}

fn copy_panel(panel: &Frame, target: &mut Frame, left: usize) {
    let mut canvas = target.canvas();
    for ([x, y], &colour) in positions().zip(panel.pixels()) {
        canvas.fill([left as i32 + x, y], [1, 1], colour);
    }
}
