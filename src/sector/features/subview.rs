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

use crate::frame::Strip;
use crate::map::{Link, Plane, Transform, WallNumber};
use crate::math::{Fixed, Rect, greater, overlap, round_to_pixel};
use crate::portal::{ProjectedWall, Rays};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::WallPart;
use crate::sector::pieces::Pieces;
use crate::sector::plain::project_edge;
use crate::sector::setup::{Linear, WallSetup};
use crate::view::CameraView;

/// The view through one link, and out of one wall of its exit.
#[derive(Clone)]
pub struct Subview {
    pub view: CameraView,
    pub rays: Rays,
    /// The wall that the subview's rays come out of.
    pub exit: WallNumber,
    /// The motion from the link to its exit.
    pub transform: Transform,
    pub is_mirror: bool,
    /// The bounding rectangle of the subview's windows, in the outer view.
    pub rect: Rect,
    /// Which of [`Subviews::columns`] show it.
    shown_in: Range<usize>,
}

impl Subview {
    /// Converts a column of the outer view to one of this view, or back.
    #[inline(always)]
    pub fn column(&self, x: usize) -> usize {
        if self.is_mirror { self.view.width - 1 - x } else { x }
    }

    /// Converts a range of columns likewise.
    pub fn columns(&self, columns: &Range<usize>) -> Range<usize> {
        let width = self.view.width;
        if self.is_mirror { width - columns.end..width - columns.start } else { columns.clone() }
    }
}

/// The part of a link that one column shows. A link closes its column, so a column has at most one.
#[derive(Clone)]
pub struct LinkColumn {
    pub x: usize,
    pub rows: Range<usize>,
    /// 1 / depth of the link's wall.
    pub inv_depth: f32,
}

/// A piece of wall that is a link.
struct LinkPiece {
    /// The key of the link.
    link: WallNumber,
    /// The piece's first column.
    left: usize,
    /// An index into [`Pieces::walls`].
    piece: usize,
}

/// The subviews of one strip of one view.
#[derive(Default)]
pub struct Subviews {
    pub list: Vec<Subview>,
    /// The columns that show a subview, in order of subview and then from left to right.
    pub columns: Vec<LinkColumn>,
    /// The columns in which the windows have been [marked](Self::mark_windows).
    pub marked: Range<usize>,
    /// The links that the walk has met.
    link_pieces: Vec<LinkPiece>,
}

impl Subviews {
    /// Each subview with the columns that show it.
    pub fn iter(&self) -> impl Iterator<Item = (&Subview, &[LinkColumn])> {
        self.list.iter().map(|subview| (subview, &self.columns[subview.shown_in.clone()]))
    }

