//! A small game: find the gems behind the doors. Its world is built in Rust, and needs no files.

use finesine::load::Blueprint;
use finesine::math::{Fixed, approx_distance};
use finesine::window::Viewer;
use finesine::{Camera, Canvas, Light, LightId, Picture, Prop, PropId, Scene, Target, Volume};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Each gem's x and y in the world. The last is in the vault, which opens when the others are found.
const GEMS: [[f32; 2]; 7] = [
    [-560.0, 110.0],
    [-560.0, -110.0],
    [560.0, 120.0],
    [440.0, -120.0],
    [-70.0, -480.0],
    [70.0, -480.0],
    [0.0, 480.0],
];

struct Gem {
    prop: PropId,
    light: LightId,
}

fn main() -> Fallible<()> {
    let mut scene = world()?;
    let mut gems = scatter_gems(&mut scene)?;
    let gate = scene.group_named("gate").ok_or("the vault has no gate")?;
    let icon = Picture::from_fn(9, 9, icon_pixel)?;

    let mut viewer = Viewer::open("game - finesine", scene)?;
    let mut gate_opened_at = None;
    let mut won_at = None;
    let mut hint = "";
    loop {
        let score = GEMS.len() - gems.len();
        let time = won_at.unwrap_or(viewer.seconds());
        let is_open = viewer.next_frame_with(|canvas| draw_score(canvas, &icon, score, time, hint))?;
        if !is_open {
            return Ok(());
        }

        let camera = viewer.camera();
        let now = viewer.seconds();
        spin_and_take_gems(&mut gems, &mut viewer.scene, camera.position, now);
        if gems.len() <= 1 && gate_opened_at.is_none() {
            gate_opened_at = Some(now);
        }
        if gems.is_empty() && won_at.is_none() {
            won_at = Some(now);
        }

        // The scene opens the doors automatically, but this program swings the gate itself.
        if let Some(start) = gate_opened_at {
            let degrees = ((now - start) * 50.0).min(100.0);
            viewer.scene.move_group(gate, degrees, [0.0, 0.0]);
        }

        hint = if won_at.is_some() {
            "You found them all!"
        } else if faces_closed_door(&viewer.scene, &camera) {
            "Press E to open"
        } else if gate_opened_at.is_some() {
            "The vault is open"
        } else {
            ""
        };
    }
}

fn faces_closed_door(scene: &Scene, camera: &Camera) -> bool {
    const REACH: f32 = 64.0;
    let (sin, cos) = camera.yaw.to_radians().sin_cos();
    let Some(hit) = scene.cast(camera.position, [cos, sin, 0.0]) else { return false };
    let Target::Wall(_, Some(sector_behind)) = hit.target else { return false };
    hit.distance < REACH && scene.sector(sector_behind).ceiling == 0.0
}

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A yard with a room on each side.
fn world() -> Fallible<Scene> {
    let mut blueprint = Blueprint::new();
    blueprint.table("start").set("at", [0, -160]).set("yaw", 60);
    blueprint
        .room(&rectangle([-256.0, -256.0], [256.0, 256.0]))
        .set("ceiling", 160)
        .set("ceiling_texture", "sky")
        .set("light", 224);
    blueprint.add("prop").set("model", "blossom").set("at", [-130, 120]).set("scale", 2.5);
    blueprint.add("prop").set("model", "cypress").set("at", [170, 170]).set("scale", 2);

    let west_door = rectangle([-272.0, -32.0], [-256.0, 32.0]);
    let east_door = rectangle([256.0, -32.0], [272.0, 32.0]);
    let south_door = rectangle([-32.0, -272.0], [32.0, -256.0]);
    for door in [west_door, east_door, south_door] {
        blueprint.room(&door).set("ceiling", 96).set("door", true).set("on", "press");
    }

    // The west room is lit by a fire.
    blueprint
        .room(&rectangle([-624.0, -176.0], [-272.0, 176.0]))
        .set("walls", "rubble")
        .set("light", 128)
        .set("flicker", "fire");

    // The east room has a spinning bookcase.
    blueprint.room(&rectangle([272.0, -176.0], [624.0, 176.0])).set("walls", "brick").set("light", 144);
    blueprint.pillar(&rectangle([352.0, -8.0], [544.0, 8.0])).set("walls", "books").set("spin", 25);

    // The south room has a lift up to a ledge.
    blueprint.room(&rectangle([-128.0, -544.0], [128.0, -272.0])).set("ceiling", 192).set("light", 144);
    blueprint.room(&rectangle([-128.0, -544.0], [128.0, -432.0])).set("floor", 64).set("edges", "trim");
    blueprint
        .room(&rectangle([-40.0, -432.0], [40.0, -352.0]))
        .set("floor", 4)
        .set("lift", 64)
        .set("floor_texture", "planks");

    // The vault is to the north, behind a gate.
    blueprint.room(&rectangle([-32.0, 256.0], [32.0, 320.0])).set("ceiling", 96);
    blueprint
        .room(&rectangle([-128.0, 320.0], [128.0, 544.0]))
        .set("walls", "books")
        .set("floor_texture", "tiles")
        .set("light", 128);
    blueprint
        .pillar(&rectangle([-32.0, 260.0], [32.0, 266.0]))
        .set("walls", "door")
        .set("name", "gate")
        .set("pivot", [-32, 266]);
    Ok(blueprint.build()?)
}

