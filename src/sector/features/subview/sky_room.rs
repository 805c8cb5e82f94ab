//! Sky rooms: parts of the map that show in place of the sky's picture.
//!
//! The second camera turns with the first, but never moves. So a small room has no parallax, and seems infinitely far away.

use super::window::WindowDepth;
use super::{Subview, SubviewKind, Subviews, view_through};
use crate::map::{SkyRoom, Transform};
use crate::portal::Rays;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, SkyPiece};
use crate::view::CameraView;

/// Adds the subviews of the sky rooms that show, and moves their pieces from the skies to the sky rooms.
pub fn find_sky_rooms(frame: &SectorFrame, pieces: &mut Pieces, subviews: &mut Subviews) {
    while let Some(room) = pieces.skies.iter().find_map(|piece| room_in(frame, piece)) {
        let first = pieces.sky_rooms.len();
        let of_room = pieces.skies.extract_if(.., |piece| room_in(frame, piece) == Some(room));
        pieces.sky_rooms.extend(of_room.map(|piece| piece.area));
        for area in &pieces.sky_rooms[first..] {
            for (x, rows) in pieces.columns(area) {
                subviews.builder.add(x, rows, WindowDepth::OF_SKY);
            }
        }
        subviews.add(&subview_of(frame, room));
    }
}

/// The room that a piece of sky shows. A room never shows inside itself, so its own sky is the picture.
fn room_in(frame: &SectorFrame, piece: &SkyPiece) -> Option<SkyRoom> {
    let room = frame.map.skies[usize::from(piece.number)].room;
    room.filter(|room| !frame.sky_rooms.contains(room))
}

fn subview_of(frame: &SectorFrame, room: SkyRoom) -> Subview {
    let transform = Transform::between(frame.view.eye.as_dvec3(), room.eye.as_dvec3(), room.turn);
    // The transform's own eye is rounded, and would shake as the outer one moves.
    let view = CameraView { eye: room.eye, ..view_through(frame.view, transform, false) };
    let rays = Rays::new(frame.map, &view);
    Subview { kind: SubviewKind::SkyRoom(room), view, rays, transform, near_plane: None }
}
