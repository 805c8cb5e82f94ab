//! Small WADs, made from nothing.
//!
//! Palette index `i` is the grey `i`, the colour map changes nothing, and every picture is one
//! index. So a pixel's colour says which picture it came from.

use finesine::{Scene, load};

use crate::support::{Folder, colour_at, draw};

/// The name and the bytes of each lump, in order.
pub type Lumps = Vec<(&'static str, Vec<u8>)>;

pub const WALL: u8 = 10;
pub const STEP: u8 = 20;
pub const FLOOR: u8 = 30;
pub const ROOF: u8 = 40;
pub const SKY: u8 = 50;
/// The palette index of the zombie from the front. Each further side that has a picture of its own is one more.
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

/// Numbers of 16 bits.
pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as i16).to_le_bytes()).collect()
}

/// Numbers of 32 bits.
fn longs(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn name(name: &str) -> Vec<u8> {
    name.bytes().chain([0; 8]).take(8).collect()
}

/// A whole WAD. `signature` is `IWAD` or `PWAD`.
pub fn pack(signature: &str, lumps: &Lumps) -> Vec<u8> {
    const HEADER_SIZE: usize = 12;

    let mut body = Vec::new();
    let mut directory = Vec::new();
    for (lump_name, bytes) in lumps {
        directory.extend(longs(&[HEADER_SIZE + body.len(), bytes.len()]));
        directory.extend(name(lump_name));
        body.extend(bytes);
    }
    let header = [signature.as_bytes(), &longs(&[lumps.len(), HEADER_SIZE + body.len()])].concat();
    [header, body, directory].concat()
}

/// A patch whose columns all have the same posts, each a top byte, a length and a palette index. As a sprite, it
/// stands on the middle of its bottom edge.
pub fn patch(width: i32, height: i32, posts: &[[u8; 3]]) -> Vec<u8> {
    const END_OF_COLUMN: u8 = 255;

    let mut bytes = words(&[width, height, width / 2, height]);
    let column_start = bytes.len() + 4 * width as usize;
    bytes.extend(longs(&vec![column_start; width as usize]));
    for &[top, length, index] in posts {
        bytes.extend([top, length]);
        // A byte of padding lies at each end of the texels.
        bytes.extend(vec![index; usize::from(length) + 2]);
    }
    bytes.push(END_OF_COLUMN);
    bytes
}

fn patch_names(names: &[&str]) -> Vec<u8> {
    let mut bytes = longs(&[names.len()]);
    for patch_name in names {
        bytes.extend(name(patch_name));
    }
    bytes
}

/// The start of an entry of `TEXTURE1` or `TEXTURE2`.
fn texture_header(texture_name: &str, width: i32, height: i32, patch_count: usize) -> Vec<u8> {
    [name(texture_name), words(&[0, 0, width, height, 0, 0, patch_count as i32])].concat()
}

/// One patch of such an entry. `index` is its place in `PNAMES`.
fn patch_record(y: i32, index: usize) -> Vec<u8> {
    words(&[0, y, index as i32, 0, 0])
}

/// A lump of textures that are each a name, a width and a height, and its `PNAMES`. Each texture is one patch of
/// the same name.
pub fn textures(lump_name: &'static str, entries: &[(&str, i32, i32)]) -> Lumps {
    let table_size = 4 + 4 * entries.len();
    let mut table = longs(&[entries.len()]);
    let mut records = Vec::new();
    let mut names = Vec::new();
    for (index, &(texture_name, width, height)) in entries.iter().enumerate() {
        table.extend(longs(&[table_size + records.len()]));
        records.extend(texture_header(texture_name, width, height, 1));
        records.extend(patch_record(0, index));
        names.push(texture_name);
    }
    vec![(lump_name, [table, records].concat()), ("PNAMES", patch_names(&names))]
}

/// One texture of 8x128 named `MINE`, made of patches that are each a name and a y position.
pub fn composite(patches: &[(&str, i32)]) -> Lumps {
    // The lump has one entry, which starts at byte 8.
    let mut bytes = longs(&[1, 8]);
    bytes.extend(texture_header("MINE", 8, 128, patches.len()));
    let mut names = Vec::new();
    for (index, &(patch_name, y)) in patches.iter().enumerate() {
        bytes.extend(patch_record(y, index));
        names.push(patch_name);
    }
    vec![("TEXTURE2", bytes), ("PNAMES", patch_names(&names))]
}

pub fn colours() -> Lumps {
    vec![
        ("PLAYPAL", (0..=255).flat_map(|index| [index; 3]).collect()),
        ("COLORMAP", (0..34).flat_map(|_| 0..=255).collect()),
    ]
}

/// The base WAD's textures and sprites.
pub fn art() -> Lumps {
    let walls = [("WALL", WALL), ("STEP", STEP), ("SKY1", SKY), ("SW1A", 60), ("SW2A", 61)];
    let mut lumps = textures("TEXTURE1", &walls.map(|(wall_name, _)| (wall_name, 6, 72)));
    for (wall_name, index) in walls {
        lumps.push((wall_name, patch(6, 72, &[[0, 72, index]])));
    }

    lumps.push(("S_START", Vec::new()));
    let zombie_views = ["POSSA1", "POSSA2A8", "POSSA3A7", "POSSA4A6", "POSSA5"];
    for (view_name, index) in zombie_views.into_iter().zip(ZOMBIE..) {
        lumps.push((view_name, patch(16, 56, &[[0, 56, index]])));
    }
    lumps.push(("GOR5A0", patch(16, 52, &[[0, 52, 110]])));
    // This lump is too short to be a picture.
    lumps.push(("POSSB0", vec![1, 2]));
    lumps.push(("S_END", Vec::new()));
    lumps
}

/// The lumps of a base WAD with no map.
pub fn base() -> Lumps {
    let mut lumps = [colours(), art()].concat();
    lumps.push(("F_START", Vec::new()));
    for (flat_name, index) in
        [("FLOOR", FLOOR), ("ROOF", ROOF), ("NUKAGE1", 71), ("NUKAGE2", 72), ("NUKAGE3", 73)]
    {
        lumps.push((flat_name, vec![index; 64 * 64]));
    }
    lumps.push(("F_END", Vec::new()));
    lumps
}

/// One sector of a [`Corridor`].
#[derive(Clone, Copy)]
pub struct Room {
    pub floor: i32,
    pub ceiling: i32,
    pub flats: [&'static str; 2],
    pub tag: i32,
    /// The type and the tag of the line on the sector's west.
    pub trigger: [i32; 2],
    /// The texture above and below that line's portal.
    pub edge: &'static str,
}

pub const ROOM: Room =
    Room { floor: 0, ceiling: 128, flats: ["FLOOR", "ROOF"], tag: 0, trigger: [0; 2], edge: "STEP" };

struct CorridorLine {
    vertices: [i32; 2],
    sectors: [Option<i32>; 2],
    trigger: [i32; 2],
    /// The upper, lower and middle textures.
    textures: [&'static str; 3],
}

/// Sectors of 128x128 in a row to the east, from x = 0.
pub struct Corridor {
    pub rooms: Vec<Room>,
    /// Each thing's x, y, angle in degrees and type.
    pub things: Vec<[i32; 4]>,
    /// The texture of the solid walls.
    pub wall: &'static str,
}

impl Corridor {
    /// The start is in the middle of the first sector, facing east.
    pub fn new(rooms: &[Room]) -> Self {
        Self { rooms: rooms.to_vec(), things: vec![[64, 64, 0, 1]], wall: "WALL" }
    }

    /// The south vertex and then the north one, at each end of each sector.
    fn vertices(&self) -> impl Iterator<Item = [i32; 2]> {
        (0..=self.rooms.len() as i32).flat_map(|index| [[128 * index, 0], [128 * index, 128]])
    }

    fn lines(&self) -> Vec<CorridorLine> {
        let solid_wall = |vertices, sector| CorridorLine {
            vertices,
            sectors: [Some(sector), None],
            trigger: [0; 2],
            textures: ["-", "-", self.wall],
        };
        let mut lines = vec![solid_wall([0, 1], 0)];
        for (room, sector) in self.rooms.iter().zip(0..) {
            let south_west = 2 * sector;
            let north_west = south_west + 1;
            let south_east = south_west + 2;
            let north_east = south_west + 3;
            lines.push(solid_wall([north_west, north_east], sector));
            lines.push(solid_wall([south_east, south_west], sector));
            if sector > 0 {
                lines.push(CorridorLine {
                    vertices: [north_west, south_west],
                    sectors: [Some(sector - 1), Some(sector)],
                    trigger: room.trigger,
                    textures: [room.edge, room.edge, "-"],
                });
            }
        }
        let count = self.rooms.len() as i32;
        lines.push(solid_wall([2 * count + 1, 2 * count], count - 1));
        lines
    }

    /// The map in Doom's or Hexen's format. Side numbers start at `first_side`, after that many unused ones.
    pub fn binary(&self, is_hexen: bool, first_side: usize) -> Lumps {
        const SIDE_SIZE: usize = 30;
        const NO_SIDE: i32 = -1;
        const BLOCKING: i32 = 1;
        const TWO_SIDED: i32 = 4;

        let mut lines = Vec::new();
        let mut sides = vec![0; SIDE_SIZE * first_side];
        for line in self.lines() {
            let mut side_numbers = [NO_SIDE; 2];
            for (number, sector) in side_numbers.iter_mut().zip(line.sectors) {
                if let Some(sector) = sector {
                    *number = (sides.len() / SIDE_SIZE) as i32;
                    sides.extend(
                        [words(&[0, 0]), line.textures.map(name).concat(), words(&[sector])].concat(),
                    );
                }
            }
            let flags = if line.sectors[1].is_some() { TWO_SIDED } else { BLOCKING };
            let action = if is_hexen { words(&[0; 3]) } else { words(&line.trigger) };
            lines.extend([words(&line.vertices), words(&[flags]), action, words(&side_numbers)].concat());
        }

        let mut lumps = vec![
            ("MAP01", Vec::new()),
            ("THINGS", self.things.iter().flat_map(|&thing| thing_record(thing, is_hexen)).collect()),
            ("LINEDEFS", lines),
            ("SIDEDEFS", sides),
            ("VERTEXES", self.vertices().flat_map(|vertex| words(&vertex)).collect()),
            ("SECTORS", self.rooms.iter().flat_map(sector_record).collect()),
        ];
        if is_hexen {
            lumps.push(("BEHAVIOR", Vec::new()));
        }
        lumps
    }

    /// The map as UDMF, with a block on each line. Its letter case, comments and numbers are as untidy as is allowed.
    pub fn udmf(&self) -> Lumps {
        let mut text = String::from("/* made\r\n by a test */ Namespace = \"Doom\";\r\n");
        for [x, y] in self.vertices() {
            text += &format!("VERTEX {{ x = {x}.000; Y={y}; mood = \"a \\\"}}\\\" b\"; }} // x = 9;\n");
        }

        let mut next_side = 0;
        for CorridorLine { vertices: [start, end], sectors, textures: [upper, lower, middle], .. } in
            self.lines()
        {
            let back = match sectors[1] {
                Some(_) => format!("sideback = {}; TwoSided = TRUE;", next_side + 1),
                None => String::new(),
            };
            text += &format!("linedef {{ v1 = {start}; v2 = 0x{end:x}; sidefront = {next_side}; {back} }}\n");
            let textures =
                format!("texturetop = {upper:?}; texturebottom = {lower:?}; texturemiddle = {middle:?};");
            for sector in sectors.into_iter().flatten() {
                text += &format!("sidedef {{ sector = {sector}; {textures} }}\n");
                next_side += 1;
            }
        }

        for Room { floor, ceiling, flats: [floor_flat, ceiling_flat], .. } in &self.rooms {
            let flats = format!("texturefloor = {floor_flat:?}; textureceiling = {ceiling_flat:?};");
            text += &format!("sector {{ heightfloor = {floor}; heightceiling = {ceiling}; {flats} }}\n");
        }
        for [x, y, angle, kind] in &self.things {
            let flags = "skill4 = true; single = true;";
            text += &format!("thing {{ x = {x}; y = {y}; angle = {angle}; type = {kind}; {flags} }}\n");
        }
        vec![("MAP01", Vec::new()), ("TEXTMAP", text.into_bytes()), ("ENDMAP", Vec::new())]
    }

    pub fn scene(&self) -> Scene {
        over_base(&self.binary(false, 0)).unwrap()
    }
}

fn thing_record([x, y, angle, kind]: [i32; 4], is_hexen: bool) -> Vec<u8> {
    const ALL_SKILLS: i32 = 7;
    const HEXEN_SINGLE_PLAYER: i32 = 0x100;

    if is_hexen {
        words(&[0, x, y, 0, angle, kind, ALL_SKILLS | HEXEN_SINGLE_PLAYER, 0, 0, 0])
    } else {
        words(&[x, y, angle, kind, ALL_SKILLS])
    }
}

fn sector_record(room: &Room) -> Vec<u8> {
    const LIGHT_LEVEL: i32 = 255;
    [words(&[room.floor, room.ceiling]), room.flats.map(name).concat(), words(&[LIGHT_LEVEL, 0, room.tag])]
        .concat()
}

/// The bytes of the lump that has this name.
pub fn lump_mut<'a>(lumps: &'a mut Lumps, wanted: &str) -> &'a mut Vec<u8> {
    let (_, bytes) = lumps.iter_mut().find(|(lump_name, _)| *lump_name == wanted).unwrap();
    bytes
}

/// A map as UDMF in ZDoom's namespace. Each edit adds some fields to the block of one kind that has this index.
pub fn edited(map: &Corridor, edits: &[(&str, usize, &str)]) -> Lumps {
    let mut lumps = map.udmf();
    let textmap = lump_mut(&mut lumps, "TEXTMAP");
    let text = String::from_utf8_lossy(textmap).replace("\"Doom\"", "\"ZDoom\"");
    let mut blocks: Vec<String> = text.lines().map(String::from).collect();
    for &(kind, index, fields) in edits {
        let block =
            blocks.iter_mut().filter(|block| block.to_lowercase().starts_with(kind)).nth(index).unwrap();
        block.insert_str(block.rfind('}').unwrap(), fields);
    }
    *textmap = blocks.join("\n").into_bytes();
    lumps
}

/// A polyobject in the shape of a box. Its pivot is its south-west corner.
#[derive(Clone, Copy)]
pub struct PolyobjectBox<'a> {
    pub number: i32,
    pub mirror: i32,
    pub start_spot: [i32; 2],
    pub size: [i32; 2],
    /// More fields for its west and its east line.
    pub fields: &'a str,
}

