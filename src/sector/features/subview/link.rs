//! The views through mirrors and linked portals.
//!
//! What shows through a link is what a second camera sees from behind the link's exit. Its rays start at that wall.
//!
//! A mirror's camera is not itself mirrored, because every kernel assumes that it is right-handed. So its picture comes
//! out with left and right swapped, and column `x` shows its column `width - 1 - x`.

use std::ops::Range;

use super::window::WindowDepth;
use super::{NearPlane, Subview, SubviewKind, Subviews, view_through};
use crate::map::{Link, Plane, WallNumber};
use crate::math::{Fixed, greater, overlap, round_to_pixel};
use crate::portal::{ProjectedWall, Rays};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::WallPart;
use crate::sector::pieces::Pieces;
use crate::sector::plain::project_edge;
use crate::sector::setup::{Linear, WallSetup};
use crate::view::CameraView;

/// A piece of wall that is a link.
pub struct LinkPiece {
    /// The key of the link.
    link: WallNumber,
    /// The piece's first column.
    left: usize,
    /// An index into [`Pieces::walls`].
    piece: usize,
}

/// Adds the subviews of the links that the walk has met.
pub fn find_links(frame: &SectorFrame, pieces: &Pieces, subviews: &mut Subviews) {
    if frame.map.links.is_empty() {
        return;
    }
    let mut link_pieces = std::mem::take(&mut subviews.link_pieces);
    link_pieces.clear();
    for (piece, wall) in pieces.walls.iter().enumerate() {
        let side = frame.map.side(pieces.drawsegs[wall.drawseg].wall);
        if let (WallPart::Middle, Some(link)) = (wall.part, side.and_then(|side| side.link)) {
            link_pieces.push(LinkPiece { link, left: wall.area.columns.start, piece });
        }
    }
    link_pieces.sort_unstable_by_key(|piece| (piece.link, piece.left));
    for of_link in link_pieces.chunk_by(|a, b| a.link == b.link) {
        add_link(frame, pieces, of_link, subviews);
    }
    subviews.link_pieces = link_pieces;
}

/// Adds a subview for each wall of one link's exit that some of its `link_pieces` look out of.
fn add_link(frame: &SectorFrame, pieces: &Pieces, link_pieces: &[LinkPiece], subviews: &mut Subviews) {
    let map = frame.map;
    let link = &map.links[&link_pieces[0].link];
    let transform = map.transform_through(link);
    let exit = map.exit_of(link);
    let is_mirror = link.is_mirror();
    let view = view_through(frame.view, transform, is_mirror);
    let near_plane = Some(NearPlane { point: exit.middle, normal: exit.normal.extend(0.0) });
    for &wall in &exit.walls {
        let Some(rays) = Rays::out_of(map, &view, exit, wall) else { continue };
        let Some(entry) = rays.entry else { continue };
        let inner_columns = entry.covers(0..view.width);
        if inner_columns.is_empty() {
            continue;
        }
        let inner_frame = SectorFrame { view: &view, rays, ..*frame };
        let Some(opening) = ExitOpening::new(&inner_frame, &entry, exit) else { continue };

        let kind = SubviewKind::Link { exit: wall, is_mirror };
        let subview = Subview { kind, view, rays, transform, near_plane };
        let outer_columns = subview.columns(&inner_columns);
        for link_piece in link_pieces {
            let piece = &pieces.walls[link_piece.piece];
            let setup = &pieces.drawsegs[piece.drawseg].setup;
            let windows = pieces.windows_of(&piece.area);
            for x in overlap(&piece.area.columns, &outer_columns) {
                let rows = overlap(&windows.rows_at(x), &opening.rows_at(&view, subview.column(x)));
                subviews.builder.add(x, rows, WindowDepth::of_wall(setup.inv_depth_at(frame.view, x)));
            }
        }
        subviews.add(&subview);
    }
}

/// The edges on the screen that limit the opening of an exit. A subview's window is no higher than that.
struct ExitOpening {
    /// The ceiling and the floor of the sector in front of the exit.
    ceiling: Linear,
    floor: Linear,
    /// The top and the bottom of the link itself.
    top: Linear,
    bottom: Linear,
}

impl ExitOpening {
    fn new(frame: &SectorFrame, entry: &ProjectedWall, exit: &Link) -> Option<Self> {
        /// A floor or a ceiling that is meant to be in line with the other side's is moved out by this much, so that
        /// rounding cannot leave a row of wall between the two.
        const MARGIN: Fixed = Fixed::from_bits(1 << 12);
        let sector = frame.map.sectors[frame.map.sector_of(entry.id.twin())?];
        let ceiling = Plane { height: sector.ceiling.saturating_add(MARGIN), ..sector.ceiling_plane() };
        let floor = Plane { height: sector.floor.saturating_sub(MARGIN), ..sector.floor_plane() };
        let [bottom, top] = exit.heights.map(Plane::level);
        let setup = WallSetup::steady(frame, entry, 0.0);
        let edge = |plane| project_edge(frame, &setup, plane);
        Some(Self { ceiling: edge(ceiling), floor: edge(floor), top: edge(top), bottom: edge(bottom) })
    }

    #[inline(always)]
    fn rows_at(&self, view: &CameraView, x: usize) -> Range<usize> {
        let offset = view.column_offset(x);
        let top = greater(self.top.at(offset), self.ceiling.at(offset));
        let bottom = -greater(-self.bottom.at(offset), -self.floor.at(offset));
        round_to_pixel(top).into()..round_to_pixel(bottom).into()
    }
}
