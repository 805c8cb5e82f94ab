//! Checksums of pictures and of motion, which change only when a change to the engine means them to.
//!
//! After such a change, look at the pictures, and copy the new values from the failure's message.

use finesine::{Camera, load};
use test_common::golden::{CASES, checksum, combined, heights, in_hex};

use crate::wad_builder::{Corridor, ROOM, Room};

#[test]
fn the_cases_that_need_no_file() {
    let found = Vec::from_iter(CASES.iter().map(|case| (case.name, in_hex(&(case.run)()))));
    assert_eq!(found, Vec::from_iter(CASES.iter().map(|case| (case.name, case.expected.into()))));
}

#[test]
fn doors_and_lifts_of_a_wad() {
    // A door, a door that stays open, a lift, a lift that shuttles, a crusher, a rising floor and stairs.
    let kinds =
        [(1, 0, 0), (103, 0, 0), (62, 64, 128), (53, 16, 128), (49, 0, 128), (55, 0, 128), (7, 0, 128)];
    let wad = kinds.map(|(kind, floor, ceiling)| {
        let scene =
            Corridor::new(&[ROOM, Room { floor, ceiling, tag: 1, trigger: [kind, 1], ..ROOM }, ROOM]).scene();
        heights(scene, Camera::new([70.0, 64.0, 41.0], 0.0), 0.15, &[[192.0, 64.0], [320.0, 64.0]])
    });
    assert_eq!(in_hex(&[combined(wad)]), "42d75bfd");
}

#[test]
#[ignore = "needs Freedoom"]
fn freedoom() {
    let maps = [
        ("freedoom1.wad", "E1M1"),
        ("freedoom1.wad", "E2M7"),
        ("freedoom2.wad", "MAP12"),
        ("freedoom2.wad", "MAP22"),
    ];
    let found = maps.map(|(wad, map)| {
        let scene = load::Options::new().map(map).scene(&[crate::freedoom::wad(wad)]).unwrap();
        let cameras = [0.0, 75.0, 160.0, 270.0].map(|turn| {
            let mut camera = scene.start();
            (camera.yaw, camera.pitch) = (camera.yaw + turn, turn / 10.0);
            camera
        });
        combined([checksum(&scene, &cameras, &[]), checksum(&scene, &cameras, &[("walls", "doom")])])
    });
    assert_eq!(in_hex(&found), "69db533f d5af7099 7e0dbacd d5696f26");
}
