//! The palette, and lighting by table look-up.
//!
//! In white light, a pixel is one byte: an index into the [`Palette`]. An index cannot be multiplied by a brightness, so a [`Colormap`]
//! holds the answer for every texel at each of 32 shades, and lighting a pixel is one look-up.
//!
//! Every texture numbers its own colours, and its colormap maps those numbers to palette indices. So a texture of few
//! colours has short rows, and a model is rounded to the screen's palette only once, after lighting. A WAD supplies its
//! own palette and shades. Any other texture gets the nearest palette colours, so any model can be used in any scene.

use std::sync::OnceLock;

use super::nearest::NearestColour;
use super::quantise::Histogram;
use super::rgb::{Rgb, Rgba, bin_of, is_opaque};
use super::table::ColourTable;
use super::table::WeightedColour;
use super::texture::{Texture, cells_by_column};

/// The number of rows in a colormap. Shade 0 is full light, and the last is darkness.
pub const SHADES: usize = 32;

/// `table[shade][texel]` is the palette index to show. Doom's name is `COLORMAP`.
pub type Colormap = [[u8; 256]; SHADES];

/// For each shade of a colormap, a colormap that has it in every row. Each is made when it is first needed.
#[derive(Clone, Default)]
pub struct UniformColormaps([OnceLock<Box<Colormap>>; SHADES]);

impl UniformColormaps {
    /// `colormap` must be the same in every call.
    #[inline(never)]
    pub fn get(&self, colormap: &Colormap, shade: usize) -> &Colormap {
        self.0[shade].get_or_init(|| Box::new([colormap[shade]; SHADES]))
    }
}

/// The numbers from 0 to 255.
const EVERY_INDEX: [u8; 256] = {
    let mut indices = [0; 256];
    let mut index = 0;
    while index < 256 {
        indices[index] = index as u8;
        index += 1;
    }
    indices
};

/// A colormap that leaves every texel as it is.
pub static IDENTITY_COLORMAP: Colormap = [EVERY_INDEX; SHADES];

/// A colour at a shade. Its brightness falls in equal steps, and each channel is rounded to the nearest.
fn dimmed(colour: Rgb, shade: usize) -> Rgb {
    let darkest = SHADES - 1;
    let brightness = darkest - shade;
    colour.map(|channel| ((usize::from(channel) * brightness + darkest / 2) / darkest) as u8)
}

/// The colours that a frame can show.
#[derive(Clone, Debug)]
pub struct Palette {
    pub colours: [Rgb; 256],
    /// The same colours, packed and channel by channel.
    pub table: Box<ColourTable>,
    /// Whether the colours are a WAD's or a picture's. Otherwise they were chosen to suit the scene.
    pub is_given: bool,
    /// Whether it only holds the background of a scene that is drawn in true colour. Its colormaps are then blank.
    is_placeholder: bool,
    search: NearestColour,
    /// The shades of the palette's colours. A WAD supplies them, and otherwise they are computed when first needed.
    index_colormap: OnceLock<Box<Colormap>>,
    /// The cache of [`Self::inverse_colormap`].
    inverse: OnceLock<Box<[u8]>>,
}

/// Lighting.
impl Palette {
    /// The index of the colour that looks most like this one.
    pub fn nearest(&self, colour: Rgb) -> u8 {
        self.search.nearest(colour)
    }

    /// The inverse colormap: the nearest index for every colour of six bits a channel.
    pub fn inverse_colormap(&self) -> &[u8] {
        self.inverse.get_or_init(|| self.search.inverse_colormap())
    }

    /// The palette index of one colour at each shade, from full light to darkness.
    pub fn ramp(&self, colour: Rgb) -> [u8; SHADES] {
        if self.is_placeholder {
            return [0; SHADES];
        }
        std::array::from_fn(|shade| self.nearest(dimmed(colour, shade)))
    }

    /// The colormap of a texture or a voxel model with these colours. Each colour's column is its ramp.
    pub fn colormap(&self, swatches: &[WeightedColour]) -> Box<Colormap> {
        let black = self.nearest([0; 3]);
        let mut colormap = Box::new([[black; 256]; SHADES]);
        for (texel, swatch) in swatches.iter().enumerate() {
            for (shade, index) in self.ramp(swatch.colour).into_iter().enumerate() {
                colormap[shade][texel] = index;
            }
        }
        colormap
    }

    /// The colormap whose texels are the palette's indices.
    pub fn index_colormap(&self) -> &Colormap {
        self.index_colormap.get_or_init(|| self.colormap(&self.swatches(&EVERY_INDEX)))
    }

