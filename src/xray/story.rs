//! Pixel history: every fragment that was produced for a pixel, and how the visible one got its colour.

use std::fmt;

use super::Recording;
use crate::probe::Source;
use crate::probe::log::LoggedFragment;

/// The history of one pixel. `Display` writes it as a few sentences.
#[doc(alias = "pixel history", alias = "PixelHistory")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Story {
    /// Its column and row.
    pub pixel: [usize; 2],
    /// Its final red, green and blue.
    pub rgb: [u8; 3],
    /// That colour's palette index.
    pub index: u8,
    /// Distance along the view axis, in world units; infinite for sky and background.
    pub depth: f32,
    /// The fog's share of its colour, from 0 to 1.
    pub fog: f32,
    /// The shades by which blob shadows have darkened it.
    pub blob_shades: u8,
    /// The portals that its ray passed through, from near to far.
    pub openings: Vec<Opening>,
    /// The visible fragment that is opaque; `None` for the background.
    pub winner: Option<Surface>,
    /// The translucent fragments that were blended over that, from far to near.
    pub blended: Vec<Surface>,
    /// Its other fragments, in drawing order.
    pub losers: Vec<Surface>,
}

/// A portal: a line through which a ray passes from one sector into the next.
#[doc(alias = "portal")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The number of its line.
    pub line: usize,
    /// The numbers of the sectors in front of it and behind it.
    pub sectors: [usize; 2],
    /// `mirror` or `linked portal`, if it is one of those and not an opening between neighbouring sectors.
    pub link: Option<&'static str>,
    /// Distance along the view axis, in world units.
    pub depth: f32,
}

/// A fragment: the colour and depth that one surface has at one pixel.
#[doc(alias = "fragment")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// `wall`, `flat`, `sky`, `sprite`, `fence`, `slab`, `triangle` or `voxel`.
    pub kind: &'static str,
    /// A description that identifies the surface, such as `triangle 7 of prop 2 (statue)`.
    pub name: String,
    /// Distance along the view axis, in world units.
    pub depth: f32,
    /// The texel's column and row, or the voxel's cell.
    pub texel: Vec<u16>,
    /// The value of that texel or cell: an index into the texture's or the model's own colours.
    pub number: u8,
    /// The row of the colormap: 0 is full light, and 31 is darkness.
    pub shade: u8,
    /// The red, green and blue of its light at full brightness, unless that is white. A prop has its brightest part's.
    pub light_colour: Option<[u8; 3]>,
    /// How many of the point lights that are in range have it in their shadow.
    pub shadows: u8,
    /// The level of the texture or the voxel model that `texel` is in. Each is half the size of the last, from 0.
    pub mip_level: u8,
    /// The palette index that the colormap gives for `number`, `shade` and `light_colour`; `None` for a transparent texel.
    pub index: Option<u8>,
    /// Its share of the pixel's colour, from 0 to 1, before any nearer fragment is blended in.
    pub opacity: f32,
    /// `shown`; `blended`, if it is translucent and shows; `behind`, if it failed the depth test; `covered`, if something later was drawn over it; or `hole`, if
    /// its texel is transparent.
    pub fate: &'static str,
    /// The source file and the function that drew it.
    pub function: [&'static str; 2],
}

