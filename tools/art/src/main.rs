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
mod sky;
mod spheres;
mod sprites;
mod textures;
mod tour;
mod voxels;

use std::fs;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageResult, RgbaImage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, picture) in [textures::all(), joinery::all(), sprites::all(), haze::all()].concat() {
        save(picture, &format!("maps/textures/{name}.png"))?;
    }
    // The sky is smooth, so it does compress better with a filter.
    save_with_filter(sky::dusk(), "maps/textures/dusk.png", FilterType::Adaptive)?;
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
    for (name, volume) in voxels::all()? {
        finesine::save::vox(&volume, format!("models/{name}.vox"))?;
    }
    Ok(())
}

/// Saves a small PNG, because the library embeds it. Pictures with so few colours compress best with no filter.
fn save(picture: RgbaImage, path: &str) -> ImageResult<()> {
    save_with_filter(picture, path, FilterType::NoFilter)
}

fn save_with_filter(picture: RgbaImage, path: &str, filter: FilterType) -> ImageResult<()> {
    let is_opaque = picture.pixels().all(|pixel| pixel[3] == 255);
    let mut picture = DynamicImage::from(picture);
    if is_opaque {
        picture = picture.into_rgb8().into();
    }

    let file = fs::File::create(path)?;
    let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, filter);
    picture.write_with_encoder(encoder)
}
