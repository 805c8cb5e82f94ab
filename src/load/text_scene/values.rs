//! The kinds of value that a scene's keys have, each checked as it is parsed.

use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::map::Slope;
use crate::math::Point;
use crate::scene::GameKeys;

/// A finite number. TOML allows `nan` and `inf`, which this rejects.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f32")]
pub struct Number(pub f32);

impl TryFrom<f32> for Number {
    type Error = &'static str;
    fn try_from(number: f32) -> Result<Self, Self::Error> {
        if number.abs() <= 1e12 {
            Ok(Self(number))
        } else {
            Err("expected a number within ±1e12, such as 64 or 0.5")
        }
    }
}

/// A point of an outline, snapped to the lattice.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct OutlineCorner(pub Point);

impl TryFrom<Vec<Number>> for OutlineCorner {
    type Error = &'static str;
    fn try_from(numbers: Vec<Number>) -> Result<Self, Self::Error> {
        let [Number(x), Number(y)] = numbers[..] else {
            return Err("a point on the map is two numbers, [x, y]");
        };
        let on_lattice = (Vec2::new(x, y) * Point::LATTICE as f32).round() / Point::LATTICE as f32;
        if on_lattice.abs().max_element() > 32_767.0 {
            return Err("map coordinates must be within ±32,767");
        }
        Ok(Self(Point::nearest(on_lattice)))
    }
}

/// A position in world space. If `z` is left out, the height is taken from the floor.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct PositionKey {
    pub x: f32,
    pub y: f32,
    pub z: Option<f32>,
}

impl PositionKey {
    pub fn point(self) -> Point {
        Point::nearest(Vec2::new(self.x, self.y))
    }
}

impl TryFrom<Vec<Number>> for PositionKey {
    type Error = &'static str;
    fn try_from(numbers: Vec<Number>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [Number(x), Number(y)] => Ok(Self { x, y, z: None }),
            [Number(x), Number(y), Number(z)] => Ok(Self { x, y, z: Some(z) }),
            _ => Err("a position is [x, y], or [x, y, z] with a height"),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct Direction(pub [f32; 3]);

impl TryFrom<Vec<Number>> for Direction {
    type Error = &'static str;
    fn try_from(numbers: Vec<Number>) -> Result<Self, Self::Error> {
        let [x, y, z] = numbers[..] else { return Err("a direction is three numbers, [x, y, z]") };
        Ok(Self([x.0, y.0, z.0]))
    }
}

/// A distance or a speed across a texture: to the right, and upwards.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Number>")]
pub struct Offset(pub Vec2);

impl TryFrom<Vec<Number>> for Offset {
    type Error = &'static str;
    fn try_from(numbers: Vec<Number>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [Number(x), Number(y)] if x.abs().max(y.abs()) <= 16_000.0 => Ok(Self(Vec2::new(x, y))),
            _ => Err("this is two numbers within ±16,000, [right, up]"),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "this is a name, or a list of names")]
pub enum NameList {
    One(String),
    Many(Vec<String>),
}

impl NameList {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
        }
    }
}

/// The plane of a floor or a ceiling: a height, or two or three points that it passes through.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "HeightKey")]
pub struct Height {
    /// Any point of the plane.
    pub point: DVec3,
    /// The rise for each unit to the east, and to the north.
    pub gradient: DVec2,
}

impl Height {
    pub fn level(height: f64) -> Self {
        Self { point: DVec3::Z * height, gradient: DVec2::ZERO }
    }

    pub fn is_level(self) -> bool {
        self.gradient == DVec2::ZERO
    }

    pub fn at(self, place: DVec2) -> f64 {
        self.point.z + self.gradient.dot(place - self.point.truncate())
    }

    pub fn raised(self, rise: f64) -> Self {
        Self { point: self.point + DVec3::Z * rise, ..self }
    }
}

const HEIGHT_FORMS: &str = "this is a height such as 64, or a slope through two or three points [x, y, z]";

/// A [`Height`] as it is written.
#[derive(Deserialize)]
#[serde(untagged)]
enum HeightKey {
    Level(f32),
    Slope(Vec<Direction>),
    Quoted(#[expect(dead_code, reason = "only its type matters")] String),
    Other(IgnoredAny),
}

impl TryFrom<HeightKey> for Height {
    type Error = &'static str;
    fn try_from(key: HeightKey) -> Result<Self, Self::Error> {
        let points = match key {
            HeightKey::Level(height) => return Ok(Self::level(Number::try_from(height)?.0.into())),
            HeightKey::Slope(points) => points,
            HeightKey::Quoted(_) => return Err("a height needs no quotes around it"),
            HeightKey::Other(_) => return Err(HEIGHT_FORMS),
        };
        let points: Vec<DVec3> = points.into_iter().map(|point| Vec3::from(point.0).as_dvec3()).collect();
        let normal = match points[..] {
            [first, second] => {
                let along = second - first;
                let level_across = along.truncate().perp().extend(0.0);
                along.cross(level_across)
            }
            [first, second, third] => (second - first).cross(third - first),
            _ => return Err(HEIGHT_FORMS),
        };
        if normal.z == 0.0 && points.len() == 2 {
            return Err("these two points have the same x and y: move one to where the slope should end");
        }
        if normal.z == 0.0 {
            return Err("these three points are in a line on the plan: move one aside, or give only two");
        }

        // Adding zero turns a negative zero into a positive one.
        let gradient = -normal.truncate() / normal.z + DVec2::ZERO;
        if gradient.length() > Slope::MAX_GRADIENT {
            return Err("this slope is past the limit of 100 up for 1 along: make it a wall");
        }
        Ok(Self { point: points[0], gradient })
    }
}

/// Red, green and blue, written as `"RRGGBB"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FORM: &str = "a colour is six hexadecimal digits, as in \"ff8000\"";

        let digits = text.trim_start_matches('#');
        if digits.len() != 6 || digits.starts_with('+') {
            return Err(FORM);
        }
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).or(Err(FORM))?.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

/// A room's fog: a colour, or `"none"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum FogKey {
    None,
    Colour(Colour),
}

impl TryFrom<String> for FogKey {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FORM: &str = "a room's fog is six hexadecimal digits, as in \"b0c0d0\", or \"none\"";

        if text == "none" {
            return Ok(Self::None);
        }
        Colour::try_from(text).map(Self::Colour).or(Err(FORM))
    }
}

/// Where a texture glows.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected true, false, or a picture that is white where the texture glows, as in \"mask.png\""
)]
pub enum GlowKey {
    AllOver(bool),
    Mask(String),
}

/// A unit vector on the plan, which is written as a point of the compass.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct CompassDirection(pub DVec2);

impl TryFrom<String> for CompassDirection {
    type Error = &'static str;
    fn try_from(word: String) -> Result<Self, Self::Error> {
        match word.as_str() {
            "east" => Ok(Self(DVec2::X)),
            "north" => Ok(Self(DVec2::Y)),
            "west" => Ok(Self(DVec2::NEG_X)),
            "south" => Ok(Self(DVec2::NEG_Y)),
            _ => Err("this must be \"east\", \"north\", \"west\" or \"south\""),
        }
    }
}

/// A table of a game's own keys. Serde only checks that it is a table, and `parse.rs` then puts the keys here.
#[derive(Clone, Default)]
pub struct GameKey(pub Option<GameKeys>);

impl<'de> Deserialize<'de> for GameKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct AnyTable {}

        AnyTable::deserialize(deserializer)?;
        Ok(Self(None))
    }
}
