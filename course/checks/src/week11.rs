//! The checks of week 11: octrees.

use std::array;

use answers::week02::view;
use answers::week11 as answer;
use given::{Node, Screen, Vec3, View, VoxelHit, Voxels, World, vec3};

use crate::prelude::*;

functions! {
    week11;
    child_corner: fn([usize; 3], usize, usize) -> [usize; 3] = week11::child_corner,
    join: fn([Node; 8]) -> Node = week11::join,
    build: fn(&Voxels, [usize; 3], usize) -> Node = week11::build,
    set: fn(Node, usize, [usize; 3], u8) -> Node = week11::set,
    ray_box: fn(Vec3, Vec3, Vec3, Vec3) -> Option<(f32, usize)> = week11::ray_box,
    face_normal: fn(Vec3, usize) -> Vec3 = week11::face_normal,
    near_to_far: fn([usize; 3], usize, Vec3) -> [usize; 8] = week11::near_to_far,
    cast: fn(&Node, [usize; 3], usize, [Vec3; 2], &mut usize) -> Option<VoxelHit> = week11::cast,
    ray_in_cells: fn(&Voxels, &View, usize, usize) -> [Vec3; 2] = week11::ray_in_cells,
    draw_tree: fn(&mut Screen, &World, &View, &Node) = week11::draw_tree,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_child_corner(marker, yours)?;
    check_join(marker, yours)?;
    check_build(marker, yours)?;
    check_set(marker, yours)?;
    check_ray_box(marker, yours)?;
    check_face_normal(marker, yours)?;
    check_near_to_far(marker, yours)?;
    check_cast(marker, yours)?;
    check_ray_in_cells(marker, yours)?;
    check_draw_tree(marker, yours)
}

/// The side of the cube that `any_voxels` fills.
const SIDE: usize = 16;

/// Adding this to a random vector keeps its parts from being whole numbers.
const NUDGE: Vec3 = vec3(0.0005, 0.0005, 0.0005);

fn check_child_corner(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Bit 0 of the octant adds half the side to x, bit 1 to y, and bit 2 to z.";
    marker.check("child_corner", 100, hint, |random, _| {
        let corner: [usize; 3] = array::from_fn(|_| 16 * random.below(5));
        let side = 2 << random.below(4);
        let octant = random.below(8);
        case!(corner, side, octant);
        same(&answer::child_corner(corner, side, octant), &(yours.child_corner)(corner, side, octant), 0.0)
    })
}

fn check_join(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Eight uniform children of one colour become one uniform node. Anything else stays split, even eight equal split children.";
    marker.check("join", 200, hint, |random, _| {
        let usual_child = any_child(random);
        let odd_child = any_child(random);
        let mut children: [Node; 8] = array::from_fn(|_| usual_child.clone());
        children[random.below(8)] = odd_child;
        case!(children);
        same(&answer::join(children.clone()), &(yours.join)(children), 0.0)
    })
}

/// One of only four nodes, so that two are often equal.
fn any_child(random: &mut Random) -> Node {
    if random.below(4) == 0 {
        answer::join([0, 1, 0, 0, 0, 0, 0, 0].map(Node::Uniform))
    } else {
        Node::Uniform(random.below(3) as u8)
    }
}

fn check_build(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "A cube of side 1 is one voxel. Build any larger one from its eight children, and join them.";
    marker.check("build", 40, hint, |random, _| {
        let voxels = any_voxels(random);
        let side = 1 << random.below(4);
        let corner: [usize; 3] = array::from_fn(|_| side * random.below(SIDE / side));
        case!(corner, side);
        same(&answer::build(&voxels, corner, side), &(yours.build)(&voxels, corner, side), 0.0)
    })
}

fn check_set(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Split a uniform node into eight of its own colour. Go into the child that holds the cell, counting the cell from that child's corner.";
    marker.check("set", 200, hint, |random, _| {
        let side = 2 << random.below(3);
        let mut voxels = any_voxels(random);
        let tree = answer::build(&voxels, [0; 3], side);
        let cell @ [x, y, z] = array::from_fn(|_| random.below(side));
        let colour = 4 + random.below(250) as u8;
        let old_colour = voxels.colour(cell);
        voxels.cells[(z * SIDE + y) * SIDE + x] = colour;

        case!(side, cell, colour, tree);
        let changed = (yours.set)(tree.clone(), side, cell, colour);
        same(&answer::build(&voxels, [0; 3], side), &changed, 0.0)?;

        case!(side, cell, old_colour, changed);
        same(&tree, &(yours.set)(changed, side, cell, old_colour), 0.0).hint(
            "Changing the cell back should give the first tree again. Join the children on the way back up.",
        )
    })
}

