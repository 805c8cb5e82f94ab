//! Maps in the Universal Doom Map Format: text that is made of blocks, each of the form `kind { key = value; … }`.

mod entries;
mod fields;
#[cfg(test)]
mod tests;
mod unread_keys;

use std::sync::Arc;

use glam::{DAffine2, DVec2, DVec4};

use super::left_out::LeftOut;
use super::level::{self, Level, LineRecord, MAX_RECORDS, Numbering, SectorRecord, SideRecord, ThingRecord};
use super::lump::Lump;
use super::tokens::{self, Tokens};
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::{Error, text};
use crate::map::{FlatStyle, LightLevel, MiddleFit, WallStyle};
use crate::math::Angle;
use crate::palette::{Opacity, Rgb};
use crate::scene::GameKeys;
use crate::scene::game_data::{SourceFile, StoredKeys};
use crate::scene::trigger::Activation;
pub use entries::block_entries;
use fields::{Fields, UdmfField};
use unread_keys::UnreadKeys;

/// What a missing index is stored as. No vertex or sector has this index, so a line that needs one gets a warning.
const MISSING_INDEX: usize = usize::MAX;

pub fn read(lump: &Lump, left_out: &mut LeftOut) -> Result<Level, Error> {
    let file = Arc::new(lump.source_file(text::decode(lump.bytes()?).into_owned()));
    let text = file.text.to_ascii_lowercase();
    tokens::parse(lump, &text, |tokens| parse(tokens, &file, left_out))
}

/// `tokens` are those of the `file`'s text, in lower case.
fn parse(tokens: &mut Tokens, file: &Arc<SourceFile>, left_out: &mut LeftOut) -> Result<Level, Cause> {
    let mut level = Level { numbering: Numbering::Unknown, ..Level::default() };
    let mut fields = Fields { list: Vec::new() };
    let unread_keys = UnreadKeys::new();
    while let Some(word) = tokens.next()? {
        let start = file.text.len() - tokens.unread_length() - word.len();
        let starts_block = tokens.expect(&["{", "="])? == "{";
        if starts_block {
            parse_block(word, tokens, &mut fields)?;
            let end = file.text.len() - tokens.unread_length();
            let keys = GameKeys { file: file.clone(), stored: StoredKeys::Block(start..end) };
            add_block(&mut level, word, &fields, Some(keys))?;
            unread_keys.count(word, &fields, left_out)?;
        } else {
            let value = parse_value(tokens)?;
            if word == "namespace" {
                level.numbering = numbering_of(value).unwrap_or(level.numbering);
                level.has_fine_light = value.starts_with("zdoom");
            }
        }
    }
    Ok(level)
}

fn numbering_of(namespace: &str) -> Option<Numbering> {
    match namespace {
        "doom" | "zdoomtranslated" => Some(Numbering::Doom),
        "hexen" | "zdoom" | "dsda" | "eternity" | "vavoom" => Some(Numbering::Hexen),
        _ => None,
    }
}

/// Reads the rest of a block, in place of what `fields` held before.
fn parse_block<'a>(kind: &str, tokens: &mut Tokens<'a>, fields: &mut Fields<'a>) -> Result<(), Cause> {
    fields.list.clear();
    loop {
        let key = tokens.next()?.ok_or_else(|| format!("the text ends inside a {}", excerpt(kind)))?;
        if key == "}" {
            return Ok(());
        }
        tokens.expect(&["="])?;
        let value = parse_value(tokens)?;
        fields.list.push(UdmfField { key, value });
    }
}

/// Reads a value and the semicolon after it.
fn parse_value<'a>(tokens: &mut Tokens<'a>) -> Result<&'a str, Cause> {
    let value = tokens.value()?;
    tokens.expect(&[";"])?;
    Ok(value)
}

fn add_block(level: &mut Level, kind: &str, fields: &Fields, keys: Option<GameKeys>) -> Result<(), Cause> {
    match kind {
        "vertex" => {
            let heights = [fields.number("zfloor")?, fields.number("zceiling")?];
            if heights != [None, None] {
                level.vertex_heights.insert(level.vertices.len(), heights);
            }
            add_record(&mut level.vertices, fields.point("x", "y")?)
        }
        "linedef" => add_record(&mut level.lines, LineRecord { keys, ..line(fields, level.numbering)? }),
        "sidedef" => add_record(&mut level.sides, side(fields)?),
        "sector" => add_record(&mut level.sectors, SectorRecord { keys, ..sector(fields)? }),
        "thing" => add_record(&mut level.things, ThingRecord { keys, ..thing(fields)? }),
        _ => Ok(()),
    }
}

