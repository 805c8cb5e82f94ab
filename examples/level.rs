//! Puts a robot at each entity of `level.toml`, and does so again whenever that level is saved. `docs/library.md` says
//! how to write the level, or to draw it in a Doom editor.

use finesine::window::Viewer;
use finesine::{Prop, Scene, load};

#[derive(serde::Deserialize)]
struct Robot {
    #[serde(alias = "user_health")]
    health: f32,
}

fn spawn(scene: &mut Scene) -> Result<Vec<Robot>, load::Error> {
    let model = scene.add_model(load::built_in_model("warden")?);
    let mut robots = Vec::new();
    for entity in scene.entities() {
        match entity.kind.as_str() {
            "robot" | "20001" => {
                robots.push(entity.keys.read()?);
                scene.add_prop(Prop::new(model, entity.position).turned(entity.yaw));
            }
            // This is the start of a Doom map.
            "1" => {}
            _ => return Err(entity.keys.error("the game has no such kind of entity")),
        }
    }
    Ok(robots)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = load::scene("level.toml")?;
    let mut robots = spawn(&mut scene)?;
    let mut viewer = Viewer::open("Robots", scene)?;

    // Spawning into a copy finds any mistake in the keys. The window then shows it, and keeps the old level.
    viewer.reload_with(|| {
        let scene = load::scene("level.toml")?;
        spawn(&mut scene.clone())?;
        Ok(scene)
    });
    while viewer.next_frame()? {
        if viewer.was_reloaded() {
            robots = spawn(&mut viewer.scene)?;
        }
        let total_health: f32 = robots.iter().map(|robot| robot.health).sum();
        viewer.set_title(&format!("{} robots, with {total_health} health", robots.len()));
    }
    Ok(())
}
