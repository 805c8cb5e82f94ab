//! Mixing the parts of a material into what a texel has: a colour, a glow and an alpha.
//!
//! ```text
//! colour = base colour + metal + emission        in linear light
//! glow   = emission / colour                     in each channel
//! ```
//!
//! A pixel is its colour times the greater of its light and its glow. So it is exactly the emission in the dark, and
//! exactly the sum in full light.

use glam::{UVec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::load::mesh::colours::{from_rgb, linear_of, to_rgb, to_srgb};
use crate::load::picture::ALPHA;
use crate::palette::{Rgb, Texture};

pub const WHITE: Rgb = [255; 3];
/// The share of light that any surface reflects as gloss. Only a metal reflects more.
pub const DIELECTRIC_SPECULAR: f32 = 0.04;

/// Something for each of the pictures that a material can have.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Maps<T> {
    pub base: T,
    pub specular: T,
    pub emissive: T,
    /// The picture whose red is the transmission.
    pub transmission: T,
    /// The picture whose blue says where the surface is metal, which transmits nothing.
    pub metallic: T,
}

impl<T> Maps<T> {
    pub fn all(&self) -> [&T; 5] {
        [&self.base, &self.specular, &self.emissive, &self.transmission, &self.metallic]
    }

    pub fn map<U>(&self, convert: &mut dyn FnMut(&T) -> U) -> Maps<U> {
        Maps {
            base: convert(&self.base),
            specular: convert(&self.specular),
            emissive: convert(&self.emissive),
            transmission: convert(&self.transmission),
            metallic: convert(&self.metallic),
        }
    }
}

/// The numbers that multiply a material's pictures. Where it has no picture, they multiply white.
#[derive(Clone, Copy, Default)]
pub struct Factors {
    /// The base colour, in sRGB.
    pub base: Vec3,
    /// The specular colour of the specular-glossiness model, in linear light.
    pub specular: Vec3,
    /// The emission, in linear light. It may be over 1.
    pub emission: Vec3,
    /// The share of what is behind the surface that shows through it.
    pub transmission: f32,
    pub metallic: f32,
}

/// The colour of a texel, and the least light that it has.
struct MixedColour {
    colour: Rgb,
    glow: Rgb,
}

/// A picture with the glow of each pixel. The list is empty if the material has no emission.
pub struct MixedPicture {
    pub picture: RgbaImage,
    pub glows: Vec<Rgb>,
}

impl Factors {
    /// The factors in a form that can be sorted.
    pub fn bits(&self) -> Vec<u32> {
        let shares = Vec3::new(self.transmission, self.metallic, 0.0);
        let vectors = [self.base, self.specular, self.emission, shares].map(|vector| vector.to_array());
        vectors.as_flattened().iter().map(|number| number.to_bits()).collect()
    }

    /// The opacity that transmission leaves, given the texels of its two pictures.
    pub fn opacity(&self, transmission: u8, metallic: u8) -> f32 {
        let transmission = self.transmission * f32::from(transmission) / 255.0;
        let metallic = self.metallic * f32::from(metallic) / 255.0;
        1.0 - transmission * (1.0 - metallic)
    }

    /// The colour that metal adds, in linear light, given the texels of the base and the specular pictures.
    ///
    /// In the specular-glossiness model, a metal has its colour in the specular, and hardly any diffuse. Where there is
    /// much diffuse, the specular is only gloss.
    fn metal(&self, base: Rgb, specular: Rgb) -> Vec3 {
        /// A surface is no metal if its specular is under this many times its diffuse.
        const LEAST_RATIO: f32 = 4.0;
        let excess = (self.specular * linear_of(specular) - DIELECTRIC_SPECULAR).max(Vec3::ZERO);
        if excess == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let specular = excess / (1.0 - DIELECTRIC_SPECULAR);
        let diffuse = linear_of(self.tinted(base));
        specular * (1.0 - LEAST_RATIO * diffuse.max_element() / specular.max_element()).max(0.0)
    }

