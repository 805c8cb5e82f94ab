//! Scenes and meshes with any number of one kind of thing, to show how loading grows.

use std::path::Path;

use finesine::Frame;

/// A file that can be made at any size.
pub struct LargeInput {
    pub file_name: &'static str,
    /// A number of things that is near the limit, or far above real use.
    pub full_count: usize,
    /// Returns the text of a file with so many things. Any other files that it needs go into the folder.
    pub text: fn(usize, &Path) -> String,
}

pub const ALL: [LargeInput; 7] = [
    LargeInput { file_name: "rooms.toml", full_count: 4800, text: rooms },
    LargeInput { file_name: "pillars.toml", full_count: 4800, text: pillars },
    LargeInput { file_name: "movers.toml", full_count: 1000, text: movers },
    LargeInput { file_name: "props.toml", full_count: 40_000, text: props },
    LargeInput { file_name: "textures.toml", full_count: 2000, text: textures },
    LargeInput { file_name: "groups.obj", full_count: 100_000, text: groups },
    LargeInput { file_name: "materials.obj", full_count: 2000, text: materials },
];

fn rooms(count: usize, _: &Path) -> String {
    hall(count, |_, x, y| format!("[[room]]\n{}lift = 32\n", square(x, y, 64)))
}

fn pillars(count: usize, _: &Path) -> String {
    hall(count, |_, x, y| format!("[[pillar]]\n{}", square(x, y, 16)))
}

fn movers(count: usize, _: &Path) -> String {
    hall(count, |_, x, y| format!("[[room]]\n{}spin = 9\n{}", square(x, y, 32), prop(x + 9, y + 9)))
}

fn props(count: usize, _: &Path) -> String {
    hall(count, |_, x, y| prop(x, y))
}

fn textures(count: usize, folder: &Path) -> String {
    hall(count, |index, x, y| {
        format!("[[pillar]]\n{}walls = '{}'\n", square(x, y, 16), picture(index, folder))
    })
}

fn groups(count: usize, _: &Path) -> String {
    (0..count).map(|index| format!("g g{index}\ns {index}\n{}", triangle(index))).collect()
}

fn materials(count: usize, folder: &Path) -> String {
    let mut mtl = String::new();
    let mut obj = String::new();
    for index in 0..count {
        mtl += &format!("newmtl m{index}\nmap_Kd {}\n", picture(index, folder));
        obj += &format!("mtllib all.mtl\nusemtl m{index}\n{}", triangle(index));
    }
    std::fs::write(folder.join("all.mtl"), mtl).unwrap();
    obj
}

/// A hall with `count` things in rows. `table` writes one thing, given its index, its x and its y.
fn hall(count: usize, table: impl Fn(usize, i32, i32) -> String) -> String {
    const SPACING: i32 = 64;
    let row_length = count.isqrt() as i32 + 1;
    let mut text =
        format!("format = 1\n[[room]]\n{}", square(-SPACING, -SPACING, (row_length + 2) * SPACING));
    for index in 0..count {
        let x = index as i32 % row_length * SPACING;
        let y = index as i32 / row_length * SPACING;
        text += &table(index, x, y);
    }
    text
}

fn square(west: i32, south: i32, side: i32) -> String {
    let east = west + side;
    let north = south + side;
    format!("outline = [[{west}, {south}], [{east}, {south}], [{east}, {north}], [{west}, {north}]]\n")
}

fn prop(x: i32, y: i32) -> String {
    format!("[[prop]]\nmodel = 'wisp'\nat = [{x}, {y}]\n")
}

fn triangle(x: usize) -> String {
    format!("v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n")
}

/// Writes a small picture, and returns its name in the wrong letter case, as a file from Windows may give it.
fn picture(index: usize, folder: &Path) -> String {
    let mut frame = Frame::new(4, 4).unwrap();
    for y in 0..4 {
        for x in 0..4 {
            let colour = u32::from_be_bytes([0, index as u8, 60 * x, 60 * y]);
            frame.canvas().fill([x.into(), y.into()], [1, 1], colour);
        }
    }
    finesine::save::picture(&frame, folder.join(format!("p{index}.png"))).unwrap();
    format!("P{index}.PNG")
}
