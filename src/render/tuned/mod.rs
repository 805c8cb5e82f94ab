//! Ways to skip work round the props and the particles. None of them changes a pixel.

mod particles;

use super::cull::{Candidate, ChosenProp};
use super::view_frame::ViewFrame;
use crate::frame::KernelSet;
use crate::math::Rect;
use crate::mesh::{self, Shading};
use crate::palette::Opacity;
use crate::scene::Shape;
pub use particles::MapBehind;

/// The part of `rect` that a prop may cover. For a mesh, the boxes of its parts give a closer fit than its whole box.
pub fn narrowed_rect(frame: &ViewFrame, candidate: &Candidate, rect: Rect) -> Rect {
    let scene = frame.shared.scene;
    // The lines of a wireframe reach past the rectangles of the mesh's parts.
    let is_wireframe = scene.props[candidate.prop].prop.shading == Shading::Wireframe;
    match (frame.shared.kernels, scene.shape_of(candidate.prop)) {
        (KernelSet::Tuned(_), Shape::Mesh(mesh)) if !is_wireframe => {
            mesh::tuned::extent(scene.posed(candidate.prop, mesh), &candidate.projection, &rect)
        }
        _ => rect,
    }
}

/// Whether it is less work to store depth behind each of some props than in the `whole` rectangle around them.
pub fn are_sparse(props: &[ChosenProp], whole: &Rect) -> bool {
    /// Starting a rectangle costs about as much as this many pixels.
    const OVERHEAD: usize = 2000;
    let area = |rect: &Rect| rect.columns.len() * rect.rows.len();
    let one_by_one: usize = props.iter().map(|prop| area(&prop.bounds.rect) + OVERHEAD).sum();
    one_by_one < area(whole)
}

/// Whether some props need a z-buffer, in a scene with no map. The tuned kernels can draw a lone voxel model with none,
/// unless it is in true colour or translucent.
pub fn need_z_buffer(frame: &ViewFrame, props: &[ChosenProp]) -> bool {
    let ([only], KernelSet::Tuned(_)) = (props, frame.shared.kernels) else { return true };
    let scene = frame.shared.scene;
    let index = frame.in_view.props[only.candidate].prop;
    let prop = &scene.props[index].prop;
    let shape = scene.shape_of(index);
    let is_opaque = prop.blending().is_opaque() && shape.opacities(prop.frame).all(Opacity::is_opaque);
    !(is_opaque && matches!(shape, Shape::Voxels(_)) && !frame.shared.is_true_colour)
}
