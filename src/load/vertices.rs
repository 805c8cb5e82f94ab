//! A mesh from a program's vertices.

use std::path::Path;

use glam::{Vec2, Vec3};

use super::error::Error;
use super::mesh::colours::{DEFAULT_GREY, flag_vertex_colours, from_rgb};
use super::mesh::normals::{NO_NORMAL, SMOOTH_GROUP, fill_in_normals};
use crate::frame::Picture;
use crate::mesh::{Face, Mesh, Soup};
use crate::palette::Texture;
use crate::scene::{Model, Shape};

/// The limit on the size of any number of a vertex.
const MAX_NUMBER: f32 = 1e12;
/// What an error names in place of a file.
const SOURCE_NAME: &str = "mesh";

/// A corner of some triangles, for [`Model::from_vertices`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The position in model space, where Z is up.
    pub position: [f32; 3],
    /// The normal. By default, it is the mean normal of the triangles that share this vertex.
    pub normal: Option<[f32; 3]>,
    /// Texture coordinates, from 0 to 1 across the picture, starting at its top left corner. The picture repeats.
    pub uv: [f32; 2],
    /// The colour as red, green and blue, which shows if the mesh has no texture.
    pub colour: [u8; 3],
}

impl Vertex {
    /// A light grey vertex.
    pub fn new(position: [f32; 3]) -> Self {
        Self { position, normal: None, uv: [0.0; 2], colour: DEFAULT_GREY }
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
        check_vertices(vertices)?;
        check_triangles(triangles, vertices.len())?;

        let mut soup = Soup::default();
        for vertex in vertices {
            soup.positions.push(vertex.position.into());
            soup.normals.push(Vec3::from(vertex.normal.unwrap_or_default()).normalize_or_zero());
            if texture.is_some() {
                soup.uvs.push(Vec2::from(vertex.uv));
            }
        }
        for &corners in triangles {
            let normals = corners
                .map(|index| if vertices[index as usize].normal.is_some() { index } else { NO_NORMAL });
            soup.faces.push(Face { positions: corners, normals, uvs: corners, material: 0 });
        }
        if soup.faces.iter().all(|face| soup.area_vector(face).length() == 0.0) {
            return Err(Error::new(Path::new(SOURCE_NAME), "has no triangles with any area"));
        }

        fill_in_normals(&mut soup, &vec![SMOOTH_GROUP; triangles.len()]);
        match texture {
            Some(picture) => soup.materials.push(picture.to_texture()),
            None => paint_vertex_colours(&mut soup, vertices),
        }
        Ok(Self::new(Shape::Mesh(Mesh::new(soup)), Vec::new()))
    }
}

fn check_vertices(vertices: &[Vertex]) -> Result<(), Error> {
    for (index, vertex) in vertices.iter().enumerate() {
        let mut numbers = vertex.position.iter().chain(vertex.normal.iter().flatten()).chain(&vertex.uv);
        if !numbers.all(|number| number.abs() <= MAX_NUMBER) {
            let cause = "has a number that is NaN or beyond ±1e12";
            return Err(Error::at(Path::new(SOURCE_NAME), format!("vertex {index}"), cause));
        }
    }
    Ok(())
}

fn check_triangles(triangles: &[[u32; 3]], vertex_count: usize) -> Result<(), Error> {
    for (triangle, corners) in triangles.iter().enumerate() {
        if let Some(index) = corners.iter().find(|&&index| index as usize >= vertex_count) {
            let cause = format!("has the index {index}, but there are {vertex_count} vertices");
            return Err(Error::at(Path::new(SOURCE_NAME), format!("triangle {triangle}"), cause));
        }
    }
    Ok(())
}

/// A mesh of one colour gets that as its material, which is faster to draw.
fn paint_vertex_colours(soup: &mut Soup, vertices: &[Vertex]) {
    let first_colour = vertices[0].colour;
    if vertices.iter().all(|vertex| vertex.colour == first_colour) {
        soup.materials.push(Texture::plain(first_colour));
        return;
    }
    soup.materials.push(Texture::plain([255; 3]));
    soup.colours = vertices.iter().map(|vertex| from_rgb(vertex.colour).extend(1.0)).collect();
    flag_vertex_colours(soup);
}
