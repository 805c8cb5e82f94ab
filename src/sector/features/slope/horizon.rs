//! The horizon of a sloped plane, which gives the plane's depth at each pixel and its edges on the screen.

use crate::map::Plane;
use crate::math::Point;
use crate::sector::frame::SectorFrame;
use crate::sector::setup::{Linear, WallSetup};

/// The line on the screen at which a sloped plane vanishes.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// The horizon's row in each column.
    pub row: Linear,
    /// The plane's distance below the eye, times the focal length.
    depth_scale: f32,
    /// The reciprocal of that: what each row below the horizon adds to 1 / depth.
    pub growth_per_row: f32,
    /// How far column 0 is to the right of the middle of the frame.
    first_offset: f32,
}

impl Horizon {
    pub const MIN_INV_DEPTH: f32 = 1e-6;

    pub fn new(frame: &SectorFrame, plane: Plane) -> Self {
        let view = frame.view;
        let gradient = frame.map.gradient(plane).as_vec2();
        let eye = frame.rays.eye.as_dvec2() / Point::LATTICE as f64;
        let height = frame.map.height_at(plane, eye) as f32;

        // A level ray is parallel to the plane if it is raised by the gradient in its own direction.
        let rise_ahead = gradient.dot(view.forward.truncate()) * view.focal.y;
        let rise_sideways = gradient.dot(view.right.truncate()) * view.focal.y;
        let row = Linear { middle: view.centre.y - rise_ahead, step: -rise_sideways / view.focal.x };

        let depth_scale = (view.eye.z - height) * view.focal.y;
        let growth_per_row = depth_scale.recip().clamp(-1e6, 1e6);
        Self { row, depth_scale, growth_per_row, first_offset: view.column_offset(0) }
    }

    /// The plane's 1 / depth at pixel `(x, y)`. It is tiny beyond the horizon.
    #[inline(always)]
    pub fn inv_depth_at(&self, x: usize, y: usize) -> f32 {
        let below_horizon = y as i32 as f32 + self.row_0_below_horizon(x);
        (below_horizon * self.growth_per_row).max(Self::MIN_INV_DEPTH)
    }

    /// How far the centre of row 0 is below the horizon, in column `x`.
    #[inline(always)]
    pub fn row_0_below_horizon(&self, x: usize) -> f32 {
        0.5 - self.row.at(x as i32 as f32 + self.first_offset)
    }

    /// Whether the horizon is level, so that each row of the plane has one depth.
    pub fn is_level(&self) -> bool {
        self.row.step == 0.0
    }

    /// How much 1 / depth changes from one column to the next.
    pub fn change_per_column(&self) -> f32 {
        (self.row.step * self.growth_per_row).abs()
    }

    /// The column in which row `y` of the plane has this 1 / depth.
    #[inline(always)]
    pub fn column_at(&self, y: usize, inv_depth: f32) -> f32 {
        let from_middle = y as i32 as f32 + 0.5 - self.row.middle - inv_depth * self.depth_scale;
        from_middle / self.row.step - self.first_offset
    }
}

/// The screen row, in each column, of the edge where a sloped plane meets a wall. The formula is that for a level
/// plane, with the plane's own horizon.
#[cold]
pub fn project_edge(frame: &SectorFrame, setup: &WallSetup, plane: Plane) -> Linear {
    let Horizon { row, depth_scale, .. } = Horizon::new(frame, plane);
    Linear {
        middle: row.middle + depth_scale * setup.inv_depth.middle,
        step: row.step + depth_scale * setup.inv_depth.step,
    }
}
