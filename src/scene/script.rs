//! The script: everything in a scene that changes with time or in answer to the walker.
//!
//! A WAD and a text scene both load into the same script. It is only data, and `play` runs it.

use std::collections::BTreeMap;

use super::action::{Action, PlaneMove};
use super::animation::{Animated, LightFlicker, Scroller, TextureCycle};
use super::attachment::Attachment;
use super::index_map::IndexMap;
use super::mover::{Mover, MoverKey};
use super::playback::{BoneAttachment, PlayingFrames};
use super::switch::WallSwitch;
use super::trigger::{Site, Trigger};
use crate::map::{Line, MapData, WallNumber};

/// Doom's unit of time. Textures, sprites and lights change on whole tics, while floors and doors move smoothly.
pub const TICS_PER_SECOND: f32 = 35.0;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The time since the start, in tics.
    pub tics: f64,

    /// The triggers at each site. A site can have several.
    pub triggers: BTreeMap<Site, Vec<Trigger>>,
    /// The sites that change their textures when they are pressed.
    pub switches: BTreeMap<Site, WallSwitch>,
    /// The sectors that have each tag.
    pub tagged: BTreeMap<u32, Vec<usize>>,
    /// The portal lines around each sector of a WAD.
    pub borders: Vec<Vec<usize>>,
    /// By sector, how each door of a WAD opens. A program or a passing camera can open it with no trigger.
    pub doors: IndexMap<PlaneMove>,
    /// For each polyobject of a WAD, the one that mirrors its moves, if any.
    pub mirror_polyobjects: Vec<Option<usize>>,
    /// By sector, the factor on the gravity of the bodies there, where that is not 1.
    pub gravity_factors: IndexMap<f32>,
    /// The maps that the normal exit and the secret exit lead to, where a WAD says so.
    pub next_maps: [Option<String>; 2],

    pub movers: BTreeMap<MoverKey, Mover>,
    /// The greatest speed of any point of a permanent mover or a polyobject, in map units per second.
    pub top_speed: f32,
    /// By prop index, what each prop that [rides](super::Prop::rides) stands on.
    pub riding_props: IndexMap<Attachment>,
    /// By thing index, the polyobject that carries a sprite.
    pub riding_sprites: IndexMap<Attachment>,

    pub animated: Vec<Animated>,
    /// By prop index, the frames that it plays. During a cross-fade there are several runs of them, from the oldest.
    pub playing: IndexMap<Vec<PlayingFrames>>,
    /// By prop index, the index of the prop to whose bone it is fixed.
    pub holders: IndexMap<usize>,
    /// By the indices of a holder and of a prop that it holds, where it holds that.
    pub bone_attachments: BTreeMap<[usize; 2], BoneAttachment>,
    pub texture_cycles: Vec<TextureCycle>,
    pub scrollers: Vec<Scroller>,
    pub flickers: Vec<LightFlicker>,
}

impl Script {
    /// The time since the start, in seconds.
    pub fn seconds(&self) -> f64 {
        self.tics / f64::from(TICS_PER_SECOND)
    }

    pub fn add_trigger(&mut self, site: Site, trigger: Trigger) {
        self.triggers.entry(site).or_default().push(trigger);
    }

    pub fn triggers_at(&self, site: Site) -> &[Trigger] {
        self.triggers.get(&site).map_or(&[], Vec::as_slice)
    }

    /// Whether a line has a trigger that leaves the map.
    pub fn is_exit(&self, line: usize) -> bool {
        self.triggers_at(Site::Line(line)).iter().any(|trigger| matches!(trigger.action, Action::Exit { .. }))
    }

    /// Whether a line has a trigger, or a wall or a sector beside it has one.
    pub fn has_trigger_at(&self, map: &MapData, line: usize) -> bool {
        let has_trigger = |site| !self.triggers_at(site).is_empty();
        for wall in [WallNumber::new(line, 0), WallNumber::new(line, 1)] {
            let Some(side) = map.side(wall) else { continue };
            let first_side = side.first_side.unwrap_or(wall);
            if has_trigger(Site::Wall(first_side)) || has_trigger(Site::Sector(side.sector)) {
                return true;
            }
        }
        has_trigger(Site::Line(line))
    }

    /// Fills in `borders`.
    pub fn find_borders(&mut self, map: &MapData) {
        self.borders = vec![Vec::new(); map.sectors.len()];
        for (index, line) in map.lines[..map.fixed_lines()].iter().enumerate() {
            if line.is_portal {
                for side in line.sides.iter().flatten() {
                    self.borders[side.sector].push(index);
                }
            }
        }
    }

    /// The sectors next to a sector, once for each portal between them.
    pub fn neighbours<'a>(&'a self, lines: &'a [Line], sector: usize) -> impl Iterator<Item = usize> + 'a {
        let sides = self.borders[sector].iter().flat_map(|&line| lines[line].sides.iter().flatten());
        let mut neighbours = sides.map(|side| side.sector).filter(move |&neighbour| neighbour != sector);
        // Nested adapters would compile each caller's closure a dozen times. This compiles it once.
        std::iter::from_fn(move || neighbours.next())
    }
}
