//! A game to start from: walk round, and click to throw glowing balls.
//!
//! The world is in `scene.toml`. `cargo doc --open -p finesine` shows all that the library can do.

use finesine::load::Bundle;
use finesine::play::{Body, Walker};
use finesine::window::{Button, Viewer};
use finesine::{Picture, Ray, Scene, SheetId, Sprite, Target};

/// The speed of a throw, in units a second.
const THROW_SPEED: f32 = 600.0;
/// The share of its speed that a ball keeps when it bounces.
const BOUNCINESS: f32 = 0.7;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The files are compiled into the program, so it runs from anywhere. Add a line for each that the scene names.
    let mut scene = Bundle::new()
        .with("scene.toml", include_bytes!("../scene.toml"))
        .with("wall.png", include_bytes!("../wall.png"))
        .scene("scene.toml")?;
    let ball_picture = Picture::from_fn(12, 12, ball_pixel)?;
    let ball_sheet = scene.add_sheet(&ball_picture, 1, 1)?;

    let mut walker = Walker::new(&scene, scene.start());
    let mut balls: Vec<Body> = Vec::new();
    let mut viewer = Viewer::open("My finesine game", scene)?;
    viewer.set_game_mode(true);

    while viewer.next_frame()? {
        let input = viewer.input();
        walker.step(&mut viewer.scene, &input.controls(), input.seconds());
        viewer.set_camera(walker.camera());

        if input.pressed(Button::Left) {
            let aim = Ray::from_camera(&walker.camera());
            balls.push(throw_ball(&mut viewer.scene, ball_sheet, aim));
        }
        for ball in &mut balls {
            move_ball(ball, &mut viewer.scene, input.seconds());
        }

        viewer.caption = if input.awaits_capture() {
            "Click to play".into()
        } else {
            format!("WASD walk   Space jump   click throw   {} thrown", balls.len())
        };
    }
    Ok(())
}

/// The red, green, blue and alpha of a disc that is yellow in the middle and orange at the rim.
fn ball_pixel([x, y]: [usize; 2]) -> [u8; 4] {
    let from_middle = (x as f32 - 5.5).hypot(y as f32 - 5.5) / 6.0;
    let green = (255.0 - 150.0 * from_middle) as u8;
    let alpha = if from_middle < 1.0 { 255 } else { 0 };
    [255, green, 60, alpha]
}

/// A ball is a body, which moves and collides, and a sprite, which shows it.
fn throw_ball(scene: &mut Scene, sheet: SheetId, aim: Ray) -> Body {
    let mut sprite = Sprite::new(sheet, aim.origin);
    sprite.bright = true;

    let mut ball = Body::new(aim.origin, 6.0, 12.0);
    ball.sprite = Some(scene.add_sprite(sprite));
    ball.velocity = aim.direction.map(|component| component * THROW_SPEED);
    ball.gravity = 500.0;
    ball
}

fn move_ball(ball: &mut Body, scene: &mut Scene, seconds: f32) {
    let velocity = ball.velocity;
    // A ball starts inside the walker, so it must pass through the walker's body.
    let can_hit = |target| target != Target::Visitor;
    let Some(hit) = ball.step_where(scene, seconds, can_hit) else { return };

    // The ball bounces: its velocity is reflected in the surface, and slowed.
    let along_normal: f32 = (0..3).map(|axis| velocity[axis] * hit.normal[axis]).sum();
    let reflected = [0, 1, 2].map(|axis| velocity[axis] - 2.0 * along_normal * hit.normal[axis]);
    ball.velocity = reflected.map(|component| component * BOUNCINESS);
}
