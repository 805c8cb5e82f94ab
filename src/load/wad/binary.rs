//! Maps in Doom's and Hexen's formats: five lumps of records, made of 16-bit words.
//!
//! Each function that reads a record lists its fields, by their offsets in bytes.

use super::archive::MapLumps;
use super::left_out::LeftOut;
use super::level::{self, Level, LineRecord, MAX_RECORDS, Numbering, SectorRecord, SideRecord, ThingRecord};
use super::lump::{NAME_LENGTH, name_from};
use crate::load::Error;
use crate::map::MiddleFit;
use crate::math::{Angle, Fixed, Point};
use crate::palette::Opacity;
use crate::scene::trigger::Activation;

/// The flag of a thing that appears on the skill Ultra-Violence.
const ON_HARD_SKILLS: u16 = 4;

/// The flags of a line that both formats store as a [`LineRecord`] does.
const SHARED_FLAGS: u16 = level::BLOCKING | level::TWO_SIDED | level::UPPER_UNPEGGED | level::LOWER_UNPEGGED;

// Two specials of Hexen's format that hold both a line's id and some of its flags.
const LINE_SET_IDENTIFICATION: u16 = 121;
const TRANSLUCENT_LINE: u16 = 208;

/// The name of a lump, and the size in bytes of each of its records.
#[derive(Clone, Copy)]
struct RecordLump {
    name: &'static str,
    record_size: usize,
}

const VERTICES: RecordLump = RecordLump { name: "VERTEXES", record_size: 4 };
const SIDES: RecordLump = RecordLump { name: "SIDEDEFS", record_size: 30 };
const SECTORS: RecordLump = RecordLump { name: "SECTORS", record_size: 26 };
const DOOM_LINES: RecordLump = RecordLump { name: "LINEDEFS", record_size: 14 };
const DOOM_THINGS: RecordLump = RecordLump { name: "THINGS", record_size: 10 };
const HEXEN_LINES: RecordLump = RecordLump { name: "LINEDEFS", record_size: 16 };
const HEXEN_THINGS: RecordLump = RecordLump { name: "THINGS", record_size: 20 };

impl RecordLump {
    /// The number of records, found from the WAD's directory alone. It is an error if that is past the limit.
    fn count(self, map: &MapLumps) -> Result<u64, Error> {
        let name = self.name;
        let size = match map.find(name) {
            Some(lump) => lump.size()?,
            None if name == "THINGS" => 0,
            None => return Err(map.marker.error(format!("the map has no {name} lump"))),
        };
        let count = size / self.record_size as u64;
        if count > MAX_RECORDS as u64 {
            return Err(map.marker.error(format!("{name}: it is past the limit of {MAX_RECORDS} records")));
        }
        Ok(count)
    }

    /// Reads every record. Like Doom, this ignores any bytes after the last whole record.
    fn read<T>(self, map: &MapLumps, read_record: impl FnMut(Record) -> T) -> Result<Vec<T>, Error> {
        let Some(lump) = map.find(self.name) else {
            return Ok(Vec::new());
        };
        let records = lump.bytes()?.chunks_exact(self.record_size).map(Record);
        Ok(records.map(read_record).collect())
    }
}

pub fn read(map: &MapLumps, left_out: &mut LeftOut) -> Result<Level, Error> {
    let is_hexen = map.find("BEHAVIOR").is_some();
    let lines = if is_hexen { HEXEN_LINES } else { DOOM_LINES };
    let things = if is_hexen { HEXEN_THINGS } else { DOOM_THINGS };

    // Every count is checked before any lump is read.
    for lump in [VERTICES, SIDES, SECTORS, lines, things] {
        lump.count(map)?;
    }
    if lines.count(map)? == 0 || SECTORS.count(map)? == 0 {
        return Err(map.marker.error("the map has no lines or no sectors"));
    }

    Ok(Level {
        numbering: if is_hexen { Numbering::Hexen } else { Numbering::Doom },
        vertices: VERTICES.read(map, |record| record.point(0))?,
        sides: SIDES.read(map, side)?,
        sectors: SECTORS.read(map, sector)?,
        lines: lines
            .read(map, |record| if is_hexen { hexen_line(record, left_out) } else { doom_line(record) })?,
        things: things
            .read(map, |record| if is_hexen { hexen_thing(record, left_out) } else { doom_thing(record) })?,
        ..Level::default()
    })
}

/// The bytes of one record.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u8]);

