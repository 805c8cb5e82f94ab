//! Makes the built-in textures and models, from noise and geometry alone.
//!
//! Run it from the project's root with `cargo run -p art`. It rewrites the pictures under `maps`, the camera path
//! `maps/tour.txt`, and `models`.

mod aura;
mod brush;
mod colour;
mod creatures;
mod haze;
mod joinery;
mod meshes;
mod noise;
mod obj;
mod png_file;
mod sky;
mod spheres;
mod sprites;
mod textures;
mod tour;
mod voxels;
mod warden;

use std::fs;

use png_file::{save, save_with_filter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, picture) in [textures::all(), joinery::all(), sprites::all(), haze::all()].concat() {
        save(picture, &format!("maps/textures/{name}.png"))?;
    }
    // The sky is smooth, so it does compress better with a filter.
    save_with_filter(sky::dusk(), "maps/textures/dusk.png", png::Filter::Sub)?;
    for (name, picture) in creatures::all() {
        save(picture, &format!("maps/shooter/{name}.png"))?;
    }
    fs::copy("maps/textures/brick.png", "maps/starter/wall.png")?;
    finesine::save::camera_path(&tour::cameras(), "maps/tour.txt")?;

    save(textures::glaze(), "models/urn.png")?;
    fs::write("models/materials.mtl", meshes::MATERIALS)?;
    for (name, obj) in meshes::all() {
        fs::write(format!("models/{name}.obj"), obj.text())?;
    }
    save(haze::white_halo(), "models/aura.png")?;
    fs::write("models/aura.mtl", aura::MATERIAL)?;
    fs::write("models/aura.obj", aura::MESH)?;
    fs::write("models/warden.glb", warden::file())?;
    for (name, volume) in voxels::all()? {
        finesine::save::vox(&volume, format!("models/{name}.vox"))?;
    }
    Ok(())
}
