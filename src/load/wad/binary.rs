//! Maps in Doom's and Hexen's formats: five lumps of records, made of 16-bit words.

use super::archive::MapLumps;
use super::level::{Level, Line, MAX_RECORDS, Numbering, Sector, Side, Thing};
use super::lump::name_from;
use crate::load::Error;
use crate::math::{Angle, Fixed, Point};
use crate::scene::script::By;

struct Record<'a>(&'a [u8]);

impl Record<'_> {
    /// Indices are read as unsigned, so that a map can have more than 32,767 records of each kind.
    fn word(&self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn optional_index(&self, offset: usize) -> Option<usize> {
        Some(self.word(offset)).filter(|&index| index != u16::MAX).map(usize::from)
    }

    fn units(&self, offset: usize) -> Fixed {
        Fixed::from_num(self.word(offset) as i16)
    }

    fn point(&self, offset: usize) -> Point {
        Point { x: self.units(offset), y: self.units(offset + 2) }
    }

    fn name(&self, offset: usize) -> String {
        name_from(&self.0[offset..offset + 8])
    }
}

fn records<'a>(
    map: &MapLumps<'a>,
    name: &str,
    size: usize,
) -> Result<impl Iterator<Item = Record<'a>> + Clone + use<'a>, Error> {
    let bytes = map.find(name).map(|lump| lump.bytes()).transpose()?.or((name == "THINGS").then_some(&[]));
    let bytes = bytes.ok_or_else(|| map.marker.error(format!("the map has no {name} lump")))?;
    if bytes.len() / size > MAX_RECORDS {
        return Err(map.marker.error(format!("{name}: it is past the limit of {MAX_RECORDS} records")));
    }
    // Like Doom, this ignores any bytes after the last whole record.
    Ok(bytes.chunks_exact(size).map(Record))
}

pub fn read(map: &MapLumps) -> Result<Level, Error> {
    let mut level = Level::default();
    level.vertices.extend(records(map, "VERTEXES", 4)?.map(|vertex| vertex.point(0)));
    level.sides.extend(records(map, "SIDEDEFS", 30)?.map(|side| Side {
        offset: side.point(0),
        textures: [4, 20, 12].map(|offset| side.name(offset)),
        styles: None,
        sector: side.word(28).into(),
    }));
    level.sectors.extend(records(map, "SECTORS", 26)?.map(|sector| Sector {
        heights: [sector.units(0), sector.units(2)],
        flats: [sector.name(4), sector.name(12)],
        light: (sector.word(20) as i16).into(),
        special: sector.word(22),
        tags: Vec::from_iter(Some(sector.word(24).into()).filter(|&tag| tag != 0)),
        ..Sector::default()
    }));

    let line = |line: &Record, sides_at: usize| Line {
        vertices: [0, 2].map(|offset| line.word(offset).into()),
        sides: [0, 2].map(|offset| line.optional_index(sides_at + offset)),
        flags: line.word(4),
        ..Line::default()
    };
    let thing = |thing: &Record, position_at: usize, facing_at: usize, is_single_player: bool| Thing {
        position: thing.point(position_at),
        facing: Angle::from_degrees(thing.units(facing_at).to_num()),
        kind: thing.word(facing_at + 2),
        appears: thing.word(facing_at + 4) & 4 != 0 && is_single_player,
        ..Thing::default()
    };
    if map.find("BEHAVIOR").is_some() {
        level.numbering = Numbering::Hexen;
        level.lines.extend(
            records(map, "LINEDEFS", 16)?.map(|record| with_hexen_special(&record, line(&record, 12))),
        );
        level.things.extend(records(map, "THINGS", 20)?.map(|record| Thing {
            id: record.word(0).into(),
            height: record.units(6).to_num(),
            first_arg: record.0[15].into(),
            ..thing(&record, 2, 8, record.word(12) & 0x100 != 0)
        }));
    } else {
        for record in records(map, "LINEDEFS", 14)? {
            let (special, tag) = (record.word(6), record.word(8).into());
            level.lines.push(Line { special, args: [tag, 0, 0, 0, 0], id: tag, ..line(&record, 10) });
        }
        let things = records(map, "THINGS", 10)?;
        level.things.extend(things.map(|record| thing(&record, 0, 4, record.word(8) & 16 == 0)));
    }
    Ok(level)
}

/// Hexen's format has no field for a line's id, so some specials hold it in an argument.
fn with_hexen_special(record: &Record, line: Line) -> Line {
    let (special, mut args) = (record.0[6].into(), [7, 8, 9, 10, 11].map(|at| i32::from(record.0[at])));
    let id = match special {
        121 => args[0] + 256 * args[4],
        156 => args[1],
        160 if args[1] & 8 != 0 => args[4],
        181 => args[2],
        208 | 215 | 222 | 301 => args[0],
        _ => 0,
    };
    if special == 160 && args[1] & 8 == 0 {
        args[0] += 256 * args[4];
    }
    // 2 and 5 are for monsters and missiles. Bumping into a line, which is 4, counts as pressing it.
    let by = match line.flags >> 10 & 7 {
        0 => Some(By::Walking),
        1 | 4 | 6 => Some(By::Switch),
        3 | 7 => Some(By::Shooting),
        _ => None,
    };
    Line { special, args, id, activation: by.map(|by| (by, line.flags & 0x200 != 0)), ..line }
}
