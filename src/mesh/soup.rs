//! A triangle soup: triangles in no particular order, as a file loader produces them.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::palette::{Opacity, Texture};

/// A triangle, as indices into a [`Soup`]. Its front is the side from which its corners run counter-clockwise.
#[derive(Clone, Copy, Debug, Default)]
pub struct Face {
    pub positions: [u32; 3],
    pub normals: [u32; 3],
    /// These indices are ignored if the soup has no texture coordinates.
    pub uvs: [u32; 3],
    pub material: u32,
}

/// What a material has besides its colours. By default it is opaque, and shows only from the front.
#[derive(Clone, Copy, Debug, Default)]
pub struct MaterialFlags {
    pub opacity: Opacity,
    pub is_two_sided: bool,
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
    /// The opacity and sides of each material. Materials past the end of this list have the default.
    pub material_flags: Vec<MaterialFlags>,
}

impl Soup {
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
