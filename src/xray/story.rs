//! Pixel history: every fragment that was produced for a pixel, and how the visible one got its colour.
//!
//! This file has the history and its wording. `explain.rs` finds it in the log.

use std::fmt;

/// The history of one pixel. `Display` writes it as a few sentences.
#[doc(alias = "pixel history", alias = "PixelHistory")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Story {
    /// The pixel's column and row.
    pub pixel: [usize; 2],
    /// The pixel's final red, green and blue.
    pub rgb: [u8; 3],
    /// The palette index of the final colour, or of the nearest one.
    pub index: u8,
    /// Distance along the view axis, in world units; infinite for sky and background.
    pub depth: f32,
    /// The fog's share of the pixel's colour, from 0 to 1.
    pub fog: f32,
    /// The shades by which blob shadows have darkened the pixel.
    pub blob_shades: u8,
    /// The portals that the pixel's ray passed through, from near to far.
    pub openings: Vec<Opening>,
    /// The visible fragment that is opaque; `None` for the background.
    pub winner: Option<Surface>,
    /// The translucent fragments that were blended over the winner, from far to near.
    pub blended: Vec<Surface>,
    /// The pixel's other fragments, in drawing order.
    pub losers: Vec<Surface>,
}

/// A portal: a line through which a ray passes from one sector into the next.
#[doc(alias = "portal")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The number of the portal's line.
    pub line: usize,
    /// The numbers of the sectors in front of the portal and behind it.
    pub sectors: [usize; 2],
    /// `mirror` or `linked portal`, if the line is a link and not an opening between neighbouring sectors.
    pub link: Option<&'static str>,
    /// Distance along the view axis, in world units.
    pub depth: f32,
}

/// A fragment: the colour and depth that one surface has at one pixel.
#[doc(alias = "fragment")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// `wall`, `flat`, `sky`, `sprite`, `fence`, `slab`, `decal`, `particle`, `triangle` or `voxel`.
    pub kind: &'static str,
    /// A description that identifies the surface, such as `triangle 7 of prop 2 (statue)`.
    pub name: String,
    /// Distance along the view axis, in world units.
    pub depth: f32,
    /// The texel's column and row, or the voxel's cell.
    pub texel: Vec<u16>,
    /// The value of that texel or cell: an index into the texture's or the model's own colours.
    pub number: u8,
    /// The row of the colormap: 0 is full light, and 31 is darkness. In true colour it is the sector's light alone, or on
    /// a prop the brightest channel of all its light.
    pub shade: u8,
    /// In true colour, the red, green and blue of all the fragment's light, where 255 is full light.
    pub light_colour: Option<[u8; 3]>,
    /// The least light that the texel has in each channel because it glows, where 255 is full light.
    pub glow: u8,
    /// How many of the point lights that are in range have the fragment in their shadow.
    pub shadows: u8,
    /// The level of the texture or the voxel model that `texel` is in. Each is half the size of the last, from 0.
    pub mip_level: u8,
    /// The palette index that the colormap gives for `number` and `shade`; `None` for a transparent texel, and in true colour.
    pub index: Option<u8>,
    /// The fragment's red, green and blue, lit and fogged; `None` for a transparent texel.
    pub rgb: Option<[u8; 3]>,
    /// The fragment's share of the pixel's colour, from 0 to 1, before any nearer fragment is blended in.
    pub opacity: f32,
    /// Whether that share is added to what is behind the fragment, and hides none of it.
    pub is_additive: bool,
    /// What became of the fragment: `shown`; `blended`, if it is translucent and shows; `behind`, if it failed the depth
    /// test; `covered`, if something later was drawn over it; or `hole`, if its texel is transparent.
    pub fate: &'static str,
    /// The source file and the function that drew the fragment.
    pub function: [&'static str; 2],
}

