//! Finding subviews: the views through mirrors and linked portals.
//!
//! What shows through a link is what a second camera sees from behind the link's exit. The walk treats a link as a solid
//! wall. The rows of that wall then become the clip windows that the second camera's walk starts with.
//!
//! A mirror's camera is not itself mirrored, because every kernel assumes that it is right-handed. So its picture comes
//! out with left and right swapped, and column `x` shows its column `width - 1 - x`.
//!
//! `render/subview.rs` draws what is found here.

use std::ops::Range;

use super::SectorRenderer;
use super::frame::SectorFrame;
use super::plain::cut_at;
use super::setup::WallSetup;
use super::slope::project_edge;
use crate::frame::{KernelSet, Strip};
use crate::map::{Link, Plane, Transform, WallId};
use crate::math::{Angle, Fixed, Rect, overlap};
use crate::portal::{Fill, Rays, WallPart};
use crate::view::View;

/// The view through one link, and out of one wall of its exit.
#[derive(Clone)]
pub struct Subview {
    pub view: View,
    pub rays: Rays,
    /// The wall that its rays come out of.
    pub exit: WallId,
    pub transform: Transform,
    pub is_mirror: bool,
    /// The bounding rectangle of its windows, in the outer view.
    pub rect: Rect,
}

impl Subview {
    /// Converts a column of the outer view to one of this view, or back.
    #[inline(always)]
    pub fn column(&self, x: usize) -> usize {
        if self.is_mirror { self.view.width - 1 - x } else { x }
    }

    pub fn columns(&self, columns: &Range<usize>) -> Range<usize> {
        if self.is_mirror {
            self.view.width - columns.end..self.view.width - columns.start
        } else {
            columns.clone()
        }
    }
}

/// The part of a link that one column shows. A link closes its column, so a column has at most one.
#[derive(Clone)]
pub struct LinkColumn {
    pub x: usize,
    pub rows: Range<usize>,
    /// 1 / depth of the link's wall.
    pub inv_depth: f32,
    /// The key of the link.
    link: WallId,
    /// An index into [`Subviews::list`]. Where it is `None`, the wall shows.
    subview: Option<usize>,
}

/// The subviews of one strip of one view.
#[derive(Default)]
pub struct Subviews {
    pub list: Vec<Subview>,
    /// In order of subview, and then of column.
    columns: Vec<LinkColumn>,
}

impl Subviews {
    /// Each subview with the columns that show it.
    pub fn iter(&self) -> impl Iterator<Item = (&Subview, &[LinkColumn])> {
        self.list.iter().zip(self.columns.chunk_by(|a, b| a.subview == b.subview))
    }

    /// Adds the subviews for the `columns` of one link, which are in order.
    fn add(list: &mut Vec<Subview>, frame: &SectorFrame, link: &Link, columns: &mut [LinkColumn]) {
        let (map, transform, exit) = (frame.map, frame.map.transform_through(link), frame.map.exit_of(link));
        let View { eye, yaw, forward, .. } = *frame.view;
        let (forward, turn) = (transform.direction(forward), transform.turn());
        let yaw: Angle = if link.is_mirror() { turn - yaw } else { turn + yaw };
        let eye = transform.point(eye.as_dvec3()).as_vec3();
        let view = View { eye, yaw, forward, right: forward.cross(frame.view.up), ..*frame.view };
        for &wall in &exit.walls {
            let Some((rays, side)) = Rays::out_of(map, &view, exit, wall).zip(map.side(wall)) else {
                continue;
            };
            let Some(entry) = rays.entry.filter(|entry| !entry.covers(0..view.width).is_empty()) else {
                continue;
            };
            let mut subview = Subview {
                view,
                rays,
                exit: wall,
                transform,
                is_mirror: link.is_mirror(),
                rect: Rect::default(),
            };

            // The window is only as high as the opening of the exit. A floor or a ceiling that is meant to be in line with
            // this side's is moved out a little, so that rounding cannot leave a row of wall between the two.
            let (inner, room) = (SectorFrame { view: &view, rays, ..*frame }, map.sectors[side.sector]);
            let (setup, margin) = (WallSetup::steady(&inner, &entry, 0.0), Fixed::ONE / 16);
            let edge = |plane: Plane, by| {
                project_edge(&inner, &setup, Plane { height: plane.height.saturating_add(by), ..plane })
            };
            let [floor, ceiling] = [edge(room.floor_plane(), -margin), edge(room.ceiling_plane(), margin)];
            let [bottom, top] = exit.heights.map(|height| edge(Plane::level(height), Fixed::ZERO));
            let covered = subview.columns(&entry.covers(0..view.width));
            for column in columns.iter_mut().filter(|column| covered.contains(&column.x)) {
                let offset = view.column_offset(subview.column(column.x));
                let [top, bottom] =
                    [top.at(offset).max(ceiling.at(offset)), bottom.at(offset).min(floor.at(offset))]
                        .map(|y| usize::from(cut_at(y, 0, view.height as u16)));
                column.rows = overlap(&column.rows, &(top..bottom));
                column.subview = (!column.rows.is_empty()).then_some(list.len());
                subview.rect =
                    subview.rect.merge(Rect { columns: column.x..column.x + 1, rows: column.rows.clone() });
            }
            list.extend((!subview.rect.is_empty()).then_some(subview));
        }
    }
}

impl SectorRenderer {
    /// Finds the subviews of the links that the walk has met, if the view `may_nest` one more.
    pub fn find_subviews(
        &mut self,
        frame: &SectorFrame,
        strip: &Strip,
        may_nest: bool,
        found: &mut Subviews,
    ) {
        let (map, Subviews { list, columns }) = (frame.map, found);
        list.clear();
        columns.clear();
        self.tuned.covered.clear();
        if map.links.is_empty() || !may_nest {
            return;
        }
        let link_of = |drawseg: usize| map.side(self.drawsegs.list[drawseg].wall)?.link;
        let mut add = |drawseg: usize, link, (x, rows): (usize, Range<usize>)| {
            let inv_depth = self.drawsegs.list[drawseg].setup.inv_depth_at(frame.view, x);
            columns.extend((!rows.is_empty()).then_some(LinkColumn {
                x,
                rows,
                inv_depth,
                link,
                subview: None,
            }));
        };
        if let KernelSet::Plain = frame.kernels {
            for piece in
                self.pieces.iter().filter(|piece| matches!(piece.fill, Fill::Wall(WallPart::Middle, _)))
            {
                link_of(piece.drawseg)
                    .inspect(|&link| add(piece.drawseg, link, (piece.x, piece.rows.clone())));
            }
        } else {
            for (drawseg, range) in self.tuned.solid_walls() {
                link_of(drawseg)
                    .inspect(|&link| self.drawsegs.rows(range).for_each(|column| add(drawseg, link, column)));
            }
        }
        columns.sort_unstable_by_key(|column| (column.link, column.x));
        for same in columns.chunk_by_mut(|a, b| a.link == b.link) {
            Subviews::add(list, frame, &map.links[&same[0].link], same);
        }
        columns.retain(|column| column.subview.is_some());
        columns.sort_unstable_by_key(|column| (column.subview, column.x));
        self.tuned.covered.resize(if columns.is_empty() { 0 } else { strip.columns.len() }, 0..0);
        columns
            .iter()
            .for_each(|column| self.tuned.covered[column.x - strip.columns.start] = column.rows.clone());
    }
}
