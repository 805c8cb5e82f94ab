//! Shadows on walls and floors.
//!
//! A shadow volume meets a flat surface in a convex polygon, so on the screen its shadow is one too. Each of the volume's
//! planes gives a straight edge. In any one column, the shadow is then a single range of rows.

use std::ops::Range;

use glam::Vec3;

use super::setup::Linear;
use crate::light::{PointLight, PointLights, ShadowVolume};
use crate::math::{Rect, greater, lesser, overlap, round_to_pixel};
use crate::view::View;

/// The shadow of one volume on one surface.
#[derive(Clone)]
struct Shadow {
    /// The row of each edge that can limit it. It is below the first `uppers` of them, and above the rest of `count`.
    edges: [Linear; 5],
    uppers: usize,
    count: usize,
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
    /// Finds the shadows of some `lights` on the plane with this point and this normal. Each light's are needed only
    /// within the rectangle that `rect_of` gives for it.
    pub fn find(
        &mut self,
        view: &View,
        lights: PointLights,
        [point, normal]: [Vec3; 2],
        rect_of: impl Fn(&PointLight) -> Rect,
    ) {
        self.shadows.clear();
        self.by_light.clear();
        // A ray that is one unit long along the view axis meets the surface where 1 / depth is `ray · to_inv_depth`.
        let to_inv_depth = normal / normal.dot(point - view.eye);
        for (number, light) in lights.numbered().filter(|_| to_inv_depth.is_finite()) {
            let Some(rect) = &Some(rect_of(light)).filter(|rect| !rect.is_empty()) else { continue };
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
        own.iter().filter(move |own| own.columns.contains(&x)).map(
            #[inline(always)]
            move |own| own.rows(offset),
        )
    }
}

impl Shadow {
    /// Its rows in the column with this offset.
    #[inline(always)]
    fn rows(&self, offset: f32) -> Range<usize> {
        let [mut top, mut bottom] = [0.0, f32::INFINITY];
        self.edges[..self.uppers].iter().for_each(|edge| top = greater(edge.at(offset), top));
        self.edges[self.uppers..self.count].iter().for_each(|edge| bottom = lesser(edge.at(offset), bottom));
        round_to_pixel(top).into()..round_to_pixel(bottom).into()
    }
}

/// The edges of a volume's shadow. `None` if all of `rect` is outside one of them. `eye` is measured from the light.
#[inline]
fn project(view: &View, volume: &ShadowVolume, eye: Vec3, to_inv_depth: Vec3, rect: &Rect) -> Option<Shadow> {
    let mut shadow =
        Shadow { edges: [Linear { middle: 0.0, step: 0.0 }; 5], uppers: 0, count: 0, columns: 0..0 };
    for plane in volume.planes.into_iter().filter(|plane| *plane != glam::Vec4::W) {
        // The hit is at `eye + ray * depth`. Dividing the plane's equation by depth leaves `ray · inwards ≥ 0`.
        let inwards = plane.truncate() + to_inv_depth * plane.dot(eye.extend(1.0));
        // An edge that is vertical on the screen is tilted very slightly, so that it has a row in every column.
        let rise = greater(inwards.z.abs(), greater(inwards.length() * 1e-6, 1e-20)).copysign(inwards.z);
        let [ahead, sideways] =
            [view.forward, view.right].map(|axis| inwards.dot(axis) * view.focal.y / rise);
        let (edge, is_upper) =
            (Linear { middle: view.centre.y + ahead, step: sideways / view.focal.x }, rise < 0.0);
        // These are the rows of the rectangle that are on the inner side of the edge, in its first and last column.
        let inside = [rect.columns.start, rect.columns.end - 1]
            .map(|x| overlap(&inner_rows(edge, is_upper, view.column_offset(x)), &rect.rows));
        if inside.iter().all(Range::is_empty) {
            return None;
        }
        if inside.iter().any(|rows| *rows != rect.rows) {
            shadow.edges[shadow.count] = edge;
            shadow.edges.swap(shadow.count, if is_upper { shadow.uppers } else { shadow.count });
            (shadow.uppers, shadow.count) = (shadow.uppers + usize::from(is_upper), shadow.count + 1);
        }
    }
    let (uppers, lowers) = shadow.edges[..shadow.count].split_at(shadow.uppers);
    shadow.columns = overlap(&columns_between(view, [uppers, lowers], &rect.rows), &rect.columns);
    (!shadow.columns.is_empty()).then_some(shadow)
}

/// The columns in which every upper edge is above every lower one, with a margin. The ends of `rows` count as edges.
fn columns_between(view: &View, [uppers, lowers]: [&[Linear]; 2], rows: &Range<usize>) -> Range<usize> {
    let [top, bottom] =
        [rows.start as f32 - 1.0, rows.end as f32 + 1.0].map(|middle| Linear { middle, step: 0.0 });
    let [mut left, mut right] = [f32::MIN, f32::MAX];
    for upper in uppers.iter().chain([&top]) {
        for lower in lowers.iter().chain([&bottom]) {
            let (gap, growth) = (lower.middle - upper.middle + 1.0, lower.step - upper.step);
            if growth > 0.0 {
                left = greater(-gap / growth, left);
            } else if growth < 0.0 {
                right = lesser(-gap / growth, right);
            }
        }
    }
    (left + view.centre.x - 2.0) as usize..(right + view.centre.x + 2.0) as usize
}

/// The rows on the inner side of an edge, in the column with this offset.
#[inline(always)]
fn inner_rows(row: Linear, is_upper: bool, offset: f32) -> Range<usize> {
    let row = round_to_pixel(row.at(offset)).into();
    if is_upper { row..usize::MAX } else { 0..row }
}