/// The kinds of ray that `ray_box` is tried on.
#[derive(Clone, Copy, PartialEq)]
enum RayKind {
    /// Every part of its direction is positive.
    Positive,
    AnyDirection,
    /// It starts inside the box, or past it.
    Late,
    /// One part of its direction is zero.
    Parallel,
}

fn check_ray_box(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (kind, hint) in [
        (
            RayKind::Positive,
            "On each axis, find the distances to the box's own low and high planes. The ray is inside from the latest entry to the earliest exit.",
        ),
        (
            RayKind::AnyDirection,
            "When a part of the direction is negative, the ray meets the high plane first. Order the two distances.",
        ),
        (
            RayKind::Late,
            "This ray starts inside the box, or the box is behind it. The distance is never negative, and a box that is behind is a miss.",
        ),
        (
            RayKind::Parallel,
            "A part of this direction is zero. The ray is then inside that slab for ever or never.",
        ),
    ] {
        marker.check("ray_box", 200, hint, |random, _| {
            let low = random.vec3(30.0);
            let size = random.scale() * 4.0;
            let high = low + size;
            let target = low + size / 2.0 + random.vec3(5.0);
            let [origin, direction] = ray_through(random, target, kind);
            if !direction.length().is_normal() || grazes_an_edge(low, high, origin, direction) {
                return Ok(());
            }
            case!(low, high, origin, direction);
            same_entry(
                answer::ray_box(low, high, origin, direction),
                (yours.ray_box)(low, high, origin, direction),
            )
        })?;
    }
    Ok(())
}

fn ray_through(random: &mut Random, target: Vec3, kind: RayKind) -> [Vec3; 2] {
    let mut direction = if kind == RayKind::Positive { random.scale() } else { random.vec3(2.0) };
    if kind == RayKind::Parallel {
        direction[random.below(3)] = 0.0;
    }
    let to_target = if kind == RayKind::Late { random.float(-30.0, 3.0) } else { random.float(30.0, 60.0) };
    [target - direction.normalised() * to_target, direction]
}

/// Whether rounding could decide if the ray meets the box, or by which face.
fn grazes_an_edge(low: Vec3, high: Vec3, origin: Vec3, direction: Vec3) -> bool {
    let axis_if_grown = |growth: f32| {
        let margin = vec3(growth, growth, growth);
        answer::ray_box(low - margin, high + margin, origin, direction).map(|(_, axis)| axis)
    };
    axis_if_grown(-0.01) != axis_if_grown(0.01)
}

fn same_entry(expected: Option<(f32, usize)>, actual: Option<(f32, usize)>) -> Verdict {
    same(&expected.map(|(distance, _)| distance), &actual.map(|(distance, _)| distance), 1e-3)?;

    // The axis does not matter for a ray that starts inside.
    let axis_of = |entry: Option<(f32, usize)>| match entry {
        Some((distance, axis)) if distance > 0.0 => Some(axis),
        _ => None,
    };
    same(&axis_of(expected), &axis_of(actual), 0.0)
        .hint("The distance is right, but the axis is not. It is that of the slab which the ray enters last.")
}

fn check_face_normal(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The normal is along that axis, and points back against the ray.";
    marker.check("face_normal", 50, hint, |random, _| {
        let direction = random.vec3(2.0) + NUDGE;
        let axis = random.below(3);
        case!(direction, axis);
        same(&answer::face_normal(direction, axis), &(yours.face_normal)(direction, axis), 0.0)
    })
}

fn check_near_to_far(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Start with the octant on the origin's side of all three middle planes, which are at corner + side / 2. An octant must come after every one that is nearer on some axes and the same on the rest.";
    marker.check("near_to_far", 200, hint, |random, _| {
        let corner: [usize; 3] = array::from_fn(|_| 16 * random.below(3));
        let side = 2 << random.below(4);
        let [_, middle] = answer::cube(corner, side / 2);
        let origin = middle + random.vec3(side as f32) + NUDGE;
        case!(corner, side, origin);
        let expected = answer::near_to_far(corner, side, origin);
        let actual = (yours.near_to_far)(corner, side, origin);
        require(is_near_to_far(actual, expected[0]), format!("an order such as {expected:?}"), || {
            format!("{actual:?}")
        })
    })
}

/// Whether every octant is there, and comes after each of its neighbours on the side of the `nearest` octant.
fn is_near_to_far(order: [usize; 8], nearest: usize) -> bool {
    // `crossed` has a bit for each middle plane that is between an octant and the nearest one.
    let rank = |crossed: usize| order.iter().position(|&octant| octant == crossed ^ nearest);
    for crossed in 0..8 {
        let has_later_neighbour =
            [1, 2, 4].iter().any(|plane: &usize| rank(crossed & !plane) > rank(crossed));
        if rank(crossed).is_none() || has_later_neighbour {
            return false;
        }
    }
    true
}

