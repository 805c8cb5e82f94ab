//! What all strips share while they draw one view: the frame's own, or one through a mirror or a linked portal.

use std::ops::Range;

use super::cull::InView;
use super::shared_frame::SharedFrame;
use crate::sector::SectorFrame;
use crate::view::CameraView;

#[derive(Clone, Copy)]
pub struct ViewFrame<'a> {
    pub shared: &'a SharedFrame<'a>,
    pub view: &'a CameraView,
    /// The props, lights and blobs that passed frustum culling.
    pub in_view: &'a InView,
    /// `None` if the scene has no sectors and no sprites.
    pub map: Option<SectorFrame<'a>>,
    /// How many mirrors and linked portals the view is seen through.
    pub nesting: usize,
}

impl ViewFrame<'_> {
    /// The rows of column `x` that the view has.
    pub fn rows_of_column(&self, x: usize) -> Range<usize> {
        let Some(map) = &self.map else { return 0..self.view.height };
        let window = map.window(x);
        window.start.into()..window.end.into()
    }
}
