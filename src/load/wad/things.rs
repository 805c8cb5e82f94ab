//! Things: the sprite, animation and collision radius of each of Doom's thing types.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;

use super::assets::Assets;
use super::definitions::Kind;
use super::level::{self, Level};
use super::lump::name_from;
use crate::load::{Error, Things};
use crate::map::{SpriteFrame, SpriteView, Thing};
use Role::{Hanging, Monster, Obstacle, Passable};

const PLAYER_START: u16 = 1;
const DEATHMATCH_START: u16 = 11;
/// Starts, the spots of teleporters and of the last map's monster spawner, and the things that make slopes, sky rooms
/// and floor portals.
const INVISIBLE: [u16; 28] = [
    1, 2, 3, 4, 11, 4001, 4002, 4003, 4004, 14, 9001, 9043, 9044, 87, 89, 1504, 1505, 9500, 9501, 9502, 9503,
    9510, 9511, 9077, 9078, 9080, 9081, 9083,
];

/// The things that are only for sounds, music, monsters' paths and secrets, and so are not counted as left out.
const WITHOUT_EFFECT: [RangeInclusive<u16>; 5] =
    [1400..=1411, 9024..=9024, 9046..=9048, 14_001..=14_067, 14_100..=14_165];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Monster,
    /// An item or a decoration that does not block movement.
    Passable,
    /// Blocks movement within this radius, in world units.
    Obstacle(u8),
    /// Hangs from the ceiling, and has this height in world units.
    Hanging(u8),
}

/// Each entry is `type:SPRITE[:frames[:tics]]`. The frames default to `A`, and the tics per frame to 6. A frame in
/// lower case is fullbright. Nothing can be shot, so monsters and barrels do not block movement.
const KINDS: &[(Role, &str)] = &[
    (Monster, "3004:POSS 9:SPOS 65:CPOS 3001:TROO 3002:SARG 58:SARG 3006:SKUL:a 3005:HEAD 69:BOS2 3003:BOSS"),
    (Monster, "68:BSPI 71:PAIN 66:SKEL 67:FATT 64:VILE 7:SPID 16:CYBR 84:SSWV 88:BBRN"),
    // Weapons and ammunition
    (Passable, "2005:CSAW 2001:SHOT 82:SGN2 2002:MGUN 2003:LAUN 2004:PLAS 2006:BFUG"),
    (Passable, "2007:CLIP 2048:AMMO 2008:SHEL 2049:SBOX 2010:ROCK 2046:BROK 2047:CELL 17:CELP 8:BPAK"),
    // Health, armour, powers and keys
    (
        Passable,
        "2011:STIM 2012:MEDI 2014:BON1:ABCDCB 2015:BON2:ABCDCB 2018:ARM1:Ab 2019:ARM2:Ab 83:MEGA:abcd",
    ),
    (Passable, "2013:SOUL:abcdcb 2022:PINV:abcd 2023:PSTR:a 2024:PINS:abcd 2025:SUIT:a"),
    (Passable, "2026:PMAP:abcdcb 2045:PVIS:aB"),
    (Passable, "5:BKEY:Ab:10 6:YKEY:Ab:10 13:RKEY:Ab:10 40:BSKU:Ab:10 39:YSKU:Ab:10 38:RSKU:Ab:10"),
    // Corpses and other decorations
    (Passable, "10:PLAY:W 12:PLAY:W 15:PLAY:N 18:POSS:L 19:SPOS:L 20:TROO:M 21:SARG:N 22:HEAD:L 23:SKUL:K"),
    (Passable, "24:POL5 79:POB1 80:POB2 81:BRS1 34:CAND:a 2035:BAR1:AB"),
    // Lights and fires
    (Obstacle(16), "2028:COLU:a 85:TLMP:abcd:4 86:TLP2:abcd:4 35:CBRA:a 70:FCAN:abc:4"),
    (Obstacle(16), "44:TBLU:abcd:4 45:TGRN:abcd:4 46:TRED:abcd:4"),
    (Obstacle(16), "55:SMBT:abcd:4 56:SMGT:abcd:4 57:SMRT:abcd:4"),
    // Pillars, poles and trees
    (Obstacle(16), "30:COL1 31:COL2 32:COL3 33:COL4 36:COL5:AB:14 37:COL6 48:ELEC 41:CEYE:abcb 42:FSKU:abc"),
    (Obstacle(16), "25:POL1 26:POL6:AB:7 27:POL4 28:POL2 29:POL3:ab 43:TRE1 47:SMIT"),
    (Obstacle(32), "54:TRE2"),
    (Hanging(52), "53:GOR5 61:GOR3 62:GOR5"),
    (Hanging(64), "75:HDB3 76:HDB4 77:HDB5 78:HDB6"),
    (Hanging(68), "49:GOR1:ABCB:10 63:GOR1:ABCB:10 52:GOR4 60:GOR4"),
    (Hanging(72), "72:KEEN"),
    (Hanging(84), "50:GOR2 51:GOR3 59:GOR2"),
    (Hanging(88), "73:HDB1 74:HDB2"),
];