impl fmt::Display for Story {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.pixel;
        let [red, green, blue] = self.rgb;
        write!(out, "Pixel {x},{y} is rgb {red} {green} {blue}")?;
        let shows_index = self.winner.as_ref().is_some_and(|winner| winner.index == Some(self.index));
        if shows_index && self.blended.is_empty() {
            write!(out, ", palette index {}", self.index)?;
        }
        writeln!(out, ".")?;
        write_path(out, &self.openings)?;
        match &self.winner {
            Some(winner) => write_winner(out, winner)?,
            None => writeln!(out, "Nothing was drawn there, so it shows the background.")?,
        }
        if self.blob_shades > 0 {
            writeln!(out, "A blob shadow darkens it by {} shades.", self.blob_shades)?;
        }
        if self.fog > 0.0 {
            writeln!(out, "Fog makes up {:.0}% of its colour.", self.fog * 100.0)?;
        }
        for surface in &self.blended {
            let subject = name_and_depth(surface, ",");
            let verb = if surface.is_additive { "Added to" } else { "Blended over" };
            let [red, green, blue] = surface.rgb.unwrap_or_default();
            let opacity = (surface.opacity * 100.0).round() / 100.0;
            writeln!(out, "{verb} that: {subject} has rgb {red} {green} {blue} and opacity {opacity}.")?;
        }
        for loser in &self.losers {
            let reason = match loser.fate {
                "hole" => "is transparent there",
                "behind" => "failed the depth test",
                _ => "was drawn over",
            };
            writeln!(out, "Lost: {} {reason}.", name_and_depth(loser, ","))?;
        }
        Ok(())
    }
}

/// Writes a sentence about the sectors that a ray went through, if it left the first.
fn write_path(out: &mut fmt::Formatter<'_>, openings: &[Opening]) -> fmt::Result {
    let Some(first) = openings.first() else { return Ok(()) };
    write!(out, "Its ray starts in sector {}", first.sectors[0])?;
    for opening in openings {
        let [_, next_sector] = opening.sectors;
        write!(out, ", to {next_sector} by ")?;
        if let Some(link) = opening.link {
            write!(out, "the {link} on ")?;
        }
        write!(out, "line {}", opening.line)?;
    }
    writeln!(out, ".")
}

/// Writes the sentences about how the visible fragment got its colour.
fn write_winner(out: &mut fmt::Formatter<'_>, winner: &Surface) -> fmt::Result {
    writeln!(out, "It shows {}.", name_and_depth(winner, ""))?;
    if winner.mip_level > 0 {
        writeln!(out, "That is far enough off for mip level {}.", winner.mip_level)?;
    }
    if winner.shadows > 0 {
        writeln!(out, "It is in the shadow of {} of the lights that are in range.", winner.shadows)?;
    }

    let noun = if winner.kind == "voxel" { "Cell" } else { "Texel" };
    write!(out, "{noun} {:?} holds colour {}. ", winner.texel, winner.number)?;
    match winner.light_colour {
        Some(_) if winner.kind == "sky" => writeln!(out, "No light falls on the sky.")?,
        Some(light) => write_light(out, winner, light)?,
        None => {
            let index = winner.index.unwrap_or_default();
            writeln!(out, "At shade {} of 31, the colormap turns that into index {index}.", winner.shade)?;
        }
    }

    let [file, function] = winner.function;
    writeln!(out, "Drawn by {function} in {file}.")
}

/// Writes the sentences about the `light` on a fragment that is in true colour.
fn write_light(out: &mut fmt::Formatter<'_>, winner: &Surface, light: [u8; 3]) -> fmt::Result {
    let [red, green, blue] = light;
    if matches!(winner.kind, "triangle" | "voxel") {
        write!(out, "The sun, its sector and any point lights give it")?;
    } else {
        write!(out, "Its sector, at shade {} of 31, and any point lights give it", winner.shade)?;
    }
    writeln!(out, " a light of {red} {green} {blue}, out of 255.")?;
    if winner.glow > 0 {
        writeln!(out, "It glows, which raises each of those to at least {}.", winner.glow)?;
    }
    writeln!(out, "Paint::pixel in src/light/colour.rs multiplies its colour by its light.")
}

/// A surface's name. If its depth is finite, a clause with the depth follows, which ends with `punctuation`.
fn name_and_depth(surface: &Surface, punctuation: &str) -> String {
    let Surface { name, depth, .. } = surface;
    if !depth.is_finite() {
        return name.clone();
    }
    let decimals = if *depth < 10.0 { 3 } else { 1 };
    format!("{name}, at depth {depth:.decimals$}{punctuation}")
}