    /// Finds the subviews of the links that the walk has met. `nesting` is how many links the view is itself seen through.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &Pieces, nesting: usize) {
        self.list.clear();
        self.columns.clear();
        if frame.map.links.is_empty() || nesting >= Link::MAX_DEPTH {
            return;
        }
        let mut link_pieces = std::mem::take(&mut self.link_pieces);
        link_pieces.clear();
        for (piece, wall) in pieces.walls.iter().enumerate() {
            let side = frame.map.side(pieces.drawsegs[wall.drawseg].wall);
            if let (WallPart::Middle, Some(link)) = (wall.part, side.and_then(|side| side.link)) {
                link_pieces.push(LinkPiece { link, left: wall.area.columns.start, piece });
            }
        }
        link_pieces.sort_unstable_by_key(|piece| (piece.link, piece.left));
        for of_link in link_pieces.chunk_by(|a, b| a.link == b.link) {
            self.add_subviews(frame, pieces, of_link);
        }
        self.link_pieces = link_pieces;
    }

    /// Adds a subview for each wall of one link's exit that some of its `link_pieces` look out of.
    fn add_subviews(&mut self, frame: &SectorFrame, pieces: &Pieces, link_pieces: &[LinkPiece]) {
        let map = frame.map;
        let link = &map.links[&link_pieces[0].link];
        let transform = map.transform_through(link);
        let exit = map.exit_of(link);
        let is_mirror = link.is_mirror();
        let view = view_through(frame.view, transform, is_mirror);
        for &wall in &exit.walls {
            let Some(rays) = Rays::out_of(map, &view, exit, wall) else { continue };
            let Some(entry) = rays.entry else { continue };
            let inner_columns = entry.covers(0..view.width);
            if inner_columns.is_empty() {
                continue;
            }
            let inner_frame = SectorFrame { view: &view, rays, ..*frame };
            let Some(opening) = ExitOpening::new(&inner_frame, &entry, exit) else { continue };

            let first = self.columns.len();
            let mut subview = Subview {
                view,
                rays,
                exit: wall,
                transform,
                is_mirror,
                rect: Rect::default(),
                shown_in: 0..0,
            };
            let outer_columns = subview.columns(&inner_columns);
            for link_piece in link_pieces {
                let piece = &pieces.walls[link_piece.piece];
                let setup = &pieces.drawsegs[piece.drawseg].setup;
                let windows = pieces.windows_of(&piece.area);
                for x in overlap(&piece.area.columns, &outer_columns) {
                    let rows = overlap(&windows.rows_at(x), &opening.rows_at(&view, subview.column(x)));
                    if !rows.is_empty() {
                        self.columns.push(LinkColumn {
                            x,
                            rows,
                            inv_depth: setup.inv_depth_at(frame.view, x),
                        });
                    }
                }
            }
            if first < self.columns.len() {
                subview.shown_in = first..self.columns.len();
                subview.rect = rect_around(&self.columns[first..]);
                self.list.push(subview);
            }
        }
    }

    /// Gives the links' pixels a depth just behind their walls, in those columns of the strip that something may be drawn
    /// over. Whatever covers such a pixel will store a nearer depth.
    ///
    /// Returns the rectangle around those pixels.
    pub fn mark_windows(&mut self, strip: &mut Strip, may_be_covered: Rect) -> Rect {
        self.marked = if may_be_covered.is_empty() { 0..0 } else { may_be_covered.columns };
        for column in &self.columns {
            if self.marked.contains(&column.x) {
                let (_, z_buffer) = strip.column(column.x);
                z_buffer[column.rows.clone()].fill(column.inv_depth.next_down());
            }
        }
        let mut all = Rect::default();
        for subview in &self.list {
            all = all.merge(subview.rect.clone());
        }
        Rect { columns: overlap(&all.columns, &self.marked), rows: all.rows }
    }
}

/// The smallest rectangle that holds some `columns`, which are in order from left to right. There must be one.
fn rect_around(columns: &[LinkColumn]) -> Rect {
    let mut rows = columns[0].rows.clone();
    for column in columns {
        rows = rows.start.min(column.rows.start)..rows.end.max(column.rows.end);
    }
    Rect { columns: columns[0].x..columns[columns.len() - 1].x + 1, rows }
}

/// The second camera, which is behind the exit as the first is in front of the link.
fn view_through(outer: &CameraView, transform: Transform, is_mirror: bool) -> CameraView {
    let eye = transform.point(outer.eye.as_dvec3()).as_vec3();
    let yaw = if is_mirror { transform.turn() - outer.yaw } else { transform.turn() + outer.yaw };
    let forward = transform.direction(outer.forward);
    CameraView { eye, yaw, forward, right: forward.cross(outer.up), ..*outer }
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

/// The greatest 1 / depth that can show in each column. In a subview, anything nearer is behind the wall that it starts at.
#[derive(Clone, Copy, Default)]
pub struct NearLimit(Option<WallSetup>);

impl NearLimit {
    pub fn of(frame: &SectorFrame) -> Self {
        Self(frame.rays.entry.map(|entry| WallSetup::steady(frame, &entry, 0.0)))
    }

    #[inline]
    pub fn at(&self, view: &CameraView, x: usize) -> f32 {
        /// This keeps the two halves of something that passes through a portal from having a crack between them.
        const SLACK: f32 = 1.002;
        self.0.map_or(f32::INFINITY, |setup| setup.inv_depth_at(view, x) * SLACK)
    }
}
