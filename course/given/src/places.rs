//! The course's maze, map and props, and where the camera starts in each week.

use std::f32::consts::FRAC_PI_2;

use crate::models::{self, BALL, BOX, FLOOR, RING};
use crate::palette::{self, noise};
use crate::screen::Camera;
use crate::textures::{self, BRICK, CHECKS, CRATE, GILT, GRASS, LANTERN, PLANKS, STONE, TILES, TREE, WATER};
use crate::vector::{Vec2, Vec3, vec2, vec3};
use crate::world::{Grid, Prop, Sector, Sprite, Voxels, Wall, World};

impl World {
    /// The world of a week, from 1 to 13, and the camera that its pictures are taken with.
    pub fn for_week(week: usize) -> (Self, Camera) {
        let world = Self {
            palette: palette::palette(),
            colormap: palette::colormap(),
            textures: textures::textures(),
            grid: maze(),
            sectors: courtyard(),
            sky: textures::sky(),
            sprites: sprites(),
            meshes: models::meshes(),
            props: props(week),
            sun: vec3(-0.4, -0.68, 0.62).normalised(),
            voxels: Voxels { corner: vec3(370.0, 290.0, -12.0), cell_size: 2.0, ..models::voxels() },
        };
        (world, starting_camera(week))
    }
}

fn starting_camera(week: usize) -> Camera {
    match week {
        2 => camera(vec3(120.0, -190.0, 330.0), 70.0, -32.0),
        3 | 4 => camera(vec3(100.0, 150.0, 41.0), 25.0, 0.0),
        5 | 6 => camera(vec3(235.0, 255.0, 41.0), 92.0, 0.0),
        7..=9 => camera(vec3(262.0, 128.0, 52.0), 84.0, -12.0),
        10 => camera(vec3(262.0, 110.0, 110.0), 70.0, -22.0),
        11 | 12 => camera(vec3(392.0, 220.0, 92.0), 72.0, -23.0),
        _ => camera(vec3(250.0, 120.0, 41.0), 80.0, 0.0),
    }
}

fn camera(eye: Vec3, yaw_degrees: f32, pitch_degrees: f32) -> Camera {
    Camera { eye, yaw: yaw_degrees.to_radians(), pitch: pitch_degrees.to_radians(), fov: FRAC_PI_2 }
}

fn props(week: usize) -> Vec<Prop> {
    if week == 10 {
        return (0..400).map(prop_of_crowd).collect();
    }
    let mut props = vec![
        prop(RING, GILT, vec3(300.0, 330.0, 40.0), 40.0, 0.3),
        Prop { scale: vec3(17.0, 17.0, 26.0), ..prop(BALL, CHECKS, vec3(215.0, 215.0, 26.0), 1.0, 0.0) },
        prop(BOX, CRATE, vec3(322.0, 215.0, 15.0), 15.0, 0.5),
        prop(BALL, WATER, vec3(334.0, 212.0, 32.0), 11.0, 0.0),
    ];
    if week == 8 || week == 9 {
        props.push(prop(FLOOR, TILES, vec3(256.0, 256.0, 0.0), 256.0, 0.0));
    }
    props
}

fn prop(mesh: usize, texture: usize, position: Vec3, scale: f32, yaw: f32) -> Prop {
    Prop { mesh, texture, scale: vec3(scale, scale, scale), yaw, position }
}

/// Each eight props stand together, four by two, so that one sphere around them all is small.
fn prop_of_crowd(index: usize) -> Prop {
    const SPACING: f32 = 80.0;
    let run = index / 8;
    let run_corner = vec2((run % 5 * 4) as f32 - 6.3, (run / 5 * 2) as f32 - 7.2);
    let within_run = vec2((index % 4) as f32, (index / 4 % 2) as f32);
    let position = ((within_run + run_corner) * SPACING).with_z(18.0);

    let mesh = [BALL, RING, BOX][index % 3];
    let texture = [CHECKS, GILT, CRATE][index % 3];
    let scale = 14.0 + 10.0 * noise(index, 1);
    let yaw = 6.0 * noise(index, 2);
    prop(mesh, texture, position, scale, yaw)
}

fn sprites() -> Vec<Sprite> {
    let tree = |feet, scale| Sprite { feet, size: vec2(64.0, 96.0) * scale, texture: TREE, darkness: 0.0 };
    let lantern = |feet| Sprite { feet, size: vec2(20.0, 64.0), texture: LANTERN, darkness: 0.0 };
    vec![
        tree(vec3(92.0, 330.0, 0.0), 1.0),
        tree(vec3(60.0, 440.0, 0.0), 1.0),
        lantern(vec3(135.0, 362.0, 0.0)),
        tree(vec3(130.0, 470.0, 0.0), 1.2),
        lantern(vec3(205.0, 490.0, 0.0)),
        lantern(vec3(280.0, 720.0, 36.0)),
        tree(vec3(590.0, 330.0, 0.0), 1.0),
    ]
}

