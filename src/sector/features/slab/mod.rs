//! Drawing slabs: bridges, balconies and water.
//!
//! A slab can be in the middle of a column, with something showing both above and below it. So it cannot be cut off a
//! clip window. Its faces are drawn off the screen, by the kernels for walls and floors, and then pass a depth test.
//! So a slab can cross anything, and those kernels need no depth test. The price is overdraw.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`outline`] | Cuts a slab into parts, at the columns of its corners |
//! | [`trapezoid`] | The rows of each part's faces |
//! | [`order`] | Which slab is drawn first |
//! | [`lighting`] | Which sectors light each part |
//! | [`faces`] | Cuts the faces into pieces for the kernels, and leaves out those that are hidden |
//! | [`seams`] | Leaves out the faces between two bodies of water |

mod faces;
mod lighting;
mod order;
mod outline;
mod seams;
mod trapezoid;

use super::subview::Subviews;
use crate::frame::{Compositor, KernelSet, OffscreenColumn, Strip};
use crate::map::MapSlab;
use crate::math::tuned::dispatch;
use crate::math::{Point, Rect, Sphere};
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::{SectorKernels, store_depth};
use crate::sector::pieces::{Pieces, ScreenArea};
use crate::sector::tuned::{DepthUse, apply_depth};
use crate::view::Frustum;
use faces::FaceCutter;
use order::SlabOrder;
use outline::OutlineCutter;
use trapezoid::{SlabPart, Trapezoid};

#[derive(Default)]
pub struct SlabRenderer {
    /// A rectangle around the slabs that the strip may show. It is often empty.
    pub rect: Rect,
    cutter: OutlineCutter,
    face_cutter: FaceCutter,
    trapezoids: Vec<Trapezoid>,
    /// The parts of water that may have a seam, even those that show no face.
    waters: Vec<SlabPart>,
    /// The faces that are being drawn off the screen, as pieces like those that the walk makes.
    faces: Pieces,
    /// The areas that those faces cover.
    areas: Vec<ScreenArea>,
    /// The same areas, column by column.
    columns: Vec<OffscreenColumn>,
}

impl SlabRenderer {
    /// Finds the parts of slabs that a `window` of the strip may show. `pieces` are those of the walk.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &mut Pieces, window: &Rect) {
        self.rect = Rect::default();
        self.trapezoids.clear();
        self.waters.clear();
        if frame.map.slabs.is_empty() {
            return;
        }
        let frustum = Frustum::new(frame.view, window.columns.clone());
        for (index, slab) in frame.map.slabs.iter().enumerate() {
            if frustum.rejects_on_plan(circle_around(slab))
                || frame.is_apart_from(frame.map.islands.of_slab(index))
            {
                continue;
            }
            let may_have_seams = frame.map.waters_beside(index).next().is_some();
            self.cutter.cut(frame, index, window.columns.clone(), |part| {
                self.trapezoids.extend(Trapezoid::outside(frame, &part));
                self.trapezoids.extend(Trapezoid::underside(frame, &part));
                if may_have_seams {
                    self.waters.push(part);
                }
            });
        }

        self.trapezoids.retain(|trapezoid| {
            let mut bounds = trapezoid.screen_bounds(frame);
            bounds.rect = bounds.rect.intersect(window);
            let is_visible = !bounds.rect.is_empty() && !pieces.hides(frame, &bounds);
            if is_visible {
                self.rect = self.rect.clone().merge(bounds.rect);
            }
            is_visible
        });
        if !self.trapezoids.is_empty() {
            self.sort(frame);
            self.face_cutter.rays.find(frame, pieces, self.rect.columns.clone());
        }
    }

    /// Puts the trapezoids in the order in which they are drawn.
    fn sort(&mut self, frame: &SectorFrame) {
        let eye = frame.view.eye.truncate();
        let alike_count = order::count_alike(frame.map);
        for of_slab in self.trapezoids.chunk_by_mut(|a, b| a.part.slab == b.part.slab) {
            let order = SlabOrder::new(frame.map, eye, of_slab[0].part.slab, alike_count);
            for trapezoid in of_slab {
                trapezoid.order = Some(order);
            }
        }
        self.trapezoids.sort_unstable_by_key(|trapezoid| (layer_of(trapezoid), trapezoid.part.columns.start));
    }

    /// Draws the slabs that have been found, through the z-buffer.
    #[inline(never)]
    pub fn draw_slabs(
        &mut self,
        frame: &SectorFrame,
        kernels: &mut SectorKernels,
        compositor: &mut Compositor,
        strip: &mut Strip,
    ) {
        let faces = &mut self.faces;
        for layer in self.trapezoids.chunk_by(|a, b| layer_of(a) == layer_of(b)) {
            let slab = layer[0].part.slab;
            faces.clear(strip.columns.clone());
            self.areas.clear();
            for trapezoid in layer {
                self.face_cutter.add(frame, trapezoid, strip, faces, &mut self.areas);
            }
            if self.areas.is_empty() {
                continue;
            }
            kernels.finish_pieces(frame, faces);

            strip.trace.set_slab(Some(slab));
            let opacity = frame.map.slabs[slab].opacity;
            let offscreen = &mut compositor.begin(strip, opacity, &Rect::default());
            let frame = &SectorFrame { is_true_colour: offscreen.is_true_colour, ..*frame };
            kernels.draw_flats(frame, faces, offscreen);
            kernels.draw_walls(frame, faces, &Subviews::default(), offscreen);
            kernels.draw_lights(frame, faces, opacity, offscreen);
            if opacity.is_opaque() {
                kernels.decals.draw_decals(frame, faces, offscreen);
            }
            if let KernelSet::Tuned(level) = frame.kernels
                && opacity.is_opaque()
                && !frame.map.slabs[slab].is_water()
                && frame.near_limits.is_empty()
            {
                // It has no seams, so its depths need not be stored before they are tested.
                let (indices, colours, _) = compositor.planes();
                let merge = DepthUse::Merge { indices, colours };
                dispatch!(level, simd => apply_depth(simd, frame, faces, &strip.rect(), merge, strip));
                continue;
            }
            store_depth(frame, faces, offscreen, &offscreen.rect());
            for trapezoid in layer {
                seams::erase(frame, trapezoid, &self.waters, offscreen);
            }
            strip.trace.set_slab(None);

            let column =
                |(x, rows)| OffscreenColumn { x, rows, inv_depth: None, near_limit: frame.near_limit(x) };
            for area in &self.areas {
                self.columns.extend(faces.columns(area).map(column));
            }
            compositor.merge(frame.kernels, strip, opacity, &mut self.columns.drain(..));
        }
    }
}

/// A circle of the plan that holds a slab.
fn circle_around(slab: &MapSlab) -> Sphere {
    let [low, high] = slab.bounds.map(|corner| corner.as_vec2() / Point::LATTICE as f32);
    Sphere { centre: low.midpoint(high).extend(0.0), radius: low.distance(high) / 2.0 + 1.0 }
}

/// Trapezoids with equal keys do not overlap on the screen, and are drawn together.
fn layer_of(trapezoid: &Trapezoid) -> impl Ord + use<> {
    (trapezoid.order, trapezoid.part.rank, trapezoid.is_underside)
}
