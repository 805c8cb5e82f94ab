//! The figures of weeks 1, 7, 8, 9 and 11. Each shows one small function at work.

use finesine::math::inv_sqrt_with;
use finesine::xray;
use finesine::{Camera, Canvas, Frame, Volume};
use glam::{IVec2, Vec2, Vec3};

use super::plan::{Plan, column_end, to_view};
use super::worlds::HILL_SIDE;
use super::{
    BLUE, DIM, Drawing, GREEN, GREY, HEIGHT, RED, WHITE, WIDTH, YELLOW, dot, outline, positions, rectangle,
};

/// The side of an enlarged pixel.
const BIG: i32 = 16;
const COLUMNS: usize = WIDTH / BIG as usize;

/// Fills each enlarged pixel with the colour that `colour_of` gives for its column and row.
fn big_pixels(canvas: &mut Canvas, mut colour_of: impl FnMut(IVec2) -> u32) {
    for corner in positions().map(IVec2::from).filter(|corner| corner % BIG == IVec2::ZERO) {
        canvas.fill(corner.into(), [BIG - 1; 2], colour_of(corner / BIG));
    }
}

pub fn line(drawing: &mut Drawing) -> String {
    let [from, to] = [0, 1].map(|end| (drawing.handles[end] / BIG as f32).floor());
    let mut small = Frame::new(COLUMNS, HEIGHT / BIG as usize).expect("that is a valid size");
    small.canvas().line(from.into(), to.into(), 1, BLUE);
    small.canvas().fill(from.as_ivec2().into(), [1, 1], BLUE);
    let mut canvas = drawing.left.canvas();
    big_pixels(&mut canvas, |at| small.pixels()[at.y as usize * COLUMNS + at.x as usize].max(DIM));
    outline(&mut canvas, &[from, to].map(|end| (end + 0.5) * BIG as f32), WHITE);

    let yard = drawing.scene.sector_named("yard").expect("the scene has it");
    let mut sector = drawing.scene.sector(yard);
    sector.light = drawing.sliders[0] as u8;
    drawing.scene.set_sector(yard, sector);
    drawing.render(&Camera::new([400.0, 60.0, 41.0], 135.0));
    let colours = std::collections::BTreeSet::from_iter(drawing.right.pixels()).len();
    let (pixels, span) = (small.pixels().iter().filter(|&&pixel| pixel == BLUE).count(), (to - from).abs());
    format!(
        "The line goes {} across and {} up or down, so it has {pixels} pixel{}. \
         At light {}, the picture uses {colours} of the palette's 256 colours.",
        span.x,
        span.y,
        if pixels == 1 { "" } else { "s" },
        sector.light
    )
}

pub fn triangles(drawing: &mut Drawing) -> String {
    // Corners snap to half of an enlarged pixel, so that centres often lie exactly on an edge.
    let half = BIG as f32 / 2.0;
    let [a, b, c, d] = [0, 1, 2, 3].map(|corner| (drawing.handles[corner] / half).round() * half);
    let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a);
    // The engine's corners run counter-clockwise.
    let covers = |[a, b, c]: [Vec2; 3], point: Vec2| {
        let corners = if area([a, b, c]) < 0.0 { [a, b, c] } else { [a, c, b] };
        xray::covers(corners.map(|corner| corner.as_i64vec2().into()), point.as_i64vec2().into())
    };
    let (both, mut counts, mut on_edge) = ([[a, b, c], [d, b, c]], [0; 4], Vec::new());
    let mut canvas = drawing.left.canvas();
    big_pixels(&mut canvas, |at| {
        let centre = (at * BIG).as_vec2() + half;
        let covered = usize::from(covers(both[0], centre)) + 2 * usize::from(covers(both[1], centre));
        counts[covered] += 1;
        on_edge.extend((area([b, c, centre]) == 0.0 && covered > 0).then_some(centre));
        [DIM, 0x38_70_b0, 0xb0_78_30, RED][covered]
    });
    both.iter().for_each(|corners| outline(&mut canvas, corners, WHITE));
    on_edge.iter().for_each(|&centre| dot(&mut canvas, centre, YELLOW));

    for at in positions() {
        let point = IVec2::from(at).as_vec2();
        for [a, b, c] in both.into_iter().filter(|&corners| covers(corners, point)) {
            let weights =
                [[point, b, c], [a, point, c], [a, b, point]].map(|part| area(part) / area([a, b, c]));
            let [red, green, blue] = weights.map(|weight| (weight * 255.0) as u8);
            drawing.right.canvas().fill(at, [1, 1], u32::from_be_bytes([0, red, green, blue]));
        }
    }
    let [_, first, second, twice] = counts;
    format!(
        "Pixels covered by ABC alone: {first}. By DBC alone: {second}. By both: {twice}. \
         Centres exactly on the shared edge, marked in yellow: {}.",
        on_edge.len()
    )
}

