//! The checks of week 12: speed.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use answers::week12 as answer;
use given::{Camera, Node, Screen, Vec3, VoxelHit, Voxels, World, vec3};

use crate::prelude::*;

functions! {
    week12;
    flatten: fn(&Node) -> Vec<u32> = week12::flatten,
    cast_flat: fn(&[u32], usize, [usize; 3], usize, [Vec3; 2], &mut usize) -> Option<VoxelHit> = week12::cast_flat,
    keep_nearer: fn(&mut [u8], &mut [f32], &[u8], &[f32]) = week12::keep_nearer,
    for_each_row: fn(&mut Screen, usize, answer::DrawRow) = week12::for_each_row,
    draw: fn(&mut Screen, &World, &Camera) = week12::draw,
    week11_cast: fn(&Node, [usize; 3], usize, [Vec3; 2], &mut usize) -> Option<VoxelHit> = week11::cast,
    week11_draw: fn(&mut Screen, &World, &Camera) = week11::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_flatten(marker, yours)?;
    check_cast_flat(marker, yours)?;
    check_keep_nearer(marker, yours)?;
    check_for_each_row(marker, yours)?;
    check_draw(marker, yours)
}

/// The side of the cube that `any_tree` fills.
const SIDE: usize = 8;
/// The number of levels that such a tree can have.
const LEVELS: usize = 4;

fn check_flatten(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The root's word comes first. Reserve eight neighbouring words for a node's children before you add any of their children.";
    marker.check("flatten", 40, hint, |random, _| {
        let tree = any_tree(random);
        case!(tree);
        let words = (yours.flatten)(&tree);
        same(&Some(&tree), &unflatten(&words, 0, LEVELS).as_ref(), 0.0)?;
        same(&answer::flatten(&tree).len(), &words.len(), 0.0)
            .hint("The tree is right, but it should take exactly one word for each node.")
    })
}

fn check_cast_flat(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "It is week 11's `cast` with words for nodes. The children start at `word - SPLIT`.";
    marker.check("cast_flat", 300, hint, |random, _| {
        let tree = any_tree(random);
        let words = answer::flatten(&tree);
        let origin = vec3(4.0, 4.0, 20.0) + random.vec3(11.0);
        let target = vec3(4.0, 4.0, 4.0) + random.vec3(4.0);
        // The last term keeps each part of the direction from being zero.
        let ray = [origin, target - origin + vec3(0.0003, 0.0002, 0.0001)];
        case!(ray);

        let mut most_tests = 0;
        let mut tests = 0;
        let expected = (yours.week11_cast)(&tree, [0; 3], SIDE, ray, &mut most_tests);
        let actual = (yours.cast_flat)(&words, 0, [0; 3], SIDE, ray, &mut tests);
        same(&expected, &actual, 1e-3)?;

        let is_counted = tests > 0 || expected.is_none();
        require(is_counted && tests <= most_tests, format!("from 1 to {most_tests} tests"), || format!("{tests} tests"))
            .hint("The hit is right, but it takes more tests than week 11, or they are not counted. Skip an empty node before you test its cube.")
    })
}

#[derive(Clone, Debug, Default)]
struct Row {
    pixels: Vec<u8>,
    depths: Vec<f32>,
}

/// A row that has few different depths, so that two are often equal.
fn any_row(random: &mut Random, length: usize) -> Row {
    let mut row = Row::default();
    for _ in 0..length {
        row.pixels.push(random.byte());
        row.depths.push([1.0, 2.0, 9.5, f32::INFINITY][random.below(4)]);
    }
    row
}

