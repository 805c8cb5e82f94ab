//! Short ways to write outlines: rectangles, regular polygons and stairs. All become plain outlines here.

use glam::DVec2;
use toml::Spanned;

use super::format::{
    Number, Outline, OutlineCorner, PolygonKey, RectangleKey, RoomTable, SceneFile, StairsKey,
};
use super::heights::corners;
use super::layers::MAX_CORNERS;
use super::source::SceneText;
use crate::load::Error;

const MAX_SIDES: usize = 256;
const MAX_STEPS: usize = 256;

/// Gives an outline to each table that has a `rectangle` or a `polygon`. `corner_count` counts the corners that have
/// been made for the whole scene.
pub fn add_outlines(source: &SceneText, file: &mut SceneFile, corner_count: &mut usize) -> Result<(), Error> {
    let rooms = file.room.iter_mut().map(|room| (&mut room.outline, &room.rectangle, &room.polygon));
    let pillars =
        file.pillar.iter_mut().map(|pillar| (&mut pillar.outline, &pillar.rectangle, &pillar.polygon));
    let slabs = file.slab.iter_mut().map(|slab| (&mut slab.outline, &slab.rectangle, &slab.polygon));
    for (outline, rectangle, polygon) in rooms.chain(pillars).chain(slabs) {
        if let Some(key) = rectangle {
            *outline = of_rectangle(source, key)?;
        } else if let Some(key) = polygon {
            *outline = of_polygon(source, key)?;
        }
        *corner_count += outline.get_ref().len().max(1);
        check_corner_count(source, outline, *corner_count)?;
    }
    Ok(())
}

/// A few words can ask for many corners, so this limit is checked as they are made.
fn check_corner_count(source: &SceneText, outline: &Outline, count: usize) -> Result<(), Error> {
    if count > MAX_CORNERS {
        return source.reject(outline, format!("the scene is past the limit of {MAX_CORNERS} corners"));
    }
    Ok(())
}

/// The corner that is nearest to a point. A message about it points at `key`.
pub fn corner_at<T>(
    source: &SceneText,
    key: &Spanned<T>,
    point: DVec2,
) -> Result<Spanned<OutlineCorner>, Error> {
    match OutlineCorner::try_from(vec![Number(point.x as f32), Number(point.y as f32)]) {
        Ok(corner) => Ok(Spanned::new(key.span(), corner)),
        Err(cause) => source.reject(key, cause),
    }
}

fn outline_through<T>(source: &SceneText, key: &Spanned<T>, points: &[DVec2]) -> Result<Outline, Error> {
    let mut corners = Vec::new();
    for &point in points {
        corners.push(corner_at(source, key, point)?);
    }
    Ok(Spanned::new(key.span(), corners))
}

fn of_rectangle(source: &SceneText, key: &RectangleKey) -> Result<Outline, Error> {
    let [first, opposite] = key.get_ref().each_ref().map(|corner| corner.get_ref().0.to_dvec2());
    if first.x == opposite.x || first.y == opposite.y {
        return source
            .reject(key, "a rectangle is two opposite corners, so they must differ in both x and y");
    }
    outline_through(source, key, &[first, first.with_x(opposite.x), opposite, first.with_y(opposite.y)])
}

/// The radius is measured to the middles of the sides, and one side faces the direction `yaw`. So a corridor can meet
/// that side at round coordinates.
fn of_polygon(source: &SceneText, key: &Spanned<PolygonKey>) -> Result<Outline, Error> {
    let PolygonKey { at, radius, sides, yaw } = key.get_ref();
    let side_count = *sides.get_ref();
    if !(3..=MAX_SIDES).contains(&side_count) {
        return source.reject(sides, format!("this must be from 3 to {MAX_SIDES}"));
    }
    let side_angle = std::f64::consts::TAU / side_count as f64;
    let corner_distance = f64::from(source.within(radius, 1.0, 32_767.0)?) / (side_angle / 2.0).cos();

    let mut points = Vec::new();
    for side in 0..side_count {
        let angle = f64::from(yaw.0).to_radians() + (side as f64 + 0.5) * side_angle;
        points.push(at.0.to_dvec2() + DVec2::from_angle(angle) * corner_distance);
    }
    outline_through(source, key, &points)
}

/// Replaces each room that has `stairs` with a room for each step.
pub fn cut_stairs(source: &SceneText, file: &mut SceneFile) -> Result<(), Error> {
    let mut step_count = 0;
    for room in std::mem::take(&mut file.room) {
        let Some(key) = &room.stairs else {
            file.room.push(room);
            continue;
        };
        let steps = steps_of(source, &room, key)?;
        step_count += steps.len();
        check_corner_count(source, &room.outline, 4 * step_count)?;
        file.room.extend(steps);
    }
    Ok(())
}

fn steps_of(source: &SceneText, room: &RoomTable, key: &Spanned<StairsKey>) -> Result<Vec<RoomTable>, Error> {
    let StairsKey { steps, rise, towards } = key.get_ref();
    let step_count = *steps.get_ref();
    if !(1..=MAX_STEPS).contains(&step_count) {
        return source.reject(steps, format!("this must be from 1 to {MAX_STEPS}"));
    }
    let rise = f64::from(source.within(rise, -1000.0, 1000.0)?);
    let moves_on_plan =
        room.spin.is_some() || room.swing.is_some() || room.slide.is_some() || room.pivot.is_some();
    if room.door || room.lift.is_some() || moves_on_plan {
        return source.reject(key, "stairs cannot move by themselves: put them inside a room that moves");
    }
    let mut points: Vec<DVec2> = corners(&room.outline).collect();
    if points.len() != 4 {
        return source.reject(key, "stairs need a `rectangle`, or an `outline` of four points");
    }

    // The stairs start at the edge whose middle is furthest back.
    let progress = |edge: usize| points[edge].midpoint(points[(edge + 1) % 4]).dot(towards.0);
    let first_edge =
        (0..4).min_by(|&first, &second| progress(first).total_cmp(&progress(second))).unwrap_or(0);
    points.rotate_left(first_edge);
    let edge_of_step = |step: usize| {
        let share = step as f64 / step_count as f64;
        [points[0].lerp(points[3], share), points[1].lerp(points[2], share)]
    };

    let mut rooms = Vec::new();
    for step in 0..step_count {
        let front = edge_of_step(step);
        let back = edge_of_step(step + 1);
        rooms.push(RoomTable {
            outline: outline_through(source, &room.outline, &[front[0], front[1], back[1], back[0]])?,
            step_rise: rise * (step + 1) as f64,
            name: if step == 0 { room.name.clone() } else { None },
            ..room.clone()
        });
    }
    Ok(rooms)
}
