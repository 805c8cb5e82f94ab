//! The least that draws a picture: no window, one PNG.

use finesine::{Frame, Renderer, load, save};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = load::built_in();
    let mut frame = Frame::new(640, 400)?;
    Renderer::new().render(&scene, &scene.start(), &mut frame);
    save::picture(&frame, "finesine-minimal.png")?;
    println!("wrote finesine-minimal.png");
    Ok(())
}
