//! Turning the animations that a WAD defines into the cycles of the textures that its map uses.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::anim_defs::{AnimationDefinition, FrameDefinition, FrameOrder, FramePicture, Frames};
use super::assets::Assets;
use super::definitions::{Definitions, Kind};
use crate::load::Error;
use crate::load::error::excerpt;
use crate::scene::animation::{AnimatedTexture, CycleStep, TextureCycle};

/// The limit on the frames of all animations together.
const MAX_FRAMES: usize = 200_000;

/// A frame whose picture has been found.
struct NamedFrame {
    name: String,
    tics: RangeInclusive<f64>,
}

/// Loads the frames of the animated textures that the map uses. A later animation overrides an earlier one.
pub fn load(animations: &[AnimationDefinition], assets: &mut Assets) -> Result<Vec<TextureCycle>, Error> {
    let mut still: HashSet<(Kind, String)> = HashSet::new();
    for kind in Kind::SURFACES {
        still.extend(assets.loaded_names(kind).map(|name| (kind, name.clone())));
    }
    let order = PictureOrder::new(animations, &assets.definitions);
    let mut bases = HashSet::new();
    let mut frame_count = 0;

    let mut cycles = Vec::new();
    for animation in animations.iter().rev() {
        let is_overridden = !bases.insert((animation.kind, &animation.base));
        if is_overridden {
            continue;
        }
        let Some(frames) = order.frames_of(animation, &assets.definitions) else {
            if !animation.is_optional && assets.is_loaded(animation.kind, &animation.base) {
                assets.warn(format!("the frames of the animation {} are missing", excerpt(&animation.base)));
            }
            continue;
        };
        frame_count += frames.len();
        if frame_count > MAX_FRAMES {
            assets.warn("its animations are past the limit of 200,000 frames, so some stand still".into());
            break;
        }

        for kind in Kind::SURFACES {
            let animated = take_animated(animation, &frames, kind, &mut still, assets)?;
            let is_missing = |frame: &NamedFrame| assets.find(kind, &frame.name).is_none();
            if animated.is_empty() || (animation.is_optional && frames.iter().any(is_missing)) {
                continue;
            }
            let mut textures = Vec::new();
            for frame in &frames {
                textures.push(assets.texture(kind, &frame.name)?.id);
            }
            let steps = steps_of(&frames, animation.order);
            let cycle = TextureCycle { animated, frames: textures, steps, tics_per_beat: 1.0 };
            cycle.show(0, &mut assets.data.shown);
            cycles.push(cycle);
        }
    }
    Ok(cycles)
}

/// Finds the map's textures of one `kind` that an animation applies to, and takes them out of those that are `still`.
fn take_animated(
    animation: &AnimationDefinition,
    frames: &[NamedFrame],
    kind: Kind,
    still: &mut HashSet<(Kind, String)>,
    assets: &mut Assets,
) -> Result<Vec<AnimatedTexture>, Error> {
    let names = match animation.frames {
        Frames::Range(_) => frames.iter().map(|frame| &frame.name).collect(),
        Frames::Listed(_) => vec![&animation.base],
    };
    let mut animated = Vec::new();
    for (lead, name) in names.into_iter().enumerate() {
        // A flat and a wall may be different pictures with one name.
        let lump_as = |kind| assets.find(kind, name).map(|definition| std::ptr::from_ref(definition.lump));
        if assets.is_loaded(kind, name)
            && lump_as(kind) == lump_as(animation.kind)
            && still.remove(&(kind, name.clone()))
        {
            animated.push(AnimatedTexture { texture: assets.texture(kind, name)?.id, lead });
        }
    }
    Ok(animated)
}

