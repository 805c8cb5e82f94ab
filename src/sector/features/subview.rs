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
use crate::math::{Fixed, Rect, overlap};
use crate::portal::{ProjectedWall, Rays};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::WallPart;
use crate::sector::pieces::Pieces;
use crate::sector::plain::{cut_at, project_edge};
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
    /// The key of the link.
    link: WallNumber,
    /// An index into [`Subviews::list`]. Where it is `None`, the wall shows.
    subview: Option<usize>,
}

/// The subviews of one strip of one view.
#[derive(Default)]
pub struct Subviews {
    pub list: Vec<Subview>,
    /// The columns that show a subview, in order of subview and then from left to right.
    pub columns: Vec<LinkColumn>,
    /// The columns in which the windows have been [marked](Self::mark_windows).
    pub marked: Range<usize>,
}

impl Subviews {
    /// Each subview with the columns that show it.
    pub fn iter(&self) -> impl Iterator<Item = (&Subview, &[LinkColumn])> {
        self.list.iter().zip(self.columns.chunk_by(|a, b| a.subview == b.subview))
    }

    /// Finds the subviews of the links that the walk has met. `nesting` is how many links the view is itself seen through.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &Pieces, nesting: usize) {
        self.list.clear();
        self.columns.clear();
        if frame.map.links.is_empty() || nesting >= Link::MAX_DEPTH {
            return;
        }
        for wall in pieces.walls.iter().filter(|wall| wall.part == WallPart::Middle) {
            let drawseg = &pieces.drawsegs[wall.drawseg];
            let Some(link) = frame.map.side(drawseg.wall).and_then(|side| side.link) else { continue };
            for (x, rows) in pieces.columns(&wall.area) {
                if !rows.is_empty() {
                    let inv_depth = drawseg.setup.inv_depth_at(frame.view, x);
                    self.columns.push(LinkColumn { x, rows, inv_depth, link, subview: None });
                }
            }
        }
        self.columns.sort_unstable_by_key(|column| (column.link, column.x));
        for columns in self.columns.chunk_by_mut(|a, b| a.link == b.link) {
            add_subviews(frame, &frame.map.links[&columns[0].link], columns, &mut self.list);
        }
        self.columns.retain(|column| column.subview.is_some());
        self.columns.sort_unstable_by_key(|column| (column.subview, column.x));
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

/// Adds a subview for each wall of a link's exit that some of its `columns` look out of.
fn add_subviews(frame: &SectorFrame, link: &Link, columns: &mut [LinkColumn], subviews: &mut Vec<Subview>) {
    let map = frame.map;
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

        let mut subview = Subview { view, rays, exit: wall, transform, is_mirror, rect: Rect::default() };
        let outer_columns = subview.columns(&inner_columns);
        for column in columns.iter_mut().filter(|column| outer_columns.contains(&column.x)) {
            column.rows = overlap(&column.rows, &opening.rows_at(&view, subview.column(column.x)));
            column.subview = if column.rows.is_empty() { None } else { Some(subviews.len()) };
            let window = Rect { columns: column.x..column.x + 1, rows: column.rows.clone() };
            subview.rect = subview.rect.merge(window);
        }
        if !subview.rect.is_empty() {
            subviews.push(subview);
        }
    }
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

    fn rows_at(&self, view: &CameraView, x: usize) -> Range<usize> {
        let offset = view.column_offset(x);
        let top = self.top.at(offset).max(self.ceiling.at(offset));
        let bottom = self.bottom.at(offset).min(self.floor.at(offset));
        let whole_column = 0..view.height as u16;
        cut_at(top, &whole_column).into()..cut_at(bottom, &whole_column).into()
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
