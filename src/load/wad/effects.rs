//! The line specials that change how a map looks from the start: transfers, scrollers and translucent walls.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use super::level::Level;
use super::surfaces::restyled;
use super::types::{self, Meaning, Special};
use crate::load::bytes::Cause;
use crate::map::{FlatStyle, LightLevel, MapData, Side, Sky};
use crate::math::Point;
use crate::palette::Opacity;
use crate::scene::animation::{ScrolledSurface, Scroller};
use crate::scene::mover::SectorPart;
use crate::scene::script::Script;

/// A level, with its sectors by tag and its lines by id.
pub struct Index<'a> {
    pub level: &'a Level,
    /// The meaning of each line. It is `None` for a type that is not supported.
    pub meanings: Vec<Option<Meaning>>,
    pub tagged: BTreeMap<u32, Vec<usize>>,
    lines_by_id: HashMap<i32, Vec<usize>>,
}

impl<'a> Index<'a> {
    /// The limit on the sectors and lines that all specials refer to, counted once for each special.
    const MAX_REFERENCES: usize = 20_000_000;

    pub fn new(level: &'a Level) -> Result<Self, Cause> {
        let mut tagged: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (number, sector) in level.sectors.iter().enumerate() {
            for &tag in &sector.tags {
                tagged.entry(tag).or_default().push(number);
            }
        }
        let mut lines_by_id: HashMap<i32, Vec<usize>> = HashMap::new();
        for (number, line) in level.lines.iter().enumerate() {
            if line.id != 0 {
                lines_by_id.entry(line.id).or_default().push(number);
            }
        }

        let index = Self { level, meanings: types::of_lines(level), tagged, lines_by_id };
        if index.count_references() > Self::MAX_REFERENCES {
            return Err(
                "its line specials are past the limit of 20 million references to sectors and lines".into()
            );
        }
        Ok(index)
    }

    /// The most sectors and lines that loading the specials could have to visit. Any argument may be a tag or an id.
    fn count_references(&self) -> usize {
        let mut count = 0;
        for (line, special) in self.specials() {
            if !matches!(special, Special::Nothing | Special::Act(..)) {
                for arg in self.level.lines[line].args {
                    count += self.sectors(arg).len() + self.lines(arg).len();
                }
            }
        }
        count
    }

    /// The number and the special of each line whose type is supported.
    pub fn specials(&self) -> impl Iterator<Item = (usize, Special)> {
        let meanings = self.meanings.iter().enumerate();
        meanings.filter_map(|(line, meaning)| meaning.map(|(special, _)| (line, special)))
    }

    pub fn sectors(&self, tag: i32) -> &[usize] {
        self.tagged.get(&(tag as u32)).map_or(&[], Vec::as_slice)
    }

    pub fn lines(&self, id: i32) -> &[usize] {
        self.lines_by_id.get(&id).map_or(&[], Vec::as_slice)
    }
}

pub fn add(index: &Index, data: &mut MapData, script: &mut Script) {
    for (line, special) in index.specials() {
        add_effect(index, line, special, data, script);
    }
    for (number, style) in data.flat_styles.iter().enumerate() {
        if style.scroll != DVec2::ZERO {
            script
                .scrollers
                .push(Scroller { surface: ScrolledSurface::FlatStyle(number), velocity: style.scroll });
        }
    }
}

fn add_effect(index: &Index, line: usize, special: Special, data: &mut MapData, script: &mut Script) {
    let Some(front) = &data.lines[line].sides[0] else { return };
    let control_sector = front.sector;
    let tagged = index.sectors(index.level.lines[line].args[0]);
    let other_lines = |id| index.lines(id).iter().copied().filter(|&other_line| other_line != line);

    match special {
        Special::ScrollWall(velocity) => script.scrollers.push(wall_scroller(line, velocity)),
        Special::ScrollOtherWalls(id, velocity) => {
            for other_line in other_lines(id) {
                script.scrollers.push(wall_scroller(other_line, velocity));
            }
        }
        Special::ScrollWallsAlong(id, velocity) => {
            for other_line in other_lines(id) {
                let [from, to] = data.lines[other_line].ends.map(Point::to_dvec2);
                let along = (to - from).normalize_or_zero();
                let on_wall = -DVec2::new(velocity.dot(along), velocity.perp_dot(along));
                script.scrollers.push(wall_scroller(other_line, on_wall));
            }
        }
        Special::ScrollFlats(part, velocity) => restyle(data, tagged, part, |style| style.scroll += velocity),
        Special::TransferLight(part) => {
            restyle(data, tagged, part, |style| style.light = LightLevel::OfSector(control_sector));
        }
        Special::TransferHeights => {
            data.control_sectors.resize(data.sectors.len(), None);
            for &sector in tagged {
                data.control_sectors[sector] = Some(control_sector);
            }
        }
        Special::TransferSky { is_flipped } => {
            let Some(sky) = sky_of(data, front, is_flipped) else { return };
            let Ok(sky_number) = u8::try_from(data.skies.len()) else { return };
            data.skies.push(sky);
            for &sector in tagged {
                data.sectors[sector].sky = sky_number;
            }
        }
        Special::Translucent(id, opacity) => {
            let lines = if id == 0 { &[line] } else { index.lines(id) };
            for &translucent_line in lines {
                data.lines[translucent_line].opacity = Opacity::new(opacity);
            }
        }
        _ => {}
    }
}

/// A WAD gives the velocity of a wall's texture to the left and upwards.
fn wall_scroller(line: usize, velocity: DVec2) -> Scroller {
    Scroller { surface: ScrolledSurface::Line(line), velocity: DVec2::new(-velocity.x, velocity.y) }
}

/// The sky that shows a side's upper texture, if it has one.
fn sky_of(data: &MapData, side: &Side, is_flipped: bool) -> Option<Sky> {
    /// In MBF, the horizon is this many rows above the row that the side's offset names.
    const HORIZON_ROWS: f32 = 28.0;

    let texture = side.upper?;
    let density = data.densities[texture as usize];
    let height = data.textures[texture as usize].height as f32;
    let mut sky = Sky::of_doom(texture, density);
    sky.horizon_row = ((side.offset.y.to_num::<f32>() - HORIZON_ROWS) * density).rem_euclid(height);
    if is_flipped {
        sky.columns_per_turn = -sky.columns_per_turn;
    }
    Some(sky)
}

/// Changes the style of the floors or the ceilings of some sectors.
fn restyle(data: &mut MapData, sectors: &[usize], part: SectorPart, change: impl Fn(&mut FlatStyle)) {
    for &sector in sectors {
        let flat = part.flat(&data.sectors[sector]);
        *part.flat_mut(&mut data.sectors[sector]) = restyled(data, flat, &change);
    }
}