impl Record<'_> {
    fn byte(self, offset: usize) -> u8 {
        self.0[offset]
    }

    fn word(self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0[offset + 1]])
    }

    fn signed_word(self, offset: usize) -> i16 {
        self.word(offset) as i16
    }

    /// An index is read as unsigned, so that a map can have more than 32,767 records of each kind.
    fn index(self, offset: usize) -> usize {
        self.word(offset).into()
    }

    fn optional_index(self, offset: usize) -> Option<usize> {
        match self.word(offset) {
            u16::MAX => None,
            index => Some(index.into()),
        }
    }

    fn units(self, offset: usize) -> Fixed {
        Fixed::from_num(self.signed_word(offset))
    }

    fn point(self, offset: usize) -> Point {
        Point { x: self.units(offset), y: self.units(offset + 2) }
    }

    fn angle(self, offset: usize) -> Angle {
        Angle::from_degrees(self.signed_word(offset).into())
    }

    fn name(self, offset: usize) -> String {
        name_from(&self.0[offset..offset + NAME_LENGTH])
    }
}

fn side(record: Record) -> SideRecord {
    let offset = record.point(0);
    let upper = record.name(4);
    let lower = record.name(12);
    let middle = record.name(20);
    let sector = record.index(28);
    SideRecord { offset, textures: [upper, middle, lower], sector, ..SideRecord::default() }
}

fn sector(record: Record) -> SectorRecord {
    let heights = [record.units(0), record.units(2)];
    let flats = [record.name(4), record.name(12)];
    let light = record.signed_word(20).into();
    let special = record.word(22);
    let tag = record.word(24).into();

    let tags = if tag == 0 { Vec::new() } else { vec![tag] };
    SectorRecord { heights, flats, light, special, tags, ..SectorRecord::default() }
}

fn doom_line(record: Record) -> LineRecord {
    let vertices = [record.index(0), record.index(2)];
    let flags = doom_line_flags(record.word(4));
    let special = record.word(6);
    let tag = record.word(8).into();
    let sides = [record.optional_index(10), record.optional_index(12)];
    LineRecord { vertices, sides, flags, special, args: [tag, 0, 0, 0, 0], id: tag, ..LineRecord::default() }
}

/// Doom's flags, with those that Boom, Eternity and MBF21 added.
fn doom_line_flags(stored: u16) -> u16 {
    /// Some old editors set every bit that Doom did not use. This one has been kept free, to show that.
    const RESERVED: u16 = 0x800;
    const ADDED_FLAGS: [(u16, u16); 3] =
        [(0x200, level::PASSES_PRESS_ON), (0x400, level::SOLID_TEXTURE), (0x2000, level::BLOCKING)];

    let added_flags = if stored & RESERVED == 0 { translated(stored, &ADDED_FLAGS) } else { 0 };
    stored & SHARED_FLAGS | added_flags
}

/// The flags of a [`LineRecord`] for some `stored` bits. Each entry of the `table` is a bit and its flag.
fn translated(stored: u16, table: &[(u16, u16)]) -> u16 {
    let mut flags = 0;
    for &(bit, flag) in table {
        if stored & bit != 0 {
            flags |= flag;
        }
    }
    flags
}

fn doom_thing(record: Record) -> ThingRecord {
    const ONLY_IN_MULTIPLAYER: u16 = 16;

    let position = record.point(0);
    let facing = record.angle(4);
    let kind = record.word(6);
    let flags = record.word(8);

    let appears = flags & ON_HARD_SKILLS != 0 && flags & ONLY_IN_MULTIPLAYER == 0;
    ThingRecord { position, facing, kind, appears, ..ThingRecord::default() }
}

fn hexen_line(record: Record, left_out: &mut LeftOut) -> LineRecord {
    /// ZDoom added the last two, which block players and block everything.
    const ADDED_FLAGS: [(u16, u16); 3] =
        [(0x200, level::REPEATS), (0x4000, level::BLOCKING), (0x8000, level::BLOCKING)];

    let vertices = [record.index(0), record.index(2)];
    let stored_flags = record.word(4);
    let special = record.byte(6).into();
    let mut args = [7, 8, 9, 10, 11].map(|offset| i32::from(record.byte(offset)));
    let sides = [record.optional_index(12), record.optional_index(14)];

    let id = take_line_id(special, &mut args);
    let (activation, activation_flags) = hexen_activation(stored_flags);
    let flags = stored_flags & SHARED_FLAGS | translated(stored_flags, &ADDED_FLAGS) | activation_flags;
    let activations = activation.into_iter().collect();
    let mut line =
        LineRecord { vertices, sides, flags, special, args, id, activations, ..LineRecord::default() };
    add_flags_in_args(&mut line, left_out);
    line
}