impl Recording<'_> {
    /// The history of the pixel at `x`, `y` from the top left; `None` outside the frame.
    pub fn explain(&self, x: usize, y: usize) -> Option<Story> {
        let at = (x < self.frame.width() && y < self.frame.height()).then(|| y * self.frame.width() + x)?;
        let (colormaps, shown) = (self.scene.colormaps(), self.winner(at));
        let fragments = self.log.fragments.iter().filter(|fragment| self.pixel_of(fragment) == at);
        let losers = fragments.filter(|&fragment| shown.is_none_or(|shown| !std::ptr::eq(shown, fragment)));
        let (index, inv_depth) =
            (self.log.pixels[at].index, shown.map_or(0.0, |shown| shown.sample.inv_depth));
        let (mut blended, losers): (Vec<&LoggedFragment>, Vec<_>) = losers.partition(|own| {
            own.was_drawn && own.opacity.is_some() && own.sample.inv_depth * 1.001 > inv_depth
        });
        blended.sort_by(|a, b| a.sample.inv_depth.total_cmp(&b.sample.inv_depth));

        let openings = self.log.crossings.iter().filter_map(|crossing| {
            let (rows, own) = crossing.openings.get(x.checked_sub(crossing.first_column)?)?;
            let (line, sectors) = (crossing.line, [crossing.front, crossing.back?]);
            let is_passed = rows.contains(&(y as u16)) && *own > inv_depth;
            is_passed.then_some(Opening { line, sectors, link: crossing.link, depth: own.recip() })
        });
        Some(Story {
            pixel: [x, y],
            rgb: colormaps.palette.colours[usize::from(index)],
            index,
            depth: inv_depth.recip(),
            fog: self
                .scene
                .fog()
                .filter(|fog| fog.distance > 0.0 && self.switches.get("fog") == Some("on"))
                .map_or(0.0, |fog| fog.amount(inv_depth)),
            blob_shades: self.log.pixels[at].blob_shades
                * u8::from(self.source_of(at).and_then(Source::prop).is_none()),
            openings: openings.collect(),
            winner: shown.map(|shown| Surface { fate: "shown", ..self.surface(shown) }),
            blended: blended
                .into_iter()
                .map(|own| Surface { fate: "blended", ..self.surface(own) })
                .collect(),
            losers: losers.into_iter().map(|loser| self.surface(loser)).collect(),
        })
    }

    fn surface(&self, fragment: &LoggedFragment) -> Surface {
        let LoggedFragment { sample, notes, source, was_drawn, opacity, .. } = *fragment;
        let (kind, function) = match self.log.sources[source as usize] {
            Source::Wall { .. } => ("wall", ["src/sector/plain.rs", "draw_column"]),
            Source::Slab { .. } => ("slab", ["src/sector/features/slab/mod.rs", "draw_slabs"]),
            Source::Flat { is_sloped: true, .. } => {
                ("flat", ["src/sector/features/slope/spans.rs", "draw_slopes"])
            }
            Source::Flat { .. } => ("flat", ["src/sector/plain.rs", "draw_span"]),
            Source::Sky => ("sky", ["src/sector/plain.rs", "draw_sky"]),
            Source::Sprite { .. } => ("sprite", ["src/sector/masked/columns.rs", "draw_sprite"]),
            Source::MaskedWall { .. } => ("fence", ["src/sector/masked/columns.rs", "draw_wall"]),
            Source::Triangle { .. } => ("triangle", ["src/mesh/plain.rs", "shade_pixel"]),
            Source::Voxels { .. } => ("voxel", ["src/voxel/plain.rs", "shade_pixel"]),
        };
        let sector = self.sector_of(self.pixel_of(fragment)).filter(|_| matches!(kind, "wall" | "flat"));
        let room = self.scene.names.sectors.iter().find(|(_, id)| Some(id.0) == sector);
        let fate = if was_drawn { "covered" } else { "behind" };
        Surface {
            kind,
            name: self.describe(source) + &room.map_or(String::new(), |(name, _)| format!(" (in {name})")),
            depth: sample.inv_depth.recip(),
            texel: sample.place[..if kind == "voxel" { 3 } else { 2 }].into(),
            number: sample.texel,
            shade: sample.shade,
            light_colour: notes.hue,
            shadows: notes.shadows,
            mip_level: notes.mip_level,
            index: (!sample.is_hole).then_some(sample.index),
            opacity: opacity.map_or(1.0, |sixteenths| f32::from(sixteenths) / 16.0),
            fate: if sample.is_hole { "hole" } else { fate },
            function,
        }
    }

    /// Describes the source that has this index in the log.
    pub(super) fn describe(&self, source: u32) -> String {
        let source = self.log.sources[source as usize];
        let name = source.prop().and_then(|prop| self.prop_name(prop));
        let name = name.map_or(String::new(), |name| format!(" ({name})"));
        match source {
            Source::Wall { line, part } => format!("the {part} on line {line}"),
            Source::Flat { height, is_floor, is_sloped } => {
                let part = if is_floor { "floor" } else { "ceiling" };
                if is_sloped {
                    format!("the sloped {part}")
                } else {
                    format!("the {part} at height {height}")
                }
            }
            Source::Slab { slab, part } => {
                let named = self.scene.names.slabs.iter().find(|(_, id)| id.0 == slab);
                format!(
                    "the {part} of slab {slab}{}",
                    named.map_or(String::new(), |(name, _)| format!(" ({name})"))
                )
            }
            Source::Sky => "the sky".into(),
            Source::Sprite { thing } => format!("the sprite of thing {thing}"),
            Source::MaskedWall { line } => format!("the see-through wall on line {line}"),
            Source::Triangle { prop, index } => format!("triangle {index} of prop {prop}{name}"),
            Source::Voxels { prop } => format!("voxel prop {prop}{name}"),
        }
    }

    /// A prop's `name` in the scene, or else the name of its model's file.
    fn prop_name(&self, prop: usize) -> Option<&str> {
        let named = self.scene.names.props.iter().find(|(_, id)| **id == self.scene.prop_id(prop));
        let file = self.scene.model(self.scene.props[prop].prop.model).file_name.as_deref();
        named.map(|(name, _)| name.as_str()).or(file)
    }
}

