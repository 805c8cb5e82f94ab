//! The checks of week 5: portals.

use std::ops::Range;

use answers::week02::{pixel_ray, view};
use answers::week05 as answer;
use given::{Camera, Column, Screen, Sector, Surface, Vec2, Vec3, View, Wall, World, vec2};

use crate::corners::{clear_of_corners, grazes_a_corner};
use crate::prelude::*;

functions! {
    week05;
    contains: fn(&Sector, Vec2) -> bool = week05::contains,
    find_sector: fn(&[Sector], Vec2) -> Option<usize> = week05::find_sector,
    intersect: fn(Vec2, Vec2, &Wall) -> Option<[f32; 2]> = week05::intersect,
    nearest_wall: fn(&Sector, Vec2, Vec2, f32) -> Option<(Wall, [f32; 2])> = week05::nearest_wall,
    walk: fn(&[Sector], &View, usize, usize, usize) -> Column = week05::walk,
    draw_sectors: fn(&mut Screen, &World, &View) -> Vec<Column> = week05::draw_sectors,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_contains(marker, yours)?;
    check_contains_level_with_a_corner(marker, yours)?;
    check_find_sector(marker, yours)?;
    check_intersect(marker, yours)?;
    check_nearest_wall(marker, yours)?;
    check_walk(marker, yours)?;
    check_draw_sectors(marker, yours)?;
    check_draw_sectors_from_outside(marker, yours)
}

/// The index of the course's one concave sector.
const LAWN: usize = 0;
/// The index of the sector that is the lowest step.
const FIRST_STEP: usize = 2;

fn check_contains(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (is_concave, reach, hint) in [
        (false, 150.0, "Count the walls that a ray from the point crosses. An odd number means inside."),
        (
            true,
            600.0,
            "This sector is concave and has holes, so being in front of every wall is not the test. Count crossings.",
        ),
    ] {
        marker.check("contains", 300, hint, |random, world| {
            let sectors = varied_map(random, world);
            let sector = if is_concave { LAWN } else { 1 + random.below(4) };
            let point = sectors[sector].walls[0].left + random.vec2(reach);
            case!(sector, point);
            same(&answer::contains(&sectors[sector], point), &(yours.contains)(&sectors[sector], point), 0.0)
        })?;
    }
    Ok(())
}

fn check_contains_level_with_a_corner(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "This point is level with a corner. Of the two walls that meet there, exactly one may count that end.";
    marker.check("contains", 100, hint, |random, world| {
        let lawn = &world.sectors[LAWN];
        let x = random.int(-20, 640) as f32 + 0.5;
        let corner = lawn.walls[random.below(lawn.walls.len())].left;
        let point = vec2(x, corner.y);
        let is_inside_above = answer::contains(lawn, point + vec2(0.0, 0.25));
        let is_inside_below = answer::contains(lawn, point - vec2(0.0, 0.25));
        if is_inside_above != is_inside_below {
            // The point is on a wall, so either result will do.
            return Ok(());
        }
        case!(point);
        same(&is_inside_above, &(yours.contains)(lawn, point), 0.0)
    })
}

fn check_find_sector(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Return the index of the sector that contains the point, or `None` if none does.";
    marker.check("find_sector", 200, hint, |random, world| {
        // The last term keeps the point off the walls.
        let point = vec2(320.0, 430.0) + random.vec2(450.0) + vec2(0.0003, 0.0003);
        case!(point);
        same(&answer::find_sector(&world.sectors, point), &(yours.find_sector)(&world.sectors, point), 0.0)
    })
}

fn check_intersect(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The ray meets the wall only if the left end is on its left and the right end on its right.";
    marker.check("intersect", 1000, hint, |random, _| {
        // Whole numbers make the arithmetic exact, and put some rays through ends.
        let eye = random.whole_vec2(-3, 4);
        let ray = random.whole_vec2(-2, 3);
        let left = random.whole_vec2(-8, 9);
        let right = random.whole_vec2(-8, 9);
        let facing = (left - eye).cross(right - eye);
        if facing == 0.0 || ray == Vec2::default() {
            return Ok(());
        }

        case!(eye, ray, left, right);
        let wall = Wall { left, right, next: None, texture: 0 };
        let expected = answer::intersect(eye, ray, &wall);
        let actual = (yours.intersect)(eye, ray, &wall);
        let verdict = same(&expected, &actual, 1e-3);
        if let (Some([expected_depth, _]), Some([actual_depth, _])) = (expected, actual) {
            let has_depth = is_close(&expected_depth, &actual_depth, 1e-3);
            return verdict
                .hint_if(has_depth, "`u` is wrong. It is a distance from the left end, and not a fraction of the wall.")
                .hint("The depth is wrong. The hit is at `eye + ray * depth`.");
        }
        let is_at_end = ray.cross(left - eye) == 0.0 || ray.cross(right - eye) == 0.0;
        verdict
            .hint_if(facing > 0.0, "The eye is behind this wall, or the wall is behind the eye. Neither is a hit.")
            .hint_if(is_at_end, "This ray goes through an end. The left end counts and the right one does not, so that no ray slips between two walls.")
    })
}

