//! A mesh from a program's own vertices.

use std::path::Path;

use glam::{Vec2, Vec3};

use super::Error;
use super::obj::{NONE, bake, fill_in_normals};
use crate::frame::Picture;
use crate::mesh::{Face, Mesh, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};

/// A corner of some triangles, for [`Model::from_vertices`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In model space, where Z is up.
    pub position: [f32; 3],
    /// By default, it is the mean normal of the triangles that share this vertex.
    pub normal: Option<[f32; 3]>,
    /// Texture coordinates, from 0 to 1 across the picture, starting at its top left corner. The picture repeats.
    pub uv: [f32; 2],
    /// Its red, green and blue, which count if the mesh has no texture.
    pub colour: [u8; 3],
}

impl Vertex {
    /// A light grey vertex.
    pub fn new(position: [f32; 3]) -> Self {
        Self { position, normal: None, uv: [0.0; 2], colour: [204; 3] }
    }

    /// The same vertex with other texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: [f32; 2]) -> Self {
        Self { uv, ..self }
    }

    /// The same vertex with another colour.
    #[must_use]
    pub fn with_colour(self, colour: [u8; 3]) -> Self {
        Self { colour, ..self }
    }
}

impl Model {
    /// A mesh in which each triangle is three indices into `vertices`, counter-clockwise as seen from its front.
    ///
    /// Triangles that share a vertex are shaded smoothly across it. For a sharp edge, repeat its vertices.
    ///
    /// ```
    /// use finesine::{Model, Vertex};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [64.0, 0.0, 0.0], [64.0, 64.0, 0.0], [0.0, 64.0, 0.0]];
    /// let vertices = corners.map(|corner| Vertex::new(corner).with_colour([200, 40, 40]));
    /// let square = Model::from_vertices(&vertices, &[[0, 1, 2], [0, 2, 3]], None)?;
    /// assert_eq!(square.area(), 64.0 * 64.0);
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an index is past the last vertex, a number is NaN or beyond ±1e12, or no triangle has any area.
    #[doc(alias = "from_triangles", alias = "procedural mesh")]
    pub fn from_vertices(
        vertices: &[Vertex],
        triangles: &[[u32; 3]],
        texture: Option<&Picture>,
    ) -> Result<Self, Error> {
        let source = Path::new("mesh");
        let is_valid = |Vertex { position, normal, uv, .. }: &Vertex| {
            position.iter().chain(normal.iter().flatten()).chain(uv).all(|number| number.abs() <= 1e12)
        };
        if let Some(at) = vertices.iter().position(|vertex| !is_valid(vertex)) {
            return Err(Error::at(
                source,
                format!("vertex {at}"),
                "has a number that is NaN or beyond ±1e12",
            ));
        } else if let Some(at) =
            triangles.as_flattened().iter().position(|&index| index as usize >= vertices.len())
        {
            let cause = format!(
                "has the index {}, but there are {} vertices",
                triangles[at / 3][at % 3],
                vertices.len()
            );
            return Err(Error::at(source, format!("triangle {}", at / 3), cause));
        }

        let normal = |vertex: &Vertex| Vec3::from(vertex.normal.unwrap_or_default()).normalize_or_zero();
        let face = |&corners: &[u32; 3]| {
            let normals =
                corners.map(|index| if vertices[index as usize].normal.is_some() { index } else { NONE });
            Face { positions: corners, normals, uvs: corners, material: 0 }
        };
        let mut soup = Soup {
            positions: vertices.iter().map(|vertex| vertex.position.into()).collect(),
            normals: vertices.iter().map(normal).collect(),
            uvs: texture.iter().flat_map(|_| vertices).map(|vertex| Vec2::from(vertex.uv)).collect(),
            faces: triangles.iter().map(face).collect(),
            ..Soup::default()
        };
        if soup.faces.iter().all(|face| soup.area_vector(face).length() == 0.0) {
            return Err(Error::new(source, "has no triangles with any area"));
        }
        fill_in_normals(&mut soup, &vec![1; triangles.len()]);
        soup.materials.push(texture.map_or_else(|| Texture::plain(vertices[0].colour), Picture::to_texture));
        if texture.is_none() && vertices.iter().any(|vertex| vertex.colour != vertices[0].colour) {
            let colour = |vertex: &Vertex| Some(Vec3::from(vertex.colour.map(f32::from)) / 255.0);
            bake(&mut soup, &Vec::from_iter(vertices.iter().map(colour)), &[Some(Vec3::ONE)]);
        }
        Ok(Self::new(Shape::Mesh(Mesh::new(soup)), Vec::new()))
    }
}
