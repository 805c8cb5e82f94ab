//! Parsers for the values of command-line options.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use finesine::xray::Switches;
use finesine::{Camera, Frame, Light, Renderer};

/// Parses finite numbers that are separated by commas.
fn numbers(text: &str) -> Result<Vec<f32>, String> {
    text.split(',').map(number).collect()
}

fn number(word: &str) -> Result<f32, String> {
    const MAX_MAGNITUDE: f32 = 1e12;
    match word.trim().parse::<f32>() {
        Ok(number) if number.abs() <= MAX_MAGNITUDE => Ok(number),
        _ => Err(format!("`{word}` is not a number within ±1e12")),
    }
}

/// A parser that accepts one number in a range.
pub fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| match numbers(text)?[..] {
        [number] if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {:?} to {:?}", range.start(), range.end())),
    }
}

pub fn pose(text: &str) -> Result<Camera, String> {
    match numbers(text)?[..] {
        [x, y, z, yaw] => Ok(Camera::new([x, y, z], yaw)),
        [x, y, z, yaw, pitch] => {
            let mut camera = Camera::new([x, y, z], yaw);
            camera.pitch = pitch;
            Ok(camera)
        }
        _ => Err("expected X,Y,Z,YAW or X,Y,Z,YAW,PITCH".into()),
    }
}

pub fn direction(text: &str) -> Result<[f32; 3], String> {
    match numbers(text)?[..] {
        [x, y, z] if [x, y, z] != [0.0; 3] => Ok([x, y, z]),
        _ => Err("expected X,Y,Z, not all zero".into()),
    }
}

/// Parses two whole numbers, with one of the `separators` between them.
fn pair(text: &str, separators: &[char]) -> Option<[usize; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn size(text: &str) -> Result<[usize; 2], String> {
    match pair(text, &['x', 'X', '×']) {
        Some(size) if size.iter().all(|side| (1..=Frame::MAX_SIDE).contains(side)) => Ok(size),
        _ => Err(format!("expected WxH, such as 640x400, with each side from 1 to {}", Frame::MAX_SIDE)),
    }
}

pub fn pixel(text: &str) -> Result<[usize; 2], String> {
    pair(text, &[',']).ok_or("expected X,Y, as whole numbers from the top left corner".into())
}

pub fn colour(text: &str) -> Result<[u8; 3], String> {
    let digits = text.trim_start_matches('#');
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok([red, green, blue]),
        _ => Err("expected six hex digits, RRGGBB".into()),
    }
}

/// The value of `--grid`.
#[derive(Clone, Copy)]
pub struct ModelGrid {
    /// The number of copies along each axis.
    pub count: u32,
    pub spacing: f32,
}

pub fn grid(text: &str) -> Result<ModelGrid, String> {
    match numbers(text)?[..] {
        [count, spacing] if count.fract() == 0.0 && (1.0..=100.0).contains(&count) => {
            Ok(ModelGrid { count: count as u32, spacing })
        }
        _ => Err("expected N,SPACING, with N a whole number from 1 to 100".into()),
    }
}

/// The value of `--prop`.
#[derive(Clone)]
pub struct PropPlacement {
    pub file: PathBuf,
    pub position: [f32; 3],
    pub yaw: f32,
    pub scale: f32,
}

pub fn placement(text: &str) -> Result<PropPlacement, String> {
    const EXPECTED: &str = "expected FILE@X,Y,Z, then an optional yaw, then an optional scale that is not 0";
    const MIN_SCALE: f32 = 1e-12;

    let (file, place) = text.rsplit_once('@').ok_or(EXPECTED)?;
    let file = PathBuf::from(file);
    match numbers(place)?[..] {
        [x, y, z] => Ok(PropPlacement { file, position: [x, y, z], yaw: 0.0, scale: 1.0 }),
        [x, y, z, yaw] => Ok(PropPlacement { file, position: [x, y, z], yaw, scale: 1.0 }),
        [x, y, z, yaw, scale] if scale.abs() >= MIN_SCALE => {
            Ok(PropPlacement { file, position: [x, y, z], yaw, scale })
        }
        _ => Err(EXPECTED.into()),
    }
}

pub fn colour_count(text: &str) -> Result<u32, &'static str> {
    if text == "256" { Ok(256) } else { Err("this can only be 256: leave it out for true colour") }
}

pub fn light(text: &str) -> Result<Light, String> {
    match numbers(text)?[..] {
        [x, y, z, radius] if radius > 0.0 => Ok(Light::new([x, y, z], radius)),
        [x, y, z, radius, brightness] if radius > 0.0 && brightness >= 0.0 => {
            let mut light = Light::new([x, y, z], radius);
            light.brightness = brightness;
            Ok(light)
        }
        _ => Err("expected X,Y,Z,RADIUS and an optional brightness, neither of them negative".into()),
    }
}

/// The name of a switch, and a value that it can take.
#[derive(Clone)]
pub struct SwitchSetting {
    name: String,
    pub value: String,
}

impl SwitchSetting {
    pub fn new(name: &str, value: &str) -> Result<Self, String> {
        Switches::default().set(name, value).map_err(|error| error.to_string())?;
        Ok(Self { name: name.into(), value: value.into() })
    }

    pub fn apply(&self, renderer: &mut Renderer) {
        renderer
            .switches_mut()
            .set(&self.name, &self.value)
            .expect("`new` has checked the name and the value");
    }
}

pub fn switch(text: &str) -> Result<SwitchSetting, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as textures=affine")?;
    SwitchSetting::new(name, value)
}

/// A parser that accepts the name of one of `choices`, and returns its value.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let (names, values): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();
    PossibleValuesParser::new(names.clone()).map(move |chosen| {
        let index = names.iter().position(|&name| name == chosen).expect("clap accepts only these names");
        values[index]
    })
}