fn scatter_gems(scene: &mut Scene) -> Fallible<Vec<Gem>> {
    let mut volume = Volume::from_fn([15, 15, 19], gem_voxel)?;
    volume.set_colour(1, [20, 110, 220]);
    volume.set_colour(2, [40, 170, 250]);
    volume.set_colour(3, [120, 230, 255]);
    volume.set_colour(4, [230, 255, 255]);
    let model = scene.add_model(volume.into());

    let mut gems = Vec::new();
    for [x, y] in GEMS {
        let sector = scene.sector_at([x, y]).ok_or("a gem is in no room")?;
        let floor = scene.sector(sector).floor;
        let prop = scene.add_prop(Prop::new(model, [x, y, floor + 18.0]).scaled(1.2));
        let light = scene.add_light(Light::new([x, y, floor + 70.0], 150.0));
        gems.push(Gem { prop, light });
    }
    Ok(gems)
}

/// A gem widens slowly from its lower point, and narrows quickly to its top. Its colours are in four bands.
fn gem_voxel([x, y, z]: [u32; 3]) -> u8 {
    let from_axis = x.abs_diff(7) + y.abs_diff(7);
    let radius = (z * 7 / 11).min(2 * (18 - z));
    let band = (z / 5) as u8;
    if from_axis <= radius { 1 + band } else { 0 }
}

/// The score's icon is a diamond that is paler towards its top.
fn icon_pixel([x, y]: [usize; 2]) -> [u8; 4] {
    let red = 90 + 30 * (8 - y as u8).min(5);
    let is_inside = x.abs_diff(4) + y.abs_diff(4) <= 4;
    let alpha = if is_inside { 255 } else { 0 };
    [red, 240, 255, alpha]
}

/// Spins the gems, and removes any that the walker has reached, with its light.
fn spin_and_take_gems(gems: &mut Vec<Gem>, scene: &mut Scene, eye: [f32; 3], seconds: f32) {
    gems.retain(|gem| {
        let prop = scene.prop(gem.prop);
        if is_in_reach(prop.position, eye) {
            scene.remove_prop(gem.prop);
            scene.remove_light(gem.light);
            return false;
        }
        scene.set_prop(gem.prop, prop.turned(seconds * 90.0));
        true
    });
}

fn is_in_reach(position: [f32; 3], eye: [f32; 3]) -> bool {
    let [dx, dy, dz] = [0, 1, 2].map(|axis| Fixed::saturating_from_num(position[axis] - eye[axis]));
    approx_distance(dx, dy) < 32 && dz.saturating_abs() < 40
}

fn draw_score(canvas: &mut Canvas, icon: &Picture, score: usize, seconds: f32, hint: &str) {
    const CREAM: u32 = 0xff_f0_c0;
    const WHITE: u32 = 0xff_ff_ff;
    let [width, height] = canvas.size();

    let panel_left = width - 250;
    canvas.darken([panel_left, 0], [250, 44]);
    canvas.picture(icon, [panel_left + 8, 8], 3);
    canvas.text(&format!("{score}/{}  {seconds:5.1}s", GEMS.len()), [panel_left + 50, 14], 2, CREAM);

    let hint_width = hint.len() as i32 * 2 * Canvas::LETTER;
    let hint_left = (width - hint_width) / 2;
    let hint_top = height * 2 / 3;
    canvas.darken([hint_left, hint_top - 6], [hint_width, 28]);
    canvas.text(hint, [hint_left, hint_top], 2, WHITE);
}
