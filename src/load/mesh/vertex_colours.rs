//! Vertex colours, baked into a texture.
//!
//! Palette indices cannot be interpolated across a triangle. So each distinct triple of vertex colours is painted as
//! a gradient into a square of a texture atlas, and the faces are textured with that. Each square is just large
//! enough to avoid banding.

use std::cmp::Reverse;
use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3};

use super::colours::{from_rgb, to_rgb};
use crate::math::sort_by_key;
use crate::mesh::Soup;
use crate::palette::{Rgb, Texture};

/// The change of colour, out of 255, from one texel to the next.
const COLOUR_STEP: u32 = 6;
const ATLAS_WIDTH: u32 = 4096;
/// The squares shrink until they take no more texels than this.
const TEXEL_BUDGET: u64 = 1 << 23;
/// The limits on a square's side that are tried, in order.
const SIDE_LIMITS: [u32; 5] = [48, 24, 12, 6, 3];

/// A face that shows its vertices' colours.
struct ColouredFace {
    /// An index into the soup's faces.
    index: usize,
    /// The colour of each corner.
    colours: [Rgb; 3],
}

/// Gives the faces that have vertex colours a new material, whose texture shows those colours.
///
/// `colours` is indexed by vertex and `tints` by material. A tint is `None` if the material has a texture, which
/// overrides vertex colours.
pub fn bake(soup: &mut Soup, colours: &[Option<Vec3>], tints: &[Option<Vec3>]) {
    if colours.is_empty() {
        return;
    }
    let mut faces = coloured_faces(soup, colours, tints);
    if faces.is_empty() {
        return;
    }
    let max_side = SIDE_LIMITS.into_iter().find(|&side| texels_needed(&faces, side) <= TEXEL_BUDGET);
    let max_side = max_side.unwrap_or(1);
    sort_by_key(&mut faces, |face| Reverse(side_for(&face.colours)));

    let first_new_uv = soup.uvs.len();
    let mut atlas = GradientAtlas::default();
    let mut first_uv_of_gradient = HashMap::new();
    for face in faces {
        let side = side_for(&face.colours).min(max_side);
        let centre = Vec2::splat(1.0 / 3.0);
        let gradient = if side == 1 { [blend(&face.colours, centre); 3] } else { face.colours };
        let first_uv = *first_uv_of_gradient.entry(gradient).or_insert_with(|| {
            soup.uvs.extend(atlas.paint(&gradient, side));
            soup.uvs.len() as u32 - 3
        });
        soup.faces[face.index].uvs = [first_uv, first_uv + 1, first_uv + 2];
        soup.faces[face.index].material = soup.materials.len() as u32;
    }

    // The atlas's height is known only now, so the new coordinates are still in texels.
    let height = atlas.pixels.len() / ATLAS_WIDTH as usize;
    for uv in &mut soup.uvs[first_new_uv..] {
        *uv /= Vec2::new(ATLAS_WIDTH as f32, height as f32);
    }
    soup.materials.push(Texture::from_rgba(ATLAS_WIDTH as usize, height, &atlas.pixels).without_mipmaps());
}

fn coloured_faces(soup: &Soup, colours: &[Option<Vec3>], tints: &[Option<Vec3>]) -> Vec<ColouredFace> {
    // Some files write colours from 0 to 1, and others from 0 to 255.
    let brightest = colours.iter().flatten().map(|colour| colour.max_element()).fold(0.0, f32::max);
    let full_scale = if brightest > 1.5 { 255.0 } else { 1.0 };

    let mut faces = Vec::new();
    for (index, face) in soup.faces.iter().enumerate() {
        let Some(tint) = tints[face.material as usize] else { continue };
        let given = face.positions.map(|vertex| colours.get(vertex as usize).copied().flatten());
        if given.iter().any(Option::is_some) {
            let scaled = given.map(|colour| colour.map_or(Vec3::ONE, |colour| colour / full_scale));
            faces.push(ColouredFace { index, colours: scaled.map(|colour| to_rgb(colour * tint)) });
        }
    }
    faces
}

fn texels_needed(faces: &[ColouredFace], max_side: u32) -> u64 {
    faces.iter().map(|face| u64::from(side_for(&face.colours).min(max_side).pow(2))).sum()
}

/// The side of a square in which the gradient between three colours shows no bands.
fn side_for([first, second, third]: &[Rgb; 3]) -> u32 {
    let mut widest_range = 0;
    for channel in 0..3 {
        let highest = first[channel].max(second[channel]).max(third[channel]);
        let lowest = first[channel].min(second[channel]).min(third[channel]);
        widest_range = widest_range.max(highest - lowest);
    }
    u32::from(widest_range) / COLOUR_STEP + 1
}

/// The colour at barycentric coordinates. Outside the triangle, it is the colour of the triangle's edge.
fn blend(colours: &[Rgb; 3], barycentric: Vec2) -> Rgb {
    let [first, second, third] = colours.map(from_rgb);
    let weights = barycentric / barycentric.element_sum().max(1.0);
    to_rgb(first + (second - first) * weights.x + (third - first) * weights.y)
}

/// A texture atlas with shelf packing. Squares must be added largest first.
#[derive(Default)]
struct GradientAtlas {
    pixels: Vec<[u8; 4]>,
    /// The top left corner of the next square.
    next_corner: UVec2,
}

impl GradientAtlas {
    /// Paints one gradient square, and returns the texture coordinates of the triangle's corners, in texels.
    fn paint(&mut self, colours: &[Rgb; 3], side: u32) -> [Vec2; 3] {
        let needs_new_shelf = self.pixels.is_empty() || self.next_corner.x + side > ATLAS_WIDTH;
        if needs_new_shelf {
            self.next_corner = UVec2::new(0, self.pixels.len() as u32 / ATLAS_WIDTH);
            let [red, green, blue] = colours[0];
            self.pixels.resize(self.pixels.len() + (side * ATLAS_WIDTH) as usize, [red, green, blue, 255]);
        }

        let corner = self.next_corner;
        let extent = (side - 1) as f32;
        for y in 0..side {
            for x in 0..side {
                let [red, green, blue] = blend(colours, UVec2::new(x, y).as_vec2() / extent.max(1.0));
                self.pixels[((corner.y + y) * ATLAS_WIDTH + corner.x + x) as usize] = [red, green, blue, 255];
            }
        }
        self.next_corner.x += side;
        [Vec2::ZERO, Vec2::X, Vec2::Y].map(|axis| corner.as_vec2() + 0.5 + axis * extent)
    }
}
