//! The bridge to finesine: a course world as one of its scenes, and its files as course worlds.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use finesine::load::{self, Blueprint};
use finesine::{Model, Scene, Volume};

use crate::screen::Camera;
use crate::textures::{BRICK, CHECKS, PLANKS, STONE, TILES};
use crate::vector::{Vec2, Vec3, vec2, vec3};
use crate::world::{CELL, Face, Grid, Mesh, Palette, Prop, Rgb, Sector, Voxels, Wall, World};

/// A voxel model that is wider than this keeps only some of its cells.
const LARGEST_SIDE: usize = 128;

/// The sectors or the voxels of a week, for finesine to walk in and to X-ray. The weeks of meshes get empty space.
pub fn scene(world: &World, week: usize) -> Result<Scene, Box<dyn Error>> {
    match week {
        3 | 4 => Ok(blueprint_of_grid(&world.grid).build()?),
        1 | 5 | 6 | 13 => Ok(blueprint_of_sectors(&world.sectors).build()?),
        11 | 12 => scene_of_voxels(&world.voxels, &world.palette),
        _ => Ok(Scene::new()),
    }
}

/// Each empty cell becomes a sector.
fn blueprint_of_grid(grid: &Grid) -> Blueprint {
    let mut blueprint = Blueprint::new();
    for (j, row) in grid.cells.iter().enumerate() {
        for (i, wall) in row.iter().enumerate() {
            if wall.is_none() {
                let corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
                let outline = corners.map(|[x, y]| [x as f32 * CELL, y as f32 * CELL]);
                blueprint.room(&outline).set("ceiling", CELL);
            }
        }
    }
    blueprint
}

/// The course lists a sector's outline first, and then its holes. A hole with solid walls is a pillar.
fn blueprint_of_sectors(sectors: &[Sector]) -> Blueprint {
    let mut blueprint = Blueprint::new();
    for sector in sectors {
        let ceiling_texture = if sector.ceiling_texture.is_some() { "planks" } else { "sky" };
        let loops = sector.walls.chunk_by(|wall, next_wall| wall.right == next_wall.left);
        for (index, walls) in loops.enumerate() {
            let corners: Vec<[f32; 2]> = walls.iter().map(|wall| [wall.left.x, wall.left.y]).collect();
            if index == 0 {
                blueprint
                    .room(&corners)
                    .set("floor", sector.floor)
                    .set("ceiling", sector.ceiling)
                    .set("ceiling_texture", ceiling_texture);
            } else if walls[0].next.is_none() {
                blueprint.pillar(&corners);
            }
        }
    }
    blueprint
}

fn scene_of_voxels(voxels: &Voxels, palette: &Palette) -> Result<Scene, Box<dyn Error>> {
    let size = [voxels.side as u32; 3];
    let mut volume = Volume::from_fn(size, |[x, y, z]| voxels.colour([x as usize, y as usize, z as usize]))?;
    for index in 1..=255 {
        volume.set_colour(index, palette[usize::from(index)]);
    }

    // finesine places a voxel model by the middle of its base.
    let base = voxels.corner + vec3(0.5, 0.5, 0.0) * voxels.cell_size * voxels.side as f32;
    let mut scene = Scene::new();
    let model = scene.add_model(volume.into());
    scene.add_prop(finesine::Prop::new(model, [base.x, base.y, base.z]).scaled(voxels.cell_size));
    Ok(scene)
}

/// Puts the shapes of a map, a mesh or a voxel model in place of the world's own. They get the course's textures.
///
/// For a map, it also returns finesine's scene, and moves the camera to the map's start.
pub fn load(path: &Path, world: &mut World, camera: &mut Camera) -> Result<Option<Scene>, load::Error> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "wad" && extension != "toml" {
        put_model(&load::model(path)?, world);
        return Ok(None);
    }

    let scene = load::Options::new().things(load::Things::None).scene(&[path])?;
    world.sectors = sectors_of(&scene);
    world.sprites.clear();
    world.props.clear();
    *camera = from_engine(scene.start());
    // A start is often exactly on a line between two sectors.
    camera.eye = camera.eye + vec3(0.25, 0.125, 0.0);
    Ok(Some(scene))
}

