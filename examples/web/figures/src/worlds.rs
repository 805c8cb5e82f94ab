//! The small scenes that the figures show.

use finesine::load::{self, Blueprint};
use finesine::{Model, Picture, Prop, Scene, Vertex, Volume};
use glam::Vec2;

use crate::plan::Plan;

pub const YARD: Plan = Plan { centre: Vec2::new(256.0, 192.0), scale: 0.6 };
pub const MAZE: Plan = Plan { centre: Vec2::new(352.0, 256.0), scale: 0.5 };
pub const DOORWAYS: Plan = Plan { centre: Vec2::new(352.0, 0.0), scale: 0.48 };
pub const CROWD: Plan = Plan { centre: Vec2::new(330.0, 240.0), scale: 0.48 };
pub const CLOISTER: Plan = Plan { centre: Vec2::ZERO, scale: 0.26 };

/// The width of a cell of the maze, and the height of its walls.
pub const CELL: f32 = 64.0;
pub const SPRITE_HEIGHT: f32 = 72.0;
/// The number of voxels along each side of the hill.
pub const HILL_SIDE: u32 = 32;
const LIGHT_LEVEL: i32 = 224;

/// The outline of a rectangle.
fn corners([west, south, east, north]: [f32; 4]) -> [[f32; 2]; 4] {
    [[west, south], [east, south], [east, north], [west, north]]
}

fn built(blueprint: &Blueprint) -> Scene {
    blueprint.build().expect("the figure's scene is valid")
}

/// A yard with a pillar, a low wall, an urn and a sprite.
pub fn yard() -> Scene {
    let mut yard = Blueprint::new();
    yard.room(&corners([0.0, 0.0, 512.0, 384.0]))
        .set("ceiling_texture", "sky")
        .set("light", LIGHT_LEVEL)
        .set("name", "yard");
    yard.room(&corners([160.0, 176.0, 256.0, 192.0]))
        .set("floor", 26)
        .set("edges", "marble")
        .set("floor_texture", "marble");
    yard.pillar(&corners([128.0, 160.0, 160.0, 192.0])).set("walls", "brick");
    yard.add("prop").set("model", "urn").set("at", [330, 200]).set("name", "urn");
    yard.add("sprite")
        .set("picture", "plant")
        .set("at", [200, 240])
        .set("height", SPRITE_HEIGHT)
        .set("name", "plant");
    yard.table("texture.plant").set("file", "fern");
    built(&yard)
}

pub fn maze() -> Scene {
    // North is at the top, and `#` is a solid cell.
    #[rustfmt::skip]
    const ROWS: [&str; 6] = [
        ".....#...",
        ".#.......",
        "...#..##.",
        "#.......#",
        "..#.#....",
        "......#..",
    ];
    let mut maze = Blueprint::new();
    for (row, cells) in ROWS.iter().rev().enumerate() {
        for (column, cell) in cells.chars().enumerate() {
            if cell == '#' {
                continue;
            }
            // A border of solid cells comes first.
            let west = (column + 1) as f32 * CELL;
            let south = (row + 1) as f32 * CELL;
            maze.room(&corners([west, south, west + CELL, south + CELL]))
                .set("ceiling", CELL)
                .set("walls", "brick")
                .set("floor_texture", "tiles")
                .set("light", LIGHT_LEVEL);
        }
    }
    built(&maze)
}

/// Three sectors in a row from west to east. Each wall between two has one or two openings.
pub fn doorways() -> Scene {
    let mut blueprint = Blueprint::new();
    let mut add_sector = |bounds: [f32; 4], floor: i32, ceiling: i32, walls: &str| {
        let sector = blueprint.room(&corners(bounds));
        sector.set("floor", floor).set("ceiling", ceiling).set("walls", walls).set("light", LIGHT_LEVEL);
    };
    add_sector([0.0, -224.0, 192.0, 224.0], 0, 144, "stone");
    add_sector([208.0, -224.0, 432.0, 224.0], 0, 144, "brick");
    add_sector([448.0, -224.0, 704.0, 224.0], 0, 144, "books");

    // These are the openings.
    add_sector([192.0, -72.0, 208.0, 72.0], 8, 112, "marble");
    add_sector([432.0, 16.0, 448.0, 112.0], 16, 104, "marble");
    add_sector([432.0, -96.0, 448.0, -32.0], 32, 88, "marble");
    built(&blueprint)
}

/// Two triangles that make an upright square. It reaches from 0 to 1 along x, and from -1 to 1 along z.
pub fn checked_quad() -> Scene {
    const CREAM: [u8; 4] = [240, 232, 208, 255];
    const RUST: [u8; 4] = [184, 64, 48, 255];
    let check = |[x, y]: [usize; 2]| if (x / 8 + y / 8) % 2 == 0 { CREAM } else { RUST };
    let texture = Picture::from_fn(64, 64, check).expect("that is a valid size");

    let uvs = corners([0.0, 0.0, 1.0, 1.0]);
    let vertices = uvs.map(|[u, v]| Vertex::new([u, 0.0, 2.0 * v - 1.0]).with_uv([u, v]));
    let triangles = [[0, 1, 2], [0, 2, 3]];
    let model = Model::from_vertices(&vertices, &triangles, Some(&texture)).expect("the quad is valid");

    let mut scene = empty();
    let mut quad = Prop::new(scene.add_model(model), [0.0; 3]);
    quad.two_sided = true;
    quad.bright = true;
    scene.add_prop(quad);
    scene
}

/// A hill with a ball over it. Every slice along y is the same, so a slice of its octree is a quadtree.
pub fn hill() -> Scene {
    const AIR: u8 = 0;
    const GROUND: u8 = 1;
    const BALL: u8 = 2;
    let voxel_at = |[x, _, z]: [u32; 3]| {
        let cell = Vec2::new(x as f32, z as f32);
        let from_summit = (cell.x - 24.0) / 7.0;
        let ground_height = 3.0 + 12.0 * (-from_summit.powi(2)).exp();
        if cell.y < ground_height {
            GROUND
        } else if cell.distance(Vec2::new(12.0, 25.0)) < 3.6 {
            BALL
        } else {
            AIR
        }
    };
    let mut volume = Volume::from_fn([HILL_SIDE; 3], voxel_at).expect("that is a valid size");
    volume.set_colour(GROUND, [88, 144, 80]);
    volume.set_colour(BALL, [184, 112, 72]);

    // A voxel model's origin is the middle of its base. This puts its lowest corner at the world's origin.
    let half_side = HILL_SIDE as f32 / 2.0;
    let mut scene = empty();
    let model = scene.add_model(volume.into());
    scene.add_prop(Prop::new(model, [half_side, half_side, 0.0]));
    scene
}

/// Urns in rows and columns, with no walls to hide them.
pub fn crowd() -> Scene {
    const SPACING: f32 = 94.0;
    let mut scene = empty();
    let urn = scene.add_model(load::built_in_model("urn").expect("the urn is built in"));
    for row in 0..6 {
        for column in 0..8 {
            scene.add_prop(Prop::new(urn, [column as f32 * SPACING, row as f32 * SPACING, 0.0]));
        }
    }
    scene
}

/// A scene that has only a dark background.
fn empty() -> Scene {
    let mut scene = Scene::new();
    scene.set_background([0x24, 0x28, 0x38]);
    scene
}
