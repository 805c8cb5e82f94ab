//! How the flags of Boom, Hexen and UDMF change what sets a line off, and what a line blocks.
//!
//! In a corridor, line `3 n + 2` is the opening into room `n`.

use finesine::play::Walker;
use finesine::{Camera, Scene};

use crate::port_maps::{heights, with_switch, zdoom};
use crate::support::{press, walk};
use crate::wad_builder::*;

const TWO_SIDED: i32 = 4;

/// A corridor in a binary format, with the `flags` on the line between its first two rooms.
fn with_flags(map: &Corridor, is_hexen: bool, flags: i32) -> Lumps {
    let mut lumps = map.binary(is_hexen, 0);
    let line_size = if is_hexen { 16 } else { 14 };
    lump_mut(&mut lumps, "LINEDEFS")[5 * line_size + 4..][..2].copy_from_slice(&words(&[TWO_SIDED | flags]));
    lumps
}

/// Where the walker's eye is after walking east from the start.
fn after_walking(mut scene: Scene) -> [f32; 3] {
    let mut walker = Walker::new(&scene, scene.start());
    walk(&mut walker, &mut scene, 1.0, 1.0);
    walker.camera().position
}

#[test]
fn each_format_has_flags_that_block_players() {
    let map = Corridor::new(&[ROOM; 2]);
    let is_blocked = |scene| after_walking(scene)[0] < 128.0;
    for (is_hexen, flags, blocks) in [
        (false, 0x2000, true),
        (false, 0x1002, false),
        // An old editor has set all the bits that Doom does not use.
        (false, 0xfe00, false),
        (true, 0x4000, true),
        (true, 0x8000, true),
        (true, 0x2002, false),
    ] {
        let scene = over_base(&with_flags(&map, is_hexen, flags)).unwrap();
        assert_eq!(is_blocked(scene), blocks, "{flags:#x}");
    }
    for (key, blocks) in [("blockplayers", true), ("blockeverything", true), ("blockmonsters", false)] {
        assert_eq!(is_blocked(zdoom(&map, &[("linedef", 5, &format!("{key} = true;"))])), blocks, "{key}");
    }
}

#[test]
fn a_solid_texture_is_passed_under_or_stood_on_but_not_passed_through() {
    // The texture is 72 high, and hangs from the ceiling at 128.
    let with_bottom_at = |bottom: i32, flag| {
        let side = format!("texturemiddle = \"SW1A\"; offsety = {};", bottom - 56);
        zdoom(&Corridor::new(&[ROOM; 2]), &[("linedef", 5, flag), ("sidedef", 5, &side)])
    };
    for (bottom, blocks) in [(60, false), (50, true), (0, true), (-40, true), (-52, false)] {
        assert_eq!(after_walking(with_bottom_at(bottom, "midtex3d = true;"))[0] < 128.0, blocks, "{bottom}");
    }
    assert!(after_walking(with_bottom_at(0, ""))[0] > 128.0);

    let mut scene = with_bottom_at(-52, "midtex3d = true;");
    let mut walker = Walker::new(&scene, Camera::new([128.0, 64.0, 80.0], 0.0));
    walk(&mut walker, &mut scene, 0.0, 1.0);
    assert_eq!(walker.camera().position[2].round(), 20.0 + 41.0);
}

/// Line 5 raises the floor of room 2 by 8 from 32, and has these `flags`.
fn with_line(flags: &str) -> Scene {
    let fields = format!("special = 23; arg0 = 7; arg1 = 64; arg2 = 8; {flags}");
    zdoom(&with_switch(0), &[("linedef", 5, &fields), ("sector", 2, "id = 7;")])
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Press,
    PressFromBehind,
    Cross,
    CrossFromBehind,
}

/// How many times some deeds set off the line of [`with_line`].
fn times_set_off(flags: &str, deeds: &[Deed]) -> u8 {
    let mut scene = with_line(flags);
    for deed in deeds {
        let camera = match deed {
            Deed::Press | Deed::Cross => Camera::new([110.0, 64.0, 41.0], 0.0),
            Deed::PressFromBehind | Deed::CrossFromBehind => Camera::new([146.0, 64.0, 25.0], 180.0),
        };
        let mut walker = Walker::new(&scene, camera);
        match deed {
            Deed::Press | Deed::PressFromBehind => _ = press(&mut walker, &mut scene),
            Deed::Cross | Deed::CrossFromBehind => _ = walk(&mut walker, &mut scene, 1.0, 0.3),
        }
        walk(&mut walker, &mut scene, 0.0, 0.5);
    }
    ((heights(&scene, 2)[0] - 32.0) / 8.0) as u8
}

#[test]
fn a_line_is_set_off_in_each_of_its_ways_and_used_up_in_all_at_once() {
    use Deed::*;
    let either = "playeruse = true; playercross = true;";
    for (flags, deeds, times) in [
        (either, &[Press][..], 1),
        (either, &[Cross], 1),
        (either, &[Press, Cross], 1),
        (either, &[Cross, Press], 1),
        ("playeruse = true; playercross = true; repeatspecial = true;", &[Press, Cross, CrossFromBehind], 3),
        ("playeruse = true; impact = true; repeatspecial = true;", &[Press], 1),
        ("playeruse = true;", &[PressFromBehind, Cross], 0),
        ("playeruseback = true;", &[Press], 0),
        ("playeruseback = true;", &[PressFromBehind], 1),
        ("playercross = true; firstsideonly = true;", &[CrossFromBehind], 0),
        ("playercross = true; firstsideonly = true;", &[Cross], 1),
        ("monstercross = true;", &[Cross, Press], 0),
    ] {
        assert_eq!(times_set_off(flags, deeds), times, "{flags} {deeds:?}");
    }
}

#[test]
fn a_press_goes_on_only_through_a_line_that_passes_it_on() {
    // Line 5 lowers the floor of room 2, and line 8, which is moved to 16 units behind it, lowers its ceiling.
    let mut map = with_switch(23);
    map.rooms[2].trigger = [41, 7];
    let after_pressing = |mut lumps: Lumps| {
        for vertex in [4, 5] {
            lump_mut(&mut lumps, "VERTEXES")[4 * vertex..][..2].copy_from_slice(&words(&[144]));
        }
        let mut scene = over_base(&lumps).unwrap();
        let mut walker = Walker::new(&scene, Camera::new([100.0, 64.0, 41.0], 0.0));
        press(&mut walker, &mut scene);
        walk(&mut walker, &mut scene, 0.0, 3.0);
        heights(&scene, 2)
    };
    assert_eq!(after_pressing(with_flags(&map, false, 0)), [-16.0, 100.0]);
    assert_eq!(after_pressing(with_flags(&map, false, 0x200)), [-16.0, 32.0]);

    const USE: u8 = 1 << 2;
    const USE_THROUGH: u8 = 6 << 2;
    for (activation, ceiling) in [(USE, 100.0), (USE_THROUGH, 32.0)] {
        let mut lumps = map.binary(true, 0);
        let lines = lump_mut(&mut lumps, "LINEDEFS");
        lines[16 * 5 + 5..][..4].copy_from_slice(&[activation, 21, 7, 64]);
        lines[16 * 8 + 5..][..4].copy_from_slice(&[USE, 254, 7, 64]);
        assert_eq!(after_pressing(lumps), [-16.0, ceiling]);
    }
}
