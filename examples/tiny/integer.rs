//! `portals.rs` as 1993 had it: 320 by 200 pixels, 256 colours, and no floating point at all.
//!
//! Many PCs then had no floating-point unit. So lengths are fixed-point numbers, sines come from a table, and
//! a wall is measured by angles, with no square root. The price is that walls wobble a little as you move.
//!
//! Build it with `rustc -O integer.rs`. Then `./integer out.ppm` draws a picture, and `./integer out.ppm 60`
//! draws a flight of 60 frames. Only the last part needs `std`, and `examples/486` boots the rest on a bare PC.

pub const WIDTH: i32 = 320;
pub const HEIGHT: i32 = 200;
/// The distance from the eye to the screen, in pixels. Half the width gives a field of view of 90 degrees.
const FOCAL: i32 = WIDTH / 2;
const HORIZON: i32 = HEIGHT / 2;

/// A run of rows in one column of the screen.
type Rows = core::ops::Range<i32>;

// ---- Fixed point and angles ----

/// A number in Q16.16, which is an integer that counts 65,536ths.
pub type Fixed = i32;
/// A direction, counter-clockwise from east. A full turn is 2³², so angles wrap round as the integer does.
pub type Angle = u32;
const QUARTER_TURN: Angle = 1 << 30;
const HALF_TURN: Angle = 1 << 31;

const fn fixed(whole: i32) -> Fixed {
    whole << 16
}

/// The whole number at or below a fixed-point one.
const fn floor(number: Fixed) -> i32 {
    number >> 16
}

pub fn mul(a: Fixed, b: Fixed) -> Fixed {
    // The product has 32 bits of fraction, and 16 must go.
    let product = a as i64 * b as i64;
    (product >> 16) as Fixed
}

/// Divides two numbers that are not negative. A quotient that is too large becomes the largest number.
pub fn div(a: Fixed, b: Fixed) -> Fixed {
    let quotient = ((a as u64) << 16) / b.max(1) as u64;
    quotient.min(Fixed::MAX as u64) as Fixed
}

/// The sines of 8,192 fine angles. The compiler works them out by turning a Q2.30 vector in small steps.
static FINE_SINE: [Fixed; 8192] = {
    // One fine angle is 2π / 8,192 radians, which is this in Q2.30.
    const STEP: i64 = 823_550;
    let mut table = [0; 8192];
    let mut cos: i64 = 1 << 30;
    let mut sin: i64 = 0;
    let mut index = 1;
    while index < table.len() {
        cos -= (sin * STEP) >> 30;
        sin += (cos * STEP) >> 30;
        table[index] = (sin >> 14) as Fixed;
        index += 1;
    }
    table
};

/// The angles of the slopes from 0 to 1, in 2,048 steps. A step at slope s adds `FIRST_STEP / (1 + s²)`.
static ARCTANGENT: [Angle; 2049] = {
    // This is 1 / 2,048 radians as an `Angle`.
    const FIRST_STEP: u64 = 333_772;
    // The slope counts 4,096ths, so its square counts parts of this.
    const ONE: u64 = 4096 * 4096;
    let mut table = [0; 2049];
    let mut index = 1;
    while index < table.len() {
        let slope_at_middle = 2 * index as u64 - 1;
        let step = FIRST_STEP * ONE / (ONE + slope_at_middle * slope_at_middle);
        table[index] = table[index - 1] + step as Angle;
        index += 1;
    }
    table
};

/// The sine of the nearest fine angle, which is an angle's top 13 bits after rounding.
fn fine_sine(angle: Angle) -> Fixed {
    const HALF_A_FINE_ANGLE: Angle = 1 << 18;
    let fine_angle = angle.wrapping_add(HALF_A_FINE_ANGLE) >> 19;
    FINE_SINE[fine_angle as usize]
}

fn fine_cosine(angle: Angle) -> Fixed {
    fine_sine(angle.wrapping_add(QUARTER_TURN))
}

pub fn sin_cos(angle: Angle) -> [Fixed; 2] {
    [fine_sine(angle), fine_cosine(angle)]
}

