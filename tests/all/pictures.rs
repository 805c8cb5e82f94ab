//! Picture files, and the colours that they get in a scene's palette.

use finesine::load::{self, Blueprint};
use finesine::{Camera, Frame, Picture, Prop, Volume};
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder};

use crate::support::{Folder, draw, rectangle};

/// A picture over a blue background.
fn pixels_of(name: &str, bytes: &[u8]) -> Frame {
    let picture = load::picture(Folder::new().write(name, bytes)).unwrap();
    let mut frame = Frame::new(picture.size()[0], picture.size()[1]).unwrap();
    frame.canvas().fill([0, 0], [99, 99], 0xff);
    frame.canvas().picture(&picture, [0, 0], 1);
    frame
}

#[test]
fn a_tga_has_alpha_only_if_it_says_so() {
    let tga = |alpha_bits: u8| {
        [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, alpha_bits, 0, 0, 255, 255, 0, 255, 0, 0]
    };
    let extended = |alpha_bits, kind| {
        [&tga(alpha_bits)[..], &[0; 494], &[kind, 26, 0, 0, 0, 0, 0, 0, 0], b"TRUEVISION-XFILE.\0"].concat()
    };
    for (bytes, second) in [
        (tga(8).to_vec(), 0xff),
        (tga(0).to_vec(), 0xff_00),
        (extended(8, 0), 0xff_00),
        (extended(0, 3), 0xff),
    ] {
        assert_eq!(pixels_of("a.tga", &bytes).pixels(), [0xff_00_00, second]);
    }
}

#[test]
fn a_photo_is_turned_as_its_exif_tag_says() {
    // Orientation 6 asks for a quarter turn clockwise, which takes the white left half to the top.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let photo = image::GrayImage::from_fn(16, 8, |x, _| [if x < 8 { 255 } else { 0 }].into());
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 75);
    encoder.add_exif_metadata(exif).unwrap();
    encoder.encode(&photo, 16, 8, jpeg_encoder::ColorType::Luma).unwrap();
    let frame = pixels_of("a.jpg", &bytes);
    assert_eq!(frame.width(), 8);
    assert_eq!(frame.pixels()[7], 0xff_ff_ff);
    assert_eq!(frame.pixels()[120], 0);
}

#[test]
fn every_colour_type_and_orientation_gives_what_the_image_crate_makes_of_it() {
    let channels = |x: u32, y: u32| [x * 9_001, y * 21_011, (x + y) * 4_999].map(|channel| channel as u16);
    let original = DynamicImage::from(image::ImageBuffer::from_fn(5, 3, |x, y| image::Rgb(channels(x, y))));
    let pictures: [DynamicImage; 8] = [
        original.to_luma8().into(),
        original.to_luma_alpha8().into(),
        original.to_rgb8().into(),
        original.to_rgba8().into(),
        original.to_luma16().into(),
        original.to_luma_alpha16().into(),
        original.to_rgb16().into(),
        original.to_rgba16().into(),
    ];
    for (mut picture, orientation) in pictures.into_iter().zip(1..=8) {
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]].concat();
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif).unwrap();
        picture.write_with_encoder(encoder).unwrap();

        picture.apply_orientation(Orientation::from_exif(orientation).unwrap());
        let frame = pixels_of("a.png", &bytes);
        assert_eq!(frame.width(), picture.width() as usize, "orientation {orientation}");
        assert_eq!(frame.to_rgb(), picture.to_rgb8().into_raw(), "{:?}, {orientation}", picture.color());
    }
}

#[test]
fn a_grey_prop_stays_grey_among_many_colours() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut blueprint = Blueprint::new();
        for room in 0..[4, 12, 30][seed as usize % 3] {
            let hue = [(); 3].map(|()| random.u8(..200));
            let picture = Picture::from_fn(16, 16, |_| {
                let [red, green, blue] = hue.map(|channel| channel + random.u8(..56));
                [red, green, blue, 255]
            });
            blueprint.picture(&format!("p{room}"), picture.unwrap());
            let x = room as f32 * 128.0;
            blueprint.room(&rectangle([x, 0.0], [x + 128.0, 128.0])).set("walls", format!("p{room}"));
        }
        let mut scene = blueprint.build().unwrap();
        let mut volume = Volume::from_fn([40; 3], |_| 1).unwrap();
        volume.set_colour(1, [random.u8(120..); 3]);
        let model = scene.add_model(volume.into());
        scene.add_prop(Prop::new(model, [90.0, 64.0, 20.0]).turned(40.0));
        let rgb = draw(&scene, &Camera::new([20.0, 64.0, 41.0], 0.0)).to_rgb();
        for pixel in &rgb.as_chunks::<3>().0[50 * 160..][65..95] {
            assert!(
                pixel.iter().max().unwrap() - pixel.iter().min().unwrap() <= 10,
                "seed {seed}: {pixel:?}"
            );
        }
    }
}
