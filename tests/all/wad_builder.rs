//! Small WADs, made from nothing.
//!
//! Palette index `i` is the grey `i`, the colour map changes nothing, and every picture is one
//! index. So a pixel's colour says which picture it came from.

use std::fmt::Write;

use finesine::{Scene, load};

use crate::support::{Folder, colour_at, draw};

pub type Lumps = Vec<(&'static str, Vec<u8>)>;

pub const WALL: u8 = 10;
pub const STEP: u8 = 20;
pub const FLOOR: u8 = 30;
pub const ROOF: u8 = 40;
pub const SKY: u8 = 50;
/// The zombie from the front. Each further side that has a picture of its own is one more.
pub const ZOMBIE: u8 = 100;

pub fn grey(index: u8) -> u32 {
    u32::from(index) * 0x01_01_01
}

/// What the middle column shows from the start, top to bottom, each picture once.
pub fn down_the_middle(scene: &Scene) -> Vec<u8> {
    let frame = draw(scene, &scene.start());
    let mut indices: Vec<u8> = (0..100).map(|y| colour_at(&frame, 80, y) as u8).collect();
    indices.dedup();
    indices
}

pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as i16).to_le_bytes()).collect()
}

fn longs(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn name(name: &str) -> Vec<u8> {
    name.bytes().chain([0; 8]).take(8).collect()
}

pub fn pack(magic: &str, lumps: &Lumps) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (lump, bytes) in lumps {
        directory.extend([longs(&[12 + body.len(), bytes.len()]), name(lump)].concat());
        body.extend(bytes);
    }
    [magic.as_bytes(), &longs(&[lumps.len(), 12 + body.len()]), &body, &directory].concat()
}

/// Every column has the same posts, each a top byte, a length and an index. Its feet are at its foot.
pub fn patch(width: i32, height: i32, posts: &[[u8; 3]]) -> Vec<u8> {
    let column = posts
        .iter()
        .flat_map(|&[top, length, index]| [vec![top, length], vec![index; usize::from(length) + 2]].concat());
    [
        words(&[width, height, width / 2, height]),
        longs(&vec![8 + 4 * width as usize; width as usize]),
        column.chain([255]).collect(),
    ]
    .concat()
}

/// Each texture is one patch, of the same name and number.
pub fn textures(list: &'static str, entries: &[(&str, i32, i32)]) -> Lumps {
    let starts: Vec<usize> = (0..entries.len()).map(|index| 4 + 4 * entries.len() + 32 * index).collect();
    let records = entries.iter().zip(0..).flat_map(|(&(own, width, height), index)| {
        [name(own), words(&[0, 0, width, height, 0, 0, 1, 0, 0, index, 0, 0])].concat()
    });
    let names = entries.iter().flat_map(|entry| name(entry.0));
    vec![
        (list, [longs(&[entries.len()]), longs(&starts), records.collect()].concat()),
        ("PNAMES", longs(&[entries.len()]).into_iter().chain(names).collect()),
    ]
}

/// One texture of 8x128 named `MINE`, made of patches that are each a name and a y position.
pub fn composite(patches: &[(&str, i32)]) -> Lumps {
    let places = patches.iter().zip(0..).flat_map(|(&(_, y), index)| words(&[0, y, index, 0, 0]));
    let record =
        [longs(&[1, 8]), name("MINE"), words(&[0, 0, 8, 128, 0, 0, patches.len() as i32]), places.collect()];
    let names = patches.iter().flat_map(|patch| name(patch.0));
    vec![
        ("TEXTURE2", record.concat()),
        ("PNAMES", longs(&[patches.len()]).into_iter().chain(names).collect()),
    ]
}

pub fn colours() -> Lumps {
    vec![
        ("PLAYPAL", (0..=255).flat_map(|index| [index; 3]).collect()),
        ("COLORMAP", (0..34).flat_map(|_| 0..=255).collect()),
    ]
}