fn check_keep_nearer(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (multiple, hint) in [
        (8, "Replace a pixel's colour and its depth together, and only if the new depth is strictly less."),
        (1, "This row's length is not a multiple of eight. The pixels that are left over need the test too."),
    ] {
        marker.check("keep_nearer", 60, hint, |random, _| {
            let length = multiple * (1 + random.below(32 / multiple));
            let old = any_row(random, length);
            let new = any_row(random, length);
            case!(old, new);
            let mut expected = old.clone();
            let mut actual = old;
            answer::keep_nearer(&mut expected.pixels, &mut expected.depths, &new.pixels, &new.depths);
            (yours.keep_nearer)(&mut actual.pixels, &mut actual.depths, &new.pixels, &new.depths);
            same(&expected, &actual, 0.0)
        })?;
    }
    Ok(())
}

fn check_for_each_row(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Every row must be drawn once, with its own number, even if the rows do not divide evenly among the threads.";
    marker.check("for_each_row", 40, hint, |random, _| {
        let mut screen = Screen::new(1 + random.below(5), 1 + random.below(30));
        let threads = 1 + random.below(6);
        case!(screen.width, screen.height, threads);

        // Each row's pixels and depths become one more than its number.
        let expected: Vec<u8> =
            (0..screen.pixels.len()).map(|index| (index / screen.width + 1) as u8).collect();
        let thread_ids = Mutex::new(HashSet::new());
        (yours.for_each_row)(&mut screen, threads, &|y, pixels, depths| {
            for pixel in pixels {
                *pixel += y as u8 + 1;
            }
            depths.fill(y as f32 + 1.0);
            thread_ids.lock().unwrap().insert(thread::current().id());
            // A thread that takes rows as it finishes them must not be able to take them all.
            thread::sleep(Duration::from_micros(300));
        });
        let depths: Vec<u8> = screen.depths.iter().map(|&depth| depth as u8).collect();
        same(&expected, &screen.pixels, 0.0)?;
        same(&expected, &depths, 0.0)?;

        let used = thread_ids.lock().unwrap().len();
        let least = if threads > 1 && screen.height >= 20 { 2 } else { 1 };
        require((least..=threads).contains(&used), format!("up to {threads} threads"), || {
            format!("{used} drew rows")
        })
        .hint("The rows are right, but they are not shared among that many threads.")
    })
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    let hint = "The picture must be exactly that of your week 11, even on a screen that already has something on it.";
    marker.check("draw", 3, hint, |random, world| {
        let mut screen = random.screen();
        let camera = random.near(&start);
        screen.depths[..3000].fill(130.0);
        screen.pixels[..3000].fill(7);
        case!(camera, screen.width, screen.height);
        let expected = drawn_on(&screen, |screen| (yours.week11_draw)(screen, world, &camera));
        let actual = drawn_on(&screen, |screen| (yours.draw)(screen, world, &camera));

        let mut wrong = 0;
        for index in 0..screen.pixels.len() {
            if expected.pixels[index] != actual.pixels[index]
                || expected.depths[index] != actual.depths[index]
            {
                wrong += 1;
            }
        }
        require(wrong == 0, "the same colours and depths", || format!("{wrong} pixels differ"))
    })
}

/// The tree of some level ground, with a few stray cells.
fn any_tree(random: &mut Random) -> Node {
    let ground_height = random.below(SIDE + 1);
    let voxels = Voxels::from_fn(SIDE, |[_, _, z]| {
        if random.below(40) == 0 {
            random.byte()
        } else if z < ground_height {
            1
        } else {
            0
        }
    });
    answers::week11::build(&voxels, [0; 3], SIDE)
}

/// The node whose word is `words[index]`. `None` if an index is out of range, or it has more than so many levels.
fn unflatten(words: &[u32], index: usize, levels: usize) -> Option<Node> {
    if levels == 0 {
        return None;
    }
    let word = *words.get(index)?;
    if word < answer::SPLIT {
        return Some(Node::Uniform(word.try_into().ok()?));
    }
    let first_child = (word - answer::SPLIT) as usize;
    let mut children = Vec::new();
    for octant in 0..8 {
        children.push(unflatten(words, first_child + octant, levels - 1)?);
    }
    Some(Node::Split(children.try_into().ok()?))
}
