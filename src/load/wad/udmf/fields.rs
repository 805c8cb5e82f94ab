//! The fields of one block, and the kinds of value that they hold.

use glam::DVec2;

use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::wad::{level, tokens};
use crate::map::LightLevel;
use crate::math::{Fixed, Point};
use crate::palette::Rgb;

pub struct UdmfField<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

/// The fields of one block.
pub struct Fields<'a> {
    pub list: Vec<UdmfField<'a>>,
}

impl Fields<'_> {
    /// The last value that is given for a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.list.iter().rfind(|field| field.key == key).map(|field| field.value)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    pub fn name(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_uppercase()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Cause> {
        let Some(value) = self.get(key) else { return Ok(None) };
        match tokens::number(value) {
            Some(number) => Ok(Some(number)),
            None => Err(format!("{key} is `{}`, not a number", excerpt(value))),
        }
    }

    pub fn integer(&self, key: &str) -> Result<i32, Cause> {
        Ok(self.number(key)?.unwrap_or(0.0) as i32)
    }

    /// The five arguments of a line or a thing.
    pub fn args(&self) -> Result<[i32; 5], Cause> {
        let mut args = [0; 5];
        for (arg, key) in args.iter_mut().zip(["arg0", "arg1", "arg2", "arg3", "arg4"]) {
            *arg = self.integer(key)?;
        }
        Ok(args)
    }

    /// The further ids of a line, or the further tags of a sector.
    pub fn more_ids(&self) -> impl Iterator<Item = i32> {
        let words = self.get("moreids").unwrap_or_default().split_whitespace();
        words.filter_map(|word| word.parse().ok()).filter(|&id| id > 0)
    }

    /// A negative index means none.
    pub fn index(&self, key: &str) -> Result<Option<usize>, Cause> {
        Ok(self.number(key)?.filter(|&index| index >= 0.0).map(|index| index as usize))
    }

    pub fn scale(&self, key: &str) -> Result<f64, Cause> {
        Ok(self.number(key)?.map_or(1.0, level::valid_scale))
    }

    /// A colour is the number `0xRRGGBB`.
    pub fn colour(&self, key: &str) -> Result<Option<Rgb>, Cause> {
        let Some(number) = self.number(key)? else { return Ok(None) };
        let [_, red, green, blue] = (number as u32).to_be_bytes();
        Ok(Some([red, green, blue]))
    }

    pub fn light_level(&self, key: &str, is_absolute_key: &str) -> Result<LightLevel, Cause> {
        let level = self.integer(key)?.clamp(-255, 255);
        if self.is_set(is_absolute_key) {
            Ok(LightLevel::Absolute(level.max(0) as u8))
        } else {
            Ok(LightLevel::Relative(level as i16))
        }
    }

    /// The velocity of a scroller, kept within 1,000 units per tic on each axis.
    pub fn velocity(&self, [x_key, y_key]: [&str; 2]) -> Result<DVec2, Cause> {
        const MAX_VELOCITY: DVec2 = DVec2::splat(1000.0);
        let velocity = DVec2::new(self.number(x_key)?.unwrap_or(0.0), self.number(y_key)?.unwrap_or(0.0));
        Ok(velocity.clamp(-MAX_VELOCITY, MAX_VELOCITY))
    }

    /// A length in map units.
    pub fn units(&self, key: &str) -> Result<Fixed, Cause> {
        const MAX_UNITS: f64 = 32_768.0;
        let number = self.number(key)?.unwrap_or(0.0);
        if number.abs() > MAX_UNITS {
            return Err(format!("{key} is {number}, past the limit of ±32,768"));
        }
        Ok(Fixed::saturating_from_num(number))
    }

    pub fn point(&self, x_key: &str, y_key: &str) -> Result<Point, Cause> {
        Ok(Point { x: self.units(x_key)?, y: self.units(y_key)? })
    }
}
