//! `ANIMDEFS`, the text in which Hexen and ZDoom define animated textures and switches.
//!
//! ```text
//! texture LAMP1  pic LAMP1 tics 8  pic LAMP2 rand 2 20
//! flat WATER1    range WATER4 tics 8  oscillate
//! switch LEVER1  on sound click pic LEVER2 tics 0
//! ```

use std::ops::RangeInclusive;

use super::archive::Archive;
use super::definitions::Kind;
use super::lump::Lump;
use super::statements::{Parser, StatementReader};
use super::tokens::Tokens;
use crate::load::bytes::Cause;
use crate::load::error::{Warnings, excerpt};

/// The keywords of the statements that are read.
const SUPPORTED: [&str; 5] = ["flat", "texture", "switch", "#include", "include"];

/// The keywords of the statements that give a texture an effect that is not drawn.
const NOT_DRAWN: [&str; 7] =
    ["warp", "warp2", "cameratexture", "canvastexture", "firetexture", "animateddoor", "skyoffset"];

#[derive(Default)]
pub struct AnimDefs {
    pub animations: Vec<AnimationDefinition>,
    /// The names of each switch's texture when it is off and when it is on.
    pub switches: Vec<[String; 2]>,
    pub left_out: Vec<LeftOutEffect>,
}

pub struct LeftOutEffect {
    pub effect: &'static str,
    /// The name of the texture that has it.
    pub name: String,
}

/// An animation, as a WAD defines it.
pub struct AnimationDefinition {
    pub kind: Kind,
    /// The name of the texture that is animated. In a range it is the first frame.
    pub base: String,
    pub frames: Frames,
    pub order: FrameOrder,
    /// Whether the animation is dropped with no warning if a frame is missing.
    pub is_optional: bool,
}

pub enum Frames {
    /// The pictures that lie in the WAD from the base up to this last one. Each of them is animated.
    Range(FrameDefinition),
    /// These pictures. Only the base is animated.
    Listed(Vec<FrameDefinition>),
}

pub struct FrameDefinition {
    pub picture: FramePicture,
    /// The least and the most tics that it shows for.
    pub tics: RangeInclusive<f64>,
}

pub enum FramePicture {
    Named(String),
    /// The picture that lies this many places after the base in the WAD.
    AfterBase(isize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum FrameOrder {
    Forward,
    /// Forward and then backward.
    Oscillating,
    Random,
}

/// Reads the `ANIMDEFS` lumps of all packages.
pub fn read(archive: &Archive, warnings: &mut Warnings) -> AnimDefs {
    let mut anim_defs = AnimDefs::default();
    let mut reader = StatementReader::new(archive);
    for package in archive.packages {
        for lump in package.named(&["ANIMDEFS"]) {
            reader.read(lump, &mut anim_defs, warnings);
        }
    }
    anim_defs
}

impl Parser<'_> for AnimDefs {
    fn statement(&mut self, _: &Lump, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause> {
        match keyword {
            "flat" => self.animations.push(parse_animation(Kind::Flat, tokens)?),
            "texture" => self.animations.push(parse_animation(Kind::Wall, tokens)?),
            "switch" => self.parse_switch(tokens)?,
            _ => self.skip_effect(keyword, tokens)?,
        }
        Ok(())
    }
}

impl AnimDefs {
    /// Reads a switch. It changes at once, to the last frame of its `on` animation and back.
    fn parse_switch(&mut self, tokens: &mut Tokens) -> Result<(), Cause> {
        if tokens.skip("doom") {
            tokens.optional_number();
        } else {
            tokens.skip_any(&["heretic", "hexen", "strife", "any"]);
        }
        let name = tokens.value()?.to_uppercase();

        let mut on_pictures = Vec::new();
        let mut is_turning_on = true;
        while let Some(word) = tokens.skip_any(&["quest", "on", "off", "sound", "pic"]) {
            match word {
                "on" | "off" => is_turning_on = word == "on",
                "sound" => {
                    tokens.value()?;
                }
                "pic" => {
                    let picture = tokens.value()?;
                    parse_tics(tokens)?;
                    if is_turning_on {
                        on_pictures.push(picture);
                    }
                }
                _ => {}
            }
        }

        let last = on_pictures.last().ok_or_else(|| format!("the switch {} has no `on`", excerpt(&name)))?;
        if on_pictures.len() > 1 {
            self.left_out.push(LeftOutEffect { effect: "frames of a switch", name: name.clone() });
        }
        self.switches.push([name, last.to_uppercase()]);
        Ok(())
    }

    /// Notes which texture has an effect that is not drawn, and skips all up to the next statement.
    fn skip_effect(&mut self, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause> {
        let Some(effect) = NOT_DRAWN.into_iter().find(|&effect| effect == keyword) else {
            return Err(format!("expected `flat`, `texture` or `switch`, but found `{}`", excerpt(keyword)));
        };
        tokens.skip_any(&["flat", "texture"]);
        self.left_out.push(LeftOutEffect { effect, name: tokens.value()?.to_uppercase() });

        while !tokens.is_at_any(&SUPPORTED) && !tokens.is_at_any(&NOT_DRAWN) {
            if tokens.next()?.is_none() {
                break;
            }
        }
        Ok(())
    }
}

fn parse_animation(kind: Kind, tokens: &mut Tokens) -> Result<AnimationDefinition, Cause> {
    const PROPERTIES: [&str; 6] = ["pic", "range", "oscillate", "random", "allowdecals", "notrim"];

    let is_optional = tokens.skip("optional");
    let base = tokens.value()?.to_uppercase();
    let mut frames = Frames::Listed(Vec::new());
    let mut order = FrameOrder::Forward;
    while let Some(property) = tokens.skip_any(&PROPERTIES) {
        match (property, &mut frames) {
            ("pic", Frames::Listed(listed)) => listed.push(parse_frame(tokens)?),
            ("range", Frames::Listed(listed)) if listed.is_empty() => {
                frames = Frames::Range(parse_frame(tokens)?);
            }
            ("pic" | "range", _) => {
                return Err(format!("the animation {} has more frames than its `range`", excerpt(&base)));
            }
            ("oscillate", _) => order = FrameOrder::Oscillating,
            ("random", _) => order = FrameOrder::Random,
            _ => {}
        }
    }
    Ok(AnimationDefinition { kind, base, frames, order, is_optional })
}

/// Reads a picture and its duration. The picture is a name, or a number that counts from 1 for the base.
fn parse_frame(tokens: &mut Tokens) -> Result<FrameDefinition, Cause> {
    let word = tokens.value()?;
    let picture = match word.parse::<i16>() {
        Ok(number) => FramePicture::AfterBase(isize::from(number) - 1),
        Err(_) => FramePicture::Named(word.to_uppercase()),
    };
    Ok(FrameDefinition { picture, tics: parse_tics(tokens)? })
}

/// Reads `tics COUNT` or `rand LEAST MOST`.
fn parse_tics(tokens: &mut Tokens) -> Result<RangeInclusive<f64>, Cause> {
    let is_random = tokens.expect(&["tics", "rand"])?.eq_ignore_ascii_case("rand");
    let least = tokens.number()?;
    let most = if is_random { tokens.number()? } else { least };
    Ok(least..=most)
}