fn check_nearest_wall(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (farthest, hint) in [
        (0.0, "A concave sector can have several walls on one ray. Take the one of least depth."),
        (400.0, "Leave out the walls that are nearer than `beyond`. The ray has already passed those."),
    ] {
        marker.check("nearest_wall", 300, hint, |random, world| {
            let eye = vec2(320.0, 256.0) + random.vec2(300.0);
            let beyond = farthest * random.float(0.0, 1.0);
            let near_pillars = vec2(150.0, 340.0) + random.vec2(90.0);
            let ray = (near_pillars - eye) / 300.0;
            case!(eye, ray, beyond);
            let expected = answer::nearest_wall(&world.sectors[LAWN], eye, ray, beyond);
            let actual = (yours.nearest_wall)(&world.sectors[LAWN], eye, ray, beyond);
            same(&expected, &actual, 0.05)
        })?;
    }
    Ok(())
}

fn check_walk(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Follow the chapter's steps for one wall, and then go on from the sector behind it, with `beyond` at that wall's depth.";
    marker.check("walk", 600, hint, |random, world| {
        let sectors = varied_map(random, world);
        let height = 2 * (40 + random.below(40));
        let (start, camera) = any_viewpoint(random, &sectors);
        let view = view(&camera, 200, height);
        let x = random.below(200);
if grazes_a_corner(&sectors, &view, x) {
return Ok(());
}
        case!(camera, height, start, x);
        let expected = answer::walk(&sectors, &view, height, start, x);
        let actual = (yours.walk)(&sectors, &view, height, start, x);
        same_pieces(&expected, &actual, height)?;
        same_windows(&expected, &actual)
            .hint("The pieces are right, but `windows` is not. Add the depth and the rows that are left open at every wall, the last one too.")
    })
}

fn same_pieces(expected: &Column, actual: &Column, height: usize) -> Verdict {
    let outside = actual.pieces.iter().find(|(rows, _)| !rows.is_empty() && rows.end > height);
    require(outside.is_none(), "rows within the screen", || format!("{outside:?}"))
        .hint("Cut every edge to the window, which starts as all the screen's rows.")?;

    for y in 0..height {
        let shown = surfaces_in_row(actual, y);
        require(shown.len() == 1, format!("one piece in row {y}"), || format!("{shown:?}"))
            .hint_if(shown.is_empty(), "A row is in no piece. A wall gives a ceiling, a floor, and wall above and below what it leaves open.")
            .hint("A row is in two pieces. Cut each edge to what is left of the window, and narrow the window at every wall.")?;

        // Rounding may move an edge by one row.
        let rows_around = [y, y.saturating_sub(1), y + 1];
        let fits = rows_around.iter().any(|&row| is_close(&surfaces_in_row(expected, row), &shown, 0.05));
        require(fits, format!("row {y} shows {:?}", surfaces_in_row(expected, y)), || format!("{shown:?}"))
            .hint("A row shows the wrong surface. The ceiling, the floor and the darkness come from the sector in front, and the opening from the sector behind.")?;
    }
    Ok(())
}

fn surfaces_in_row(column: &Column, y: usize) -> Vec<Surface> {
    column.pieces.iter().filter(|(rows, _)| rows.contains(&y)).map(|&(_, surface)| surface).collect()
}

fn same_windows(expected: &Column, actual: &Column) -> Verdict {
    let is_closed = actual.windows.last().is_some_and(|(_, rows)| rows.is_empty());
    require(is_closed, "a last window with no rows", || format!("{:?}", actual.windows))?;
    same(&wide_windows(expected), &wide_windows(actual), 1.0)
}

/// The windows that are too wide for rounding to close.
fn wide_windows(column: &Column) -> Vec<&(f32, Range<usize>)> {
    column.windows.iter().filter(|(_, rows)| rows.len() > 2).collect()
}

