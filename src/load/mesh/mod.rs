//! The steps that every reader of meshes needs, on its way from a file to a [`Soup`](crate::mesh::Soup) of triangles.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`normals`] | Computes the vertex normals that a file leaves out |
//! | [`colours`] | Converts colours to eight-bit sRGB |
//! | [`textures`] | Turns a picture into a texture, with priority for the texels that the faces show |
//! | [`vertex_colours`] | Bakes vertex colours into a texture |

pub mod colours;
pub mod normals;
pub mod textures;
pub mod vertex_colours;

use glam::Vec3;

/// The limit on the triangles of one model.
pub const MAX_TRIANGLES: usize = 20_000_000;
/// The limit on the size of a coordinate in a file.
pub const MAX_COORDINATE: f32 = 1e9;

/// Converts from the Y-up coordinates of OBJ and glTF to our Z-up ones.
pub fn to_z_up([x, y, z]: [f32; 3]) -> Vec3 {
    // Subtracting from zero, unlike negating, never gives -0.
    Vec3::new(x, 0.0 - z, y)
}