/// One of Doom's thing types.
#[derive(Clone, Copy)]
struct ThingType {
    role: Role,
    /// The four letters that the names of its pictures start with.
    sprite: &'static str,
    /// The letter of each frame.
    letters: &'static str,
    tics_per_frame: u8,
}

/// The thing types, by number.
fn thing_types() -> HashMap<u16, ThingType> {
    let mut types = HashMap::new();
    for &(role, entries) in KINDS {
        types.extend(entries.split(' ').filter_map(|entry| parse_entry(role, entry)));
    }
    types
}

fn parse_entry(role: Role, entry: &'static str) -> Option<(u16, ThingType)> {
    let mut fields = entry.split(':');
    let number = fields.next()?.parse().ok()?;
    let sprite = fields.next()?;
    let letters = fields.next().unwrap_or("A");
    let tics_per_frame = fields.next().unwrap_or("6").parse().ok()?;
    Some((number, ThingType { role, sprite, letters, tics_per_frame }))
}

/// The walker's start. As in Doom, the last one counts; earlier ones are "voodoo dolls". A map of a hub has a start for
/// each way in, and the first argument of the usual one is 0.
pub fn start(level: &Level) -> Option<&level::ThingRecord> {
    let best_of_kind = |kind| {
        let starts = level.things.iter().filter(move |thing| thing.kind == kind);
        starts.max_by_key(|thing| thing.args[0] == 0)
    };
    best_of_kind(PLAYER_START).or_else(|| best_of_kind(DEATHMATCH_START))
}

pub fn add(level: &Level, wanted: Things, assets: &mut Assets) -> Result<(), Error> {
    if wanted == Things::None {
        return Ok(());
    }
    let types = thing_types();
    let pictures = SpritePictures::new(assets);
    let mut sheets: HashMap<u16, Option<usize>> = HashMap::new();

    for record in &level.things {
        if !record.appears || INVISIBLE.contains(&record.kind) {
            continue;
        }
        let Some(thing_type) = types.get(&record.kind) else {
            if !WITHOUT_EFFECT.iter().any(|kinds| kinds.contains(&record.kind)) {
                assets.left_out.add("things", record.kind);
            }
            continue;
        };
        let is_creature = thing_type.role == Monster || thing_type.sprite == "KEEN";
        if wanted == Things::Scenery && is_creature {
            continue;
        }
        let sheet = match sheets.entry(record.kind) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(pictures.add_sheet(thing_type, assets)?),
        };
        if let Some(sheet) = sheet {
            let is_animated = assets.data.sheets[sheet].len() > 1;
            assets.data.things.push(make_thing(record, thing_type, sheet, is_animated));
        }
    }
    Ok(())
}

fn make_thing(record: &level::ThingRecord, thing_type: &ThingType, sheet: usize, is_animated: bool) -> Thing {
    let mut thing = Thing {
        facing: record.facing,
        elevation: record.height,
        scale: record.scale.unwrap_or(1.0),
        opacity: record.opacity,
        ..Thing::new(sheet, record.position)
    };
    if is_animated {
        thing.tics_per_frame = thing_type.tics_per_frame.into();
    }
    match thing_type.role {
        Hanging(height) => {
            thing.hangs = true;
            thing.elevation = -f32::from(height) - record.height;
        }
        Obstacle(radius) => thing.radius = radius.into(),
        Monster | Passable => {}
    }
    thing
}

