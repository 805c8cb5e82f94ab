//! A triangle soup: triangles in no particular order, as a file loader produces them.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::flags::MaterialFlags;
use crate::palette::Texture;

/// A triangle, as indices into a [`Soup`]. Its front is the side from which its corners run counter-clockwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Face {
    pub positions: [u32; 3],
    pub normals: [u32; 3],
    /// These indices are ignored if the soup has no texture coordinates.
    pub uvs: [u32; 3],
    pub material: u32,
}

/// Triangles, and the lists that their indices refer to.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Texture coordinates, from 0 to 1 across a texture, starting at its top left corner.
    pub uvs: Vec<Vec2>,
    /// Vertex colours, as sRGB and alpha from 0 to 1, indexed as the positions are. Vertices past the end of this list
    /// are white and opaque, and it is empty if the mesh has no vertex colours.
    pub colours: Vec<Vec4>,
    pub faces: Vec<Face>,
    /// The texture of each material. A plain colour is a texture of one texel.
    pub materials: Vec<Texture>,
    /// The flags of each material. Materials past the end of this list have the default.
    pub material_flags: Vec<MaterialFlags>,
}

impl Soup {
    /// The colour and alpha of the vertex that has this index among the positions.
    #[inline]
    pub fn colour(&self, vertex: u32) -> Vec4 {
        self.colours.get(vertex as usize).copied().unwrap_or(Vec4::ONE)
    }

    /// A material's flags, with those that follow from its texture.
    pub fn flags_of(&self, material: usize) -> MaterialFlags {
        let texture = &self.materials[material];
        let mut flags = self.material_flags.get(material).copied().unwrap_or_default();
        let has_soft_alpha = (texture.has_soft_alpha || flags.has_vertex_alpha) && flags.alpha_cutoff == 0;
        if has_soft_alpha && flags.opacity.is_opaque() {
            flags.has_opaque_parts = texture.swatches.iter().any(|swatch| swatch.alpha == u8::MAX);
        }
        flags.opacity = flags.opacity.with_soft_alpha(has_soft_alpha);
        flags
    }

    #[inline]
    pub fn corners(&self, face: &Face) -> [Vec3; 3] {
        face.positions.map(|index| self.positions[index as usize])
    }

    /// The face's normal, with a length of twice its area.
    #[inline]
    pub fn area_vector(&self, face: &Face) -> DVec3 {
        let [a, b, c] = self.corners(face).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    }
}
