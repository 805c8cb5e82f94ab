//! One placed copy of a mesh, as the camera sees it in one frame.

use glam::{Affine3A, Vec3};

use super::flags::MaterialFlags;
use super::material::{AlphaTest, Material};
use super::posed::PosedMesh;
use crate::light::{DepthFog, Lighting};
use crate::palette::{Opacity, Palette, Texture};
use crate::probe::Overrides;
use crate::view::Projection;

/// How a mesh's triangles are filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Lit by the normals at the corners, so that curves look smooth.
    #[default]
    Gouraud,
    /// Lit by each triangle's own normal, so that every facet shows.
    Flat,
    /// Only the edges of the triangles that face the eye.
    Wireframe,
}

/// Which of a mesh's triangles are being drawn.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The opacity of the materials that this pass draws.
    pub opacity: Opacity,
    /// Whether the pass draws the backs of triangles.
    pub is_back: bool,
    /// Whether every triangle of the prop has a back. Otherwise only those of two-sided materials do.
    pub is_two_sided: bool,
}

impl Pass {
    /// Whether the pass draws the triangles of a material.
    #[inline]
    pub fn draws(self, material: MaterialFlags) -> bool {
        let has_this_side = !self.is_back || self.is_two_sided || material.is_two_sided;
        let draws_opaque_parts = material.has_opaque_parts && self.opacity.is_opaque();
        // Testing for equality first saves rounding both opacities, for nearly every cluster.
        let has_this_opacity =
            material.opacity == self.opacity || material.opacity.is_drawn_with(self.opacity);
        (has_this_opacity || draws_opaque_parts) && has_this_side
    }

    /// Which pixels of a material the pass draws, or `None` if it draws them whatever their alpha.
    ///
    /// A translucent pass shows only its nearest surface. So the opaque parts of a material with soft alpha are drawn
    /// in the opaque pass, and a leaf then shows through the soft edge of another.
    #[inline]
    pub fn alpha_test(self, material: &MaterialFlags) -> Option<AlphaTest> {
        /// An alpha that is meant to equal a limit may come out under it, by rounding and interpolation.
        const TOLERANCE: f32 = 0.75;
        const LEAST_OPAQUE: f32 = 255.0 - TOLERANCE;

        if material.alpha_cutoff > 0 {
            Some(AlphaTest { start: f32::from(material.alpha_cutoff) - TOLERANCE, end: f32::MAX })
        } else if !material.has_opaque_parts {
            None
        } else if self.opacity.is_opaque() {
            Some(AlphaTest { start: LEAST_OPAQUE, end: f32::MAX })
        } else {
            Some(AlphaTest { start: 0.0, end: LEAST_OPAQUE })
        }
    }
}

/// A mesh with the transforms and the lighting that drawing it needs.
pub struct MeshInstance<'a> {
    /// The mesh, in the shape that it has now.
    pub posed: PosedMesh<'a>,
    /// The textures of the mesh's model.
    pub textures: &'a [Texture],
    /// A material for each texture.
    pub materials: &'a [Material],
    pub pass: Pass,
    /// The transform from model space to clip space.
    pub projection: Projection,
    /// The transform from model space to world space.
    pub to_world: Affine3A,
    /// The transform of normals to world space: the inverse transpose of `to_world`, scaled to keep their lengths near 1.
    pub normals_to_world: Affine3A,
    /// The largest scale factor of `to_world`.
    pub max_scale: f32,
    /// The order in which to take a triangle's corners. It is reversed for a mirrored prop, or for the backs.
    pub winding: [usize; 3],
    /// The camera's position in world space.
    pub eye: Vec3,
    /// The camera's position in model space.
    pub eye_in_model: Vec3,
    /// The depth of the near plane, in world units.
    pub near: f32,
    pub lighting: Lighting<'a>,
    /// The fog on the prop if it is drawn in true colour, and otherwise `None`.
    pub fog: Option<DepthFog>,
    /// The opacity of the pass, and of the whole prop, together.
    pub opacity: Opacity,
    pub palette: &'a Palette,
    /// The units of model space that a pixel covers at depth 1. It is 0 if there are no mipmaps.
    pub pixel_size: f32,
    pub shading: Shading,
    /// The strength of the specular highlight, from 0 to 1.
    pub specular: f32,
    pub overrides: &'a Overrides,
}
