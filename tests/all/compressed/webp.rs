//! WebP pictures, and `EXT_texture_webp`.

use finesine::load::{self, Bundle};
use finesine::{Frame, Scene};
use serde_json::json;

use super::cheaply;
use crate::gltf_files::{glb, lit, quarters, square};
use crate::support::{Folder, assert_mentions, colour_at, survives_mutation};

const LOSSY: &[u8] = include_bytes!("lossy.webp");
const LOSSY_WITH_ALPHA: &[u8] = include_bytes!("lossy_alpha.webp");
const LOSSLESS: &[u8] = include_bytes!("lossless.webp");
/// Its frames are lossy, with alpha.
const ANIMATED: &[u8] = include_bytes!("animated.webp");
/// It is stored on its side, with an EXIF tag that says so.
const TURNED: &[u8] = include_bytes!("turned.webp");

const QUADRANTS: [u32; 4] = [0xff_00_00, 0x00_ff_00, 0x00_00_ff, 0xff_ff_ff];

fn load_picture(bytes: &[u8]) -> Result<Scene, load::Error> {
    let folder = Folder::new();
    let path = folder.write("a.webp", bytes);
    cheaply(|| load::picture(path).map(|_| Scene::new()))
}

/// The offset of the data of the first chunk that has this name.
fn chunk_data(bytes: &[u8], name: &[u8; 4]) -> usize {
    bytes.windows(4).position(|window| window == name).unwrap() + 8
}

#[test]
fn every_kind_of_file_gives_its_picture() {
    const BACKGROUND: u32 = 0x40_40_40;
    for (bytes, has_hole) in
        [(LOSSY, false), (TURNED, false), (LOSSY_WITH_ALPHA, true), (LOSSLESS, true), (ANIMATED, true)]
    {
        let picture = load::picture(Folder::new().write("a.webp", bytes)).unwrap();
        let mut frame = Frame::new(32, 32).unwrap();
        frame.canvas().fill([0, 0], [32, 32], BACKGROUND);
        frame.canvas().picture(&picture, [0, 0], 1);

        let mut expected = QUADRANTS;
        if has_hole {
            expected[3] = BACKGROUND;
        }
        for ([x, y], expected) in [[8, 8], [24, 8], [8, 24], [24, 24]].into_iter().zip(expected) {
            let found = colour_at(&frame, x, y);
            let mut channels = found.to_be_bytes().into_iter().zip(expected.to_be_bytes());
            assert!(channels.all(|(a, b)| a.abs_diff(b) <= 4), "{found:06x} for {expected:06x}");
        }
    }
}

#[test]
fn a_gltf_takes_the_webp_or_the_fallback_for_a_format_that_is_not_read() {
    for texture in [
        json!({ "extensions": { "EXT_texture_webp": { "source": 1 } } }),
        json!({ "source": 0, "extensions": { "EXT_texture_webp": { "source": 1 } } }),
        json!({ "source": 1, "extensions": { "KHR_texture_basisu": { "source": 0 } } }),
    ] {
        let mut json = square();
        json["extensionsRequired"] = json!(["EXT_texture_webp"]);
        json["materials"][0] = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
        json["textures"] = json!([texture]);
        json["images"] = json!([{ "uri": "missing" }, { "uri": "a.webp" }]);
        let scene =
            lit(Bundle::new().with("a.glb", glb(&json)).with("a.webp", LOSSY).scene("a.glb").unwrap());
        assert!(scene.warnings().is_empty());
        assert_eq!(quarters(&scene, true), QUADRANTS);
    }
}

#[test]
fn a_size_is_checked_wherever_it_is_stated() {
    for (bytes, cause) in [(LOSSY, "too large"), (LOSSY_WITH_ALPHA, "the size"), (ANIMATED, "the size")] {
        let mut bytes = bytes.to_vec();
        let size = chunk_data(&bytes, b"VP8 ") + 6;
        bytes[size..size + 4].copy_from_slice(&[0xff, 0x3f, 0xff, 0x3f]);
        assert_mentions(&load_picture(&bytes).unwrap_err().to_string(), &["a.webp", cause]);
    }
}

#[test]
fn metadata_that_claims_gigabytes_is_skipped() {
    let mut bytes = TURNED.to_vec();
    let data = chunk_data(&bytes, b"EXIF");
    bytes[data - 4..data].copy_from_slice(&i32::MAX.to_le_bytes());
    assert!(load_picture(&bytes).is_ok());
}

#[test]
fn mutated_files_never_panic() {
    for bytes in [LOSSY, LOSSY_WITH_ALPHA, LOSSLESS, ANIMATED, TURNED] {
        survives_mutation("a.webp", bytes, 400, |path| load::picture(path).map(|_| Scene::new()));
    }
}
