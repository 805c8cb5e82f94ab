//! Shadows on walls and floors.
//!
//! A shadow volume meets a flat surface in a convex polygon, so on the screen its shadow is one too. Each of the volume's
//! planes gives a straight edge. In any one column, the shadow is then a single range of rows.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::Vec3;

use super::setup::Linear;
use crate::light::{PointLights, ShadowVolume};
use crate::math::{Rect, overlap, round_to_pixel};
use crate::view::View;

/// The shadow of one volume on one surface.
#[derive(Clone)]
struct Shadow {
    /// The row of each edge, and whether the shadow is below it.
    edges: [(Linear, bool); 5],
    /// It is empty in any other column.
    columns: Range<usize>,
}

/// The shadows on one surface, within some rectangle of the screen.
#[derive(Clone, Default)]
pub struct SurfaceShadows {
    shadows: Vec<Shadow>,
    /// By a light's number in the frame, which of the shadows are its own. Lights after the last have none.
    by_light: Vec<Range<usize>>,
}

impl SurfaceShadows {
    /// Finds the shadows of some `lights` on the plane with this point and this normal.
    pub fn find(&mut self, view: &View, lights: PointLights, [point, normal]: [Vec3; 2], rect: &Rect) {
        self.shadows.clear();
        self.by_light.clear();
        // A ray that is one unit long along the view axis meets the surface where 1 / depth is `ray · to_inv_depth`.
        let to_inv_depth = normal / normal.dot(point - view.eye);
        for (number, light) in lights.numbered().filter(|_| !rect.is_empty() && to_inv_depth.is_finite()) {
            let project = |volume| project(view, volume, view.eye - light.position, to_inv_depth, rect);
            let first = self.shadows.len();
            self.shadows.extend(lights.volumes_of(light).iter().filter_map(project));
            if self.shadows.len() > first {
                self.by_light.resize(number, 0..0);
                self.by_light.push(first..self.shadows.len());
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shadows.is_empty()
    }

    /// The ranges of rows of column `x` that light number `light` does not reach. Some may be empty.
    #[inline(always)]
    pub fn rows(&self, view: &View, light: usize, x: usize) -> impl Iterator<Item = Range<usize>> {
        let offset = view.column_offset(x);
        let own = &self.shadows[self.by_light.get(light).cloned().unwrap_or_default()];
        own.iter().filter(move |own| own.columns.contains(&x)).map(move |&Shadow { edges, .. }| {
            let [mut top, mut bottom] = [0.0, f32::INFINITY];
            for (edge, is_below) in edges {
                let row = edge.at(offset);
                top = select_unpredictable(is_below & (row > top), row, top);
                bottom = select_unpredictable(!is_below & (row < bottom), row, bottom);
            }
            round_to_pixel(top).into()..round_to_pixel(bottom).into()
        })
    }
}

/// The edges of a volume's shadow. `None` if all of `rect` is outside one of them. `eye` is measured from the light.
#[inline]
fn project(view: &View, volume: &ShadowVolume, eye: Vec3, to_inv_depth: Vec3, rect: &Rect) -> Option<Shadow> {
    let mut edges = [(Linear { middle: 0.0, step: 0.0 }, true); 5];
    for (edge, plane) in edges.iter_mut().zip(volume.planes).filter(|(_, plane)| *plane != glam::Vec4::W) {
        // The hit is at `eye + ray * depth`. Dividing the plane's equation by depth leaves `ray · inwards ≥ 0`.
        let inwards = plane.truncate() + to_inv_depth * plane.dot(eye.extend(1.0));
        // An edge that is vertical on the screen is tilted very slightly, so that it has a row in every column.
        let rise = inwards.z.abs().max(inwards.length() * 1e-6).max(1e-20).copysign(inwards.z);
        let [ahead, sideways] =
            [view.forward, view.right].map(|axis| inwards.dot(axis) * view.focal.y / rise);
        *edge = (Linear { middle: view.centre.y + ahead, step: sideways / view.focal.x }, rise < 0.0);
        let is_outside = |x: usize| overlap(&inner_rows(*edge, view.column_offset(x)), &rect.rows).is_empty();
        if is_outside(rect.columns.start) && is_outside(rect.columns.end - 1) {
            return None;
        }
    }
    let columns = overlap(&columns_between(view, &edges, &rect.rows), &rect.columns);
    (!columns.is_empty()).then_some(Shadow { edges, columns })
}

/// The columns in which every upper edge is above every lower one, with a margin. The ends of `rows` count as edges.
fn columns_between(view: &View, edges: &[(Linear, bool)], rows: &Range<usize>) -> Range<usize> {
    let on_side = |is_upper: bool, row: f32| {
        let own = edges.iter().filter(move |edge| edge.1 == is_upper);
        own.map(|edge| edge.0).chain([Linear { middle: row, step: 0.0 }])
    };
    let [mut left, mut right] = [f32::MIN, f32::MAX];
    for upper in on_side(true, rows.start as f32 - 1.0) {
        for lower in on_side(false, rows.end as f32 + 1.0) {
            let (gap, growth) = (lower.middle - upper.middle + 1.0, lower.step - upper.step);
            if growth > 0.0 {
                left = left.max(-gap / growth);
            } else if growth < 0.0 {
                right = right.min(-gap / growth);
            }
        }
    }
    (left + view.centre.x - 2.0) as usize..(right + view.centre.x + 2.0) as usize
}

/// The rows on the inner side of an edge, in the column with this offset.
#[inline(always)]
fn inner_rows((row, is_below): (Linear, bool), offset: f32) -> Range<usize> {
    let row = round_to_pixel(row.at(offset)).into();
    if is_below { row..usize::MAX } else { 0..row }
}
