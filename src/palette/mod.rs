//! Indexed colour: a palette of 256 colours, and lighting by table look-up.
//!
//! A pixel is one byte: an index into the [`Palette`]. An index cannot be
//! multiplied by a brightness, so a [`Colormap`] holds the answer for every
//! texel at each of 32 shades, and lighting a pixel is one look-up.
//!
//! Every texture numbers its own colours, and its colormap maps those numbers to palette indices. A WAD supplies its
//! own palette and shades. Any other texture gets the nearest palette colours, so any model can be used in any scene.
//!
//! Whatever else changes a colour is a table too: [`filter`] has those for coloured light, and [`blend`] for translucency.

mod blend;
mod fade;
mod filter;
mod mipmap;
mod quantise;
mod texture;
pub(crate) mod tuned;

use std::sync::OnceLock;

use blend::BlendTable;
pub(crate) use blend::{Opacity, mix};
pub(crate) use fade::FadedPalette;
pub(crate) use filter::{Filter, Hue};
pub(crate) use mipmap::mip_level;
use quantise::{Histogram, NearestColour};
pub(crate) use texture::{Swatch, Texel, Texture};

/// The number of rows in a colormap.
pub const SHADES: usize = 32;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The colours that a frame can show.
#[derive(Clone, Debug)]
pub struct Palette {
    pub colours: [Rgb; 256],
    /// The same as `0x00RRGGBB`.
    pub pixels: [u32; 256],
    /// The same as `[index / 16][channel][index % 16]`, for byte shuffles.
    pub channels: [[[u8; 16]; 3]; 16],
    search: NearestColour,
    /// The shades of the palette's own colours. A WAD supplies them, and otherwise they are computed when first needed.
    own_colormap: OnceLock<Box<Colormap>>,
    /// The inverse colormap: the nearest index for every colour of six bits a channel. It is computed when first needed.
    inverse: OnceLock<Box<[u8]>>,
    filters: OnceLock<Box<[Filter]>>,
    blend_tables: [OnceLock<Box<BlendTable>>; Opacity::STEPS],
}

impl Palette {
    /// A palette of the first 256 `colours`, filled up with black.
    pub fn new(colours: &[Rgb]) -> Self {
        let colours: [Rgb; 256] =
            std::array::from_fn(|index| colours.get(index).copied().unwrap_or_default());
        let pixels = colours.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        let channels = std::array::from_fn(|group| {
            [0, 1, 2].map(|channel| std::array::from_fn(|entry| colours[16 * group + entry][channel]))
        });
        let (own_colormap, inverse, filters, blend_tables) = Default::default();
        Self {
            colours,
            pixels,
            channels,
            search: NearestColour::new(&colours),
            own_colormap,
            inverse,
            filters,
            blend_tables,
        }
    }

    /// A WAD's `PLAYPAL` and `COLORMAP`.
    pub fn with_colormap(colours: &[Rgb], colormap: Box<Colormap>) -> Self {
        Self { own_colormap: colormap.into(), ..Self::new(colours) }
    }

    /// The colours of a picture, if it has at most 256. Otherwise, the palette that best shows it at every shade.
    pub fn from_rgba(pixels: &[[u8; 4]]) -> Self {
        let mut colours = Vec::new();
        for &[red, green, blue, _] in pixels.iter().filter(|pixel| pixel[3] >= 128) {
            if !colours.contains(&[red, green, blue]) {
                colours.push([red, green, blue]);
            }
            if colours.len() > 256 {
                let swatches = Texture::from_rgba(pixels.len(), 1, pixels).swatches;
                return Self::for_swatches(swatches.into_iter(), &[], [0; 3], |_, _| None);
            }
        }
        // Repeating the colours fills the palette without adding black to it.
        Self::new(&Vec::from_iter(colours.iter().copied().cycle().take(256)))
    }

    /// The palette with every colour moved towards `colour`, by an `amount` from 0 to 1.
    pub fn blended(&self, colour: Rgb, amount: f32) -> Self {
        Self::new(&self.colours.map(|own| mix(own, colour, amount)))
    }

