//! Finding a pixel's history in the log, and naming the surfaces in it.

use super::recording::Recording;
use super::story::{Opening, Story, Surface};
use crate::math::sort_by;
use crate::palette::unpack;
use crate::probe::Source;
use crate::probe::log::LoggedFragment;

/// A translucent fragment still shows if it is up to this factor farther off than the opaque one.
const DEPTH_TOLERANCE: f32 = 1.001;

impl Recording<'_> {
    /// The history of the pixel at `x`, `y` from the top left; `None` outside the frame.
    pub fn explain(&self, x: usize, y: usize) -> Option<Story> {
        if x >= self.frame.width() || y >= self.frame.height() {
            return None;
        }
        let pixel = y * self.frame.width() + x;
        let logged = self.log.pixels[pixel];
        let winner = self.winner_at(pixel);
        let inv_depth = winner.map_or(0.0, |winner| winner.sample.inv_depth);

        let mut blended = Vec::new();
        let mut losers = Vec::new();
        for (number, fragment) in self.log.fragments.iter().enumerate() {
            if self.pixel_of(fragment) != pixel || logged.winner == Some(number as u32) {
                continue;
            }
            // A sky room has depths of its own, but all that is in an outer view is in front of it.
            let is_in_outer_view = winner.is_some_and(|winner| fragment.view < winner.view);
            let is_in_front = is_in_outer_view || fragment.sample.inv_depth * DEPTH_TOLERANCE > inv_depth;
            if fragment.was_drawn && fragment.opacity.is_some() && is_in_front {
                blended.push(fragment);
            } else {
                losers.push(fragment);
            }
        }
        sort_by(&mut blended, |first, second| {
            second.view.cmp(&first.view).then(first.sample.inv_depth.total_cmp(&second.sample.inv_depth))
        });

        // A prop is drawn over the blob shadows.
        let shows_prop = self.source_at(pixel).and_then(Source::prop).is_some();
        let rgb = unpack(self.frame.pixels()[pixel]);
        let true_colour = winner.and_then(|winner| winner.true_colour);
        let palette = self.scene.palette();
        let index = match winner {
            Some(winner)
                if true_colour.is_none() && palette.colours[usize::from(winner.sample.index)] == rgb =>
            {
                winner.sample.index
            }
            _ => palette.nearest(rgb),
        };
        Some(Story {
            pixel: [x, y],
            rgb,
            index,
            depth: inv_depth.recip(),
            fog: true_colour.map_or(0.0, |colour| colour.fog),
            blob_shades: if shows_prop { 0 } else { logged.blob_shades },
            openings: self.openings_before(x, y, inv_depth),
            winner: winner.map(|winner| self.surface(winner, "shown")),
            blended: blended.into_iter().map(|fragment| self.surface(fragment, "blended")).collect(),
            losers: losers.into_iter().map(|loser| self.surface(loser, fate_of_loser(loser))).collect(),
        })
    }

    /// The portals and links that a pixel's ray passed through before it came to this 1 / depth.
    fn openings_before(&self, x: usize, y: usize, inv_depth: f32) -> Vec<Opening> {
        let mut openings = Vec::new();
        for crossing in &self.log.crossings {
            let Some(back) = crossing.back else { continue };
            let Some(column) = x.checked_sub(crossing.first_column) else { continue };
            let Some((open_rows, wall_inv_depth)) = crossing.openings.get(column) else { continue };
            if open_rows.contains(&(y as u16)) && *wall_inv_depth > inv_depth {
                openings.push(Opening {
                    line: crossing.line,
                    sectors: [crossing.front, back],
                    link: crossing.link,
                    depth: wall_inv_depth.recip(),
                });
            }
        }
        openings
    }

    fn surface(&self, fragment: &LoggedFragment, fate: &'static str) -> Surface {
        let LoggedFragment { sample, notes, true_colour, .. } = *fragment;
        let source = self.source_of(fragment);

        let mut name = self.describe(fragment.source);
        if matches!(source, Source::Wall { .. } | Source::Flat { .. })
            && let Some(sector_name) = self.sector_name(self.pixel_of(fragment))
        {
            name += &format!(" (in {sector_name})");
        }
        let dimensions = if matches!(source, Source::Voxels { .. }) { 3 } else { 2 };
        Surface {
            kind: kind_of(source),
            name,
            depth: sample.inv_depth.recip(),
            texel: sample.place[..dimensions].into(),
            number: sample.texel,
            shade: true_colour.map_or(sample.shade, |colour| colour.shade),
            light_colour: true_colour.map(|colour| colour.light),
            glow: true_colour.map_or(0, |colour| colour.glow),
            rgb: if sample.is_hole { None } else { Some(unpack(self.colour(fragment))) },
            shadows: notes.shadows,
            mip_level: notes.mip_level,
            index: if sample.is_hole || true_colour.is_some() { None } else { Some(sample.index) },
            opacity: fragment.share(),
            is_additive: fragment.is_additive,
            fate,
            function: function_that_draws(source, true_colour.is_some()),
        }
    }

    /// Describes the source that has this index in the log.
    pub(super) fn describe(&self, source: u32) -> String {
        match self.log.sources[source as usize] {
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
                with_name(format!("the {part} of slab {slab}"), self.slab_name(slab))
            }
            Source::Sky => "the sky".into(),
            Source::Sprite { thing } => format!("the sprite of thing {thing}"),
            Source::MaskedWall { line } => format!("the see-through wall on line {line}"),
            Source::Decal { decal } => format!("decal {decal}"),
            Source::Particle => "a particle".into(),
            Source::Triangle { prop, index } => {
                with_name(format!("triangle {index} of prop {prop}"), self.prop_name(prop))
            }
            Source::Voxels { prop } => with_name(format!("voxel prop {prop}"), self.prop_name(prop)),
        }
    }

    /// The `name` that the scene gives to the sector at a pixel.
    fn sector_name(&self, pixel: usize) -> Option<&str> {
        let sector = self.sector_at(pixel)?;
        let (name, _) = self.scene.names.sectors.iter().find(|(_, id)| id.0 == sector)?;
        Some(name)
    }

    /// The `name` that the scene gives to a slab.
    fn slab_name(&self, slab: usize) -> Option<&str> {
        let (name, _) = self.scene.names.slabs.iter().find(|(_, id)| id.0 == slab)?;
        Some(name)
    }

    /// The `name` that the scene gives to a prop, or else the name of its model's file.
    fn prop_name(&self, prop: usize) -> Option<&str> {
        let prop_id = self.scene.prop_id(prop);
        match self.scene.names.props.iter().find(|(_, id)| **id == prop_id) {
            Some((name, _)) => Some(name),
            None => self.scene.model(self.scene.props[prop].prop.model).file_name.as_deref(),
        }
    }
}

