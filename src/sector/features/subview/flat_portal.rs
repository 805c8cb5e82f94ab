//! Flat portals: floors and ceilings through which another part of the map shows. They put one room over another.
//!
//! The second camera is the first, moved by the portal's offset. That may put it anywhere, even inside a wall. So in each
//! column, its walk skips all that is nearer than the place where the window's rays first pass the flat.

use glam::DVec3;

use super::window::WindowDepth;
use super::{NearPlane, Subview, SubviewKind, Subviews};
use crate::frame::{Compositor, OffscreenColumn, Strip};
use crate::map::{FlatPortal, Plane, Slope, Transform};
use crate::math::Rect;
use crate::palette::Opacity;
use crate::portal::Rays;
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::{SectorKernels, store_depth};
use crate::sector::parts::{Fill, FlatPlacement};
use crate::sector::pieces::{FlatPiece, Pieces};
use crate::view::CameraView;

/// A piece of floor or ceiling that is a portal.
pub struct FlatPortalPiece {
    piece: FlatPiece,
    portal: FlatPortal,
}

/// Adds the subviews of the flat portals that show, and takes their pieces out of the flats and the slopes.
pub fn find_flat_portals(frame: &SectorFrame, pieces: &mut Pieces, subviews: &mut Subviews) {
    if frame.map.flat_styles.is_empty() {
        return;
    }
    let mut found = std::mem::take(&mut subviews.flat_pieces);
    for list in [&mut pieces.flats, &mut pieces.slopes] {
        list.retain(|piece| {
            let Some(portal) = portal_in(frame, piece) else { return true };
            found.push(FlatPortalPiece { piece: piece.clone(), portal });
            false
        });
    }
    for FlatPortalPiece { piece, portal } in &found {
        subviews.translucent_flats.add(piece, portal.opacity, pieces);
    }

    // The pieces that have one plane and one offset are seen by one camera.
    while let Some(first) = found.first() {
        let plane = first.piece.visplane.plane;
        let offset = first.portal.offset;
        let shares_camera = |other: &mut FlatPortalPiece| {
            other.piece.visplane.plane == plane && other.portal.offset == offset
        };
        let horizon = Horizon::new(frame, plane);
        for FlatPortalPiece { piece, .. } in found.extract_if(.., shares_camera) {
            for (x, rows) in pieces.columns(&piece.area) {
                subviews.builder.add(x, rows, WindowDepth::of_flat(&horizon, x));
            }
        }
        subviews.add(&subview_of(frame, plane, offset));
    }
    subviews.flat_pieces = found;
}

/// The portal of a piece. It is a plain flat if the second camera would be out of the range of map coordinates.
fn portal_in(frame: &SectorFrame, piece: &FlatPiece) -> Option<FlatPortal> {
    let FlatPlacement::Style(style) = piece.visplane.placement else { return None };
    let portal = frame.map.flat_styles[usize::from(style)].portal?;
    let eye = frame.view.eye.as_dvec3() + portal.offset;
    let is_in_range = eye.truncate().abs().max_element() < Rays::MAX_COORDINATE;
    if is_in_range { Some(portal) } else { None }
}

fn subview_of(frame: &SectorFrame, plane: Plane, offset: DVec3) -> Subview {
    /// The far room is brought nearer by this much, in map units. Its walls then reach a little past the flat, so that
    /// rounding cannot leave a crack between the two.
    const MARGIN: f64 = 1.0 / 32.0;

    let eye = frame.view.eye.as_dvec3();
    let on_flat = eye.with_z(frame.map.height_at(plane, eye.truncate()));
    // This is -1 for a floor, and 1 for a ceiling.
    let through_flat = (on_flat.z - eye.z).signum();
    let near_plane = NearPlane {
        point: on_flat + offset,
        normal: Slope::normal(frame.map.gradient(plane)).as_dvec3() * through_flat,
    };

    let transform = Transform::translation(offset + DVec3::Z * (through_flat * MARGIN));
    let view = CameraView { eye: transform.point(eye).as_vec3(), ..*frame.view };
    let rays = Rays::new(frame.map, &view);
    Subview { kind: SubviewKind::FlatPortal, view, rays, transform, near_plane: Some(near_plane) }
}

/// The flats that still show over their portals, as tinted glass does.
#[derive(Default)]
pub struct TranslucentFlats {
    /// A rectangle around them. It is usually empty.
    pub rect: Rect,
    /// Their areas refer to the rows of the walk.
    list: Vec<(FlatPiece, Opacity)>,
    /// The pieces that are being drawn.
    layer: Pieces,
}

impl TranslucentFlats {
    pub fn clear(&mut self) {
        self.rect = Rect::default();
        self.list.clear();
    }

    fn add(&mut self, piece: &FlatPiece, opacity: Opacity, walk: &Pieces) {
        if opacity.share() > 0.0 {
            self.rect = self.rect.clone().merge(walk.rows_of(&piece.area).bounds());
            self.list.push((piece.clone(), opacity));
        }
    }

    /// Draws the flats off the screen, as a slab's faces are, and leaves them to be blended. Those of one opacity go together.
    #[inline(never)]
    pub fn draw(
        &mut self,
        frame: &SectorFrame,
        walk: &Pieces,
        kernels: &mut SectorKernels,
        compositor: &mut Compositor,
        strip: &mut Strip,
    ) {
        let layer = &mut self.layer;
        while let Some(&(_, opacity)) = self.list.first() {
            layer.clear(strip.columns.clone());
            layer.clip_rows.extend(&walk.clip_rows);
            for (piece, _) in self.list.extract_if(.., |(_, other)| *other == opacity) {
                layer.add(piece.area, Fill::Flat(piece.visplane));
            }

            let offscreen = &mut compositor.begin(strip, opacity, &Rect::default());
            let frame = &SectorFrame { is_true_colour: true, ..*frame };
            kernels.draw_flats(frame, layer, offscreen);
            kernels.draw_lights(frame, layer, opacity, offscreen);
            store_depth(frame, layer, offscreen, &offscreen.rect());

            let column = |(x, rows)| OffscreenColumn { x, rows, inv_depth: None, near_limit: f32::INFINITY };
            let flats = layer.flats.iter().chain(&layer.slopes);
            let columns = &mut flats.flat_map(|flat| layer.columns(&flat.area)).map(column);
            compositor.merge(frame.kernels, strip, opacity, columns);
        }
    }
}
