//! Turning a picture into the texture of some faces.
//!
//! A texture has at most 254 colours. A low-polygon model may show three colours of a picture that has hundreds, and
//! those three must be exact. So the faces are sampled, and the texels that they show get priority.

use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;

use super::colours::{from_rgb, to_rgb};
use crate::load::picture::ALPHA;
use crate::mesh::{Face, Soup};
use crate::palette::{HALF_ALPHA, Rgb, Rgba, Texture};

/// The most samples that are shared out by area. Each face gets at least one.
const MAX_SAMPLES: usize = 1 << 16;
/// The R2 low-discrepancy sequence: multiples of this step, modulo 1, cover the unit square evenly.
const SAMPLE_STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
/// What the weights of all samples add up to.
const TOTAL_WEIGHT: f64 = 1e9;

/// A texture in which the colours that `faces` show have priority. `glows` has each pixel's glow, or is empty.
///
/// It has soft alpha only if the faces show some. The rest of an atlas does not make them translucent.
pub fn texture_as_used(soup: &Soup, faces: &[&Face], mut picture: RgbaImage, glows: &[Rgb]) -> Texture {
    let width = picture.width() as usize;
    let height = picture.height() as usize;
    let uses = sample_texels(soup, faces, &picture);

    let pixels = picture.as_raw().as_chunks().0;
    let used_pixels: Vec<Rgba> = uses.iter().map(|&(index, _)| pixels[index]).collect();
    if !Texture::is_soft(&used_pixels, &[]) {
        cut_holes(&mut picture, HALF_ALPHA.into());
    }
    Texture::from_soft_rgba(width, height, picture.as_raw().as_chunks().0, glows, &uses)
}

/// Makes a hole of each pixel whose alpha is under the `cutoff`, and makes the others opaque.
pub fn cut_holes(picture: &mut RgbaImage, cutoff: u16) {
    for pixel in picture.pixels_mut() {
        pixel[ALPHA] = if u16::from(pixel[ALPHA]) >= cutoff { u8::MAX } else { 0 };
    }
}

/// Multiplies a texture's colours by a `tint`, whose channels are from 0 to 1.
pub fn tinted(mut texture: Texture, tint: Vec3) -> Texture {
    for swatch in &mut texture.swatches {
        swatch.colour = to_rgb(from_rgb(swatch.colour) * tint);
    }
    texture
}

/// The texel at `uv`, with wrapping. The picture spans 0 to 1 on each axis.
pub fn texel_at(picture: &RgbaImage, uv: Vec2) -> UVec2 {
    let size = UVec2::from(picture.dimensions());
    let wrapped = uv - uv.floor();
    (wrapped * size.as_vec2()).as_uvec2().min(size - 1)
}

/// For each sample, the index of its texel, and a weight in proportion to the area that it stands for.
fn sample_texels(soup: &Soup, faces: &[&Face], picture: &RgbaImage) -> Vec<(usize, u64)> {
    let sample_budget = picture.len().min(MAX_SAMPLES) as f64;
    let total_area: f64 = faces.iter().map(|face| soup.area_vector(face).length()).sum();

    let mut samples = Vec::new();
    let mut point = Vec2::ZERO;
    for face in faces {
        let share = soup.area_vector(face).length() / total_area;
        let sample_count = (share * sample_budget).ceil();
        let flags = soup.material_flags.get(face.material as usize).copied().unwrap_or_default();
        let [first_uv, second_uv, third_uv] = face.uvs.map(|uv| soup.uvs[uv as usize]);
        for _ in 0..sample_count as usize {
            point = (point + SAMPLE_STEP).fract();
            // The triangle is half of the unit square, so a point in the other half is folded back into it.
            let barycentric = if point.element_sum() > 1.0 { 1.0 - point } else { point };
            let uv =
                first_uv + (second_uv - first_uv) * barycentric.x + (third_uv - first_uv) * barycentric.y;

            let texel = texel_at(picture, flags.fold(uv));
            let texel_index = (texel.y * picture.width() + texel.x) as usize;
            let weight = (share / sample_count * TOTAL_WEIGHT) as u64 + 1;
            samples.push((texel_index, weight));
        }
    }
    samples
}
