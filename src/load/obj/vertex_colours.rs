//! Vertex colours, baked into a texture.
//!
//! Palette indices cannot be blended across a triangle. So each different trio
//! of corner colours is painted into a small square of one picture, just large
//! enough for its steps not to show, and the faces are textured with that.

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

/// `colours` go by vertex. `tints` go by material, and are `None` where a picture takes the colours' place.
pub fn bake(soup: &mut Soup, colours: &[Option<Vec3>], tints: &[Option<Vec3>]) {
    let brightest = colours.iter().flatten().map(|colour| colour.max_element()).fold(0.0, f32::max);
    let full = if brightest > 1.5 { 255.0 } else { 1.0 };
    let mut trios: Vec<([Rgb; 3], usize)> = Vec::new();
    for (index, face) in soup.faces.iter().enumerate().filter(|_| !colours.is_empty()) {
        let corners = face.positions.map(|vertex| colours.get(vertex as usize).copied().flatten());
        if let Some(tint) = tints[face.material as usize].filter(|_| corners.iter().any(Option::is_some)) {
            trios.push((
                corners.map(|colour| to_rgb(colour.map_or(Vec3::ONE, |colour| colour / full) * tint)),
                index,
            ));
        }
    }
    if trios.is_empty() {
        return;
    }
    let texels =
        |most: u32| trios.iter().map(|(trio, _)| u64::from(side_for(trio).min(most).pow(2))).sum::<u64>();
    let most = [48, 24, 12, 6, 3].into_iter().find(|&most| texels(most) <= BUDGET).unwrap_or(1);
    trios.sort_by_key(|(trio, _)| std::cmp::Reverse(side_for(trio)));

    let (mut atlas, first_uv) = (Atlas::default(), soup.uvs.len());
    let mut painted = HashMap::new();
    for (trio, face) in trios {
        let side = side_for(&trio).min(most);
        let trio = if side == 1 { [blend(&trio, Vec2::splat(1.0 / 3.0)); 3] } else { trio };
        let uv = *painted.entry(trio).or_insert_with(|| {
            soup.uvs.extend(atlas.paint(&trio, side));
            soup.uvs.len() as u32 - 3
        });
        (soup.faces[face].uvs, soup.faces[face].material) =
            ([uv, uv + 1, uv + 2], soup.materials.len() as u32);
    }
    let height = atlas.pixels.len() / WIDTH as usize;
    soup.uvs[first_uv..].iter_mut().for_each(|uv| *uv /= Vec2::new(WIDTH as f32, height as f32));
    soup.materials.push(Texture::from_rgba(WIDTH as usize, height, &atlas.pixels));
}

fn side_for([a, b, c]: &[Rgb; 3]) -> u32 {
    let range = |channel: usize| {
        a[channel].max(b[channel]).max(c[channel]) - a[channel].min(b[channel]).min(c[channel])
    };
    u32::from(range(0).max(range(1)).max(range(2))) / STEP + 1
}

fn blend(trio: &[Rgb; 3], towards: Vec2) -> Rgb {
    let [a, b, c] = trio.map(|colour| Vec3::from(colour.map(f32::from)) / 255.0);
    let towards = towards / towards.element_sum().max(1.0);
    to_rgb(a + (b - a) * towards.x + (c - a) * towards.y)
}

/// Shelves of squares, which must come largest first.
#[derive(Default)]
struct Atlas {
    pixels: Vec<[u8; 4]>,
    next: UVec2,
}

impl Atlas {
    /// Returns where the three corners are, in texels.
    fn paint(&mut self, trio: &[Rgb; 3], side: u32) -> [Vec2; 3] {
        if self.pixels.is_empty() || self.next.x + side > WIDTH {
            self.next = UVec2::new(0, self.pixels.len() as u32 / WIDTH);
            let [red, green, blue] = trio[0];
            self.pixels.resize(self.pixels.len() + (side * WIDTH) as usize, [red, green, blue, 255]);
        }
        let (corner, reach) = (self.next, (side - 1) as f32);
        for at in (0..side * side).map(|texel| UVec2::new(texel % side, texel / side)) {
            let [red, green, blue] = blend(trio, at.as_vec2() / reach.max(1.0));
            self.pixels[((corner.y + at.y) * WIDTH + corner.x + at.x) as usize] = [red, green, blue, 255];
        }
        self.next.x += side;
        [Vec2::ZERO, Vec2::X, Vec2::Y].map(|way| corner.as_vec2() + 0.5 + way * reach)
    }
}
