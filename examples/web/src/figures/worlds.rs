//! The small scenes that the figures show.

use finesine::load::{self, Blueprint};
use finesine::{Model, Picture, Prop, Scene, Vertex, Volume};
use glam::Vec2;

use super::plan::Plan;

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
        .set("light", 224)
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
    let (rows, mut maze) =
        ([".....#...", ".#.......", "...#..##.", "#.......#", "..#.#....", "......#.."], Blueprint::new());
    for (row, cells) in (1_u8..).zip(rows.into_iter().rev()) {
        for (column, _) in (1_u8..).zip(cells.chars()).filter(|cell| cell.1 == '.') {
            let cell = corners([column, row, column + 1, row + 1].map(|line| f32::from(line) * CELL));
            maze.room(&cell)
                .set("ceiling", CELL)
                .set("walls", "brick")
                .set("floor_texture", "tiles")
                .set("light", 224);
        }
    }
    built(&maze)
}

/// Rooms in a row from west to east. Each wall between two has one or two openings.
pub fn doorways() -> Scene {
    let mut rooms = Blueprint::new();
    for (west, east, walls) in [(0.0, 192.0, "stone"), (208.0, 432.0, "brick"), (448.0, 704.0, "books")] {
        rooms
            .room(&corners([west, -224.0, east, 224.0]))
            .set("ceiling", 144)
            .set("walls", walls)
            .set("light", 224);
    }
    let openings = [
        ([192.0, -72.0, 208.0, 72.0], 8, 112),
        ([432.0, 16.0, 448.0, 112.0], 16, 104),
        ([432.0, -96.0, 448.0, -32.0], 32, 88),
    ];
    for (area, floor, ceiling) in openings {
        rooms
            .room(&corners(area))
            .set("floor", floor)
            .set("ceiling", ceiling)
            .set("walls", "marble")
            .set("light", 224);
    }
    built(&rooms)
}

/// Two triangles that make an upright square. It reaches from 0 to 1 along x, and from -1 to 1 along z.
pub fn checked_quad() -> Scene {
    let check =
        |[x, y]: [usize; 2]| if (x / 8 + y / 8) % 2 == 0 { [240, 232, 208, 255] } else { [184, 64, 48, 255] };
    let texture = Picture::from_fn(64, 64, check).expect("that is a valid size");
    let vertices =
        corners([0.0, 0.0, 1.0, 1.0]).map(|[u, v]| Vertex::new([u, 0.0, 2.0 * v - 1.0]).with_uv([u, v]));
    let model =
        Model::from_vertices(&vertices, &[[0, 1, 2], [0, 2, 3]], Some(&texture)).expect("the quad is valid");
    alone(model, |prop| (prop.two_sided, prop.bright) = (true, true))
}

pub fn knot() -> Scene {
    alone(load::built_in_model("knot").expect("it is built in"), |prop| prop.highlight = 0.5)
}

/// A hill with a ball over it. Every slice along y is the same, so a slice of its octree is a quadtree.
pub fn hill() -> Scene {
    let number_at = |[x, _, z]: [u32; 3]| {
        let cell = Vec2::new(x as f32, z as f32);
        let is_ground = cell.y < 3.0 + 12.0 * (-((cell.x - 24.0) / 7.0).powi(2)).exp();
        if is_ground { 1 } else { 2 * u8::from(cell.distance(Vec2::new(12.0, 25.0)) < 3.6) }
    };
    let mut volume = Volume::from_fn([HILL_SIDE; 3], number_at).expect("that is a valid size");
    volume.set_colour(1, [88, 144, 80]);
    volume.set_colour(2, [184, 112, 72]);
    // A voxel model's origin is the middle of its base. This puts its lowest corner at the world's origin.
    alone(volume.into(), |prop| prop.position = [HILL_SIDE as f32 / 2.0, HILL_SIDE as f32 / 2.0, 0.0])
}

fn alone(model: Model, change: impl FnOnce(&mut Prop)) -> Scene {
    let mut scene = Scene::new();
    let mut prop = Prop::new(scene.add_model(model), [0.0; 3]);
    change(&mut prop);
    scene.add_prop(prop);
    scene.set_background([0x24, 0x28, 0x38]);
    scene
}

/// Urns in rows and columns, with no rooms to hide them.
pub fn crowd() -> Scene {
    let mut scene = alone(load::built_in_model("urn").expect("it is built in"), |_| {});
    let first = scene.prop(scene.props().next().expect("it has one prop"));
    for index in 1..48_u8 {
        scene
            .add_prop(Prop::new(first.model, [index % 8, index / 8, 0].map(|place| f32::from(place) * 94.0)));
    }
    scene
}