fn check_draw_sectors(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Compare the pictures. Walls go to `draw_wall`, each row of a flat to `draw_flat`, and the sky is colour 154.";
    marker.check("draw_sectors", 4, hint, |random, world| {
        let world = World { sectors: varied_map(random, world), ..world.clone() };
        let screen = random.screen();
        let (_, camera) = any_viewpoint(random, &world.sectors);
        let Some(camera) = clear_of_corners(&world.sectors, camera, screen.width) else { return Ok(()) };
        let view = view(&camera, screen.width, screen.height);
        case!(camera, screen.width, screen.height);
        let mut expected = drawn_on(&screen, |screen| answer::draw(screen, &world, &camera));
        let mut actual = screen.clone();
        let columns = (yours.draw_sectors)(&mut actual, &world, &view);

        let not_once = actual.writes.iter().position(|&writes| writes != 1);
        require(not_once.is_none(), "every pixel is written once", || {
            format!("pixel number {not_once:?} is not")
        })?;
        same_picture(&expected, &actual, 0)?;
        same(&screen.width, &columns.len(), 0.0)
            .hint("Return one `Column` for each column of the screen. Week 6 needs them.")?;

        for (index, depth) in expected.depths.iter_mut().enumerate() {
            let ray = pixel_ray(&view, index % screen.width, index / screen.width);
            *depth = by_brute_force(&world.sectors, view.eye, ray);
        }
        same_picture(&expected, &actual, 0)
    })
}

fn check_draw_sectors_from_outside(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "If the eye is in no sector, draw nothing and return an empty list.";
    marker.check("draw_sectors", 1, hint, |random, world| {
        let eye = -random.scale();
        let camera = random.camera(eye, 0.0);
        case!(camera);
        let columns = (yours.draw_sectors)(&mut Screen::new(8, 8), world, &view(&camera, 8, 8));
        same(&0, &columns.len(), 0.0)
    })
}

/// The course's map, turned, moved, and with other heights and light. All its sky stays at one height.
fn varied_map(random: &mut Random, world: &World) -> Vec<Sector> {
    let (sin, cos) = random.angle().sin_cos();
    let shift = random.vec2(300.0);
    let moved = |Vec2 { x, y }| vec2(x * cos - y * sin, x * sin + y * cos) + shift;

    let mut sectors = world.sectors.clone();
    for sector in &mut sectors {
        sector.floor = random.float(-30.0, 30.0);
        sector.darkness = random.float(0.0, 10.0);
        if sector.ceiling_texture.is_some() {
            sector.ceiling = random.float(80.0, 170.0);
        }
        for wall in &mut sector.walls {
            wall.left = moved(wall.left);
            wall.right = moved(wall.right);
        }
    }
    sectors
}

/// A sector, and a level camera in it that looks roughly at the steps.
fn any_viewpoint(random: &mut Random, sectors: &[Sector]) -> (usize, Camera) {
    let steps = sectors[FIRST_STEP].walls[0].left;
    loop {
        let point = steps + random.vec2(500.0);
        if let Some(sector) = answer::find_sector(sectors, point) {
            let eye = point.with_z(random.float(35.0, 75.0));
            let to_steps = steps - point;
            let yaw = to_steps.y.atan2(to_steps.x) + random.float(-0.6, 0.6);
            return (sector, Camera { yaw, ..random.camera(eye, 0.0) });
        }
    }
}

/// The depth of the nearest of all the walls, floors and ceilings on a ray, with no use of portals.
fn by_brute_force(sectors: &[Sector], eye: Vec3, ray: Vec3) -> f32 {
    let mut nearest_solid = f32::INFINITY;
    let mut nearest_sky = f32::INFINITY;
    for sector in sectors {
        let flat_height = if ray.z < 0.0 { sector.floor } else { sector.ceiling };
        let depth = (flat_height - eye.z) / ray.z;
        if depth > 0.0 && answer::contains(sector, (eye + ray * depth).xy()) {
            if ray.z > 0.0 && sector.ceiling_texture.is_none() {
                nearest_sky = nearest_sky.min(depth);
            } else {
                nearest_solid = nearest_solid.min(depth);
            }
        }

        for wall in &sector.walls {
            let Some([depth, _]) = answer::intersect(eye.xy(), ray.xy(), wall) else { continue };
            let height = eye.z + ray.z * depth;
            let is_open = |sector: &Sector| (sector.floor..sector.ceiling).contains(&height);
            let is_open_behind = wall.next.is_some_and(|next| is_open(&sectors[next]));
            if is_open(sector) && !is_open_behind {
                nearest_solid = nearest_solid.min(depth);
            }
        }
    }
    if nearest_sky < nearest_solid { f32::INFINITY } else { nearest_solid }
}