    fn tinted(&self, base: Rgb) -> Rgb {
        to_rgb(from_rgb(base) * self.base)
    }

    /// `base` and `emissive` are the texels of those pictures.
    fn mix(&self, base: Rgb, metal: Vec3, emissive: Rgb) -> MixedColour {
        let base = self.tinted(base);
        let emission = (self.emission * linear_of(emissive)).min(Vec3::ONE);
        if metal + emission == Vec3::ZERO {
            return MixedColour { colour: base, glow: [0; 3] };
        }
        let colour = (linear_of(base) + metal + emission).min(Vec3::ONE).map(to_srgb);
        let glow = emission.map(to_srgb) / colour.max(Vec3::splat(f32::MIN_POSITIVE));
        MixedColour { colour: to_rgb(colour), glow: to_rgb(glow) }
    }

    /// The texture of a material that has no other picture than its base colour's. Only the swatches are mixed, so the
    /// texels stay shared. `mean` is the picture's mean colour.
    pub fn mix_swatches(&self, base: &Texture, mean: Rgb) -> Texture {
        let metal = self.metal(mean, WHITE);
        let mut swatches = base.swatches.clone();
        for swatch in &mut swatches {
            let MixedColour { colour, glow } = self.mix(swatch.colour, metal, WHITE);
            swatch.colour = colour;
            swatch.glow = glow;
        }
        base.clone().with_swatches(swatches)
    }

    /// Mixes pictures of any sizes into one that has a `size`. `mean` is the base picture's mean colour.
    pub fn mix_pictures(&self, pictures: &Maps<RgbaImage>, size: UVec2, mean: Rgb) -> MixedPicture {
        // With one specular colour, a surface is metal all over or nowhere. Its dark texels must not turn bright.
        let has_one_specular = pictures.specular.dimensions() == (1, 1);
        let has_emission = self.emission != Vec3::ZERO;

        let mut glows = Vec::new();
        let picture = RgbaImage::from_fn(size.x, size.y, |x, y| {
            let place = UVec2::new(x, y);
            let base = stretched_texel(&pictures.base, size, place);
            let specular = stretched_texel(&pictures.specular, size, place);
            let emissive = stretched_texel(&pictures.emissive, size, place);
            let Rgba([transmission, ..]) = stretched_texel(&pictures.transmission, size, place);
            let Rgba([_, _, metallic, _]) = stretched_texel(&pictures.metallic, size, place);

            let diffuse = if has_one_specular { mean } else { rgb_of(base) };
            let metal = self.metal(diffuse, rgb_of(specular));
            let MixedColour { colour: [red, green, blue], glow } =
                self.mix(rgb_of(base), metal, rgb_of(emissive));
            if has_emission {
                glows.push(glow);
            }
            let alpha = f32::from(base[ALPHA]) * self.opacity(transmission, metallic);
            Rgba([red, green, blue, (alpha + 0.5) as u8])
        });
        MixedPicture { picture, glows }
    }
}

pub fn mean_colour(picture: &RgbaImage) -> Rgb {
    let pixels: &[[u8; 4]] = picture.as_raw().as_chunks().0;
    let mut sums = [0; 3];
    for pixel in pixels {
        for (sum, &channel) in sums.iter_mut().zip(pixel) {
            *sum += u64::from(channel);
        }
    }
    sums.map(|sum| (sum / pixels.len() as u64) as u8)
}

/// The texel at a `place` of a picture that is stretched to a `size`.
#[inline]
fn stretched_texel(picture: &RgbaImage, size: UVec2, place: UVec2) -> Rgba<u8> {
    let texel = place * UVec2::from(picture.dimensions()) / size;
    picture[(texel.x, texel.y)]
}

fn rgb_of(Rgba([red, green, blue, _]): Rgba<u8>) -> Rgb {
    [red, green, blue]
}
