//! Finding subviews: the parts of the picture that a second camera sees.
//!
//! The walk treats a mirror, a portal or the sky like any other surface, and cuts its rows off the clip windows. Those
//! rows then become the **window** of a subview: the clip windows that the second camera's walk starts with.
//!
//! | Module | The window is on | The second camera is |
//! | --- | --- | --- |
//! | [`link`] | A mirror or a linked portal | Behind the link's exit |
//! | [`sky_room`] | The sky | At one place in the sky room |
//! | [`flat_portal`] | A floor or a ceiling | Moved by the portal's offset |
//!
//! [`window`] has what the three share. `render/subview.rs` draws what is found here.

mod flat_portal;
mod link;
mod sky_room;
mod window;

use std::ops::Range;

use glam::DVec3;

use crate::frame::Strip;
use crate::map::{Link, SkyRoom, Transform, WallNumber};
use crate::math::{Rect, overlap};
use crate::portal::Rays;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::Pieces;
use crate::sector::setup::WallSetup;
use crate::view::CameraView;
pub use flat_portal::TranslucentFlats;
use flat_portal::{FlatPortalPiece, find_flat_portals};
use link::{LinkPiece, find_links};
use sky_room::find_sky_rooms;
use window::WindowBuilder;
pub use window::WindowColumn;

/// What a subview is seen through.
#[derive(Clone, Copy)]
pub enum SubviewKind {
    /// `exit` is the wall that the subview's rays come out of.
    Link {
        exit: WallNumber,
        is_mirror: bool,
    },
    SkyRoom(SkyRoom),
    FlatPortal,
}

/// What the second camera of a subview sees.
#[derive(Clone)]
pub struct Subview {
    pub kind: SubviewKind,
    pub view: CameraView,
    pub rays: Rays,
    /// The motion from where a point seems to be to where it is.
    pub transform: Transform,
    /// The plane that the subview's rays come out of. A sky room has none.
    pub near_plane: Option<NearPlane>,
}

/// A plane between a subview's camera and all that it shows.
#[derive(Clone, Copy)]
pub struct NearPlane {
    point: DVec3,
    /// The unit normal on the side that shows.
    normal: DVec3,
}

impl NearPlane {
    /// How far a point is on the side that shows. It is negative on the camera's side.
    pub fn distance_beyond(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }
}

impl Subview {
    pub fn is_mirror(&self) -> bool {
        matches!(self.kind, SubviewKind::Link { is_mirror: true, .. })
    }

    /// Converts a column of the outer view to one of this view, or back.
    #[inline(always)]
    pub fn column(&self, x: usize) -> usize {
        if self.is_mirror() { self.view.width - 1 - x } else { x }
    }

    /// Converts a range of columns likewise.
    pub fn columns(&self, columns: &Range<usize>) -> Range<usize> {
        let width = self.view.width;
        if self.is_mirror() { width - columns.end..width - columns.start } else { columns.clone() }
    }
}

/// The second camera, which a `transform` has moved from the first.
fn view_through(outer: &CameraView, transform: Transform, is_mirror: bool) -> CameraView {
    let eye = transform.point(outer.eye.as_dvec3()).as_vec3();
    let yaw = if is_mirror { transform.turn() - outer.yaw } else { transform.turn() + outer.yaw };
    let forward = transform.direction(outer.forward);
    CameraView { eye, yaw, forward, right: forward.cross(outer.up), ..*outer }
}

/// A subview, and where it shows in the outer view.
pub struct ShownSubview<'a> {
    pub subview: &'a Subview,
    /// The columns of its window, from left to right. No two have the same `x`.
    pub window: &'a [WindowColumn],
    /// The bounding rectangle of the window.
    pub rect: &'a Rect,
}

impl ShownSubview<'_> {
    /// The bounding rectangle of the window, in the subview's own columns.
    pub fn inner_rect(&self) -> Rect {
        Rect { columns: self.subview.columns(&self.rect.columns), rows: self.rect.rows.clone() }
    }
}