impl PolyobjectBox<'_> {
    /// The corners where it is drawn, far to the south of any corridor. They go counter-clockwise from the anchor.
    pub fn drawn_corners(self) -> [[i32; 2]; 4] {
        let [width, depth] = self.size;
        let south = -1000 - self.number;
        let west = 200 * (self.number % 100);
        [[west, south], [west + width, south], [west + width, south + depth], [west, south + depth]]
    }

    /// Adds it to a map in UDMF. Its texture is `SW1A`, and its south line is the start line.
    pub fn add_to(self, lumps: &mut Lumps) {
        let textmap = lump_mut(lumps, "TEXTMAP");
        let mut text = String::from_utf8_lossy(textmap).to_lowercase();
        let first_vertex = text.matches("vertex {").count();
        let side = text.matches("sidedef {").count();
        text += "\nsidedef { sector = 0; texturemiddle = \"SW1A\"; }\n";

        let Self { number, mirror, .. } = self;
        let start_line = format!("special = 1; arg0 = {number}; arg1 = {mirror};");
        let corners = self.drawn_corners();
        for (index, fields) in [start_line.as_str(), self.fields, "", self.fields].into_iter().enumerate() {
            let [x, y] = corners[index];
            let from = first_vertex + index;
            let to = first_vertex + (index + 1) % 4;
            text += &format!("vertex {{ x = {x}; y = {y}; }}\n");
            text += &format!("linedef {{ v1 = {from}; v2 = {to}; sidefront = {side}; {fields} }}\n");
        }
        for (kind, [x, y]) in [(9300, corners[0]), (9301, self.start_spot)] {
            text += &format!("thing {{ x = {x}; y = {y}; angle = {number}; type = {kind}; }}\n");
        }
        *textmap = text.into_bytes();
    }
}

/// Replaces some text in a map in UDMF.
pub fn replace_in_textmap(lumps: &mut Lumps, old: &str, new: &str) {
    let textmap = lump_mut(lumps, "TEXTMAP");
    let text = String::from_utf8_lossy(textmap);
    assert!(text.contains(old), "the map has no `{old}`");
    *textmap = text.replace(old, new).into_bytes();
}

/// Loads lumps as `patch.wad`, which is named before its base.
pub fn over_base(lumps: &Lumps) -> Result<Scene, String> {
    let folder = Folder::new();
    let paths =
        [folder.write("patch.wad", pack("PWAD", lumps)), folder.write("base.wad", pack("IWAD", &base()))];
    load::Options::new().scene(&paths).map_err(|error| error.to_string())
}