    /// The colormap of a texture whose colours are these `indices` of the palette.
    pub fn narrowed(&self, indices: &[u8]) -> Box<Colormap> {
        let mut narrowed = Box::new([[0; 256]; SHADES]);
        for (narrow_row, whole_row) in narrowed.iter_mut().zip(self.index_colormap()) {
            for (entry, &index) in narrow_row.iter_mut().zip(indices) {
                *entry = whole_row[usize::from(index)];
            }
        }
        narrowed
    }
}

/// Choosing the colours.
impl Palette {
    /// A palette of the first 256 `colours`, filled up with black.
    pub fn new(colours: &[Rgb]) -> Self {
        let colours: [Rgb; 256] =
            std::array::from_fn(|index| colours.get(index).copied().unwrap_or_default());
        Self {
            colours,
            table: Box::new(ColourTable::new(&colours.map(|colour| WeightedColour::new(colour, 0.0)))),
            is_given: false,
            is_placeholder: false,
            search: NearestColour::new(&colours),
            index_colormap: OnceLock::new(),
            inverse: OnceLock::new(),
        }
    }

    /// A palette for a scene that is drawn in true colour, which takes only its `background` from one.
    pub fn placeholder(background: Rgb) -> Self {
        Self { is_placeholder: true, ..Self::new(&[background]) }
    }

    /// A WAD's `PLAYPAL` and `COLORMAP`.
    pub fn with_colormap(colours: &[Rgb], colormap: Box<Colormap>) -> Self {
        Self { index_colormap: colormap.into(), is_given: true, ..Self::new(colours) }
    }

    /// The colours of a picture, if it has at most 256. Otherwise, the palette that best shows it at every shade.
    pub fn from_rgba(pixels: &[Rgba]) -> Self {
        let mut colours = Vec::new();
        for &pixel in pixels {
            let [red, green, blue, _] = pixel;
            if is_opaque(pixel) && !colours.contains(&[red, green, blue]) {
                colours.push([red, green, blue]);
            }
            if colours.len() > 256 {
                let swatches = Texture::from_rgba(1, pixels.len(), pixels).swatches;
                return Self::for_swatches(swatches.into_iter(), [0; 3]);
            }
        }
        // Repeating the colours fills the palette without adding black to it.
        let repeated: Vec<Rgb> = colours.iter().copied().cycle().take(256).collect();
        Self::new(&repeated)
    }

    /// The palette that best shows `swatches` at every shade, and `background` exactly.
    pub fn for_swatches(swatches: impl Iterator<Item = WeightedColour>, background: Rgb) -> Self {
        /// About this many shaded colours are sampled. A colour with a small share is sampled at only a few shades.
        const SAMPLES: f32 = 16_384.0;

        let swatches: Vec<WeightedColour> = swatches.filter(|swatch| swatch.share > 0.0).collect();
        let total: f32 = swatches.iter().map(|swatch| swatch.share).sum();
        let mut histogram = Histogram::default();
        for (index, swatch) in swatches.iter().enumerate() {
            let shades_per_sample = SHADES as f32 * total / (SAMPLES * swatch.share);
            let stride = (shades_per_sample as usize).clamp(1, SHADES);
            let weight = swatch.share * stride as f32;
            for shade in (index % stride..SHADES).step_by(stride) {
                histogram.add(dimmed(swatch.colour, shade), weight);
            }
        }

        let mut colours = vec![background];
        colours.extend(histogram.quantise(255));
        Self::new(&colours)
    }

    /// A texture in the palette's colours, from RGBA pixels in row order. It is quick enough for every frame.
    pub fn texture(&self, width: usize, height: usize, pixels: &[Rgba]) -> Texture {
        let inverse = self.inverse_colormap();
        let cells = cells_by_column(width, pixels, |pixel| inverse[bin_of(pixel)]);
        let mut texture = Texture::from_palette_indices(width, height, &cells);
        texture.swatches = self.swatches(&texture.palette_indices);
        texture
    }

    /// Some of the palette's colours, with equal shares.
    pub fn swatches(&self, indices: &[u8]) -> Vec<WeightedColour> {
        let share = (indices.len() as f32).recip();
        indices.iter().map(|&index| WeightedColour::new(self.colours[usize::from(index)], share)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_colours_get_every_shade_exactly() {
        let swatches = [[200, 30, 10], [0, 90, 255]].map(|colour| WeightedColour::new(colour, 0.5));
        let palette = Palette::for_swatches(swatches.into_iter(), [1, 2, 3]);
        assert_eq!(palette.table.pixels[usize::from(palette.nearest([1, 2, 3]))], 0x01_02_03);
        let table = palette.colormap(&swatches);
        for (shade, row) in table.iter().enumerate() {
            let [_, shown @ ..] = palette.table.pixels[usize::from(row[1])].to_be_bytes();
            assert_eq!(shown, dimmed([0, 90, 255], shade));
        }
    }
}
