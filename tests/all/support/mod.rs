//! What several tests need.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use finesine::play::Walker;
use finesine::{Camera, Frame, Renderer, Scene, load};
pub use test_common::in_memory::*;

/// A folder that is removed with its files when the test ends.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// Red and green above, blue and white below.
    pub fn write_quadrants(&self, name: &str) {
        const ROWS: [[[u8; 3]; 2]; 2] = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255; 3]]];
        let picture = image::RgbImage::from_fn(2, 2, |x, y| ROWS[y as usize][x as usize].into());
        picture.save_with_format(self.write(name, ""), image::ImageFormat::Png).unwrap();
    }
}

pub fn load_text(name: &str, text: impl AsRef<[u8]>) -> Result<Scene, String> {
    load::scene(Folder::new().write(name, text)).map_err(|error| error.to_string())
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "expected all of {parts:?} in: {message}");
}

pub fn draw_sized(scene: &Scene, camera: &Camera, width: usize, height: usize) -> Frame {
    let mut frame = Frame::new(width, height).unwrap().with_depth();
    let mut renderer = Renderer::new();
    renderer.set_threads(1);
    renderer.render(scene, camera, &mut frame);
    frame
}

/// 160x100, so that at the default field of view the focal length is 80.
pub fn draw(scene: &Scene, camera: &Camera) -> Frame {
    draw_sized(scene, camera, 160, 100)
}

pub fn colour_at(frame: &Frame, x: usize, y: usize) -> u32 {
    frame.pixels()[y * frame.width() + x]
}

pub fn brightness(frame: &Frame) -> f64 {
    let channels = frame.to_rgb();
    let sum: f64 = channels.iter().map(|&channel| f64::from(channel)).sum();
    sum / channels.len() as f64
}

/// A copy with a few bytes changed, cut off or repeated, often to the numbers that break readers.
pub fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const AWKWARD_NUMBERS: [i32; 5] = [i32::MAX, -1, 0, 0x7fff, 0x8000];
    const LETTERS_OF_NUMBERS: &[u8] = b"0123456789-.e /\n";
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..5) {
        let offset = random.usize(..bytes.len());
        match random.u8(..12) {
            0 => bytes.truncate(offset + 1),
            1 => bytes.extend_from_within(offset..),
            2..6 => {
                let number = AWKWARD_NUMBERS[random.usize(..AWKWARD_NUMBERS.len())];
                for (byte, new_byte) in bytes[offset..].iter_mut().zip(number.to_le_bytes()) {
                    *byte = new_byte;
                }
            }
            6..9 => bytes[offset] = LETTERS_OF_NUMBERS[random.usize(..LETTERS_OF_NUMBERS.len())],
            _ => bytes[offset] = random.u8(..),
        }
    }
    bytes
}

/// Loads many mutations of a file and draws those that load. Some must load, and some be refused by name.
pub fn survives_mutation(
    name: &str,
    bytes: &[u8],
    count: u64,
    load: impl Fn(&std::path::Path) -> Result<Scene, load::Error>,
) {
    let folder = Folder::new();
    let mut loaded = 0;
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let path = folder.write(name, mutated(bytes, &mut random));
        match load(&path) {
            Ok(mut scene) => {
                let mut walker = Walker::new(&scene, scene.start());
                walk(&mut walker, &mut scene, 1.0, 0.2);
                draw_sized(&scene, &walker.camera(), 48, 30);
                loaded += 1;
            }
            Err(error) => {
                assert_mentions(&error.to_string(), &[error.file().file_name().unwrap().to_str().unwrap()])
            }
        }
    }
    assert!((1..count).contains(&loaded), "{loaded} of {count} loaded");
}

pub fn wait_for<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match ready() {
            Some(found) => return found,
            None => assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}"),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [[f32; 2]; 4] {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A square room that reaches 256 each way from the origin.
pub fn hall() -> load::Blueprint {
    let mut blueprint = load::Blueprint::new();
    blueprint.room(&rectangle([-256.0; 2], [256.0; 2]));
    blueprint
}

/// The scene of `docs/scenes.md` that has this picture.
pub fn documented(name: &str) -> Scene {
    let page = include_str!("../../../docs/scenes.md").replace("\r\n", "\n");
    let (before_picture, _) = page.split_once(&format!("scene-{name}.png")).unwrap();
    let (_, from_block) = before_picture.rsplit_once("```toml\n").unwrap();
    let (text, _) = from_block.split_once("```").unwrap();
    scene_of(text)
}
