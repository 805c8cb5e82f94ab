//! Things: the sprite, animation and collision radius of each of Doom's thing types.

use std::collections::{BTreeSet, HashMap};

use super::archive::{Lump, Name, Namespace};
use super::assets::Assets;
use super::level::Level;
use crate::load::{Error, Things};
use crate::map::{SpriteFrame, SpriteView, TextureId, Thing};
use crate::math::{Angle, Point};
use crate::scene::script::Script;
use Role::{Hanging, Monster, Obstacle, Passable};

const PLAYER_START: u16 = 1;
const DEATHMATCH_START: u16 = 11;
const TELEPORT_SPOT: u16 = 14;
/// Other players' starts, and the spots of the last map's monster spawner.
const INVISIBLE: [u16; 8] = [PLAYER_START, 2, 3, 4, DEATHMATCH_START, TELEPORT_SPOT, 87, 89];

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

/// The player's start. As in Doom, the last one counts; earlier ones are "voodoo dolls".
pub fn start(level: &Level) -> Option<(Point, Angle)> {
    let last = |kind| level.things.iter().rfind(|thing| thing.kind == kind);
    last(PLAYER_START).or(last(DEATHMATCH_START)).map(|thing| (thing.position, thing.facing))
}

pub fn add(level: &Level, wanted: Things, assets: &mut Assets, script: &mut Script) -> Result<(), Error> {
    let spots = level.things.iter().filter(|thing| thing.kind == TELEPORT_SPOT);
    script.destinations.extend(spots.map(|spot| (spot.position, spot.facing)));
    if wanted == Things::None {
        return Ok(());
    }
    let kinds: HashMap<u16, Kind> = kinds().collect();
    let (mut sprites, mut unknown) = (Sprites::new(assets), BTreeSet::new());
    let mut sheets = HashMap::new();
    for thing in level.things.iter().filter(|thing| thing.appears && !INVISIBLE.contains(&thing.kind)) {
        let Some(kind) = kinds.get(&thing.kind) else {
            unknown.insert(thing.kind);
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
            elevation: if let Hanging(height) = kind.role { -f32::from(height) } else { 0.0 },
            radius: if let Obstacle(radius) = kind.role { radius.into() } else { 0.0 },
            ..Thing::new(sheet, thing.position)
        });
    }
    if !unknown.is_empty() {
        let numbers: Vec<String> = unknown.iter().take(40).map(u16::to_string).collect();
        assets.warn(format!("these thing types are not Doom's, and are left out: {}", numbers.join(", ")));
    }
    Ok(())
}

/// The lump for each of a frame's eight rotations, and whether it is mirrored.
type Views<'a> = [Option<(Lump<'a>, bool)>; 8];

struct Sprites<'a> {
    /// Keyed by sprite name and frame letter.
    views: HashMap<([u8; 4], u8), Views<'a>>,
    textures: HashMap<Name, TextureId>,
}

impl<'a> Sprites<'a> {
    /// A lump's name is the sprite's name, a frame letter and a rotation: 1 to 8, or 0 for all. An optional second
    /// letter and rotation use the same picture, mirrored.
    fn new(assets: &Assets<'a>) -> Self {
        /// The size of a header and one column. Some tools leave shorter lumps among the sprites.
        const MIN_BYTES: usize = 13;
        let mut views: HashMap<_, Views> = HashMap::new();
        let sprites = assets.archive.lumps.iter().filter(|lump| lump.namespace == Namespace::Sprites);
        for lump in sprites.filter(|lump| lump.bytes.len() >= MIN_BYTES) {
            let [a, b, c, d, letter, rotation, mirror_letter, mirror_rotation] = lump.name.0;
            for (letter, rotation, is_mirrored) in
                [(letter, rotation, false), (mirror_letter, mirror_rotation, true)]
            {
                let rotations = match rotation {
                    b'0' => 0..8,
                    b'1'..=b'8' => usize::from(rotation - b'1')..usize::from(rotation - b'0'),
                    _ => continue,
                };
                views.entry(([a, b, c, d], letter)).or_default()[rotations].fill(Some((*lump, is_mirrored)));
            }
        }
        Self { views, textures: HashMap::new() }
    }

    /// Adds the frames of a kind of thing as a sprite sheet, and returns its index. `None` if they are all missing.
    fn sheet(&mut self, kind: &Kind, assets: &mut Assets) -> Result<Option<usize>, Error> {
        let mut frames = Vec::new();
        for letter in kind.letters.bytes() {
            let key = (kind.sprite.as_bytes().as_chunks().0[0], letter.to_ascii_uppercase());
            let found = self.views.get(&key).copied().unwrap_or_default();
            let mut views = [None; 8];
            for (view, found) in views.iter_mut().zip(found) {
                *view = found.map_or(Ok(None), |found| self.view(found, assets))?;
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

    fn view(
        &mut self,
        (lump, mirrored): (Lump, bool),
        assets: &mut Assets,
    ) -> Result<Option<SpriteView>, Error> {
        let Some(patch) = assets.patch(lump)? else { return Ok(None) };
        let add = || assets.data.add_texture(patch.image.to_texture(), 1.0);
        let (texture, [left, top]) = (*self.textures.entry(lump.name).or_insert_with(add), patch.offsets);
        Ok(Some(SpriteView { texture, left, top, mirrored }))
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