fn add_record<T>(records: &mut Vec<T>, record: T) -> Result<(), Cause> {
    if records.len() == MAX_RECORDS {
        return Err(format!("the map is past the limit of {MAX_RECORDS} records of one kind"));
    }
    records.push(record);
    Ok(())
}

fn line(fields: &Fields, numbering: Numbering) -> Result<LineRecord, Cause> {
    let id = fields.integer("id")?.max(0);
    let mut args = fields.args()?;
    // In Doom's numbering, a line's id is also its tag.
    if numbering == Numbering::Doom && fields.get("arg0").is_none() {
        args[0] = id;
    }
    let first_vertex = fields.index("v1")?.unwrap_or(MISSING_INDEX);
    let second_vertex = fields.index("v2")?.unwrap_or(MISSING_INDEX);

    Ok(LineRecord {
        vertices: [first_vertex, second_vertex],
        sides: [fields.index("sidefront")?, fields.index("sideback")?],
        flags: line_flags(fields),
        special: fields.integer("special")?.try_into().unwrap_or(u16::MAX),
        args,
        id,
        more_ids: fields.more_ids().collect(),
        activations: line_activations(fields),
        opacity: line_opacity(fields)?,
        middle_fit: middle_fit(fields),
        keys: None,
    })
}

fn line_flags(fields: &Fields) -> u16 {
    const FLAGS: &[(&str, u16)] = &[
        ("blocking", level::BLOCKING),
        ("blockplayers", level::BLOCKING),
        ("blockeverything", level::BLOCKING),
        ("twosided", level::TWO_SIDED),
        ("dontpegtop", level::UPPER_UNPEGGED),
        ("dontpegbottom", level::LOWER_UNPEGGED),
        ("midtex3d", level::SOLID_TEXTURE),
        ("passuse", level::PASSES_PRESS_ON),
        ("firstsideonly", level::FRONT_ONLY),
        ("repeatspecial", level::REPEATS),
    ];
    let mut flags = 0;
    for &(key, flag) in FLAGS {
        if fields.is_set(key) {
            flags |= flag;
        }
    }
    flags
}

/// The ways to set off a line.
fn line_activations(fields: &Fields) -> Vec<Activation> {
    const ACTIVATIONS: [(Activation, &[&str]); 4] = [
        (Activation::Press, &["playeruse", "playerpush"]),
        (Activation::PressFromBehind, &["playeruseback"]),
        (Activation::Cross, &["playercross", "anycross"]),
        (Activation::Shoot, &["impact", "missilecross", "damagespecial", "deathspecial"]),
    ];
    let mut activations = Vec::new();
    for (activation, keys) in ACTIVATIONS {
        if keys.iter().any(|key| fields.is_set(key)) {
            activations.push(activation);
        }
    }
    activations
}

fn line_opacity(fields: &Fields) -> Result<Opacity, Cause> {
    let alpha = match fields.number("alpha")? {
        Some(alpha) => alpha,
        None if fields.is_set("translucent") => 0.75,
        None if fields.is_set("transparent") => 0.25,
        None => 1.0,
    };
    Ok(Opacity::new(alpha as f32).with_additive(is_additive(fields)))
}

/// Whether a line or a thing is added to what is behind it.
fn is_additive(fields: &Fields) -> bool {
    matches!(fields.get("renderstyle"), Some("add" | "additive"))
}

/// A line and a side have the same two keys for this.
fn middle_fit(fields: &Fields) -> MiddleFit {
    if fields.is_set("wrapmidtex") {
        MiddleFit::Repeated
    } else if fields.is_set("clipmidtex") {
        MiddleFit::Clipped
    } else {
        MiddleFit::Unclipped
    }
}