/// Two specials have an argument for the flags that a line's own field has no room for.
fn add_flags_in_args(line: &mut LineRecord, left_out: &mut LeftOut) {
    const CLIPS_MIDDLE: u16 = 8;
    const WRAPS_MIDDLE: u16 = 16;
    const FLAGS: [(u16, u16); 2] = [(32, level::SOLID_TEXTURE), (128, level::FRONT_ONLY)];
    /// These have the names that UDMF gives them.
    const FLAGS_LEFT_OUT: [(u16, &str); 2] = [(2, "jumpover"), (64, "checkswitchrange")];

    let stored = match line.special {
        LINE_SET_IDENTIFICATION => line.args[1] as u16,
        TRANSLUCENT_LINE => line.args[3] as u16,
        _ => return,
    };
    line.flags |= translated(stored, &FLAGS);
    if stored & WRAPS_MIDDLE != 0 {
        line.middle_fit = MiddleFit::Repeated;
    } else if stored & CLIPS_MIDDLE != 0 {
        line.middle_fit = MiddleFit::Clipped;
    }
    for (bit, name) in FLAGS_LEFT_OUT {
        if stored & bit != 0 {
            left_out.add("properties", name);
        }
    }
}

/// Hexen's format has no field for a line's id, so some specials hold it in an argument. The id is 0 for the others.
///
/// An argument is one byte. If the last one is the high byte of a 3D floor's tag, it is added to the first.
fn take_line_id(special: u16, args: &mut [i32; 5]) -> i32 {
    const POLYOBJ_START_LINE: u16 = 1;
    const POLYOBJ_EXPLICIT_LINE: u16 = 5;
    const LINE_SET_PORTAL: u16 = 156;
    const SECTOR_SET_3D_FLOOR: u16 = 160;
    const PLANE_ALIGN: u16 = 181;
    const TELEPORT_LINE: u16 = 215;
    const SCROLL_TEXTURE_MODEL: u16 = 222;
    const LINE_QUICK_PORTAL: u16 = 301;
    /// A flag in the second argument of a 3D floor.
    const LAST_ARG_IS_LINE_ID: i32 = 8;

    match special {
        LINE_SET_IDENTIFICATION => args[0] + 256 * args[4],
        POLYOBJ_START_LINE => args[3],
        POLYOBJ_EXPLICIT_LINE => args[4],
        LINE_SET_PORTAL => args[1],
        SECTOR_SET_3D_FLOOR if args[1] & LAST_ARG_IS_LINE_ID != 0 => args[4],
        SECTOR_SET_3D_FLOOR => {
            args[0] += 256 * args[4];
            0
        }
        PLANE_ALIGN => args[2],
        TRANSLUCENT_LINE | TELEPORT_LINE | SCROLL_TEXTURE_MODEL | LINE_QUICK_PORTAL => args[0],
        _ => 0,
    }
}

/// What triggers a line that has the `stored` flags, and any flag that goes with that. `None` if only monsters do.
fn hexen_activation(stored: u16) -> (Option<Activation>, u16) {
    // Bits 10 to 12 of the flags hold one of these numbers.
    const CROSS: u16 = 0;
    const USE: u16 = 1;
    const IMPACT: u16 = 3;
    const BUMP: u16 = 4;
    const MISSILE_CROSS: u16 = 5;
    const USE_THROUGH: u16 = 6;
    const MISSILE_TOUCH: u16 = 7;

    match (stored >> 10) & 7 {
        CROSS => (Some(Activation::Cross), 0),
        USE | BUMP => (Some(Activation::Press), 0),
        USE_THROUGH => (Some(Activation::Press), level::PASSES_PRESS_ON),
        IMPACT | MISSILE_CROSS | MISSILE_TOUCH => (Some(Activation::Shoot), 0),
        _ => (None, 0),
    }
}

fn hexen_thing(record: Record, left_out: &mut LeftOut) -> ThingRecord {
    const TRANSLUCENT: u16 = 0x800;
    const INVISIBLE: u16 = 0x1000;
    const IN_SINGLE_PLAYER: u16 = 0x100;

    let id = record.word(0).into();
    let position = record.point(2);
    let height = record.signed_word(6).into();
    let facing = record.angle(8);
    let angle_number = record.signed_word(8).into();
    let kind = record.word(10);
    let flags = record.word(12);
    let special = record.byte(14);
    let args = [15, 16, 17, 18, 19].map(|offset| record.byte(offset).into());

    let appears = flags & ON_HARD_SKILLS != 0 && flags & IN_SINGLE_PLAYER != 0;
    if appears && special != 0 {
        left_out.add("thing specials", special);
    }
    let opacity = Opacity::new(level::alpha_by_flags(flags & TRANSLUCENT != 0, flags & INVISIBLE != 0));
    ThingRecord {
        id,
        position,
        height,
        facing,
        angle_number,
        kind,
        args,
        opacity,
        appears,
        ..ThingRecord::default()
    }
}