pub fn quad(drawing: &mut Drawing) -> String {
    let (plan, camera) = (Plan { centre: Vec2::new(0.0, 100.0), scale: 1.0 }, Camera::new([0.0; 3], 90.0));
    let [left, right] = [0, 1].map(|end| plan.to_world(drawing.handles[end]));
    let id = drawing.scene.props().next().expect("the scene has the quad");
    drawing.scene.edit_prop(id, |prop| {
        (prop.position, prop.yaw) = (left.extend(0.0).into(), (right - left).to_angle().to_degrees());
        prop.scale = [left.distance(right), 1.0, 40.0];
    });
    let is_correct = drawing.sliders[0] == 1;
    let textures = if is_correct { "perspective" } else { "affine" };
    drawing.renderer.switches_mut().set("textures", textures).expect("that is a switch");
    drawing.render(&camera);
    let (mut canvas, eye) = (drawing.left.canvas(), plan.to_panel(Vec2::ZERO));
    for x in [0, WIDTH - 1] {
        canvas.line(eye.into(), plan.to_panel(column_end(drawing.scene, &camera, x)).into(), 1, BLUE);
    }
    dot(&mut canvas, eye, WHITE);
    canvas.line(drawing.handles[0].into(), drawing.handles[1].into(), 3, RED);
    let [near, far] = [left, right].map(|end| to_view(&camera, end)[1]);
    let how = if is_correct {
        "Each pixel divides by its depth, so the checks shrink with distance."
    } else {
        "The texture is interpolated evenly over the screen, so it bends at the diagonal unless those depths are equal."
    };
    format!("The ends of the quad are at depths {near:.0} and {far:.0}. {how}")
}

/// Draws a lit ball. Its normals grow from length 1 at the top to 2 at the bottom, and `inv_sqrt` normalises them.
fn draw_ball(canvas: &mut Canvas, inv_sqrt: impl Fn(f32) -> f32) {
    const RADIUS: f32 = 100.0;
    let [width, height] = canvas.size();
    let middle = Vec2::new(width as f32, height as f32) / 2.0;
    let to_light = Vec3::new(-0.4, -0.5, 0.75).normalize();
    canvas.fill([0, 0], [width, height], 0);
    for y in 0..height {
        for x in 0..width {
            let offset = (Vec2::new(x as f32, y as f32) - middle) / RADIUS;
            if offset.length_squared() >= 1.0 {
                continue;
            }
            let length = 1.5 + offset.y / 2.0;
            let normal = offset.extend((1.0 - offset.length_squared()).sqrt()) * length;
            let unit_normal = normal * inv_sqrt(normal.length_squared());
            let brightness = 0.1 + 0.75 * unit_normal.dot(to_light).max(0.0);
            let grey = (brightness * 255.0) as u8;
            canvas.fill([x, y], [1, 1], u32::from_be_bytes([0, grey, grey, grey]));
        }
    }
}

pub fn magic_constant(drawing: &mut Drawing) -> String {
    let [magic, steps] = [0, 1].map(|slider| drawing.sliders[slider] as u32);
    let inv_sqrt = |x: f32| inv_sqrt_with(x, magic, steps);
    draw_ball(&mut drawing.right.canvas(), inv_sqrt);

    const LEFT: f32 = 60.0;
    // The chart covers this many percent each way. Newton's steps make the error far smaller.
    let range = [20.0, 2.0, 0.02][steps as usize];
    let to_panel = |x: f32, percent: f32| [LEFT + (x - 1.0) * 92.0, 116.0 - percent / range * 100.0];
    let mut canvas = drawing.left.canvas();
    for percent in [-range, -range / 2.0, 0.0, range / 2.0, range] {
        let start = to_panel(1.0, percent);
        canvas.line(start, to_panel(4.0, percent), 1, if percent == 0.0 { GREY } else { DIM });
        canvas.text(&format!("{percent:5}%"), [4, start[1] as i32 - 4], 1, GREY);
    }
    for x in [1.0, 2.0, 3.0, 4.0] {
        canvas.text(&format!("x={x}"), [to_panel(x, 0.0)[0] as i32 - 12, 234], 1, GREY);
    }
    let inputs = (0..=3000_u16).map(|step| 1.0 + f32::from(step) / 1000.0);
    let errors = Vec::from_iter(inputs.map(|x| (x, 100.0 * (inv_sqrt(x) * x.sqrt() - 1.0))));
    for &(x, percent) in &errors {
        canvas.fill(to_panel(x, percent).map(|at| at as i32), [2, 2], YELLOW);
    }
    let worst = errors.iter().map(|error| error.1.abs()).fold(0.0, f32::max);
    let after = ["before Newton's step", "after one step", "after two steps"][steps as usize];
    format!("With {magic:#x}, {after}, the largest error is {worst:.4}%.")
}

