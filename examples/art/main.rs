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

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageResult, RgbaImage};

/// Saves a small PNG, because the library embeds it. Pictures with so few colours compress best with no filter.
fn save(picture: RgbaImage, path: &str) -> ImageResult<()> {
    let (is_opaque, picture) = (picture.pixels().all(|pixel| pixel[3] == 255), DynamicImage::from(picture));
    let picture = if is_opaque { picture.into_rgb8().into() } else { picture };
    let file = std::fs::File::create(path)?;
    picture.write_with_encoder(PngEncoder::new_with_quality(
        file,
        CompressionType::Best,
        FilterType::NoFilter,
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, picture) in
        [textures::all(), joinery::all(), sprites::all(), vec![("dusk", sky::dusk())]].concat()
    {
        save(picture, &format!("maps/textures/{name}.png"))?;
    }
    for (name, picture) in creatures::all() {
        save(picture, &format!("maps/shooter/{name}.png"))?;
    }
    std::fs::copy("maps/textures/brick.png", "maps/starter/wall.png")?;
    finesine::save::camera_path(&tour::cameras(), "maps/tour.txt")?;
    save(textures::glaze(), "models/urn.png")?;
    std::fs::write("models/materials.mtl", meshes::MATERIALS)?;
    for (name, text) in meshes::all() {
        std::fs::write(format!("models/{name}.obj"), text)?;
    }
    for (name, volume) in voxels::all()? {
        finesine::save::vox(&volume, format!("models/{name}.vox"))?;
    }
    Ok(())
}
