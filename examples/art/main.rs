//! Makes the built-in textures and models, from noise and geometry alone.
//!
//! Run it from the project's root with `cargo run --example art`. It rewrites `maps/textures` and `models`.

mod meshes;
mod noise;
mod sky;
mod textures;
mod voxels;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, picture) in textures::all().into_iter().chain([("dusk", sky::dusk())]) {
        picture.save(format!("maps/textures/{name}.png"))?;
    }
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
