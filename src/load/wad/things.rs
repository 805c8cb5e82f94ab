//! Things: the sprite, animation and collision radius of each of Doom's thing types.

use std::collections::HashMap;

use super::assets::Assets;
use super::definitions;
use super::level::Level;
use super::lump::name_from;
use crate::load::{Error, Things};
use crate::map::{SpriteFrame, SpriteView, Thing};
use crate::math::{Angle, Point};
use Role::{Hanging, Monster, Obstacle, Passable};

const PLAYER_START: u16 = 1;
const DEATHMATCH_START: u16 = 11;
/// Starts, the spots of teleporters and of the last map's monster spawner, and the things that make slopes.
const INVISIBLE: [u16; 23] = [
    1, 2, 3, 4, 11, 4001, 4002, 4003, 4004, 14, 9001, 9043, 9044, 87, 89, 1504, 1505, 9500, 9501, 9502, 9503,
    9510, 9511,
];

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
    // Lamps and fires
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

#[derive(Clone, Copy)]
struct Kind {
    role: Role,
    sprite: &'static str,
    letters: &'static str,
    tics: u8,
}

fn kinds() -> impl Iterator<Item = (u16, Kind)> {
    KINDS.iter().flat_map(|&(role, entries)| {
        entries.split(' ').filter_map(move |entry| {
            let mut fields = entry.split(':');
            let (number, sprite) = (fields.next()?.parse().ok()?, fields.next()?);
            let letters = fields.next().unwrap_or("A");
            Some((number, Kind { role, sprite, letters, tics: fields.next().unwrap_or("6").parse().ok()? }))
        })
    })
}

/// The player's start. As in Doom, the last one counts; earlier ones are "voodoo dolls". A map of a hub has a start for
/// each way in, and the first argument of the usual one is 0.
pub fn start(level: &Level) -> Option<(Point, Angle)> {
    let best = |kind| {
        level.things.iter().filter(|thing| thing.kind == kind).max_by_key(|thing| thing.first_arg == 0)
    };
    best(PLAYER_START).or(best(DEATHMATCH_START)).map(|thing| (thing.position, thing.facing))
}

pub fn add(level: &Level, wanted: Things, assets: &mut Assets) -> Result<(), Error> {
    if wanted == Things::None {
        return Ok(());
    }
    let kinds: HashMap<u16, Kind> = kinds().collect();
    let (sprites, mut sheets) = (Sprites::new(assets), HashMap::new());
    for thing in level.things.iter().filter(|thing| thing.appears && !INVISIBLE.contains(&thing.kind)) {
        let Some(kind) = kinds.get(&thing.kind) else {
            assets.left_out.add("things", thing.kind);
            continue;
        };
        if wanted == Things::Scenery && (kind.role == Monster || kind.sprite == "KEEN") {
            continue;
        }
        let sheet = match sheets.get(&thing.kind) {
            Some(&sheet) => sheet,
            None => *sheets.entry(thing.kind).or_insert(sprites.sheet(kind, assets)?),
        };
        let Some(sheet) = sheet else { continue };
        assets.data.things.push(Thing {
            facing: thing.facing,
            tics_per_frame: if assets.data.sheets[sheet].len() > 1 {
                kind.tics.into()
            } else {
                f64::INFINITY
            },
            hangs: matches!(kind.role, Hanging(_)),
            elevation: if let Hanging(height) = kind.role {
                -f32::from(height) - thing.height
            } else {
                thing.height
            },
            radius: if let Obstacle(radius) = kind.role { radius.into() } else { 0.0 },
            scale: thing.scale.unwrap_or(1.0),
            opacity: thing.opacity,
            ..Thing::new(sheet, thing.position)
        });
    }
    Ok(())
}

/// By sprite name and frame letter: the name of the picture for each of eight rotations, and whether it is mirrored.
struct Sprites(HashMap<([u8; 4], u8), Views>);

type Views = [Option<([u8; 8], bool)>; 8];

impl Sprites {
    /// A picture's name is the sprite's name, a frame letter and a rotation: 1 to 8, or 0 for all. An optional second
    /// letter and rotation use the same picture, mirrored.
    fn new(assets: &Assets) -> Self {
        let mut views: HashMap<_, Views> = HashMap::new();
        let lists = assets.definitions.lists.iter().filter(|list| list.0 == definitions::Kind::Sprite);
        for name in lists.flat_map(|list| &list.1) {
            let name @ [a, b, c, d, letter, rotation, mirror_letter, mirror_rotation] =
                std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0));
            for (letter, rotation, is_mirrored) in
                [(letter, rotation, false), (mirror_letter, mirror_rotation, true)]
            {
                let rotations = match rotation {
                    b'0' => 0..8,
                    b'1'..=b'8' => usize::from(rotation - b'1')..usize::from(rotation - b'0'),
                    _ => continue,
                };
                views.entry(([a, b, c, d], letter)).or_default()[rotations].fill(Some((name, is_mirrored)));
            }
        }
        Self(views)
    }

    /// Adds the frames of a kind of thing as a sprite sheet, and returns its index. `None` if they are all missing.
    fn sheet(&self, kind: &Kind, assets: &mut Assets) -> Result<Option<usize>, Error> {
        let mut frames = Vec::new();
        for letter in kind.letters.bytes() {
            let key = (kind.sprite.as_bytes().as_chunks().0[0], letter.to_ascii_uppercase());
            let mut views = [None; 8];
            for (view, found) in views.iter_mut().zip(self.0.get(&key).copied().unwrap_or_default()) {
                let Some((name, mirrored)) = found else { continue };
                let picture = assets.picture(definitions::Kind::Sprite, &name_from(&name))?;
                *view = picture.map(|own| SpriteView {
                    texture: own.id,
                    left: own.offsets[0],
                    top: own.offsets[1],
                    mirrored,
                });
            }
            let Some(any) = views.into_iter().flatten().next() else {
                assets.warn(format!("the sprite {} is missing, in whole or in part", kind.sprite));
                continue;
            };
            let views = views.map(|view| view.unwrap_or(any));
            frames.push(SpriteFrame { views, bright: letter.is_ascii_lowercase() });
        }
        let index = (!frames.is_empty()).then_some(assets.data.sheets.len());
        assets.data.sheets.extend(index.map(|_| frames));
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_parses_and_no_type_is_listed_twice() {
        let entries: usize = KINDS.iter().map(|(_, entries)| entries.split(' ').count()).sum();
        assert_eq!(kinds().collect::<HashMap<_, _>>().len(), entries);
        assert!(kinds().all(|(_, kind)| kind.sprite.len() == 4 && kind.tics > 0));
    }
}
