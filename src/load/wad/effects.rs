//! The line specials that change how a map looks from the start: transfers, scrollers and translucent walls.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use super::level::Level;
use super::surfaces::restyled;
use super::types::{Meaning, Special};
use crate::load::bytes::Cause;
use crate::map::{FlatStyle, LightLevel, MapData, Sky};
use crate::math::Point;
use crate::palette::Opacity;
use crate::scene::mover::Part;
use crate::scene::script::Script;

/// A level, with its sectors by tag and its lines by id.
pub struct Index<'a> {
    pub level: &'a Level,
    pub meanings: Vec<Option<Meaning>>,
    pub tagged: BTreeMap<u32, Vec<usize>>,
    by_id: HashMap<i32, Vec<usize>>,
}

impl<'a> Index<'a> {
    /// The limit on the sectors and lines that all specials refer to, counted once for each special.
    const MAX_REFERENCES: usize = 20_000_000;

    pub fn new(level: &'a Level) -> Result<Self, Cause> {
        let (tagged, by_id) = Default::default();
        let mut index = Self { level, meanings: super::types::of_lines(level), tagged, by_id };
        for (number, sector) in level.sectors.iter().enumerate() {
            sector.tags.iter().for_each(|&tag| index.tagged.entry(tag).or_default().push(number));
        }
        for (number, line) in level.lines.iter().enumerate().filter(|(_, line)| line.id != 0) {
            index.by_id.entry(line.id).or_default().push(number);
        }
        let counts = index.specials().map(|(number, special)| match special {
            Special::Nothing | Special::Act(..) => 0,
            _ => level.lines[number]
                .args
                .iter()
                .map(|&arg| index.sectors(arg).len() + index.lines(arg).len())
                .sum(),
        });
        if counts.sum::<usize>() > Self::MAX_REFERENCES {
            return Err(
                "its line specials are past the limit of 20 million references to sectors and lines".into()
            );
        }
        Ok(index)
    }

    /// The number and the special of each line whose type is supported.
    pub fn specials(&self) -> impl Iterator<Item = (usize, Special)> {
        self.meanings.iter().enumerate().filter_map(|(number, meaning)| Some((number, meaning.as_ref()?.0)))
    }

    pub fn sectors(&self, tag: i32) -> &[usize] {
        self.tagged.get(&(tag as u32)).map_or(&[], Vec::as_slice)
    }

    pub fn lines(&self, id: i32) -> &[usize] {
        self.by_id.get(&id).map_or(&[], Vec::as_slice)
    }
}

pub fn add(index: &Index, data: &mut MapData, script: &mut Script) {
    for (number, special) in index.specials() {
        let Some(side) = &data.lines[number].sides[0] else { continue };
        let (control, tagged) = (side.sector, index.sectors(index.level.lines[number].args[0]));
        let others = |id| index.lines(id).iter().copied().filter(move |&other| other != number);
        match special {
            Special::ScrollWall(speed) => script.scrollers.push((number, Point::nearest(speed))),
            Special::ScrollOtherWalls(id, speed) => {
                script.scrollers.extend(others(id).map(|line| (line, Point::nearest(speed))))
            }
            Special::ScrollWallsAlong(id, velocity) => script.scrollers.extend(others(id).map(|line| {
                let [from, to] = data.lines[line].ends.map(Point::to_dvec2);
                let along = (to - from).normalize_or_zero();
                (line, Point::nearest(-DVec2::new(velocity.dot(along), velocity.perp_dot(along))))
            })),
            Special::ScrollFlats(part, velocity) => {
                restyle(data, tagged, part, |style| style.scroll += velocity)
            }
            Special::TransferLight(part) => {
                restyle(data, tagged, part, |style| style.light = LightLevel::OfSector(control))
            }
            Special::TransferHeights => {
                data.control_sectors.resize(data.sectors.len(), None);
                tagged.iter().for_each(|&sector| data.control_sectors[sector] = Some(control));
            }
            Special::TransferSky { is_flipped } => {
                let Some((id, sky_number)) = side.upper.zip(u8::try_from(data.skies.len()).ok()) else {
                    continue;
                };
                let mut sky = Sky::of_doom(id, data.densities[id as usize]);
                // In MBF, the horizon is 28 rows above the row that the side's offset names.
                let (density, height) =
                    (data.densities[id as usize], data.textures[id as usize].height as f32);
                sky.horizon_row = ((side.offset.y.to_num::<f32>() - 28.0) * density).rem_euclid(height);
                sky.columns_per_turn *= if is_flipped { -1 } else { 1 };
                data.skies.push(sky);
                tagged.iter().for_each(|&sector| data.sectors[sector].sky = sky_number);
            }
            Special::Translucent(id, opacity) => {
                let own = (id == 0).then_some(number);
                index
                    .lines(id)
                    .iter()
                    .chain(&own)
                    .for_each(|&line| data.lines[line].opacity = Opacity::new(opacity));
            }
            _ => {}
        }
    }
}

fn restyle(data: &mut MapData, sectors: &[usize], part: Part, change: impl Fn(&mut FlatStyle)) {
    for &number in sectors {
        let mut sector = data.sectors[number];
        let flat = part.of(&mut sector).1;
        *flat = restyled(data, *flat, &change);
        data.sectors[number] = sector;
    }
}
