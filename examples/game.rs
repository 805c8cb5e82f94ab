//! A small game: find the gems behind the doors. Its world is built in Rust, and needs no files.

use finesine::load::Blueprint;
use finesine::math::{Fixed, approx_distance};
use finesine::window::Viewer;
use finesine::{Canvas, Light, LightId, Picture, Prop, PropId, Scene, Target, Volume};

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
    let icon = Picture::from_fn(9, 9, |[x, y]| {
        [90 + 30 * (8 - y as u8).min(5), 240, 255, if x.abs_diff(4) + y.abs_diff(4) <= 4 { 255 } else { 0 }]
    })?;

    let mut viewer = Viewer::open("game - finesine", scene)?;
    let (mut gate_opened, mut won, mut hint) = (None, None, "");
    loop {
        let (score, time) = (GEMS.len() - gems.len(), won.unwrap_or(viewer.seconds()));
        if !viewer.next_frame_with(|canvas| draw_score(canvas, &icon, score, time, hint))? {
            return Ok(());
        }
        let (camera, now) = (viewer.camera(), viewer.seconds());
        gems.retain(|gem| !is_taken(gem, &mut viewer.scene, camera.position, now));

        // The scene opens the doors automatically, but this program swings the gate itself.
        if gems.len() <= 1 {
            let since = now - *gate_opened.get_or_insert(now);
            viewer.scene.move_group(gate, (since * 50.0).min(100.0), [0.0, 0.0]);
        }
        won = won.or(gems.is_empty().then_some(now));

        let (sin, cos) = camera.yaw.to_radians().sin_cos();
        let ahead = viewer.scene.cast(camera.position, [cos, sin, 0.0]).filter(|hit| hit.distance < 64.0);
        hint = match ahead.map(|hit| hit.target) {
            _ if won.is_some() => "You found them all!",
            Some(Target::Wall(_, Some(behind))) if viewer.scene.sector(behind).ceiling == 0.0 => {
                "Press E to open"
            }
            _ if gate_opened.is_some() => "The vault is open",
            _ => "",
        };
    }
}

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A yard with a room on each side.
fn world() -> Fallible<Scene> {
    let mut plan = Blueprint::new();
    plan.table("start").set("at", [0, -160]).set("yaw", 60);
    plan.room(&rectangle([-256.0, -256.0], [256.0, 256.0]))
        .set("ceiling", 160)
        .set("ceiling_texture", "sky")
        .set("light", 224);
    plan.add("prop").set("model", "blossom").set("at", [-130, 120]).set("scale", 2.5);
    plan.add("prop").set("model", "cypress").set("at", [170, 170]).set("scale", 2);

    for (from, to) in [
        ([-272.0, -32.0], [-256.0, 32.0]),
        ([256.0, -32.0], [272.0, 32.0]),
        ([-32.0, -272.0], [32.0, -256.0]),
    ] {
        plan.room(&rectangle(from, to)).set("ceiling", 96).set("door", true).set("on", "press");
    }
    plan.room(&rectangle([-624.0, -176.0], [-272.0, 176.0]))
        .set("walls", "rubble")
        .set("light", 128)
        .set("flicker", "fire");
    plan.room(&rectangle([272.0, -176.0], [624.0, 176.0])).set("walls", "brick").set("light", 144);
    plan.pillar(&rectangle([352.0, -8.0], [544.0, 8.0])).set("walls", "books").set("spin", 25);
    plan.room(&rectangle([-128.0, -544.0], [128.0, -272.0])).set("ceiling", 192).set("light", 144);
    plan.room(&rectangle([-128.0, -544.0], [128.0, -432.0])).set("floor", 64).set("edges", "trim");
    plan.room(&rectangle([-40.0, -432.0], [40.0, -352.0]))
        .set("floor", 4)
        .set("lift", 64)
        .set("floor_texture", "planks");

    plan.room(&rectangle([-32.0, 256.0], [32.0, 320.0])).set("ceiling", 96);
    plan.room(&rectangle([-128.0, 320.0], [128.0, 544.0]))
        .set("walls", "books")
        .set("floor_texture", "tiles")
        .set("light", 128);
    plan.pillar(&rectangle([-32.0, 260.0], [32.0, 266.0]))
        .set("walls", "door")
        .set("name", "gate")
        .set("pivot", [-32, 266]);
    Ok(plan.build()?)
}

fn scatter_gems(scene: &mut Scene) -> Fallible<Vec<Gem>> {
    let mut volume = Volume::from_fn([15, 15, 19], |[x, y, z]| {
        let is_inside = x.abs_diff(7) + y.abs_diff(7) <= (z * 7 / 11).min(2 * (18 - z));
        u8::from(is_inside) * (1 + (z / 5) as u8)
    })?;
    for (number, colour) in (1..).zip([[20, 110, 220], [40, 170, 250], [120, 230, 255], [230, 255, 255]]) {
        volume.set_colour(number, colour);
    }
    let model = scene.add_model(volume.into());
    let mut place = |[x, y]: [f32; 2]| {
        let floor = scene.sector(scene.sector_at([x, y]).ok_or("a gem is in no room")?).floor;
        let prop = scene.add_prop(Prop::new(model, [x, y, floor + 18.0]).scaled(1.2));
        Ok(Gem { prop, light: scene.add_light(Light::new([x, y, floor + 70.0], 150.0)) })
    };
    GEMS.into_iter().map(&mut place).collect()
}

/// Spins a gem. If the visitor has reached it, removes it and its light, and returns `true`.
fn is_taken(gem: &Gem, scene: &mut Scene, eye: [f32; 3], seconds: f32) -> bool {
    let prop = scene.prop(gem.prop);
    let [dx, dy, dz] = [0, 1, 2].map(|axis| Fixed::saturating_from_num(prop.position[axis] - eye[axis]));
    let is_reached = approx_distance(dx, dy) < 32 && dz.saturating_abs() < 40;
    scene.set_prop(gem.prop, prop.turned(seconds * 90.0));
    if is_reached {
        scene.remove_prop(gem.prop);
        scene.remove_light(gem.light);
    }
    is_reached
}

fn draw_score(canvas: &mut Canvas, icon: &Picture, score: usize, seconds: f32, hint: &str) {
    let [width, height] = canvas.size();
    canvas.darken([width - 250, 0], [250, 44]);
    canvas.picture(icon, [width - 242, 8], 3);
    canvas.text(&format!("{score}/{}  {seconds:5.1}s", GEMS.len()), [width - 200, 14], 2, 0xff_f0_c0);

    let length = hint.len() as i32 * 2 * Canvas::LETTER;
    canvas.darken([(width - length) / 2, height * 2 / 3 - 6], [length, 28]);
    canvas.text(hint, [(width - length) / 2, height * 2 / 3], 2, 0xff_ff_ff);
}
