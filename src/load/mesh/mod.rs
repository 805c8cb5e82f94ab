//! The steps that every reader of meshes needs, on its way from a file to a [`Soup`](crate::mesh::Soup) of triangles.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`normals`] | Computes the vertex normals that a file leaves out |
//! | [`clips`] | Makes morph targets, and names clips |
//! | [`colours`] | Converts colours, and finds the materials that have vertex colours |
//! | [`textures`] | Turns a picture into a texture, with priority for the texels that the faces show |

pub mod clips;
pub mod colours;
pub mod normals;
pub mod textures;

use glam::Vec3;

use crate::math::Aabb;

/// The limit on the triangles of one model.
pub const MAX_TRIANGLES: usize = 20_000_000;
/// The limit on the size of a coordinate in a file.
pub const MAX_COORDINATE: f32 = 1e9;

/// Whether a vector is within [`MAX_COORDINATE`] along each axis. One with a NaN is not.
pub fn is_in_range(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// The centre of a model, if the model is so small and so far from zero that it would lose its shape. An `f32` has only 24
/// bits of precision, so the positions of such a model are stored relative to its centre.
pub fn far_origin(bounds: Aabb) -> Option<Vec3> {
    /// A model is far from zero if the distance is over this many times its size.
    const FAR_RATIO: f32 = 256.0;
    let centre = bounds.centre();
    if centre.length() > FAR_RATIO * bounds.size().length() { Some(centre) } else { None }
}

/// Converts from the Y-up coordinates of an OBJ to our Z-up ones.
pub fn to_z_up([x, y, z]: [f32; 3]) -> Vec3 {
    // Subtracting from zero, unlike negating, never gives -0.
    Vec3::new(x, 0.0 - z, y)
}
