//! What all strips share while they draw one view: the frame's own, or a subview.

use super::cull::InView;
use super::shared_frame::SharedFrame;
use crate::sector::SectorFrame;
use crate::view::CameraView;

#[derive(Clone, Copy)]
pub struct ViewFrame<'a> {
    pub shared: &'a SharedFrame<'a>,
    pub view: &'a CameraView,
    /// What passed frustum culling.
    pub in_view: &'a InView,
    /// `None` if the scene has nothing but props in empty space.
    pub map: Option<SectorFrame<'a>>,
    /// How many mirrors, portals and sky rooms the view is seen through.
    pub nesting: usize,
}