impl fmt::Display for Story {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pixel: [x, y], rgb: [red, green, blue], index, .. } = self;
        let at = |depth: f32, then: &str| match depth {
            f32::MIN..10.0 => format!(", at depth {depth:.3}{then}"),
            10.0..=f32::MAX => format!(", at depth {depth:.1}{then}"),
            _ => String::new(),
        };
        writeln!(out, "Pixel {x},{y} is rgb {red} {green} {blue}, palette index {index}.")?;
        if let Some(first) = self.openings.first() {
            write!(out, "Its ray starts in sector {}", first.sectors[0])?;
            for Opening { line, sectors: [_, next], link, .. } in &self.openings {
                let link = link.map_or(String::new(), |link| format!("the {link} on "));
                write!(out, ", to {next} by {link}line {line}")?;
            }
            writeln!(out, ".")?;
        }
        match &self.winner {
            Some(
                surface @ Surface {
                    kind, name, depth, texel, number, shade, function: [file, function], ..
                },
            ) => {
                writeln!(out, "It shows {name}{}.", at(*depth, ""))?;
                if surface.mip_level > 0 {
                    writeln!(out, "That is far enough off for mip level {}.", surface.mip_level)?;
                }
                if surface.shadows > 0 {
                    writeln!(
                        out,
                        "It is in the shadow of {} of the lights that are in range.",
                        surface.shadows
                    )?;
                }
                let place = if *kind == "voxel" { "Cell" } else { "Texel" };
                write!(out, "{place} {texel:?} holds colour {number}. At shade {shade} of 31, ")?;
                if let Some([red, green, blue]) = surface.light_colour {
                    write!(out, "in light of colour {red:02x}{green:02x}{blue:02x}, ")?;
                }
                writeln!(out, "the colormap turns that into index {}.", surface.index.unwrap_or_default())?;
                writeln!(out, "Drawn by {function} in {file}.")?;
            }
            None => writeln!(out, "Nothing was drawn there, so it shows the background.")?,
        }
        if self.blob_shades > 0 {
            writeln!(out, "A blob shadow darkens it by {} shades.", self.blob_shades)?;
        }
        if self.fog > 0.0 {
            writeln!(out, "Fog makes up {:.0}% of its colour.", self.fog * 100.0)?;
        }
        for Surface { name, depth, opacity, index, .. } in &self.blended {
            let index = index.unwrap_or_default();
            writeln!(
                out,
                "Blended over that: {name}{} has index {index} and opacity {opacity}.",
                at(*depth, ",")
            )?;
        }
        self.losers.iter().try_for_each(|Surface { name, depth, fate, .. }| {
            let why = match *fate {
                "hole" => "is transparent there",
                "behind" => "failed the depth test",
                _ => "was drawn over",
            };
            writeln!(out, "Lost: {name}{} {why}.", at(*depth, ","))
        })
    }
}
