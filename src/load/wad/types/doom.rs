//! The line types that the walker triggers in Doom and Doom II, which end at 141, and those that Boom added.

use std::collections::HashMap;

use super::moves::{close, crush, down, open, stairs, towards, up, widen};
use super::special::{Arrival, Destination, Meaning, Special};
use crate::load::wad::level::LineRecord;
use crate::scene::action::TextureChange::{FromNeighbour, FromTrigger};
use crate::scene::action::{Action, Goal, LightGoal};
use crate::scene::mover::SectorPart::{Both, Ceiling, Floor};
use crate::scene::trigger::Activation;

/// Each action, and the line types that perform it. A type's prefix is its trigger: **w**alking over the line, a
/// **s**witch, a door's own **h**andle, or a **g**unshot. A capital letter means that it is repeatable. Locked doors
/// are treated as unlocked.
const ACTIONS: &[(Action, &str)] = &[
    (open(16).returns_after(150), "H1 H26 H27 H28 w4 W90 s29 S63"),
    (open(64).returns_after(150), "H117 w108 W105 s111 S114"),
    (open(16).stays(), "h31 h32 h33 h34 w2 W86 s103 S61 G46"),
    (open(64).stays(), "h118 w109 W106 s112 S115 s133 S99 s135 S134 s137 S136"),
    (close(16).stays(), "w3 W75 s50 S42"),
    (close(64).stays(), "w110 W107 s113 S116"),
    (close(16).returns_after(30 * 35), "w16 W76 s175 S196"),
    // Ceilings and crushers
    (close(8).stays(), "s41 S43 w145 W152"),
    (crush(8).stays(), "w44 W72 s167 S187"),
    (up(Ceiling, Goal::HighestCeiling, 0, 8).stays(), "w40 s166 S186"),
    (widen(8, 8), "W151"),
    (down(Ceiling, Goal::LowestCeiling, 0, 8).stays(), "w199 W201 s203 S205"),
    (down(Ceiling, Goal::HighestFloor, 0, 8).stays(), "w200 W202 s204 S206"),
    (crush(8).shuttles(0), "w25 W73 s49 w141 W150 s165 S184 S185"),
    (crush(16).shuttles(0), "w6 W77 s164 S183"),
    (Action::Stop(Ceiling), "w57 W74 s168 S188"),
    // Lifts and elevators
    (down(Floor, Goal::LowestFloor, 0, 32).returns_after(105), "w10 W88 s21 S62"),
    (down(Floor, Goal::LowestFloor, 0, 64).returns_after(105), "w121 W120 s122 S123"),
    (down(Floor, Goal::LowestFloor, 0, 8).shuttles(105), "w53 W87 s162 S181"),
    (Action::Stop(Floor), "w54 W89 s163 S182"),
    (up(Both, Goal::NextFloorUp, 0, 32).stays(), "w227 W228 s229 S230"),
    (down(Both, Goal::NextFloorDown, 0, 32).stays(), "w231 W232 s233 S234"),
    (towards(Both, Goal::TriggersFloor, 0, 32).stays(), "w235 W236 s237 S238"),
    // Floors that rise
    (up(Floor, Goal::LowestCeiling, 0, 8).stays(), "w5 W91 s101 S64 g24"),
    (up(Floor, Goal::LowestCeiling, -8, 8).stays(), "w56 W94 s55 S65"),
    (up(Floor, Goal::NextFloorUp, 0, 8).stays(), "w119 W128 s18 S69"),
    (up(Floor, Goal::NextFloorUp, 0, 32).stays(), "w130 W129 s131 S132"),
    (up(Floor, Goal::NextFloorUp, 0, 4).changes_texture(FromTrigger), "w22 W95 s20 S68 g47"),
    (up(Floor, Goal::OwnFloor, 24, 8).stays(), "w58 W92 s161 S180"),
    (up(Floor, Goal::OwnFloor, 24, 8).changes_texture(FromTrigger), "w59 W93 s160 S179"),
    (up(Floor, Goal::OwnFloor, 24, 4).changes_texture(FromTrigger), "s15 S66 w143 W148"),
    (up(Floor, Goal::OwnFloor, 32, 4).changes_texture(FromTrigger), "s14 S67 w144 W149"),
    (up(Floor, Goal::OwnFloor, 512, 8).stays(), "s140 w142 W147 S178"),
    (up(Floor, Goal::ShortestTexture, 0, 8).stays(), "w30 W96 s158 S176"),
    (stairs(8, 2, false), "w8 s7 W256 S258"),
    (stairs(16, 32, false), "w100 s127 W257 S259"),
    // Floors that sink, or only change their texture
    (down(Floor, Goal::HighestFloor, 0, 8).stays(), "w19 W83 s102 S45"),
    (down(Floor, Goal::HighestFloor, 8, 32).stays(), "w36 W98 s71 S70"),
    (down(Floor, Goal::LowestFloor, 0, 8).stays(), "w38 W82 s23 S60"),
    (down(Floor, Goal::LowestFloor, 0, 8).changes_texture(FromNeighbour), "w37 W84 s159 S177"),
    (down(Floor, Goal::NextFloorDown, 0, 8).stays(), "w219 W220 s221 S222"),
    (down(Floor, Goal::OwnFloor, 0, 8).changes_texture(FromTrigger), "w153 W154 s189 S190"),
    (down(Floor, Goal::OwnFloor, 0, 8).changes_texture(FromNeighbour), "w239 W240 s241 S78"),
    (Action::Donut, "s9 w146 W155 S191"),
    // Lights and exits
    (Action::Light(LightGoal::Level(35)), "w35 W79 S139 s170"),
    (Action::Light(LightGoal::Level(255)), "w13 W81 S138 s171"),
    (Action::Light(LightGoal::Brightest), "w12 W80 s169 S192"),
    (Action::Light(LightGoal::Dimmest), "w104 W157 s173 S194"),
    (Action::Strobe, "w17 W156 s172 S193"),
    (Action::Exit { is_secret: false }, "w52 s11 g197"),
    (Action::Exit { is_secret: true }, "w124 s51 g198"),
];