/// The direction of a vector. The table covers an eighth of a turn, and mirror images give the rest.
fn point_to_angle([x, y]: [Fixed; 2]) -> Angle {
    let longer = x.abs().max(y.abs());
    let shorter = x.abs().min(y.abs());
    let slope = div(shorter, longer);
    // The slope has 16 bits of fraction, and is rounded to the table's 11.
    let mut angle = ARCTANGENT[(slope as usize + 16) >> 5];
    if y.abs() > x.abs() {
        angle = QUARTER_TURN - angle;
    }
    if x < 0 {
        angle = HALF_TURN - angle;
    }
    if y < 0 {
        angle = angle.wrapping_neg();
    }
    angle
}

/// The length of a vector, by the method of Doom's `R_PointToDist`: its longer side over the cosine.
pub fn point_to_dist([x, y]: [Fixed; 2]) -> Fixed {
    let longer = x.abs().max(y.abs());
    let shorter = x.abs().min(y.abs());
    let angle = point_to_angle([longer, shorter]);
    div(longer, fine_cosine(angle))
}

// ---- The map ----

/// A part of the map with one floor and one ceiling.
pub struct Sector {
    /// The corners, in clockwise order. The shape may be concave.
    pub outline: &'static [[i32; 2]],
    /// The sector that this one lies inside. Every edge of the outline is a portal between the two.
    pub parent: usize,
    pub floor: i32,
    pub ceiling: i32,
    pub texture: Texture,
}

/// The outline of a rectangle that has its centre at `(x, y)`.
const fn rectangle(x: i32, y: i32, half_width: i32, half_length: i32) -> [[i32; 2]; 4] {
    let west = x - half_width;
    let east = x + half_width;
    let south = y - half_length;
    let north = y + half_length;
    [[west, north], [east, north], [east, south], [west, south]]
}

/// A ceiling at this height is the sky.
pub const OPEN: i32 = 176;
const SHORE: [[i32; 2]; 8] =
    [[-260, 250], [300, 250], [300, -230], [-20, -230], [-150, -150], [-150, -480], [-230, -480], [-330, 0]];
const GARDEN_WALL: [[i32; 2]; 6] = [[60, 220], [270, 220], [270, -200], [250, -200], [250, 200], [60, 200]];
/// A pillar is a sector whose floor meets its ceiling.
const PILLAR: Sector = Sector { outline: &[], parent: 5, floor: 144, ceiling: 144, texture: MARBLE };