/// The keys that style one part of a side.
struct WallKeys {
    offset: [&'static str; 2],
    scale: [&'static str; 2],
    scroll: [&'static str; 2],
    light: &'static str,
    light_is_absolute: &'static str,
}

const UPPER_KEYS: WallKeys = WallKeys {
    offset: ["offsetx_top", "offsety_top"],
    scale: ["scalex_top", "scaley_top"],
    scroll: ["xscrolltop", "yscrolltop"],
    light: "light_top",
    light_is_absolute: "lightabsolute_top",
};

const MIDDLE_KEYS: WallKeys = WallKeys {
    offset: ["offsetx_mid", "offsety_mid"],
    scale: ["scalex_mid", "scaley_mid"],
    scroll: ["xscrollmid", "yscrollmid"],
    light: "light_mid",
    light_is_absolute: "lightabsolute_mid",
};

const LOWER_KEYS: WallKeys = WallKeys {
    offset: ["offsetx_bottom", "offsety_bottom"],
    scale: ["scalex_bottom", "scaley_bottom"],
    scroll: ["xscrollbottom", "yscrollbottom"],
    light: "light_bottom",
    light_is_absolute: "lightabsolute_bottom",
};

fn side(fields: &Fields) -> Result<SideRecord, Cause> {
    let side_light = fields.light_level("light", "lightabsolute")?;
    let styles = [
        wall_style(fields, &UPPER_KEYS, side_light)?,
        wall_style(fields, &MIDDLE_KEYS, side_light)?,
        wall_style(fields, &LOWER_KEYS, side_light)?,
    ];
    let side_scroll = fields.velocity(["xscroll", "yscroll"])?;
    let scrolling = [
        side_scroll + fields.velocity(UPPER_KEYS.scroll)?,
        side_scroll + fields.velocity(MIDDLE_KEYS.scroll)?,
        side_scroll + fields.velocity(LOWER_KEYS.scroll)?,
    ];
    Ok(SideRecord {
        offset: fields.point("offsetx", "offsety")?,
        textures: [fields.name("texturetop"), fields.name("texturemiddle"), fields.name("texturebottom")],
        styles: if styles == [WallStyle::PLAIN; 3] { None } else { Some(styles.into()) },
        middle_fit: middle_fit(fields),
        scrolling: if scrolling == [DVec2::ZERO; 3] { None } else { Some(scrolling.into()) },
        has_no_fake_contrast: fields.is_set("nofakecontrast"),
        sector: fields.index("sector")?.unwrap_or(MISSING_INDEX),
    })
}

/// The style of one part of a side. A relative light level of the part is added to that of the whole side.
fn wall_style(fields: &Fields, keys: &WallKeys, side_light: LightLevel) -> Result<WallStyle, Cause> {
    let part_light = fields.light_level(keys.light, keys.light_is_absolute)?;
    let light = match (side_light, part_light) {
        (LightLevel::Relative(side), LightLevel::Relative(part)) => LightLevel::Relative(side + part),
        (LightLevel::Absolute(side), LightLevel::Relative(part)) => {
            LightLevel::Absolute((i16::from(side) + part).clamp(0, 255) as u8)
        }
        _ => part_light,
    };
    let scale_x = fields.scale(keys.scale[0])?;
    let scale_y = fields.scale(keys.scale[1])?;
    let offset = fields.point(keys.offset[0], keys.offset[1])?;
    Ok(WallStyle { light, offset: offset.to_vec2(), scale: DVec2::new(scale_x, scale_y).as_vec2() })
}

/// The keys that style a sector's floor or its ceiling.
struct FlatKeys {
    panning: [&'static str; 2],
    scale: [&'static str; 2],
    rotation: &'static str,
    scroll: [&'static str; 2],
    scroll_mode: &'static str,
    /// Eternity has keys of its own for the same.
    eternity_scroll: [&'static str; 2],
    eternity_scroll_type: &'static str,
    light: &'static str,
    light_is_absolute: &'static str,
    /// The four terms of the plane's equation.
    plane: [&'static str; 4],
}

const FLOOR_KEYS: FlatKeys = FlatKeys {
    panning: ["xpanningfloor", "ypanningfloor"],
    scale: ["xscalefloor", "yscalefloor"],
    rotation: "rotationfloor",
    scroll: ["xscrollfloor", "yscrollfloor"],
    scroll_mode: "scrollfloormode",
    eternity_scroll: ["scroll_floor_x", "scroll_floor_y"],
    eternity_scroll_type: "scroll_floor_type",
    light: "lightfloor",
    light_is_absolute: "lightfloorabsolute",
    plane: ["floorplane_a", "floorplane_b", "floorplane_c", "floorplane_d"],
};

const CEILING_KEYS: FlatKeys = FlatKeys {
    panning: ["xpanningceiling", "ypanningceiling"],
    scale: ["xscaleceiling", "yscaleceiling"],
    rotation: "rotationceiling",
    scroll: ["xscrollceiling", "yscrollceiling"],
    scroll_mode: "scrollceilingmode",
    eternity_scroll: ["scroll_ceil_x", "scroll_ceil_y"],
    eternity_scroll_type: "scroll_ceil_type",
    light: "lightceiling",
    light_is_absolute: "lightceilingabsolute",
    plane: ["ceilingplane_a", "ceilingplane_b", "ceilingplane_c", "ceilingplane_d"],
};

fn sector(fields: &Fields) -> Result<SectorRecord, Cause> {
    const DEFAULT_LIGHT_LEVEL: f64 = 160.0;
    const NO_FOG: Rgb = [0; 3];
    const MAX_GRAVITY: f64 = 10.0;

    let gravity = fields.number("gravity")?.filter(|&factor| factor != 1.0);
    Ok(SectorRecord {
        heights: [fields.units("heightfloor")?, fields.units("heightceiling")?],
        flats: [fields.name("texturefloor"), fields.name("textureceiling")],
        styles: [flat_style(fields, &FLOOR_KEYS)?, flat_style(fields, &CEILING_KEYS)?],
        planes: [plane_equation(fields, &FLOOR_KEYS)?, plane_equation(fields, &CEILING_KEYS)?],
        light: fields.number("lightlevel")?.unwrap_or(DEFAULT_LIGHT_LEVEL) as i32,
        tint: fields.colour("lightcolor")?,
        fog: fields.colour("fadecolor")?.filter(|&colour| colour != NO_FOG),
        gravity: gravity.map(|factor| factor.clamp(0.0, MAX_GRAVITY) as f32),
        special: fields.integer("special")? as u16,
        tags: sector_tags(fields)?,
        keys: None,
    })
}

fn sector_tags(fields: &Fields) -> Result<Vec<u32>, Cause> {
    let first_tag = fields.integer("id")?.max(0) as u32;
    let more_tags = fields.more_ids().map(|tag| tag as u32);
    Ok(more_tags.chain([first_tag]).filter(|&tag| tag != 0).collect())
}

/// The style of a floor or a ceiling. `None` if it is plain.
fn flat_style(fields: &Fields, keys: &FlatKeys) -> Result<Option<Box<FlatStyle>>, Cause> {
    // A texture's rows run from north to south, so its offset downwards is negated.
    let panning = fields.point(keys.panning[0], keys.panning[1])?.to_dvec2() * DVec2::new(1.0, -1.0);
    let scale = DVec2::new(fields.scale(keys.scale[0])?, fields.scale(keys.scale[1])?);
    let degrees = fields.number(keys.rotation)?.unwrap_or(0.0) % 360.0;
    let style = FlatStyle {
        light: fields.light_level(keys.light, keys.light_is_absolute)?,
        transform: DAffine2::from_scale(scale)
            * DAffine2::from_angle_translation(degrees.to_radians(), panning),
        scroll: flat_velocity(fields, keys)?,
        portal: None,
    };
    Ok(if style == FlatStyle::PLAIN { None } else { Some(Box::new(style)) })
}

/// How fast a flat's texture moves over the plan, in map units per tic.
fn flat_velocity(fields: &Fields, keys: &FlatKeys) -> Result<DVec2, Cause> {
    /// A bit of the scroll mode. The others are for carrying things.
    const MOVES_TEXTURE: i32 = 1;
    const ETERNITY_UNITS_PER_TIC: f64 = 10.0 / 32.0;

    if fields.integer(keys.scroll_mode)? & MOVES_TEXTURE != 0 {
        fields.velocity(keys.scroll)
    } else if matches!(fields.get(keys.eternity_scroll_type), Some("visual" | "both")) {
        Ok(fields.velocity(keys.eternity_scroll)? * ETERNITY_UNITS_PER_TIC)
    } else {
        Ok(DVec2::ZERO)
    }
}

/// The equation of a floor or a ceiling. `None` unless all four terms are given.
fn plane_equation(fields: &Fields, keys: &FlatKeys) -> Result<Option<DVec4>, Cause> {
    let mut equation = DVec4::ZERO;
    for (index, key) in keys.plane.into_iter().enumerate() {
        let Some(term) = fields.number(key)? else { return Ok(None) };
        equation[index] = term;
    }
    Ok(Some(equation))
}

fn thing(fields: &Fields) -> Result<ThingRecord, Cause> {
    let scale_key = ["scaley", "scalex", "scale"].into_iter().find(|&key| fields.get(key).is_some());
    let scale = match scale_key {
        Some(key) => Some(fields.scale(key)?.abs() as f32),
        None => None,
    };
    let is_invisible = fields.is_set("invisible") || fields.get("renderstyle") == Some("none");
    let alpha = match fields.number("alpha")? {
        Some(alpha) if alpha >= 0.0 && !is_invisible => alpha as f32,
        _ => level::alpha_by_flags(fields.is_set("translucent"), is_invisible),
    };
    Ok(ThingRecord {
        position: fields.point("x", "y")?,
        height: fields.units("height")?.to_num(),
        facing: Angle::from_degrees(fields.number("angle")?.unwrap_or(0.0) as f32),
        angle_number: fields.integer("angle")?,
        kind: fields.integer("type")?.try_into().unwrap_or(0),
        id: fields.integer("id")?,
        args: fields.args()?,
        scale,
        opacity: Opacity::new(alpha).with_additive(is_additive(fields)),
        appears: fields.is_set("skill4") && fields.is_set("single"),
        keys: None,
    })
}