/// The order in which the frames show, and the tic at which each ends. Chance is decided here, for some rounds that then
/// repeat.
fn steps_of(frames: &[NamedFrame], order: FrameOrder) -> Vec<CycleStep> {
    const RANDOM_ROUNDS: usize = 8;
    const VALID_TICS: RangeInclusive<f64> = 0.001..=1e9;

    let count = frames.len();
    let has_chance =
        order == FrameOrder::Random || frames.iter().any(|frame| frame.tics.start() != frame.tics.end());
    let rounds = if has_chance { RANDOM_ROUNDS } else { 1 };
    let steps_per_round = if order == FrameOrder::Oscillating { (2 * count - 2).max(1) } else { count };

    let mut steps = Vec::new();
    let mut frame = 0;
    let mut end = 0.0;
    for step in 0..rounds * steps_per_round {
        let [least, most] = [frames[frame].tics.start(), frames[frame].tics.end()]
            .map(|tics| tics.clamp(*VALID_TICS.start(), *VALID_TICS.end()));
        end += least + (most - least) * random_fraction(2 * step + 1);
        steps.push(CycleStep { frame, end });

        let next_in_round = (step + 1) % steps_per_round;
        frame = match order {
            FrameOrder::Forward => next_in_round,
            FrameOrder::Oscillating => next_in_round.min(steps_per_round - next_in_round),
            FrameOrder::Random => {
                let skipped = random_fraction(2 * step) * (count - 1) as f64;
                (frame + 1 + skipped as usize) % count
            }
        };
    }
    steps
}

/// A number from 0 up to 1 that seems random, but is the same for the same `seed`.
fn random_fraction(seed: usize) -> f64 {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let square = seed as f64 * seed as f64;
    (square * GOLDEN_RATIO).fract()
}

/// Where a name is among the lists of [`Definitions`].
#[derive(Clone, Copy)]
struct ListPlace {
    list: usize,
    index: usize,
}

/// Where the names that animations start or end at are. Ranges and numbered frames go by these places.
struct PictureOrder<'n> {
    /// For each name, its first place in each list that has it, in the order of the lists.
    places: HashMap<&'n str, Vec<ListPlace>>,
}

impl<'n> PictureOrder<'n> {
    fn new(animations: &'n [AnimationDefinition], definitions: &Definitions) -> Self {
        let mut places: HashMap<&str, Vec<ListPlace>> = HashMap::new();
        for animation in animations {
            places.entry(&animation.base).or_default();
            if let Frames::Range(FrameDefinition { picture: FramePicture::Named(last), .. }) =
                &animation.frames
            {
                places.entry(last).or_default();
            }
        }
        for (list, (_, names)) in definitions.lists.iter().enumerate() {
            for (index, name) in names.iter().enumerate() {
                if let Some(found) = places.get_mut(name.as_str())
                    && found.last().is_none_or(|place| place.list != list)
                {
                    found.push(ListPlace { list, index });
                }
            }
        }
        Self { places }
    }

    /// The frames of an animation. `None` if a range's end or a numbered frame is missing, or if there are none.
    fn frames_of(
        &self,
        animation: &AnimationDefinition,
        definitions: &Definitions,
    ) -> Option<Vec<NamedFrame>> {
        let mut frames = Vec::new();
        match &animation.frames {
            Frames::Range(last_frame) => {
                let (names, [first, last]) = self.locate(animation, &last_frame.picture, definitions)?;
                for name in &names[first.min(last)..=first.max(last)] {
                    frames.push(NamedFrame { name: name.clone(), tics: last_frame.tics.clone() });
                }
                if last < first {
                    frames.reverse();
                }
            }
            Frames::Listed(listed) => {
                for frame in listed {
                    let name = match &frame.picture {
                        FramePicture::Named(name) => name,
                        numbered => {
                            let (names, [_, place]) = self.locate(animation, numbered, definitions)?;
                            &names[place]
                        }
                    };
                    frames.push(NamedFrame { name: name.clone(), tics: frame.tics.clone() });
                }
            }
        }
        if frames.is_empty() { None } else { Some(frames) }
    }

    /// The latest list that has both an animation's base and a `picture`, and their places in it.
    fn locate<'d>(
        &self,
        animation: &AnimationDefinition,
        picture: &FramePicture,
        definitions: &'d Definitions,
    ) -> Option<(&'d [String], [usize; 2])> {
        self.places[animation.base.as_str()].iter().rev().find_map(|base| {
            let index = match picture {
                FramePicture::Named(name) => {
                    let places = &self.places[name.as_str()];
                    places[places.binary_search_by_key(&base.list, |place| place.list).ok()?].index
                }
                FramePicture::AfterBase(distance) => base.index.checked_add_signed(*distance)?,
            };
            let (kind, names) = &definitions.lists[base.list];
            let is_found = *kind == animation.kind && index < names.len();
            if is_found { Some((names.as_slice(), [base.index, index])) } else { None }
        })
    }
}
