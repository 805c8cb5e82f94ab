//! The pictures of the scenes in `docs/scenes.md`. Each shows the scene that is printed just before it, from its start.

use finesine::load::Bundle;
use finesine::{Frame, Renderer};

use crate::output::{Outcome, save};

pub fn save_all() -> Outcome<()> {
    let page = std::fs::read_to_string("docs/scenes.md")?;
    for from_block in page.split("```toml\n") {
        let Some((text, from_picture)) = from_block.split_once("```\n\n![") else { continue };
        let mut path_parts = from_picture.split(['/', '.']);
        let name = path_parts.find(|part| part.starts_with("scene-")).ok_or("a picture has no name")?;

        let scene = Bundle::new().with("a.toml", Vec::from(text)).scene("a.toml")?;
        let mut frame = Frame::new(640, 360)?;
        Renderer::new().render(&scene, &scene.start(), &mut frame);
        save(name, &frame)?;
    }
    Ok(())
}