    /// The palette that best shows `swatches` at every shade, the `sky` at full light, and `background` exactly.
    ///
    /// `variant` takes a colour and a shade, and may return another colour that such a pixel can have, as behind glass.
    pub fn for_swatches(
        swatches: impl Iterator<Item = Swatch>,
        sky: &[Swatch],
        background: Rgb,
        mut variant: impl FnMut(Rgb, usize) -> Option<Rgb>,
    ) -> Self {
        /// About this many shaded colours are sampled. A colour with a small share is sampled at only a few shades.
        const SAMPLES: f32 = 16_384.0;
        let swatches: Vec<Swatch> = swatches.filter(|swatch| swatch.share > 0.0).collect();
        let total: f32 = swatches.iter().map(|swatch| swatch.share).sum();
        let mut histogram = Histogram::default();
        for (index, swatch) in swatches.iter().enumerate() {
            let stride = ((SHADES as f32 * total / (SAMPLES * swatch.share)) as usize).clamp(1, SHADES);
            for shade in (index % stride..SHADES).step_by(stride) {
                let weight = swatch.share * stride as f32;
                histogram.add(dimmed(swatch.colour, shade), weight);
                variant(swatch.colour, shade).inspect(|&colour| histogram.add(colour, weight));
            }
        }
        // A sky is large and smooth, so it shows banding most easily and gets extra weight.
        for swatch in sky.iter().filter(|swatch| swatch.share > 0.0) {
            histogram.add(swatch.colour, swatch.share * (6 * SHADES) as f32);
        }
        Self::new(&[vec![background], histogram.quantise(255)].concat())
    }

    pub fn nearest(&self, colour: Rgb) -> u8 {
        self.search.nearest(colour)
    }

    /// A texture in the palette's own colours, from RGBA pixels in row order. It is quick enough for every frame.
    pub fn texture(&self, width: usize, height: usize, pixels: &[[u8; 4]]) -> Texture {
        let inverse = self.inverse.get_or_init(|| {
            let colour = |cell: usize| [12, 6, 0].map(|shift| ((cell >> shift & 63) * 255 / 63) as u8);
            (0..1 << 18).map(|cell| self.nearest(colour(cell))).collect()
        });
        let in_column_order = (0..width).flat_map(|x| pixels[x..].iter().step_by(width));
        let cells = in_column_order.map(|pixel| (pixel[3] >= 128).then(|| inverse[texture::bin_of(*pixel)]));
        let mut texture = Texture::from_palette_indices(width, height, &Vec::from_iter(cells));
        texture.swatches = self.swatches(&texture.palette_indices);
        texture
    }

    /// Some of the palette's colours, with equal shares.
    pub fn swatches(&self, indices: &[u8]) -> Vec<Swatch> {
        let share = (indices.len() as f32).recip();
        indices.iter().map(|&index| Swatch { colour: self.colours[usize::from(index)], share }).collect()
    }

    /// The shades of the palette's own colours.
    pub fn own_colormap(&self) -> &Colormap {
        self.own_colormap.get_or_init(|| self.colormap(&self.swatches(&IDENTITY_COLORMAP[0])))
    }

    /// The colormap of a texture whose colours are these `indices` of the palette.
    pub fn narrowed(&self, indices: &[u8]) -> Box<Colormap> {
        let mut narrowed = Box::new([[0; 256]; SHADES]);
        for (narrow, whole) in narrowed.iter_mut().zip(self.own_colormap()) {
            narrow.iter_mut().zip(indices).for_each(|(entry, &index)| *entry = whole[usize::from(index)]);
        }
        narrowed
    }

    /// One colour from full light to darkness.
    pub fn ramp(&self, colour: Rgb) -> [u8; SHADES] {
        std::array::from_fn(|shade| self.nearest(dimmed(colour, shade)))
    }

    pub fn colormap(&self, swatches: &[Swatch]) -> Box<Colormap> {
        let mut table = Box::new([[self.nearest([0; 3]); 256]; SHADES]);
        for (texel, swatch) in swatches.iter().enumerate() {
            for (row, index) in table.iter_mut().zip(self.ramp(swatch.colour)) {
                row[texel] = index;
            }
        }
        table
    }
}

/// `table[shade][texel]` is the palette index to show. Doom's name is `COLORMAP`.
pub type Colormap = [[u8; 256]; SHADES];

/// A colormap that leaves every texel as it is.
pub static IDENTITY_COLORMAP: Colormap = {
    let (mut row, mut texel) = ([0; 256], 0);
    while texel < 256 {
        row[texel] = texel as u8;
        texel += 1;
    }
    [row; SHADES]
};

/// A colour at a shade.
pub fn dimmed(colour: Rgb, shade: usize) -> Rgb {
    let darkest = SHADES - 1;
    colour.map(|channel| ((usize::from(channel) * (darkest - shade) + darkest / 2) / darkest) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_colours_get_every_shade_exactly() {
        let swatches = [[200, 30, 10], [0, 90, 255]].map(|colour| Swatch { colour, share: 0.5 });
        let palette = Palette::for_swatches(swatches.into_iter(), &[], [1, 2, 3], |_, _| None);
        assert_eq!(palette.pixels[usize::from(palette.nearest([1, 2, 3]))], 0x01_02_03);
        let table = palette.colormap(&swatches);
        for (shade, row) in table.iter().enumerate() {
            let [_, shown @ ..] = palette.pixels[usize::from(row[1])].to_be_bytes();
            assert_eq!(shown, dimmed([0, 90, 255], shade));
        }
    }
}