/// [`meaning`] fills in each tag.
const TELEPORTERS: [(Destination, &str); 4] = [
    (Destination::Spot { id: 0, tag: 0, arrival: Arrival::Normal }, "w39 W97 s174 S195"),
    (Destination::Spot { id: 0, tag: 0, arrival: Arrival::SilentTurned }, "w207 W208 s209 S210"),
    (Destination::Line { id: 0, is_reversed: false }, "w243 W244"),
    (Destination::Line { id: 0, is_reversed: true }, "w262 W263"),
];

/// Each line type with its meaning, in which the tag is 0.
pub fn table() -> Vec<(u16, Meaning)> {
    let actions = ACTIONS.iter().map(|&(action, entries)| (Special::Act(action, Some(0)), entries));
    let teleporters = TELEPORTERS.map(|(destination, entries)| (Special::Teleport(destination), entries));

    let mut table = Vec::new();
    for (special, entries) in actions.chain(teleporters) {
        table.extend(entries.split(' ').filter_map(|entry| parse_entry(special, entry)));
    }
    table
}

/// The line type and the meaning of an entry such as `W90`.
fn parse_entry(special: Special, entry: &str) -> Option<(u16, Meaning)> {
    let (prefix, number) = entry.split_at(1);
    let activation = match prefix {
        "w" | "W" => Activation::Cross,
        "s" | "S" | "h" | "H" => Activation::Press,
        "g" | "G" => Activation::Shoot,
        _ => return None,
    };
    let repeats = prefix == prefix.to_uppercase();
    let special = match (special, prefix) {
        (Special::Act(action, _), "h" | "H") => Special::Act(action, None),
        _ => special,
    };
    Some((number.parse().ok()?, (special, Some((activation, repeats)))))
}

pub fn meaning(table: &HashMap<u16, Meaning>, line: &LineRecord) -> Option<Meaning> {
    let (mut special, activation) = *table.get(&line.special)?;
    let line_tag = line.args[0];
    match &mut special {
        Special::Act(_, Some(tag)) => *tag = line_tag as u32,
        Special::Teleport(Destination::Spot { tag, .. }) => *tag = line_tag,
        Special::Teleport(Destination::Line { id, .. }) => *id = line_tag,
        _ => {}
    }
    Some((special, activation))
}

#[test]
fn the_table_has_each_of_dooms_types_once() {
    let mut numbers: Vec<u16> = table().into_iter().map(|(number, _)| number).collect();
    // 48 and 85 scroll, and 125 and 126 are teleporters that only monsters set off.
    numbers.extend([48, 85, 125, 126]);
    numbers.sort_unstable();
    assert_eq!(numbers[..210], (1..=210).collect::<Vec<u16>>());
    assert!(numbers.windows(2).all(|pair| pair[0] != pair[1]));
}
