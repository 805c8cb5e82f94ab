//! What sectors do by themselves: their gravity, and their types, of which those that make the light flicker are supported.

use super::left_out::LeftOut;
use super::level::{Level, Numbering};
use crate::map::Map;
use crate::scene::animation::{FlickerPattern, LightFlicker};
use crate::scene::script::Script;

enum SectorType {
    /// It changes neither the picture nor the way. It may hurt, or be a secret.
    Plain,
    Flicker(FlickerPattern),
    /// Hexen's phased light, in which the sector's light level is the phase.
    PhasedLight,
    LeftOut,
}

/// Call this once the script has the borders of the sectors.
pub fn add(level: &Level, map: &mut Map, script: &mut Script, left_out: &mut LeftOut) {
    for (sector, record) in level.sectors.iter().enumerate() {
        if let Some(factor) = record.gravity {
            script.gravity_factors.insert(sector, factor);
        }

        // Source ports store their own flags in the high bits.
        let sector_type = match level.numbering {
            Numbering::Doom => doom_type(record.special % 32),
            Numbering::Hexen => hexen_type(record.special % 256),
            Numbering::Unknown if record.special == 0 => SectorType::Plain,
            Numbering::Unknown => SectorType::LeftOut,
        };
        match sector_type {
            SectorType::Plain => {}
            SectorType::Flicker(pattern) => {
                let neighbours = script.neighbours(&map.lines, sector);
                let dimmest = neighbours.map(|neighbour| map.sectors[neighbour].light).min();
                let bright = map.sectors[sector].light;
                script.flickers.push(LightFlicker::of_sector(sector, pattern, bright, dimmest));
            }
            SectorType::PhasedLight => add_phased_light(sector, map, script),
            SectorType::LeftOut => left_out.add("sector specials", record.special),
        }
    }
}

fn doom_type(number: u16) -> SectorType {
    let pattern = match number {
        0 | 5 | 7 | 9 | 11 | 16 => return SectorType::Plain,
        1 => FlickerPattern::Faulty,
        2 | 4 => FlickerPattern::Strobe { dark_tics: 15, in_step: false },
        3 => FlickerPattern::Strobe { dark_tics: 35, in_step: false },
        8 => FlickerPattern::Glow,
        12 => FlickerPattern::Strobe { dark_tics: 35, in_step: true },
        13 => FlickerPattern::Strobe { dark_tics: 15, in_step: true },
        17 => FlickerPattern::Fire,
        _ => return SectorType::LeftOut,
    };
    SectorType::Flicker(pattern)
}

fn hexen_type(number: u16) -> SectorType {
    match number {
        0 | 82 | 83 | 85 | 105 | 115 | 116 | 195 | 196 => SectorType::Plain,
        // These ask for the outside fog and the second sky of `MAPINFO`.
        87 | 200 => SectorType::Plain,
        1 => SectorType::PhasedLight,
        // ZDoom has Doom's types from 65 up, and Strife's strobe.
        65..=81 => doom_type(number - 64),
        104 => doom_type(4),
        _ => SectorType::LeftOut,
    }
}

fn add_phased_light(sector: usize, map: &mut Map, script: &mut Script) {
    const DIM: u8 = 48;

    let phase = map.sectors[sector].light;
    let flicker = LightFlicker::of_sector(sector, FlickerPattern::Phased { phase }, u8::MAX, Some(DIM));
    map.sectors[sector].light = flicker.phased_level(phase.into());
    script.flickers.push(flicker);
}