fn put_model(model: &Model, world: &mut World) {
    if let Some(volume) = model.volume() {
        world.voxels = voxels_of(volume, world);
    } else {
        let position = vec3(272.0, 240.0, 40.0);
        let scale = vec3(50.0, 50.0, 50.0);
        world.meshes = vec![mesh_of(model)];
        world.props = vec![Prop { mesh: 0, texture: CHECKS, scale, yaw: 0.0, position }];
    }
}

fn sectors_of(scene: &Scene) -> Vec<Sector> {
    // finesine has its own names for sectors, so each gets an index when it is first met.
    let mut indices = HashMap::new();
    let mut sectors = Vec::new();
    for wall in scene.walls() {
        indices.entry(wall.front).or_insert_with(|| {
            sectors.push(sector_without_walls(&scene.sector(wall.front)));
            sectors.len() - 1
        });
    }

    for wall in scene.walls() {
        let [left, right] = wall.ends.map(|[x, y]| vec2(x, y));
        let next = wall.back.map(|back| indices[&back]);
        let texture = if next.is_some() { BRICK } else { STONE };
        sectors[indices[&wall.front]].walls.push(Wall { left, right, next, texture });
    }
    sectors
}

fn sector_without_walls(sector: &finesine::Sector) -> Sector {
    Sector {
        floor: sector.floor,
        ceiling: sector.ceiling,
        floor_texture: TILES,
        ceiling_texture: Some(PLANKS),
        darkness: f32::from(255 - sector.light) / 16.0,
        walls: Vec::new(),
    }
}

/// A model's triangles, scaled to fit a ball of radius 1. Corners that are in the same place share a vertex.
fn mesh_of(model: &Model) -> Mesh {
    let mut mesh = Mesh::default();
    let mut indices = HashMap::new();
    model.for_each_triangle(|points| {
        let corners = points.map(|[x, y, z]| {
            *indices.entry([x, y, z].map(f32::to_bits)).or_insert_with(|| {
                mesh.positions.push(vec3(x, y, z));
                mesh.positions.len() - 1
            })
        });
        mesh.faces.push(Face { corners, uvs: [Vec2::default(); 3] });
    });
    fit_in_unit_ball(&mut mesh.positions);
    mesh
}

fn fit_in_unit_ball(points: &mut [Vec3]) {
    let sum = points.iter().fold(Vec3::default(), |sum, &point| sum + point);
    let middle = sum / points.len() as f32;
    let radius = points.iter().map(|&point| (point - middle).length()).fold(f32::MIN_POSITIVE, f32::max);
    for point in points {
        *point = (*point - middle) / radius;
    }
}

/// A voxel model in the place, and at the size, of the world's own.
fn voxels_of(volume: &Volume, world: &World) -> Voxels {
    let mut colours = [0; 256];
    for index in 1..=255 {
        colours[usize::from(index)] = nearest_solid_colour(&world.palette, volume.colour(index));
    }

    let full_side = volume.size().into_iter().max().unwrap_or(1).next_power_of_two() as usize;
    let side = full_side.min(LARGEST_SIDE);
    let mut voxels = Voxels::from_fn(side, |cell| {
        let in_volume = cell.map(|coordinate| (coordinate * full_side / side) as u32);
        colours[usize::from(volume.get(in_volume))]
    });
    voxels.corner = world.voxels.corner;
    voxels.cell_size = world.voxels.cell_size * world.voxels.side as f32 / side as f32;
    voxels
}

/// The index of the nearest colour, apart from 0, which is empty space.
fn nearest_solid_colour(palette: &Palette, colour: Rgb) -> u8 {
    let error = |index: &u8| -> u32 {
        let entry = palette[usize::from(*index)];
        (0..3).map(|channel| u32::from(entry[channel].abs_diff(colour[channel]))).sum()
    };
    (1..=255).min_by_key(error).unwrap_or(1)
}

/// A camera of the course as one of finesine's, whose angles are in degrees.
pub fn to_engine(Camera { eye, yaw, pitch, fov }: Camera) -> finesine::Camera {
    let mut camera = finesine::Camera::new([eye.x, eye.y, eye.z], yaw.to_degrees());
    camera.pitch = pitch.to_degrees();
    camera.fov = fov.to_degrees();
    camera
}

/// A camera of finesine's as one of the course.
pub fn from_engine(camera: finesine::Camera) -> Camera {
    let finesine::Camera { position: [x, y, z], yaw, pitch, fov, .. } = camera;
    Camera { eye: vec3(x, y, z), yaw: yaw.to_radians(), pitch: pitch.to_radians(), fov: fov.to_radians() }
}
