//! Animated textures and switch textures. Doom has their names built in, Boom reads them from `ANIMATED` and `SWITCHES`,
//! and `ANIMDEFS` overrides both.

use std::collections::HashMap;

use super::anim_defs::{
    self, AnimationDefinition, FrameDefinition, FrameOrder, FramePicture, Frames, LeftOutEffect,
};
use super::assets::Assets;
use super::cycles;
use super::definitions::Kind;
use super::lump::{Namespace, name_from};
use crate::load::Error;
use crate::map::TextureIndex;
use crate::scene::script::Script;

/// The limit on the entries of `ANIMATED` and of `SWITCHES`.
const MAX_ENTRIES: usize = 2048;

/// The first and last frame of each animation. The other frames are whatever lies between them in the WAD.
const FLAT_CYCLES: &str = "NUKAGE1-NUKAGE3 FWATER1-FWATER4 SWATER1-SWATER4 LAVA1-LAVA4 BLOOD1-BLOOD3 \
    RROCK05-RROCK08 SLIME01-SLIME04 SLIME05-SLIME08 SLIME09-SLIME12";
const WALL_CYCLES: &str = "BLODGR1-BLODGR4 SLADRIP1-SLADRIP3 BLODRIP1-BLODRIP4 FIREWALA-FIREWALL \
    GSTFONT1-GSTFONT3 FIRELAV3-FIRELAVA FIREMAG1-FIREMAG3 FIREBLU1-FIREBLU2 ROCKRED1-ROCKRED3 \
    BFALL1-BFALL4 SFALL1-SFALL4 WFALL1-WFALL4 DBRAIN1-DBRAIN4";

/// How long each frame of Doom's own animations shows, in tics.
const USUAL_TICS_PER_FRAME: f64 = 8.0;

/// For each texture of a switch, the texture of its other state.
pub type SwitchPairs = HashMap<TextureIndex, TextureIndex>;

/// Loads the other states of the switches that the map uses, and the other frames of its animated textures.
pub fn add(assets: &mut Assets, script: &mut Script) -> Result<SwitchPairs, Error> {
    let anim_defs = anim_defs::read(assets.archive, &mut assets.warnings);
    let mut left_out = anim_defs.left_out;

    // The switches come first, because the other state of one may be animated.
    let mut switches = switch_names(assets)?;
    switches.extend(anim_defs.switches);
    let switch_pairs = load_switches(&switches, assets)?;

    let mut animations = match assets.archive.find(Namespace::General, "ANIMATED") {
        Some(lump) => read_animated(lump.bytes()?, &mut left_out),
        None => built_in_animations(),
    };
    for mut animation in anim_defs.animations {
        // In `ANIMDEFS`, the word `flat` or `texture` only says which names are searched first.
        if assets.definitions.get(animation.kind, &animation.base).is_none() {
            animation.kind = animation.kind.other_surface();
        }
        animations.push(animation);
    }
    script.texture_cycles = cycles::load(&animations, assets)?;

    for LeftOutEffect { effect, name } in left_out {
        if Kind::SURFACES.into_iter().any(|kind| assets.is_loaded(kind, &name)) {
            assets.left_out.add("texture effects", effect);
        }
    }
    Ok(switch_pairs)
}

/// Loads the other state of each switch texture that the map uses. A later switch overrides an earlier one.
fn load_switches(switches: &[[String; 2]], assets: &mut Assets) -> Result<SwitchPairs, Error> {
    let mut pairs = SwitchPairs::new();
    for [off_name, on_name] in switches {
        for kind in [Kind::Wall, Kind::UpsideDown] {
            let is_used = assets.is_loaded(kind, off_name) || assets.is_loaded(kind, on_name);
            if is_used && assets.find(kind, off_name).is_some() && assets.find(kind, on_name).is_some() {
                let off = assets.texture(kind, off_name)?.id;
                let on = assets.texture(kind, on_name)?.id;
                pairs.insert(off, on);
                pairs.insert(on, off);
            }
        }
    }
    Ok(pairs)
}

/// An animation that shows each picture from the `first` to the `last` for the same time.
fn even_range(kind: Kind, first: String, last: String, tics_per_frame: f64) -> AnimationDefinition {
    let last_frame =
        FrameDefinition { picture: FramePicture::Named(last), tics: tics_per_frame..=tics_per_frame };
    let frames = Frames::Range(last_frame);
    AnimationDefinition { kind, base: first, frames, order: FrameOrder::Forward, is_optional: true }
}

/// A record of `ANIMATED` has a byte for its kind, nine for each of its last and its first name, and four for its speed.
fn read_animated(bytes: &[u8], left_out: &mut Vec<LeftOutEffect>) -> Vec<AnimationDefinition> {
    const END_MARK: u8 = 255;
    /// Some ports take so many tics a frame to mean that the picture is warped.
    const WARP_TICS: i32 = 65_536;

    let mut animations = Vec::new();
    for record in bytes.as_chunks::<23>().0.iter().take(MAX_ENTRIES) {
        if record[0] == END_MARK {
            break;
        }
        let kind = if record[0] & 1 == 1 { Kind::Wall } else { Kind::Flat };
        let last = name_from(&record[1..]);
        let first = name_from(&record[10..]);
        let tics = i32::from_le_bytes([record[19], record[20], record[21], record[22]]);
        if tics >= WARP_TICS {
            left_out.push(LeftOutEffect { effect: "warp", name: first });
        } else {
            animations.push(even_range(kind, first, last, tics.max(1).into()));
        }
    }
    animations
}

fn built_in_animations() -> Vec<AnimationDefinition> {
    let mut animations = Vec::new();
    for (kind, cycles) in [(Kind::Flat, FLAT_CYCLES), (Kind::Wall, WALL_CYCLES)] {
        for (first, last) in cycles.split_whitespace().filter_map(|cycle| cycle.split_once('-')) {
            animations.push(even_range(kind, first.into(), last.into(), USUAL_TICS_PER_FRAME));
        }
    }
    animations
}

/// The two textures of each switch. In Doom they have the same name, except that one starts with SW1 and the other with SW2.
fn switch_names(assets: &Assets) -> Result<Vec<[String; 2]>, Error> {
    let mut pairs = Vec::new();
    for name in assets.loaded_names(Kind::Wall).chain(assets.loaded_names(Kind::UpsideDown)) {
        if let Some(ending) = name.strip_prefix("SW1").or(name.strip_prefix("SW2")) {
            pairs.push([format!("SW1{ending}"), format!("SW2{ending}")]);
        }
    }

    let Some(lump) = assets.archive.find(Namespace::General, "SWITCHES") else { return Ok(pairs) };
    // A record has nine bytes for each name, and two for an episode, which is 0 after the last record.
    for record in lump.bytes()?.as_chunks::<20>().0.iter().take(MAX_ENTRIES) {
        if record[18..] == [0, 0] {
            break;
        }
        pairs.push([name_from(record), name_from(&record[9..])]);
    }
    Ok(pairs)
}
