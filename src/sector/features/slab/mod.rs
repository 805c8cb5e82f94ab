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
//! | [`seams`] | Leaves out the faces between two bodies of water |

mod outline;
mod seams;
mod trapezoid;

use super::subview::Subviews;
use crate::frame::{Compositor, Strip};
use crate::map::{MapSlab, WallNumber};
use crate::math::{Point, Rect, Sphere};
use crate::portal::SectorPair;
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::{SectorKernels, store_depth};
use crate::sector::parts::{Fill, WallPart};
use crate::sector::pieces::{DrawSeg, Pieces, ScreenArea};
use crate::view::Frustum;
use outline::OutlineCutter;
use trapezoid::{SlabEdge, SlabPart, Trapezoid};

#[derive(Default)]
pub struct SlabRenderer {
    /// A rectangle around the slabs that the strip may show. It is often empty.
    pub rect: Rect,
    cutter: OutlineCutter,
    trapezoids: Vec<Trapezoid>,
    /// The parts of water that may have a seam, even those that show no face.
    waters: Vec<SlabPart>,
    /// The faces that are being drawn off the screen, as pieces like those that the walk makes.
    faces: Pieces,
    /// The area that each of those trapezoids covers.
    areas: Vec<ScreenArea>,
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
            if frustum.rejects_on_plan(circle_around(slab)) {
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
                self.areas.push(add_faces(frame, trapezoid, faces));
            }
            faces.finish();

            strip.trace.set_slab(Some(slab));
            let offscreen = &mut compositor.begin(strip, &Rect::default());
            kernels.draw_flats(frame, faces, offscreen);
            kernels.draw_walls(frame, faces, &Subviews::default(), offscreen);
            kernels.draw_lights(frame, faces, offscreen);
            store_depth(frame, faces, offscreen, &offscreen.rect());
            for trapezoid in layer {
                seams::erase(frame, trapezoid, &self.waters, offscreen);
            }
            strip.trace.set_slab(None);

            let columns = self.areas.iter().flat_map(|area| faces.columns(area));
            compositor.merge(frame.kernels, strip, frame.map.slabs[slab].opacity, columns, |_| f32::INFINITY);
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
    (trapezoid.part.slab, trapezoid.part.rank, trapezoid.is_underside)
}

/// Adds a trapezoid's top, side and bottom to `faces`. Returns the area that the three cover.
fn add_faces(frame: &SectorFrame, trapezoid: &Trapezoid, faces: &mut Pieces) -> ScreenArea {
    let map = frame.map;
    let part = &trapezoid.part;
    let columns = part.columns.clone();
    let lists: [_; 4] = std::array::from_fn(|_| faces.add_row_list(columns.len()));
    for (index, x) in columns.clone().enumerate() {
        for (list, row) in lists.into_iter().zip(trapezoid.rows_at(frame, x)) {
            faces.set_row(list, index, row);
        }
    }
    let between = |top: usize, bottom: usize| ScreenArea {
        columns: columns.clone(),
        top: lists[top],
        bottom: lists[bottom],
    };

    let layered = map.slabs[part.slab].sectors;
    let sector = layered.get(map);
    let top = Fill::of_ceiling(map, &sector, part.top);
    let bottom = Fill::of_floor(map, &sector, part.bottom);
    for (face, fill) in [top, side_fill(frame, part), bottom].into_iter().enumerate() {
        let area = between(face, face + 1);
        if faces.columns(&area).any(|(_, rows)| !rows.is_empty()) {
            faces.add(area, fill);
        }
    }
    if let Some(SlabEdge { wall, setup }) = part.near {
        let sectors = SectorPair { front: layered, back: None, zone: None };
        faces.drawsegs.push(DrawSeg { wall, sectors, setup, window: between(1, 2) });
    }
    between(0, 3)
}

/// What shows on a part's near side. A face that a link has cut takes the texture of the slab's far side.
fn side_fill(frame: &SectorFrame, part: &SlabPart) -> Fill {
    let Some(near) = part.near else { return Fill::Gap };
    let is_cut = frame.rays.entry.is_some_and(|entry| entry.id == near.wall);
    let textured_wall = if is_cut { WallNumber::new(part.far.wall.line(), 0) } else { near.wall };
    match frame.map.side(textured_wall).and_then(|side| side.middle) {
        Some(texture) => Fill::Wall(WallPart::Middle, texture),
        None => Fill::Gap,
    }
}