struct SubviewEntry {
    subview: Subview,
    /// A range of [`Subviews::columns`].
    window: Range<usize>,
    rect: Rect,
}

/// The subviews of one strip of one view.
#[derive(Default)]
pub struct Subviews {
    /// Those of the links come first.
    entries: Vec<SubviewEntry>,
    /// The columns of all their windows.
    columns: Vec<WindowColumn>,
    /// How many of those belong to links.
    link_column_count: usize,
    /// The columns in which the windows have been [marked](Self::mark_windows).
    pub marked: Range<usize>,
    /// The floors and ceilings that are blended over their subviews.
    pub translucent_flats: TranslucentFlats,

    // The rest is working memory.
    link_pieces: Vec<LinkPiece>,
    flat_pieces: Vec<FlatPortalPiece>,
    builder: WindowBuilder,
}

impl Subviews {
    pub fn iter(&self) -> impl Iterator<Item = ShownSubview<'_>> {
        self.entries.iter().map(|SubviewEntry { subview, window, rect }| ShownSubview {
            subview,
            window: &self.columns[window.clone()],
            rect,
        })
    }

    /// Forgets the subview that has this place in [`Self::iter`], because it has been drawn already.
    pub fn remove(&mut self, index: usize) {
        self.entries.remove(index);
    }

    /// The columns of the windows that are on walls. A link closes its column, so no two have the same `x`.
    pub fn link_columns(&self) -> &[WindowColumn] {
        &self.columns[..self.link_column_count]
    }

    /// Finds the subviews in the `pieces` of a walk. `nesting` is how many windows the view is itself seen through.
    ///
    /// The pieces of sky and of flats that a subview covers are taken out of their lists, so that they are not drawn.
    pub fn find(&mut self, frame: &SectorFrame, pieces: &mut Pieces, nesting: usize) {
        self.entries.clear();
        self.columns.clear();
        self.link_column_count = 0;
        self.translucent_flats.clear();
        if nesting >= Link::MAX_DEPTH {
            return;
        }
        find_links(frame, pieces, self);
        self.link_column_count = self.columns.len();
        find_sky_rooms(frame, pieces, self);
        find_flat_portals(frame, pieces, self);
    }

    /// Gives the windows' pixels the depth of their surfaces, in those columns of the strip that something may be drawn
    /// over. Whatever covers such a pixel will store another depth.
    ///
    /// Returns the rectangle around those pixels.
    pub fn mark_windows(&mut self, strip: &mut Strip, may_be_covered: Rect) -> Rect {
        let may_be_covered = may_be_covered.merge(self.translucent_flats.rect.clone());
        self.marked = if may_be_covered.is_empty() { 0..0 } else { may_be_covered.columns };
        let mut all = Rect::default();
        for shown in self.iter() {
            all = all.merge(shown.rect.clone());
            for column in shown.window.iter().filter(|column| self.marked.contains(&column.x)) {
                let (_, z_buffer) = strip.column(column.x);
                column.depth.store(column.rows.start, &mut z_buffer[column.rows.clone()]);
            }
        }
        Rect { columns: overlap(&all.columns, &self.marked), rows: all.rows }
    }
}

/// The greatest 1 / depth that can show in each column. In a subview, anything nearer is on the camera's side of the window.
#[derive(Clone, Copy, Default)]
pub struct NearLimit(Option<WallSetup>);

impl NearLimit {
    pub fn of(frame: &SectorFrame) -> Self {
        Self(frame.rays.entry.map(|entry| WallSetup::steady(frame, &entry, 0.0)))
    }

    #[inline]
    pub fn at(&self, frame: &SectorFrame, x: usize) -> f32 {
        /// This keeps the two halves of something that passes through a portal from having a crack between them.
        const SLACK: f32 = 1.002;
        match self.0 {
            Some(entry) => entry.inv_depth_at(frame.view, x) * SLACK,
            None => frame.near_limit(x),
        }
    }
}