/// A square of the hill's slice, which stands for a cube of its octree: the lowest corner and the side, in cells.
type Square = (IVec2, i32);

/// The voxel that fills a square, or `None` if it holds more than one kind.
fn uniform(volume: &Volume, (corner, side): Square) -> Option<u8> {
    let at =
        |index: i32| volume.get([corner.x + index % side, 0, corner.y + index / side].map(|at| at as u32));
    (1..side * side).all(|index| at(index) == at(0)).then(|| at(0))
}

/// A square's four children, starting with the one that is nearest to `origin`.
fn near_to_far((corner, side): Square, origin: Vec2) -> [Square; 4] {
    let nearest = origin.cmpge((corner + side / 2).as_vec2()).bitmask() as i32;
    [0, 1, 2, 3]
        .map(|rank| rank ^ nearest)
        .map(|child| (corner + IVec2::new(child & 1, child >> 1) * side / 2, side / 2))
}

pub fn octree_ray(drawing: &mut Drawing) -> String {
    let (plan, root) = (Plan { centre: Vec2::splat(16.0), scale: 7.5 }, (IVec2::ZERO, HILL_SIDE as i32));
    let [origin, towards] = [0, 1].map(|end| plan.to_world(drawing.handles[end]));
    let direction = (towards - origin).try_normalize().unwrap_or(Vec2::X);
    let in_space = |point: Vec2, y: f32| Vec3::new(point.x, y, point.y);
    let mut camera = Camera::new(in_space(origin, 16.0).into(), if direction.x < 0.0 { 180.0 } else { 0.0 });
    camera.pitch = direction.y.asin().to_degrees();
    drawing.render(&camera);
    dot(&mut drawing.right.canvas(), Vec2::new(WIDTH as f32, HEIGHT as f32) / 2.0, YELLOW);

    let prop = drawing.scene.prop(drawing.scene.props().next().expect("the scene has the hill"));
    let volume = drawing.scene.model(prop.model).volume().expect("the hill is made of voxels");
    let on_panel = |(corner, side): Square| {
        [corner + IVec2::Y * side, corner + IVec2::X * side].map(|at| plan.to_panel(at.as_vec2()).round())
    };
    let (mut canvas, mut stack) = (drawing.left.canvas(), vec![root]);
    while let Some(square) = stack.pop() {
        let Some(number) = uniform(volume, square) else {
            stack.extend(near_to_far(square, origin));
            continue;
        };
        let ([low, high], [red, green, blue]) =
            (on_panel(square), volume.colour(number).map(|part| part / 2));
        if number > 0 {
            canvas.fill(
                low.as_ivec2().into(),
                (high - low).as_ivec2().into(),
                u32::from_be_bytes([0, red, green, blue]),
            );
        }
        rectangle(&mut canvas, low, high, DIM);
    }

    let (mut tests, mut length, mut outcome) = (0, 100.0, "The ray starts at the root.".to_owned());
    stack.push(root);
    while let Some(square @ (corner, side)) = stack.pop().filter(|_| tests < drawing.sliders[0]) {
        let content = uniform(volume, square);
        if content == Some(0) {
            continue;
        }
        let [low, high] = [in_space(corner.as_vec2(), -1.0), in_space((corner + side).as_vec2(), 1.0)];
        let entry = xray::ray_aabb(
            low.into(),
            high.into(),
            in_space(origin, 0.0).into(),
            in_space(direction, 0.0).recip().into(),
        );
        let (colour, verb) = match (entry, content) {
            (None, _) => (RED, "misses it, and so skips all that is in it"),
            (Some(_), None) => (GREEN, "enters it, and goes on to its children"),
            (Some(_), Some(_)) => (YELLOW, "hits it, and it is solid, so the search ends"),
        };
        let [low, high] = on_panel(square);
        rectangle(&mut canvas, low, high, colour);
        tests += 1;
        outcome = format!("Test {tests} is of a cube of side {side}. The ray {verb}.");
        match (entry, content) {
            (None, _) => {}
            (Some(_), None) => stack.extend(near_to_far(square, origin).into_iter().rev()),
            (Some(distance), Some(_)) => (length, stack) = (distance, Vec::new()),
        }
    }
    canvas.line(plan.to_panel(origin).into(), plan.to_panel(origin + direction * length).into(), 1, WHITE);
    outcome
}
