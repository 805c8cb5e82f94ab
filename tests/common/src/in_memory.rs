//! Helpers that need no disk, so that they also run in a browser.

use finesine::Scene;
use finesine::load::Bundle;
use finesine::play::{Controls, Exit, Walker};

pub fn scene_of(text: &str) -> Scene {
    Bundle::new().with("a.toml", Vec::from(text)).scene("a.toml").unwrap()
}

/// Goes forward, or stands, at 50 frames a second.
pub fn walk(walker: &mut Walker, scene: &mut Scene, forward: f32, seconds: f32) -> Option<Exit> {
    let mut controls = Controls::default();
    controls.forward = forward;
    let mut first_exit = None;
    for _ in 0..(seconds * 50.0) as u32 {
        let exit = walker.step(scene, &controls, 0.02);
        first_exit = first_exit.or(exit);
    }
    first_exit
}

pub fn press(walker: &mut Walker, scene: &mut Scene) -> Option<Exit> {
    let mut controls = Controls::default();
    controls.press = true;
    walker.step(scene, &controls, 0.0)
}