fn maze() -> Grid {
    const ROWS: [&str; 9] = [
        "SSSSSSSSSSSS",
        "S....B.....S",
        "S.......C..S",
        "S..C.......S",
        "S....B..BB.S",
        "SS.SSS.....S",
        "S....S..C..S",
        "S..........S",
        "SSSSSSSSSSSS",
    ];
    let texture_of = |letter: char| match letter {
        'S' => Some(STONE),
        'B' => Some(BRICK),
        'C' => Some(CRATE),
        _ => None,
    };
    let cells = ROWS.iter().map(|row| row.chars().map(texture_of).collect()).collect();
    Grid { cells, floor_texture: TILES, ceiling_texture: PLANKS }
}

/// A point of the plan, in whole units.
type Corner = [i16; 2];

// Each outline runs clockwise.
const LAWN: [Corner; 8] =
    [[0, 0], [0, 512], [224, 512], [352, 512], [640, 512], [640, 192], [448, 192], [448, 0]];
const POOL: [Corner; 8] =
    [[384, 272], [352, 320], [352, 400], [384, 440], [496, 440], [528, 400], [528, 320], [496, 272]];
const HALL: [Corner; 8] =
    [[224, 576], [128, 576], [128, 768], [224, 864], [352, 864], [448, 768], [448, 576], [352, 576]];

/// An L-shaped lawn with two pillars and a pool, and steps up into a hall.
fn courtyard() -> Vec<Sector> {
    let lawn_walls = [
        walls_around(&LAWN, STONE),
        walls_of_hole(&POOL, STONE),
        walls_of_hole(&rectangle([104, 264], [136, 296]), BRICK),
        walls_of_hole(&rectangle([168, 392], [200, 424]), BRICK),
    ];
    let lawn = Sector {
        floor: 0.0,
        ceiling: 128.0,
        floor_texture: GRASS,
        ceiling_texture: None,
        darkness: 0.0,
        walls: lawn_walls.concat(),
    };
    let pool = Sector { floor: -12.0, floor_texture: WATER, walls: walls_around(&POOL, STONE), ..lawn };
    let lower_step = Sector {
        floor: 12.0,
        ceiling: 104.0,
        floor_texture: TILES,
        ceiling_texture: Some(STONE),
        darkness: 2.0,
        walls: walls_around(&rectangle([224, 512], [352, 544]), STONE),
    };
    let upper_step = Sector {
        floor: 24.0,
        ceiling: 112.0,
        darkness: 3.0,
        walls: walls_around(&rectangle([224, 544], [352, 576]), STONE),
        ..lower_step
    };
    let hall = Sector {
        floor: 36.0,
        ceiling: 160.0,
        ceiling_texture: Some(PLANKS),
        walls: walls_around(&HALL, BRICK),
        ..upper_step
    };

    let mut sectors = vec![lawn, pool, lower_step, upper_step, hall];
    open_portals(&mut sectors);
    sectors
}

fn rectangle([west, south]: Corner, [east, north]: Corner) -> [Corner; 4] {
    [[west, south], [west, north], [east, north], [east, south]]
}

/// A solid wall from each corner to the next.
fn walls_around(outline: &[Corner], texture: usize) -> Vec<Wall> {
    let points: Vec<Vec2> = outline.iter().map(|&[x, y]| vec2(x.into(), y.into())).collect();
    let mut walls = Vec::new();
    for (index, &left) in points.iter().enumerate() {
        let right = points[(index + 1) % points.len()];
        walls.push(Wall { left, right, next: None, texture });
    }
    walls
}

/// The walls of a hole face outwards, so they run counter-clockwise.
fn walls_of_hole(outline: &[Corner], texture: usize) -> Vec<Wall> {
    let mut reversed = outline.to_vec();
    reversed.reverse();
    walls_around(&reversed, texture)
}

/// Makes a portal of each wall that another sector has too, with its ends the other way round.
fn open_portals(sectors: &mut [Sector]) {
    let neighbours = sectors.to_vec();
    for sector in sectors {
        for wall in &mut sector.walls {
            let is_back_of_wall = |back: &Wall| back.left == wall.right && back.right == wall.left;
            wall.next = neighbours.iter().position(|neighbour| neighbour.walls.iter().any(is_back_of_wall));
        }
    }
}
