//! A game to start from: walk round, and click to throw glowing balls.
//!
//! The world is in `scene.toml`. `cargo doc --open -p finesine` shows all that the library can do.

use finesine::load::Bundle;
use finesine::play::{Body, Walker};
use finesine::window::{Button, Viewer};
use finesine::{Picture, Ray, Sprite};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The files are compiled into the program, so it runs from anywhere. Add a line for each that the scene names.
    let mut scene = Bundle::new()
        .with("scene.toml", include_bytes!("../scene.toml"))
        .with("wall.png", include_bytes!("../wall.png"))
        .scene("scene.toml")?;
    let disc = Picture::from_fn(12, 12, |[x, y]| {
        let from_middle = (x as f32 - 5.5).hypot(y as f32 - 5.5) / 6.0;
        [255, (255.0 - 150.0 * from_middle) as u8, 60, if from_middle < 1.0 { 255 } else { 0 }]
    })?;
    let sheet = scene.add_sheet(&disc, 1, 1)?;

    let mut player = Walker::new(&scene, scene.start());
    let mut balls: Vec<Body> = Vec::new();
    let mut viewer = Viewer::open("My finesine game", scene)?;
    viewer.set_game_mode(true);

    while viewer.next_frame()? {
        let input = viewer.input();
        player.step(&mut viewer.scene, &input.controls(), input.seconds());
        viewer.set_camera(player.camera());

        if input.pressed(Button::Left) {
            let aim = Ray::from_camera(&player.camera());
            let mut sprite = Sprite::new(sheet, aim.origin);
            sprite.bright = true;
            let mut ball = Body::new(aim.origin, 6.0, 12.0);
            ball.sprite = Some(viewer.scene.add_sprite(sprite));
            (ball.velocity, ball.gravity) = (aim.direction.map(|part| part * 600.0), 500.0);
            balls.push(ball);
        }
        for ball in &mut balls {
            let before = ball.velocity;
            // A ball starts inside the player, so it passes through the visitor's body.
            let hit = ball
                .step_where(&mut viewer.scene, input.seconds(), |target| target != finesine::Target::Visitor);
            if let Some(hit) = hit {
                // It bounces: its velocity is reflected in the surface, and slowed.
                let inwards: f32 = (0..3).map(|axis| before[axis] * hit.normal[axis]).sum();
                ball.velocity = [0, 1, 2].map(|axis| 0.7 * (before[axis] - 2.0 * inwards * hit.normal[axis]));
            }
        }
        viewer.caption = if input.awaits_capture() {
            "Click to play".into()
        } else {
            format!("WASD walk   Space jump   click throw   {} thrown", balls.len())
        };
    }
    Ok(())
}