/// The pictures that show each frame of each sprite, from each of eight rotations.
struct SpritePictures(HashMap<SpriteFrameName, [Option<RotationPicture>; 8]>);

#[derive(PartialEq, Eq, Hash)]
struct SpriteFrameName {
    sprite: [u8; 4],
    letter: u8,
}

#[derive(Clone, Copy)]
struct RotationPicture {
    /// The picture's name, padded with zeros.
    name: [u8; 8],
    is_mirrored: bool,
}

impl SpritePictures {
    /// A picture's name is the sprite's name, a frame letter and a rotation: 1 to 8, or 0 for all. An optional second
    /// letter and rotation use the same picture, mirrored.
    fn new(assets: &Assets) -> Self {
        let mut pictures = Self(HashMap::new());
        for (kind, names) in &assets.definitions.lists {
            if *kind != Kind::Sprite {
                continue;
            }
            for name in names {
                let name: [u8; 8] =
                    std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0));
                let [sprite @ .., letter, rotation, mirrored_letter, mirrored_rotation] = name;
                let plain = RotationPicture { name, is_mirrored: false };
                let mirrored = RotationPicture { name, is_mirrored: true };
                pictures.insert(SpriteFrameName { sprite, letter }, rotation, plain);
                pictures.insert(
                    SpriteFrameName { sprite, letter: mirrored_letter },
                    mirrored_rotation,
                    mirrored,
                );
            }
        }
        pictures
    }

    /// `rotation` is the character from the picture's name.
    fn insert(&mut self, frame: SpriteFrameName, rotation: u8, picture: RotationPicture) {
        match rotation {
            b'0' => self.0.entry(frame).or_default().fill(Some(picture)),
            b'1'..=b'8' => self.0.entry(frame).or_default()[usize::from(rotation - b'1')] = Some(picture),
            _ => {}
        }
    }

    /// Adds the frames of a thing type as a sprite sheet, and returns its index. `None` if they are all missing.
    fn add_sheet(&self, thing_type: &ThingType, assets: &mut Assets) -> Result<Option<usize>, Error> {
        let sprite = thing_type.sprite.as_bytes().as_chunks().0[0];
        let mut frames = Vec::new();
        for letter in thing_type.letters.bytes() {
            let views =
                self.load_views(SpriteFrameName { sprite, letter: letter.to_ascii_uppercase() }, assets)?;
            let Some(any_view) = views.into_iter().flatten().next() else {
                assets.warn(format!("the sprite {} is missing, in whole or in part", thing_type.sprite));
                continue;
            };
            let views = views.map(|view| view.unwrap_or(any_view));
            frames.push(SpriteFrame { views, bright: letter.is_ascii_lowercase() });
        }

        if frames.is_empty() {
            return Ok(None);
        }
        assets.data.sheets.push(frames);
        Ok(Some(assets.data.sheets.len() - 1))
    }

    /// Loads the pictures of one frame. A rotation that has none is `None`.
    fn load_views(
        &self,
        frame: SpriteFrameName,
        assets: &mut Assets,
    ) -> Result<[Option<SpriteView>; 8], Error> {
        let rotations = self.0.get(&frame).copied().unwrap_or_default();
        let mut views = [None; 8];
        for (view, rotation) in views.iter_mut().zip(rotations) {
            let Some(rotation) = rotation else { continue };
            let Some(picture) = assets.picture(Kind::Sprite, &name_from(&rotation.name))? else { continue };
            let [left, top] = picture.offsets;
            *view = Some(SpriteView { texture: picture.id, left, top, mirrored: rotation.is_mirrored });
        }
        Ok(views)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_parses_and_no_type_is_listed_twice() {
        let entries: usize = KINDS.iter().map(|(_, entries)| entries.split(' ').count()).sum();
        let types = thing_types();
        assert_eq!(types.len(), entries);
        assert!(
            types.values().all(|thing_type| thing_type.sprite.len() == 4 && thing_type.tics_per_frame > 0)
        );
    }
}