pub fn art() -> Lumps {
    let walls = [("WALL", WALL), ("STEP", STEP), ("SKY1", SKY), ("SW1A", 60), ("SW2A", 61)];
    let mut lumps = textures("TEXTURE1", &walls.map(|(own, _)| (own, 6, 72)));
    lumps.extend(walls.map(|(own, index)| (own, patch(6, 72, &[[0, 72, index]]))));
    lumps.push(("S_START", Vec::new()));
    lumps.extend(
        ["POSSA1", "POSSA2A8", "POSSA3A7", "POSSA4A6", "POSSA5"]
            .into_iter()
            .zip(ZOMBIE..)
            .map(|(own, index)| (own, patch(16, 56, &[[0, 56, index]]))),
    );
    lumps.extend([("GOR5A0", patch(16, 52, &[[0, 52, 110]])), ("POSSB0", vec![1, 2]), ("S_END", Vec::new())]);
    lumps
}

pub fn base() -> Lumps {
    let flats = [("FLOOR", FLOOR), ("ROOF", ROOF), ("NUKAGE1", 71), ("NUKAGE2", 72), ("NUKAGE3", 73)]
        .map(|(own, index)| (own, vec![index; 4096]));
    [colours(), art(), vec![("F_START", Vec::new())], flats.to_vec(), vec![("F_END", Vec::new())]].concat()
}

#[derive(Clone, Copy)]
pub struct Room {
    pub floor: i32,
    pub ceiling: i32,
    pub flats: [&'static str; 2],
    pub tag: i32,
    /// The line on its west: its type and tag, and the texture above and below its opening.
    pub trigger: [i32; 2],
    pub edge: &'static str,
}

pub const ROOM: Room =
    Room { floor: 0, ceiling: 128, flats: ["FLOOR", "ROOF"], tag: 0, trigger: [0; 2], edge: "STEP" };

struct Line {
    vertices: [i32; 2],
    sectors: [Option<i32>; 2],
    trigger: [i32; 2],
    /// Upper, lower and middle.
    textures: [&'static str; 3],
}

/// Rooms of 128x128 in a row to the east, from x = 0, and things as x, y, degrees and type.
pub struct Corridor {
    pub rooms: Vec<Room>,
    pub things: Vec<[i32; 4]>,
    pub wall: &'static str,
}

impl Corridor {
    /// The start is in the middle of the first room, facing east.
    pub fn new(rooms: &[Room]) -> Self {
        Self { rooms: rooms.to_vec(), things: vec![[64, 64, 0, 1]], wall: "WALL" }
    }

    fn vertices(&self) -> impl Iterator<Item = [i32; 2]> {
        (0..=self.rooms.len() as i32).flat_map(|room| [[128 * room, 0], [128 * room, 128]])
    }

    fn lines(&self) -> Vec<Line> {
        let solid = |vertices, sector| Line {
            vertices,
            sectors: [Some(sector), None],
            trigger: [0; 2],
            textures: ["-", "-", self.wall],
        };
        let (last, mut lines) = (self.rooms.len() as i32, vec![solid([0, 1], 0)]);
        for (room, at) in self.rooms.iter().zip(0..) {
            lines.extend([solid([2 * at + 1, 2 * at + 3], at), solid([2 * at + 2, 2 * at], at)]);
            let opening = Line {
                vertices: [2 * at + 1, 2 * at],
                sectors: [Some(at - 1), Some(at)],
                trigger: room.trigger,
                textures: [room.edge, room.edge, "-"],
            };
            lines.extend((at > 0).then_some(opening));
        }
        lines.push(solid([2 * last + 1, 2 * last], last - 1));
        lines
    }

