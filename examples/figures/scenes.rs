//! The pictures of the scenes in `docs/scenes.md`. Each shows the scene that is printed just before it, from its start.

use finesine::load::Bundle;
use finesine::{Frame, Renderer};

use crate::Outcome;

pub fn all() -> Outcome<Vec<(String, Frame)>> {
    let (page, mut all) = (std::fs::read_to_string("docs/scenes.md")?, Vec::new());
    for (text, after) in page.split("```toml\n").filter_map(|rest| rest.split_once("```\n\n![")) {
        let name =
            after.split(['/', '.']).find(|word| word.starts_with("scene-")).ok_or("a picture has no name")?;
        let (scene, mut frame) =
            (Bundle::new().with("a.toml", Vec::from(text)).scene("a.toml")?, Frame::new(640, 360)?);
        Renderer::new().render(&scene, &scene.start(), &mut frame);
        all.push((name.into(), frame));
    }
    Ok(all)
}
