//! Vertex colours, baked into a texture.
//!
//! Palette indices cannot be interpolated across a triangle. So each distinct triple of vertex colours is painted as
//! a gradient into a square of a texture atlas, and the faces are textured with that. Each square is just large
//! enough to avoid banding.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3};

use super::materials::to_rgb;
use crate::mesh::Soup;
use crate::palette::{Rgb, Texture};

/// The change of colour, out of 255, from one texel to the next.
const STEP: u32 = 6;
const WIDTH: u32 = 4096;
/// Squares shrink until they take no more texels than this.
const BUDGET: u64 = 1 << 23;

/// `colours` is indexed by vertex and `tints` by material. A tint is `None` if the material has a texture, which
/// overrides vertex colours.
pub fn bake(soup: &mut Soup, colours: &[Option<Vec3>], tints: &[Option<Vec3>]) {
    let brightest = colours.iter().flatten().map(|colour| colour.max_element()).fold(0.0, f32::max);
    let full_scale = if brightest > 1.5 { 255.0 } else { 1.0 };
    let mut triangles: Vec<([Rgb; 3], usize)> = Vec::new();
    for (index, face) in soup.faces.iter().enumerate().filter(|_| !colours.is_empty()) {
        let given = face.positions.map(|vertex| colours.get(vertex as usize).copied().flatten());
        if let Some(tint) = tints[face.material as usize].filter(|_| given.iter().any(Option::is_some)) {
            let tinted = |colour: Option<Vec3>| colour.map_or(Vec3::ONE, |colour| colour / full_scale) * tint;
            triangles.push((given.map(tinted).map(to_rgb), index));
        }
    }
    if triangles.is_empty() {
        return;
    }
    let area = |corners, max_side: u32| u64::from(side_for(corners).min(max_side).pow(2));
    let texels = |max_side| triangles.iter().map(|(corners, _)| area(corners, max_side)).sum::<u64>();
    let max_side = [48, 24, 12, 6, 3].into_iter().find(|&max_side| texels(max_side) <= BUDGET).unwrap_or(1);
    triangles.sort_by_key(|(corners, _)| std::cmp::Reverse(side_for(corners)));

    let (mut atlas, first_uv) = (Atlas::default(), soup.uvs.len());
    let mut painted = HashMap::new();
    for (corners, face) in triangles {
        let side = side_for(&corners).min(max_side);
        let corners = if side == 1 { [blend(&corners, Vec2::splat(1.0 / 3.0)); 3] } else { corners };
        let uv = *painted.entry(corners).or_insert_with(|| {
            soup.uvs.extend(atlas.paint(&corners, side));
            soup.uvs.len() as u32 - 3
        });
        soup.faces[face].uvs = [uv, uv + 1, uv + 2];
        soup.faces[face].material = soup.materials.len() as u32;
    }
    let height = atlas.pixels.len() / WIDTH as usize;
    soup.uvs[first_uv..].iter_mut().for_each(|uv| *uv /= Vec2::new(WIDTH as f32, height as f32));
    soup.materials.push(Texture::from_rgba(WIDTH as usize, height, &atlas.pixels).without_mipmaps());
}

fn side_for([a, b, c]: &[Rgb; 3]) -> u32 {
    let range = |i: usize| a[i].max(b[i]).max(c[i]) - a[i].min(b[i]).min(c[i]);
    u32::from(range(0).max(range(1)).max(range(2))) / STEP + 1
}

fn blend(corners: &[Rgb; 3], weights: Vec2) -> Rgb {
    let [a, b, c] = corners.map(|colour| Vec3::from(colour.map(f32::from)) / 255.0);
    let weights = weights / weights.element_sum().max(1.0);
    to_rgb(a + (b - a) * weights.x + (c - a) * weights.y)
}

/// A texture atlas with shelf packing. Squares must be added largest first.
#[derive(Default)]
struct Atlas {
    pixels: Vec<[u8; 4]>,
    next: UVec2,
}

impl Atlas {
    /// Paints one gradient square, and returns the UVs of the triangle's corners, in texels.
    fn paint(&mut self, corners: &[Rgb; 3], side: u32) -> [Vec2; 3] {
        if self.pixels.is_empty() || self.next.x + side > WIDTH {
            self.next = UVec2::new(0, self.pixels.len() as u32 / WIDTH);
            let [red, green, blue] = corners[0];
            self.pixels.resize(self.pixels.len() + (side * WIDTH) as usize, [red, green, blue, 255]);
        }
        let (corner, extent) = (self.next, (side - 1) as f32);
        for at in (0..side * side).map(|texel| UVec2::new(texel % side, texel / side)) {
            let [red, green, blue] = blend(corners, at.as_vec2() / extent.max(1.0));
            self.pixels[((corner.y + at.y) * WIDTH + corner.x + at.x) as usize] = [red, green, blue, 255];
        }
        self.next.x += side;
        [Vec2::ZERO, Vec2::X, Vec2::Y].map(|axis| corner.as_vec2() + 0.5 + axis * extent)
    }
}