    /// Side numbers start at `first_side`, after that many unused ones.
    pub fn binary(&self, is_hexen: bool, first_side: usize) -> Lumps {
        let (mut lines, mut sides) = (Vec::new(), vec![0; 30 * first_side]);
        for Line { vertices: [from, to], sectors, trigger: [special, tag], textures } in self.lines() {
            let [front, back] = sectors.map(|sector| {
                sides.extend(sector.into_iter().flat_map(|sector| {
                    [words(&[0, 0]), textures.map(name).concat(), words(&[sector])].concat()
                }));
                sector.map_or(-1, |_| sides.len() as i32 / 30 - 1)
            });
            let action = if is_hexen { vec![0; 3] } else { vec![special, tag] };
            lines.extend(words(
                &[vec![from, to, if back < 0 { 1 } else { 4 }], action, vec![front, back]].concat(),
            ));
        }
        let thing = |&[x, y, angle, kind]: &[i32; 4]| {
            if is_hexen {
                words(&[0, x, y, 0, angle, kind, 0x107, 0, 0, 0])
            } else {
                words(&[x, y, angle, kind, 7])
            }
        };
        let sector = |room: &Room| {
            [words(&[room.floor, room.ceiling]), room.flats.map(name).concat(), words(&[255, 0, room.tag])]
                .concat()
        };
        let mut lumps = vec![
            ("MAP01", Vec::new()),
            ("THINGS", self.things.iter().flat_map(thing).collect()),
            ("LINEDEFS", lines),
            ("SIDEDEFS", sides),
            ("VERTEXES", self.vertices().flat_map(|vertex| words(&vertex)).collect()),
            ("SECTORS", self.rooms.iter().flat_map(sector).collect()),
        ];
        lumps.extend(is_hexen.then(|| ("BEHAVIOR", Vec::new())));
        lumps
    }

    pub fn udmf(&self) -> Lumps {
        let (mut text, mut side) = (String::from("/* made\r\n by a test */ Namespace = \"Doom\";\r\n"), 0);
        self.vertices().for_each(|[x, y]| {
            writeln!(text, "VERTEX {{ x = {x}.000; Y={y}; mood = \"a \\\"}}\\\" b\"; }} // x = 9;").unwrap()
        });
        for Line { vertices: [from, to], sectors, textures: [upper, lower, middle], .. } in self.lines() {
            let back =
                sectors[1].map_or(String::new(), |_| format!("sideback = {}; TwoSided = TRUE;", side + 1));
            writeln!(text, "linedef {{ v1 = {from}; v2 = 0x{to:x}; sidefront = {side}; {back} }}").unwrap();
            for sector in sectors.into_iter().flatten() {
                writeln!(text, "sidedef {{ sector = {sector}; texturetop = {upper:?}; texturebottom = {lower:?}; texturemiddle = {middle:?}; }}").unwrap();
                side += 1;
            }
        }
        for Room { floor, ceiling, flats: [below, above], .. } in &self.rooms {
            writeln!(text, "sector {{ heightfloor = {floor}; heightceiling = {ceiling}; texturefloor = {below:?}; textureceiling = {above:?}; }}").unwrap();
        }
        for [x, y, angle, kind] in &self.things {
            writeln!(
                text,
                "thing {{ x = {x}; y = {y}; angle = {angle}; type = {kind}; skill4 = true; single = true; }}"
            )
            .unwrap();
        }
        vec![("MAP01", Vec::new()), ("TEXTMAP", text.into_bytes()), ("ENDMAP", Vec::new())]
    }

    pub fn scene(&self) -> Scene {
        over_base(&self.binary(false, 0)).unwrap()
    }
}

/// A map as UDMF in ZDoom's namespace. Each edit adds some fields to the block of one kind that has this index.
pub fn edited(map: &Corridor, edits: &[(&str, usize, &str)]) -> Lumps {
    let mut lumps = map.udmf();
    let mut lines = Vec::from_iter(
        String::from_utf8_lossy(&lumps[1].1).replace("\"Doom\"", "\"ZDoom\"").lines().map(String::from),
    );
    for &(kind, index, fields) in edits {
        let line = lines.iter_mut().filter(|line| line.to_lowercase().starts_with(kind)).nth(index).unwrap();
        line.insert_str(line.rfind('}').unwrap(), fields);
    }
    lumps[1].1 = lines.join("\n").into_bytes();
    lumps
}

/// Loads lumps as `patch.wad`, which is named before its base.
pub fn over_base(lumps: &Lumps) -> Result<Scene, String> {
    let folder = Folder::new();
    let paths =
        [folder.write("patch.wad", pack("PWAD", lumps)), folder.write("base.wad", pack("IWAD", &base()))];
    load::Options::new().scene(&paths).map_err(|error| error.to_string())
}
