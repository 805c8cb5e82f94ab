//! Makes the built-in textures and models, from noise and geometry alone.
//!
//! Run it from the project's root with `cargo run --example art`. It rewrites the pictures
//! under `maps`, the path `maps/tour.txt`, and `models`.

mod brush;
mod creatures;
mod joinery;
mod meshes;
mod noise;
mod sky;
mod sprites;
mod textures;
mod tour;
mod voxels;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, picture) in
        [textures::all(), joinery::all(), sprites::all(), vec![("dusk", sky::dusk())]].concat()
    {
        picture.save(format!("maps/textures/{name}.png"))?;
    }
    for (name, picture) in creatures::all() {
        picture.save(format!("maps/shooter/{name}.png"))?;
    }
    std::fs::copy("maps/textures/brick.png", "maps/starter/wall.png")?;
    finesine::save::camera_path(&tour::cameras(), "maps/tour.txt")?;
    textures::glaze().save("models/urn.png")?;
    std::fs::write("models/materials.mtl", meshes::MATERIALS)?;
    for (name, text) in meshes::all() {
        std::fs::write(format!("models/{name}.obj"), text)?;
    }
    for (name, volume) in voxels::all()? {
        finesine::save::vox(&volume, format!("models/{name}.vox"))?;
    }
    Ok(())
}
