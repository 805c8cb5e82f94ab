//! A sandbox: one octree of 512x512x128 cells, edited in place while it is drawn.

use std::time::Instant;

use finesine::window::{Button, Viewer};
use finesine::{Camera, ModelId, Prop, Scene, Volume, VolumeError, save};

const SIDE: u32 = 512;
const SEA_LEVEL: u32 = 30;

// These are the numbers of the voxels.
const AIR: u8 = 0;
const WATER: u8 = 1;
const SAND: u8 = 2;
const GRASS: u8 = 3;
const MEADOW: u8 = 4;
const ROCK: u8 = 5;
const SNOW: u8 = 6;
const EARTH: u8 = 7;
const LEAVES: u8 = 8;
const BRICK: u8 = 9;

/// The colour of each kind of voxel, as `0xRRGGBB`.
const COLOURS: [(u8, u32); 9] = [
    (WATER, 0x3c78b4),
    (SAND, 0xdcc890),
    (GRASS, 0x5c9c40),
    (MEADOW, 0x80ac48),
    (ROCK, 0x8c8888),
    (SNOW, 0xf4f4fc),
    (EARTH, 0x845c3c),
    (LEAVES, 0x2c6434),
    (BRICK, 0xc05038),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Instant::now();
    let mut scene = Scene::new();
    let land = scene.add_model(landscape()?.into());
    // A volume's origin is the middle of its base, so this position makes cell coordinates equal world coordinates.
    scene.add_prop(Prop::new(land, [SIDE as f32 / 2.0, SIDE as f32 / 2.0, 0.0]));
    scene.set_background([156, 196, 236]);
    scene.set_ambient(0.45);

    let mut viewer = Viewer::open("voxels - finesine", scene)?;
    let mut camera = Camera::new([150.0, 20.0, 110.0], 65.0);
    camera.pitch = -24.0;
    camera.fov = 75.0;
    viewer.set_camera(camera);
    viewer.explains_clicks = false;
    viewer.say(&format!("Made in {} ms", start.elapsed().as_millis()));

    while viewer.next_frame()? {
        if viewer.clicked(Button::Left) {
            fill_under_pointer(&mut viewer, land, AIR);
        }
        if viewer.clicked(Button::Right) {
            fill_under_pointer(&mut viewer, land, BRICK);
        }

        let Some(volume) = viewer.scene.model(land).volume() else { break };
        let kilobytes = volume.bytes() / 1024;
        viewer.caption = format!("click dig   right-click build   K save   octree {kilobytes} KB");
        if viewer.pressed('K') {
            match save::vox(volume, "finesine-sandbox.vox") {
                Ok(()) => viewer.say("Saved finesine-sandbox.vox"),
                Err(error) => viewer.say(&error.to_string()),
            }
        }
    }
    Ok(())
}

/// Fills a sphere round the voxel that the mouse points at.
fn fill_under_pointer(viewer: &mut Viewer, land: ModelId, voxel: u8) {
    const RADIUS: f32 = 6.0;
    let eye = viewer.camera().position;
    let direction = viewer.pointer_direction();
    viewer.scene.edit_volume(land, |volume| {
        if let Some(hit) = volume.cast(eye, direction) {
            let centre = hit.cell.map(|coordinate| coordinate as f32 + 0.5);
            volume.fill_sphere(centre, RADIUS, voxel);
        }
    });
}

fn landscape() -> Result<Volume, VolumeError> {
    let mut heights = Vec::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            heights.push(height(x as f32, y as f32) as u32);
        }
    }
    let height_at = |x: u32, y: u32| heights[(y * SIDE + x) as usize];
    let mut volume =
        Volume::from_fn([SIDE, SIDE, 128], |[x, y, z]| terrain_voxel([x, y, z], height_at(x, y)))?;

    for tree in 0..1500_u32 {
        // Remainders by two primes scatter the trees.
        let x = tree * tree * 31 % 509;
        let y = tree * 197 % 503;
        let z = height_at(x, y);
        if (36..62).contains(&z) {
            volume.fill_sphere([x as f32 + 0.5, y as f32 + 0.5, z as f32 + 7.0], 3.3, LEAVES);
            volume.fill_box([x..x + 1, y..y + 1, z..z + 5], EARTH);
        }
    }

    // The palette is rebuilt when a volume first uses a colour. Placing one brick now avoids that pause during play.
    volume.set([0, 0, 0], BRICK);
    for (voxel, colour) in COLOURS {
        let [_, red, green, blue] = colour.to_be_bytes();
        volume.set_colour(voxel, [red, green, blue]);
    }
    Ok(volume)
}

/// The voxel of a cell, in a column whose ground is at this height.
fn terrain_voxel([x, y, z]: [u32; 3], ground: u32) -> u8 {
    if z > ground {
        return if z <= SEA_LEVEL { WATER } else { AIR };
    }
    let depth = ground - z;
    if depth >= 2 {
        return if depth < 8 && z < 68 { EARTH } else { ROCK };
    }
    // The surface changes with its height, and a dither roughens each border.
    let dither = (x * 7 + y * 13) % 11 / 4;
    match z + dither {
        ..35 => SAND,
        35..52 => GRASS,
        52..70 => MEADOW,
        70..92 => ROCK,
        _ => SNOW,
    }
}

/// The terrain's height is a dome, which makes an island, and a sum of ever shorter and lower sine waves.
fn height(x: f32, y: f32) -> f32 {
    let middle = SIDE as f32 / 2.0;
    let from_middle = (x - middle).hypot(y - middle) / middle;
    let dome = 78.0 - 62.0 * from_middle * from_middle;

    let mut waves = 0.0;
    for order in 0..8 {
        let (sin, cos) = (order as f32 * 2.4).sin_cos();
        let length = 70.0 * 0.68_f32.powi(order);
        let phase = (x * cos + y * sin) / length + order as f32 * 1.7;
        waves += phase.sin() * length * 0.24;
    }
    (dome + waves).clamp(4.0, 126.0)
}