/// Adds a name in brackets to a description, if there is one.
fn with_name(description: String, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("{description} ({name})"),
        None => description,
    }
}

/// The [`Surface::fate`] of a fragment that does not show.
fn fate_of_loser(fragment: &LoggedFragment) -> &'static str {
    if fragment.sample.is_hole {
        "hole"
    } else if fragment.was_drawn {
        "covered"
    } else {
        "behind"
    }
}

/// The [`Surface::kind`] of a source's fragments.
fn kind_of(source: Source) -> &'static str {
    match source {
        Source::Wall { .. } => "wall",
        Source::Slab { .. } => "slab",
        Source::Flat { .. } => "flat",
        Source::Sky => "sky",
        Source::Sprite { .. } => "sprite",
        Source::MaskedWall { .. } => "fence",
        Source::Decal { .. } => "decal",
        Source::Particle => "particle",
        Source::Triangle { .. } => "triangle",
        Source::Voxels { .. } => "voxel",
    }
}

/// The source file and the function that draw a source's fragments.
fn function_that_draws(source: Source, is_true_colour: bool) -> [&'static str; 2] {
    match source {
        Source::Wall { .. } => ["src/sector/plain.rs", "draw_column"],
        Source::Slab { .. } => ["src/sector/features/slab/mod.rs", "draw_slabs"],
        Source::Flat { is_sloped: true, .. } => ["src/sector/features/slope/spans.rs", "draw_slopes"],
        Source::Flat { .. } => ["src/sector/plain.rs", "draw_span"],
        Source::Sky if is_true_colour => ["src/sector/features/lights/sky.rs", "draw_sky"],
        Source::Sky => ["src/sector/plain.rs", "draw_sky"],
        Source::Sprite { .. } => ["src/sector/masked/columns.rs", "draw_sprite"],
        Source::MaskedWall { .. } => ["src/sector/masked/columns.rs", "draw_wall"],
        Source::Decal { .. } => ["src/sector/features/decals/texturing.rs", "draw_decal"],
        Source::Particle => ["src/render/particles/mod.rs", "draw_particle_column"],
        Source::Triangle { .. } => ["src/mesh/plain.rs", "shade_pixel"],
        Source::Voxels { .. } => ["src/voxel/plain.rs", "shade_pixel"],
    }
}
