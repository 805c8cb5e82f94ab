//! Fog. A surface keeps half its colour for each `distance` of its depth, and the rest is the fog's.
//!
//! Hexen and Build put fog into the colormap, so that darker means foggier. Then a light would cut a hole in the fog. Here
//! it is a pass of its own over the finished pixels, by their depth, with a table from amount and index to index.
//! So it is the same for every renderer. The price: depth must be stored at every pixel.

use super::dither::threshold;
use crate::math::clamp_or;
use crate::palette::{Palette, Rgb, mix};

/// The number of steps from no fog to nothing but fog.
pub const FOG_STEPS: usize = 63;

/// Fog that fills a whole scene.
///
/// ```
/// let mut scene = finesine::load::built_in();
/// scene.set_fog(Some(finesine::Fog::new([176, 192, 208], 400.0)));
/// ```
#[doc(alias = "haze", alias = "mist")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The red, green and blue of the fog.
    pub colour: [u8; 3],
    /// The depth at which a surface has kept half its colour, in world units. There is no fog unless it is over 0.
    pub distance: f32,
    /// The depth that the sky and the background count as having. By default it is 4,096, so they show through a faint fog.
    pub sky_distance: f32,
}

impl Fog {
    /// Fog with the default `sky_distance`.
    pub fn new(colour: [u8; 3], distance: f32) -> Self {
        Self { colour, distance, sky_distance: 4096.0 }
    }

    /// The fog's share of the colour of a pixel with this 1 / depth, from 0 to 1.
    ///
    /// For a small x, `(1 - x) / (1 + x)` is very nearly `exp(-2x)`. Its fourth power is then within 1% of the true
    /// law, and needs no exponential.
    #[inline(always)]
    pub(crate) fn amount(&self, inv_depth: f32) -> f32 {
        let scale = self.scale();
        let inv_depth = if inv_depth > 0.0 { inv_depth } else { self.inv_sky_depth() };
        let root = ((inv_depth - scale) / (inv_depth + scale)).max(0.0);
        1.0 - (root * root) * (root * root)
    }

    /// The factor that turns a depth into the x of [`Self::amount`].
    #[inline(always)]
    pub(crate) fn scale(&self) -> f32 {
        std::f32::consts::LN_2 / 8.0 / self.distance.clamp(1e-12, 1e12)
    }

    /// 1 / the depth that the sky counts as having.
    #[inline(always)]
    pub(crate) fn inv_sky_depth(&self) -> f32 {
        clamp_or(self.sky_distance.recip(), 0.0..=1e12, 0.0)
    }
}

/// Fog, and its table.
pub struct FogTable {
    pub fog: Fog,
    /// `table[step][index]` is the palette index to show.
    pub table: [[u8; 256]; FOG_STEPS + 1],
    /// The colours of the palette that the table is for.
    palette: [Rgb; 256],
}

impl FogTable {
    /// Keeps the table that is in `cache`, unless the fog's colour or the palette has changed.
    pub fn cached<'a>(cache: &'a mut Option<Box<Self>>, fog: Fog, palette: &Palette) -> &'a Self {
        cache.take_if(|cached| cached.fog.colour != fog.colour || cached.palette != palette.colours);
        let row = |step: usize| {
            let amount = step as f32 / FOG_STEPS as f32;
            palette.colours.map(|colour| palette.nearest(mix(colour, fog.colour, amount)))
        };
        let cached = cache.get_or_insert_with(|| {
            Box::new(Self { fog, table: std::array::from_fn(row), palette: palette.colours })
        });
        cached.fog = fog;
        cached
    }

    /// Fogs some pixels of column `x`, from row `top` down.
    #[inline(always)]
    pub fn apply(&self, x: usize, top: usize, pixels: &mut [u8], inv_depths: &[f32]) {
        for (y, (pixel, &inv_depth)) in (top..).zip(pixels.iter_mut().zip(inv_depths)) {
            let step = (self.fog.amount(inv_depth) * FOG_STEPS as f32 + threshold(x, y)) as usize;
            *pixel = self.table[step][usize::from(*pixel)];
        }
    }
}