/// The map is a temple on an island. Sector 0 is the endless sea. X is east, Y is north and Z is up.
pub const SECTORS: [Sector; 12] = [
    Sector { outline: &[], parent: 0, floor: -28, ceiling: OPEN, texture: WATER },
    Sector { outline: &SHORE, parent: 0, floor: 0, ceiling: OPEN, texture: GRASS },
    Sector { outline: &GARDEN_WALL, parent: 1, floor: 32, ceiling: OPEN, texture: BRICK },
    Sector { outline: &rectangle(0, 0, 164, 124), parent: 1, floor: 8, ceiling: OPEN, texture: STONE },
    Sector { outline: &rectangle(0, 0, 144, 104), parent: 3, floor: 16, ceiling: OPEN, texture: STONE },
    Sector { outline: &rectangle(0, 0, 124, 84), parent: 4, floor: 24, ceiling: 144, texture: STONE },
    Sector { outline: &rectangle(-104, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(0, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(104, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(-104, 64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(0, 64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(104, 64, 10, 10), ..PILLAR },
];

/// The outlines have this many edges in all.
const EDGES: usize = 50;

// ---- Walls and rays ----

/// One end of a wall, as seen from the eye.
#[derive(Clone, Copy, Default)]
struct End {
    angle: Angle,
    distance: Fixed,
}

/// The side of a portal that faces the eye.
#[derive(Clone, Copy, Default)]
struct Wall {
    /// The sector in front of the wall.
    sector: usize,
    /// The sector behind the wall.
    next: usize,
    left: End,
    right: End,
    /// The direction of the perpendicular from the eye to the wall's line.
    normal: Angle,
}

impl Wall {
    /// Measures a wall from its two ends, which are relative to the eye.
    fn new(left: [Fixed; 2], right: [Fixed; 2], sector: usize, next: usize) -> Self {
        Self {
            sector,
            next,
            left: End { angle: point_to_angle(left), distance: point_to_dist(left) },
            right: End { angle: point_to_angle(right), distance: point_to_dist(right) },
            normal: point_to_angle([left[1] - right[1], right[0] - left[0]]),
        }
    }

    /// Whether a direction from the eye lies between the wall's two ends.
    fn spans(&self, angle: Angle) -> bool {
        self.left.angle.wrapping_sub(angle) < self.left.angle.wrapping_sub(self.right.angle)
    }
}

/// Measures every edge of the map from the eye. This happens once a frame, so the columns can share it.
fn set_up_walls(eye: [Fixed; 3]) -> [Wall; EDGES] {
    let from_eye = |[x, y]: [i32; 2]| [fixed(x) - eye[0], fixed(y) - eye[1]];
    let mut walls = [Wall::default(); EDGES];
    let mut count = 0;
    for (index, sector) in SECTORS.iter().enumerate() {
        let outline = sector.outline;
        for corner in 0..outline.len() {
            let start = from_eye(outline[corner]);
            let end = from_eye(outline[(corner + 1) % outline.len()]);
            // Seen from its front, a wall takes less than half a turn from its right end to its left end.
            let is_seen_from_inside = point_to_angle(start).wrapping_sub(point_to_angle(end)) < HALF_TURN;
            walls[count] = if is_seen_from_inside {
                Wall::new(start, end, index, sector.parent)
            } else {
                Wall::new(end, start, sector.parent, index)
            };
            count += 1;
        }
    }
    walls
}

/// Where a ray meets a wall.
struct Hit<'a> {
    wall: &'a Wall,
    /// The true distance from the eye, which is more than the depth.
    distance: Fixed,
    /// The distance from the wall's left end.
    u: Fixed,
}

/// Finds where a ray from the eye meets a wall.
fn intersect(ray: Angle, wall: &Wall) -> Option<Hit<'_>> {
    if !wall.spans(ray) {
        return None;
    }
    // The perpendicular is a side of two right triangles. One ends at the left end, and one on the ray.
    let [sin_left, cos_left] = sin_cos(wall.left.angle.wrapping_sub(wall.normal));
    let [sin_ray, cos_ray] = sin_cos(ray.wrapping_sub(wall.normal));
    let perpendicular = mul(wall.left.distance, cos_left.max(0));

    // The tables are too coarse for a wall seen edge-on, so the distance is kept to what is possible.
    let nearer_end = wall.left.distance.min(wall.right.distance);
    let farther_end = wall.left.distance.max(wall.right.distance);
    let least = if wall.spans(wall.normal) { 0 } else { nearer_end };
    let distance = div(perpendicular, cos_ray).clamp(least, farther_end);

    let u = mul(wall.left.distance, sin_left) - mul(distance, sin_ray);
    Some(Hit { wall, distance, u })
}

/// The nearest wall on a ray that is farther than `beyond`. It belongs to the sector, if one is given.
fn nearest_wall(walls: &[Wall], sector: Option<usize>, ray: Angle, beyond: Fixed) -> Option<Hit<'_>> {
    let mut nearest: Option<Hit> = None;
    for wall in walls {
        if sector.is_some_and(|sector| sector != wall.sector) {
            continue;
        }
        let Some(hit) = intersect(ray, wall) else { continue };
        let is_nearest = nearest.as_ref().is_none_or(|nearest| hit.distance < nearest.distance);
        if hit.distance > beyond && is_nearest {
            nearest = Some(hit);
        }
    }
    nearest
}

// ---- Drawing ----

/// Draws a frame by calling `set(x, y, colour, depth)`. The eye must be within 4,000 units of the island.
pub fn render(eye: [Fixed; 3], yaw: Angle, mut set: impl FnMut(i32, i32, u8, Fixed)) {
    let walls = set_up_walls(eye);
    let [sin, cos] = sin_cos(yaw);
    let east_to_tree = fixed(TREE[0]) - eye[0];
    let north_to_tree = fixed(TREE[1]) - eye[1];
    let sprite = Sprite {
        across: mul(east_to_tree, sin) - mul(north_to_tree, cos),
        depth: mul(east_to_tree, cos) + mul(north_to_tree, sin),
    };

    for x in 0..WIDTH {
        // Counting half pixels reaches the column's centre with whole numbers.
        let offset = fixed(2 * x + 1 - WIDTH) / (2 * FOCAL);
        let ray = [cos + mul(sin, offset), sin - mul(cos, offset)];
        let angle = point_to_angle(ray);
        let depth_per_distance = fine_cosine(angle.wrapping_sub(yaw));
        let set_pixel = |y, pixel: Pixel| set(x, y, pixel.colour, pixel.depth);
        let mut column = Column { eye, offset, ray, angle, depth_per_distance, set_pixel };
        let sprite_window = column.walk(&walls, sprite.depth);
        column.draw_sprite(&sprite, sprite_window);
    }
}

/// What the screen shows at one place.
struct Pixel {
    /// The colour's number in the palette.
    colour: u8,
    /// The distance along the camera's forward axis.
    depth: Fixed,
}

/// The place of a sprite, as seen from the eye. A sprite faces the screen, so all of it has one depth.
struct Sprite {
    /// The distance of its middle to the right of the camera's forward axis.
    across: Fixed,
    depth: Fixed,
}

/// One column of the screen, while it is drawn.
struct Column<SetPixel> {
    eye: [Fixed; 3],
    /// How far the ray goes to the right for each unit of depth.
    offset: Fixed,
    /// The ray on the plan. It is scaled so that `eye + ray * depth` has that depth.
    ray: [Fixed; 2],
    /// The direction of the ray.
    angle: Angle,
    /// The cosine of the angle between the ray and the camera's forward axis.
    depth_per_distance: Fixed,
    /// The function that takes a row and its pixel.
    set_pixel: SetPixel,
}

impl<SetPixel: FnMut(i32, Pixel)> Column<SetPixel> {
    /// Follows the ray through the portals, and draws all that it meets. Returns the rows that were still
    /// open at the sprite's depth.
    fn walk(&mut self, walls: &[Wall], sprite_depth: Fixed) -> Rows {
        // The ray starts in whichever sector owns the first wall on it, even a wall at a distance of 0.
        let mut sector = None;
        let mut distance_reached = -1;
        let mut window = 0..HEIGHT;
        let mut sprite_window = 0..HEIGHT;
        while !window.is_empty() {
            let Some(hit) = nearest_wall(walls, sector, self.angle, distance_reached) else {
                // Past the last wall is the sea. It reaches the horizon, where the scale is 0.
                self.draw_ceiling_and_floor(window, &SECTORS[0], 0);
                break;
            };
            let depth = mul(hit.distance, self.depth_per_distance);
            let scale = scale_at(depth);

            // The ceiling and the floor in front of the wall take rows from the two ends of the window.
            let rest = self.draw_ceiling_and_floor(window, &SECTORS[hit.wall.sector], scale);

            // The wall takes the rest, except what the sector behind it leaves open.
            let back = &SECTORS[hit.wall.next];
            let top = self.cut(back.ceiling, scale, rest.clone());
            let bottom = self.cut(back.floor, scale, top..rest.end);
            self.draw_wall(rest.start..top, &hit, depth);
            self.draw_wall(bottom..rest.end, &hit, depth);
            window = top..bottom;

            if depth < sprite_depth {
                sprite_window = window.clone();
            }
            sector = Some(hit.wall.next);
            distance_reached = hit.distance;
        }
        sprite_window
    }

    /// The first row whose centre is below a height, kept within a window. `scale` is in pixels per unit.
    fn cut(&self, height: i32, scale: Fixed, window: Rows) -> i32 {
        // The product is a number of rows in Q32.32, and adding a half rounds it.
        let rise = (fixed(height) - self.eye[2]) as i64 * scale as i64;
        let rows_above_horizon = ((rise + (1 << 31)) >> 32) as i32;
        (HORIZON - rows_above_horizon).clamp(window.start, window.end)
    }

    /// The height of the ray through the centre of row `y`, at a depth.
    fn height_at(&self, y: i32, depth: Fixed) -> Fixed {
        self.eye[2] + depth / (2 * FOCAL) * half_rows_above_horizon(y)
    }

    /// Draws a sector's ceiling and floor as far as a wall that has this scale. Returns the rows between them.
    fn draw_ceiling_and_floor(&mut self, window: Rows, sector: &Sector, scale: Fixed) -> Rows {
        let top = self.cut(sector.ceiling, scale, window.clone());
        let bottom = self.cut(sector.floor, scale, top..window.end);
        if sector.ceiling == OPEN {
            self.draw_sky(window.start..top);
        } else {
            self.draw_flat(window.start..top, sector, sector.ceiling);
        }
        self.draw_flat(bottom..window.end, sector, sector.floor);
        top..bottom
    }

    fn draw_wall(&mut self, rows: Rows, hit: &Hit, depth: Fixed) {
        // A wall has the texture of the inner sector, which comes later in the list than its parent.
        let inner = &SECTORS[hit.wall.sector.max(hit.wall.next)];
        // The lawn has a sea wall of brick.
        let texture = if inner.texture == GRASS { BRICK } else { inner.texture };
        // A wall that faces north or south is darker, by up to eight steps.
        let darkness = floor(8 * fine_sine(hit.wall.normal).abs()) - 2;
        for y in rows {
            let colour = shade(texture, [hit.u, -self.height_at(y, depth)], darkness, depth);
            (self.set_pixel)(y, Pixel { colour, depth });
        }
    }

    /// A flat is a floor or a ceiling.
    fn draw_flat(&mut self, rows: Rows, sector: &Sector, height: i32) {
        let darkness = if sector.ceiling == OPEN { 0 } else { 6 };
        let above_eye = fixed(height) - self.eye[2];
        for y in rows {
            let depth = (above_eye / half_rows_above_horizon(y)).saturating_mul(2 * FOCAL);
            let u = self.eye[0].wrapping_add(mul(self.ray[0], depth));
            let v = self.eye[1].wrapping_add(mul(self.ray[1], depth));
            let colour = if sector.texture == WATER {
                sea(self.angle, y - HORIZON, [u, v])
            } else {
                shade(sector.texture, [u, -v], darkness, depth)
            };
            (self.set_pixel)(y, Pixel { colour, depth });
        }
    }

    fn draw_sky(&mut self, rows: Rows) {
        for y in rows {
            let colour = ramp_colour(SKY, sky(self.angle, HORIZON - y));
            (self.set_pixel)(y, Pixel { colour, depth: Fixed::MAX });
        }
    }

    /// Draws the tree over the map, but only in the rows that were still open at its depth.
    fn draw_sprite(&mut self, sprite: &Sprite, window: Rows) {
        let u = floor(mul(self.offset, sprite.depth) - sprite.across);
        if sprite.depth <= NEAREST_SPRITE || u.abs() >= TREE_HEIGHT / 2 {
            return;
        }
        let scale = scale_at(sprite.depth);
        let top = self.cut(TREE_HEIGHT, scale, window.clone());
        let bottom = self.cut(0, scale, window);
        for y in top..bottom {
            let v = floor(self.height_at(y, sprite.depth));
            if let Some(colour) = tree(u, v) {
                (self.set_pixel)(y, Pixel { colour, depth: sprite.depth });
            }
        }
    }
}

/// How many pixels one unit covers at a depth.
fn scale_at(depth: Fixed) -> Fixed {
    div(fixed(FOCAL), depth)
}

/// How far the centre of row `y` is above the horizon. In half rows that is a whole number, and never 0.
fn half_rows_above_horizon(y: i32) -> i32 {
    2 * (HORIZON - y) - 1
}

/// The colour of a point on a surface. It is darker by one step for every 128 units of depth.
fn shade(texture: Texture, [u, v]: [Fixed; 2], darkness: i32, depth: Fixed) -> u8 {
    let brightness = texel(texture, floor(u), floor(v));
    let fade = floor(depth) >> 7;
    ramp_colour(texture, brightness - darkness - fade)
}

// ---- The palette, the textures, the sky and the sprite ----

/// A texture is named by the number of its ramp of 32 colours in the palette.
type Texture = i32;
const STONE: Texture = 0;
const MARBLE: Texture = 1;
const GRASS: Texture = 2;
const BRICK: Texture = 3;
const WATER: Texture = 4;
const SKY: Texture = 5;

/// Each texture's ramp blends three tones: shadow, a middle tone and full light.
const TONES: [[u32; 3]; 6] = [
    [0x1c1430, 0x9a7468, 0xffe2b0],
    [0x241c40, 0xb0909c, 0xfff4dc],
    [0x0c1424, 0x3c6238, 0xd0d060],
    [0x180c24, 0x8c4038, 0xf8a868],
    [0x14285c, 0x8c5c90, 0xffd8a0],
    [0x20286c, 0xe07888, 0xfff4b8],
];

/// The number of the colour at a brightness from 0 to 31 on a texture's ramp.
fn ramp_colour(texture: Texture, brightness: i32) -> u8 {
    (32 * texture + brightness.clamp(0, 31)) as u8
}

/// The red, green and blue of the colour that has this number.
pub fn palette(colour: u8) -> [u8; 3] {
    let tones = TONES[colour as usize / 32];
    let brightness = colour as usize % 32;
    // There are 16 steps from one tone to the next.
    let darker = channels(tones[brightness / 16]);
    let lighter = channels(tones[brightness / 16 + 1]);
    let step = brightness % 16;
    [0, 1, 2].map(|channel| ((darker[channel] * (16 - step) + lighter[channel] * step) / 16) as u8)
}

/// The red, green and blue of `0xRRGGBB`.
fn channels(tone: u32) -> [usize; 3] {
    let [_, red, green, blue] = tone.to_be_bytes();
    [red, green, blue].map(usize::from)
}

/// A number from 0 to 7 that looks random, but is always the same for the same point.
fn noise(x: i32, y: i32) -> i32 {
    let hash = x.wrapping_mul(0x2c1b_3c6d) ^ y.wrapping_mul(0x297a_2d39);
    let stirred = (hash ^ (hash >> 15)).wrapping_mul(0x4f1b_bcdd);
    (stirred >> 24) & 7
}

/// The brightness of a texel, from 0 to 31. Textures repeat every 64 units.
fn texel(texture: Texture, u: i32, v: i32) -> i32 {
    let u = u.rem_euclid(64);
    let v = v.rem_euclid(64);
    match texture {
        MARBLE => {
            let fluting = (u % 5 - 2).abs() * 2;
            21 + fluting + noise(u, v / 4) / 3
        }
        GRASS => 14 + noise(u, v) / 2 + noise(u / 4, v / 4) / 2,
        BRICK => blocks([16, 8], u, v),
        _ => blocks([32, 16], u, v),
    }
}

/// Blocks are laid in rows, with every second row moved by half a block and mortar between them.
fn blocks([width, height]: [i32; 2], u: i32, v: i32) -> i32 {
    const MORTAR: i32 = 17;
    let row = v / height;
    let along_row = (u + row * width / 2) % 64;
    if along_row % width == 0 || v % height == 0 {
        return MORTAR;
    }
    20 + noise(along_row / width, row) / 2 + noise(u, v) / 3
}

/// The sky's brightness in a direction, `rise` rows above the horizon.
fn sky(angle: Angle, rise: i32) -> i32 {
    const SUN_ANGLE: Angle = QUARTER_TURN / 2;
    const SUN_RISE: i32 = 22;
    // As a signed number, the angle from the sun is at most half a turn either way. It counts 1,024ths of a turn.
    let from_sun = (angle.wrapping_sub(SUN_ANGLE) as i32) >> 22;
    let above_sun = rise - SUN_RISE;

    // These count eighths of a step. The dither hides the steps of the ramp.
    let gradient = 184 - rise * 3 / 2 - from_sun.abs() / 8;
    let glow = 12_000 / (from_sun * from_sun + above_sun * above_sun + 120);
    let dither = noise(from_sun, rise);
    (gradient + glow + dither) / 8
}

/// The sea mirrors the sky, and its waves tilt the mirror.
fn sea(angle: Angle, rows_below_horizon: i32, [u, v]: [Fixed; 2]) -> u8 {
    // A wave is 32 units long and 4 wide, and lies on a diagonal.
    let along_wave = floor(u.wrapping_sub(v)) >> 5;
    let across_wave = floor(u.wrapping_add(v)) >> 2;
    let reflected_rise = rows_below_horizon * (12 + noise(along_wave, across_wave)) / 16;
    ramp_colour(WATER, sky(angle, reflected_rise))
}

/// The sprite is a tree that stands at this point of the lawn.
const TREE: [i32; 2] = [-240, 60];
const TREE_HEIGHT: i32 = 160;
/// A sprite at this depth or nearer is not drawn.
const NEAREST_SPRITE: Fixed = fixed(4);

/// The tree's colour at `u` units right of its trunk and `v` units up, or `None` for a hole.
fn tree(u: i32, v: i32) -> Option<u8> {
    // The crown is an ellipse with a ragged edge.
    let leaves = noise(u >> 2, v >> 2) + noise((u + 2) >> 3, v >> 3);
    let above_middle = v - 92;
    let is_crown = 3 * u * u + above_middle * above_middle < 3400 + 80 * leaves;
    let is_trunk = u.abs() < 5 && above_middle < 0;
    if is_crown {
        Some(ramp_colour(GRASS, 2 + leaves / 2 + (v + 2 * u).max(0) / 14))
    } else if is_trunk {
        Some(ramp_colour(BRICK, 7 + u / 2))
    } else {
        None
    }
}

// ---- The program, which a PC with no operating system leaves out ----

#[cfg(not(target_os = "none"))]
use std::{num::NonZeroU16, path::Path, path::PathBuf};

/// The file for each frame that the command line asks for: `OUT.ppm` alone, or `OUT.0000.ppm` and so on.
#[cfg(not(target_os = "none"))]
fn output_paths() -> Result<Vec<PathBuf>, String> {
    let usage = "usage: integer OUT.ppm [FRAMES], where FRAMES is from 1 to 65535";
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [path] => Ok(vec![PathBuf::from(path)]),
        [path, frames] => {
            let frames: NonZeroU16 = frames.to_string_lossy().parse().map_err(|_| usage)?;
            let numbered = |frame| Path::new(path).with_extension(format!("{frame:04}.ppm"));
            Ok((0..frames.get()).map(numbered).collect())
        }
        _ => Err(usage.to_string()),
    }
}

/// A PPM file is a short header, and then a byte each of red, green and blue for every pixel.
#[cfg(not(target_os = "none"))]
fn write_ppm(path: &Path, pixels: &[[u8; 3]]) -> Result<(), String> {
    let mut file = format!("P6\n{WIDTH} {HEIGHT}\n255\n").into_bytes();
    file.extend(pixels.as_flattened());
    std::fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), String> {
    let paths = output_paths()?;
    let turn_per_frame = Angle::MAX / paths.len() as u32;
    let mut yaw = 3 * (QUARTER_TURN / 4);
    for path in &paths {
        // The flight goes once round the temple, and always faces it.
        let eye = [-430 * fine_cosine(yaw), -430 * fine_sine(yaw), fixed(56)];

        let mut pixels = vec![[0; 3]; (WIDTH * HEIGHT) as usize];
        render(eye, yaw, |x, y, colour, _depth| pixels[(y * WIDTH + x) as usize] = palette(colour));
        write_ppm(path, &pixels)?;
        yaw = yaw.wrapping_add(turn_per_frame);
    }
    Ok(())
}