fn check_cast(marker: &mut Marker, yours: &Functions) -> Verdict {
    const RAYS: usize = 30;
    const MIDDLE: Vec3 = vec3(8.0, 8.0, 8.0);
    let hint = "Skip an empty node, and a cube that the ray misses. A solid uniform node is the hit. Otherwise take the first hit among the children, from near to far.";
    marker.check("cast", 30, hint, |random, _| {
        let voxels = any_voxels(random);
        let tree = answer::build(&voxels, [0; 3], SIDE);
        let mut expected_tests = 0;
        let mut tests = 0;
        for _ in 0..RAYS {
            let origin = MIDDLE + random.vec3(25.0);
            let target = MIDDLE + random.vec3(8.0);
            let ray = [origin, (target - origin) / 9.0];
            case!(ray);
            let expected = answer::cast(&tree, [0; 3], SIDE, ray, &mut expected_tests);
            let actual = (yours.cast)(&tree, [0; 3], SIDE, ray, &mut tests);
            // The two ways differ only for a ray that grazes an edge or starts in a solid cell.
            if is_close(&expected, &by_stepping(&voxels, ray), 1e-3) {
                same(&expected, &actual, 1e-3)?;
            }
        }
        let is_about_right = (RAYS..=3 * expected_tests).contains(&tests);
        require(is_about_right, format!("about {expected_tests} tests for {RAYS} rays"), || format!("{tests} tests"))
            .hint("The hits are right, but the number of tests is not. Count each one, skip the children of a cube that is missed, and stop at the first hit.")
    })
}

fn check_ray_in_cells(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Subtract the voxels' corner from the eye. Divide both that and the pixel's ray by the size of a cell.";
    marker.check("ray_in_cells", 100, hint, |random, _| {
        let mut voxels = Voxels::from_fn(1, |_| 0);
        voxels.corner = random.vec3(300.0);
        voxels.cell_size = random.float(0.5, 8.0);
        let view = random.view(1.4);
        let x = random.below(100);
        let y = random.below(80);
        case!(voxels.corner, voxels.cell_size, x, y, view);
        same(&answer::ray_in_cells(&voxels, &view, x, y), &(yours.ray_in_cells)(&voxels, &view, x, y), 1e-3)
    })
}

fn check_draw_tree(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    let tree = answer::build(&marker.world.voxels, [0; 3], marker.world.voxels.side);
    for (backdrop_depth, hint) in [
        (
            f32::INFINITY,
            "Cast each pixel's ray from the root. Its colour is `lit_colour`, and its depth is the hit's distance.",
        ),
        (
            135.0,
            "This screen already has something on it. Draw a hit only if it is nearer than the pixel's depth.",
        ),
    ] {
        marker.check("draw_tree", 2, hint, |random, world| {
            let mut screen = random.screen();
            screen.depths.fill(backdrop_depth);
            let view = view(&random.near(&start), screen.width, screen.height);
            case!(view);
            let expected = drawn_on(&screen, |screen| answer::draw_tree(screen, world, &view, &tree));
            let actual = drawn_on(&screen, |screen| (yours.draw_tree)(screen, world, &view, &tree));
            same_picture(&expected, &actual, 0)
        })?;
    }
    Ok(())
}

/// Three balls, of colours 1 to 3.
fn any_voxels(random: &mut Random) -> Voxels {
    let mut voxels = Voxels::from_fn(SIDE, |_| 0);
    for colour in 1..=3 {
        let centre = vec3(7.0, 7.0, 7.0) + random.vec3(7.0);
        let radius = random.float(2.0, 7.0);
        voxels = Voxels::from_fn(SIDE, |cell @ [x, y, z]| match voxels.colour(cell) {
            0 if (vec3(x as f32, y as f32, z as f32) - centre).length() < radius => colour,
            earlier_colour => earlier_colour,
        });
    }
    voxels
}

/// Week 3's way in three dimensions: from cell to cell, with no tree.
fn by_stepping(voxels: &Voxels, [origin, direction]: [Vec3; 2]) -> Option<VoxelHit> {
    const MOST_STEPS: usize = 200;
    let mut cell = [origin.x.floor(), origin.y.floor(), origin.z.floor()];
    for _ in 0..MOST_STEPS {
        let distances: [f32; 3] = array::from_fn(|axis| {
            let next_plane = if direction[axis] > 0.0 { cell[axis] + 1.0 } else { cell[axis] };
            ((next_plane - origin[axis]) / direction[axis]).abs()
        });
        let axis = (0..3).min_by(|&first, &second| distances[first].total_cmp(&distances[second]))?;
        cell[axis] += direction[axis].signum();

        if cell.iter().all(|part| (0.0..SIDE as f32).contains(part)) {
            let colour = voxels.colour(cell.map(|part| part as usize));
            if colour != 0 {
                let normal = answer::face_normal(direction, axis);
                return Some(VoxelHit { distance: distances[axis], normal, colour });
            }
        }
    }
    None
}
