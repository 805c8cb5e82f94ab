//! Maps in the Universal Doom Map Format: text of the form `kind { key = value; … }`.

use glam::{DAffine2, DVec2, DVec4};

use super::left_out::LeftOut;
use super::level::{self, Level, Line, MAX_RECORDS, Numbering, Sector, Side, Thing};
use super::lump::Lump;
use super::tokens::{self, Tokens};
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::{Error, text};
use crate::map::{FlatStyle, LightLevel, WallStyle};
use crate::math::{Angle, Fixed, Point};
use crate::palette::{Opacity, Rgb};
use crate::scene::script::By;

/// Keys that would change the picture, but are not drawn. Their defaults are 0 and false.
const NOT_DRAWN: [&str; 4] = ["desaturation", "wrapmidtex", "floor_reflect", "ceiling_reflect"];

pub fn read(lump: &Lump, left_out: &mut LeftOut) -> Result<Level, Error> {
    let text = text::decode(lump.bytes()?).to_ascii_lowercase();
    tokens::parse(lump, &text, |tokens| parse(tokens, left_out))
}

fn parse(tokens: &mut Tokens, left_out: &mut LeftOut) -> Result<Level, Cause> {
    let (mut level, mut fields) =
        (Level { numbering: Numbering::Unknown, ..Level::default() }, Fields(Vec::new()));
    while let Some(word) = tokens.next()? {
        if tokens.expect(&["{", "="])? == "=" {
            match (word, value(tokens)?) {
                ("namespace", "doom" | "zdoomtranslated") => level.numbering = Numbering::Doom,
                ("namespace", "hexen" | "zdoom" | "dsda" | "eternity" | "vavoom") => {
                    level.numbering = Numbering::Hexen
                }
                _ => {}
            }
            continue;
        }
        fields.0.clear();
        loop {
            let key = tokens.next()?.ok_or_else(|| format!("the text ends inside a {}", excerpt(word)))?;
            if key == "}" {
                break;
            }
            tokens.expect(&["="])?;
            let value = value(tokens)?;
            if NOT_DRAWN.contains(&key) && value != "false" && tokens::number(value) != Some(0.0) {
                left_out.add("properties", key);
            }
            fields.0.push((key, value));
        }
        add(&mut level, word, &fields)?;
    }
    Ok(level)
}

fn value<'a>(tokens: &mut Tokens<'a>) -> Result<&'a str, Cause> {
    let value = tokens.value()?;
    tokens.expect(&[";"]).map(|_| value)
}

fn add(level: &mut Level, kind: &str, fields: &Fields) -> Result<(), Cause> {
    match kind {
        "vertex" => {
            let heights = [fields.number("zfloor")?, fields.number("zceiling")?];
            level.vertex_heights.extend((heights != [None; 2]).then_some((level.vertices.len(), heights)));
            level.vertices.push(fields.point("x", "y")?);
        }
        "linedef" => level.lines.push(line(fields, level.numbering)?),
        "sidedef" => level.sides.push(side(fields)?),
        "sector" => level.sectors.push(sector(fields)?),
        "thing" => level.things.push(thing(fields)?),
        _ => {}
    }
    let Level { vertices, lines, sides, sectors, things, .. } = level;
    let counts = [vertices.len(), lines.len(), sides.len(), sectors.len(), things.len()];
    if counts.iter().any(|&count| count > MAX_RECORDS) {
        return Err(format!("the map is past the limit of {MAX_RECORDS} records of one kind"));
    }
    Ok(())
}

fn line(fields: &Fields, numbering: Numbering) -> Result<Line, Cause> {
    const FLAGS: [(&str, u16); 6] = [
        ("blocking", level::BLOCKING),
        ("blockplayers", level::BLOCKING),
        ("blockeverything", level::BLOCKING),
        ("twosided", level::TWO_SIDED),
        ("dontpegtop", level::UPPER_UNPEGGED),
        ("dontpegbottom", level::LOWER_UNPEGGED),
    ];
    const ACTIVATIONS: [(&str, By); 5] = [
        ("playeruse", By::Switch),
        ("playercross", By::Walking),
        ("anycross", By::Walking),
        ("playerpush", By::Switch),
        ("impact", By::Shooting),
    ];
    let (mut args, id) = ([0; 5], fields.integer("id")?.max(0));
    for (arg, key) in args.iter_mut().zip(["arg0", "arg1", "arg2", "arg3", "arg4"]) {
        *arg = fields.integer(key)?;
    }
    if numbering == Numbering::Doom && fields.get("arg0").is_none() {
        args[0] = id;
    }
    let alpha = [("translucent", 0.75), ("transparent", 0.25)].into_iter().find(|own| fields.is_set(own.0));
    let by = ACTIVATIONS.into_iter().find(|own| fields.is_set(own.0));
    Ok(Line {
        vertices: [fields.index("v1")?, fields.index("v2")?].map(|vertex| vertex.unwrap_or(usize::MAX)),
        sides: [fields.index("sidefront")?, fields.index("sideback")?],
        flags: FLAGS.iter().filter(|flag| fields.is_set(flag.0)).fold(0, |all, flag| all | flag.1),
        special: fields.integer("special")?.try_into().unwrap_or(u16::MAX),
        args,
        id,
        activation: by.map(|(_, by)| (by, fields.is_set("repeatspecial"))),
        opacity: Opacity::new(fields.number("alpha")?.unwrap_or(alpha.map_or(1.0, |own| own.1)) as f32),
    })
}

fn side(fields: &Fields) -> Result<Side, Cause> {
    const KEYS: [[&str; 6]; 3] = [
        ["offsetx_top", "offsety_top", "scalex_top", "scaley_top", "light_top", "lightabsolute_top"],
        ["offsetx_mid", "offsety_mid", "scalex_mid", "scaley_mid", "light_mid", "lightabsolute_mid"],
        [
            "offsetx_bottom",
            "offsety_bottom",
            "scalex_bottom",
            "scaley_bottom",
            "light_bottom",
            "lightabsolute_bottom",
        ],
    ];
    let (mut styles, whole) = ([WallStyle::PLAIN; 3], fields.light("light", "lightabsolute")?);
    for (style, [left, up, across, down, light, is_absolute]) in styles.iter_mut().zip(KEYS) {
        let light = match (whole, fields.light(light, is_absolute)?) {
            (LightLevel::Relative(whole), LightLevel::Relative(part)) => LightLevel::Relative(whole + part),
            (LightLevel::Absolute(whole), LightLevel::Relative(part)) => {
                LightLevel::Absolute((i16::from(whole) + part).clamp(0, 255) as u8)
            }
            (_, part) => part,
        };
        let scale = DVec2::new(fields.scale(across)?, fields.scale(down)?.abs()).as_vec2();
        *style = WallStyle { light, offset: fields.point(left, up)?.to_vec2(), scale };
    }
    Ok(Side {
        offset: fields.point("offsetx", "offsety")?,
        textures: ["texturetop", "texturemiddle", "texturebottom"].map(|key| fields.name(key)),
        styles: (styles != [WallStyle::PLAIN; 3]).then(|| styles.into()),
        sector: fields.index("sector")?.unwrap_or(usize::MAX),
    })
}

fn sector(fields: &Fields) -> Result<Sector, Cause> {
    let more_tags =
        fields.get("moreids").unwrap_or_default().split_whitespace().filter_map(|tag| tag.parse().ok());
    let tags = more_tags.chain([fields.integer("id")?.max(0) as u32]);
    let mut sector = Sector {
        light: fields.number("lightlevel")?.unwrap_or(160.0) as i32,
        tint: fields.colour("lightcolor")?,
        fog: fields.colour("fadecolor")?.filter(|&colour| colour != [0; 3]),
        special: fields.integer("special")? as u16,
        tags: tags.filter(|&tag| tag != 0).collect(),
        ..Sector::default()
    };
    for (at, part) in ["floor", "ceiling"].into_iter().enumerate() {
        let key = |pattern: &str| pattern.replace('*', part);
        (sector.heights[at], sector.flats[at]) =
            (fields.units(&key("height*"))?, fields.name(&key("texture*")));
        // A texture's rows run from north to south, so its offset downwards is negated.
        let pan = fields.point(&key("xpanning*"), &key("ypanning*"))?.to_dvec2() * DVec2::new(1.0, -1.0);
        let scale = DVec2::new(fields.scale(&key("xscale*"))?, fields.scale(&key("yscale*"))?);
        let angle = (fields.number(&key("rotation*"))?.unwrap_or(0.0) % 360.0).to_radians();
        let style = FlatStyle {
            light: fields.light(&key("light*"), &key("light*absolute"))?,
            transform: DAffine2::from_scale(scale) * DAffine2::from_angle_translation(angle, pan),
            ..FlatStyle::PLAIN
        };
        sector.styles[at] = (style != FlatStyle::PLAIN).then(|| style.into());
        let terms =
            ["*plane_a", "*plane_b", "*plane_c", "*plane_d"].map(|pattern| fields.number(&key(pattern)));
        sector.planes[at] =
            Result::<Option<Vec<_>>, _>::from_iter(terms)?.map(|terms| DVec4::from_slice(&terms));
    }
    Ok(sector)
}

fn thing(fields: &Fields) -> Result<Thing, Cause> {
    let scale = ["scaley", "scalex", "scale"].into_iter().find(|&key| fields.get(key).is_some());
    let alpha = if fields.get("renderstyle") == Some("none") { Some(0.0) } else { fields.number("alpha")? };
    Ok(Thing {
        position: fields.point("x", "y")?,
        height: fields.units("height")?.to_num(),
        facing: Angle::from_degrees(fields.number("angle")?.unwrap_or(0.0) as f32),
        kind: fields.integer("type")?.try_into().unwrap_or(0),
        id: fields.integer("id")?,
        first_arg: fields.integer("arg0")?,
        scale: scale.map(|key| fields.scale(key)).transpose()?.map(|scale| scale.abs() as f32),
        opacity: Opacity::new(alpha.filter(|&alpha| alpha >= 0.0).unwrap_or(1.0) as f32),
        appears: fields.is_set("skill4") && fields.is_set("single"),
    })
}

struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl Fields<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|field| field.0 == key).map(|field| field.1)
    }

    fn is_set(&self, key: &str) -> bool {
        self.get(key) == Some("true")
    }

    fn name(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().to_uppercase()
    }

    fn number(&self, key: &str) -> Result<Option<f64>, Cause> {
        let number = |value| {
            tokens::number(value).ok_or_else(|| format!("{key} is `{}`, not a number", excerpt(value)))
        };
        self.get(key).map(number).transpose()
    }

    fn integer(&self, key: &str) -> Result<i32, Cause> {
        Ok(self.number(key)?.unwrap_or(0.0) as i32)
    }

    /// A negative index means none.
    fn index(&self, key: &str) -> Result<Option<usize>, Cause> {
        Ok(self.number(key)?.filter(|&index| index >= 0.0).map(|index| index as usize))
    }

    fn scale(&self, key: &str) -> Result<f64, Cause> {
        Ok(self.number(key)?.map_or(1.0, level::valid_scale))
    }

    fn colour(&self, key: &str) -> Result<Option<Rgb>, Cause> {
        Ok(self.number(key)?.map(|colour| [16, 8, 0].map(|shift| (colour as u32 >> shift) as u8)))
    }

    fn light(&self, key: &str, is_absolute: &str) -> Result<LightLevel, Cause> {
        let level = self.integer(key)?.clamp(-255, 255);
        Ok(if self.is_set(is_absolute) {
            LightLevel::Absolute(level.max(0) as u8)
        } else {
            LightLevel::Relative(level as i16)
        })
    }

    fn units(&self, key: &str) -> Result<Fixed, Cause> {
        let number = self.number(key)?.unwrap_or(0.0);
        if number.abs() > 32_768.0 {
            return Err(format!("{key} is {number}, past the limit of ±32,768"));
        }
        Ok(Fixed::saturating_from_num(number))
    }

    fn point(&self, x: &str, y: &str) -> Result<Point, Cause> {
        Ok(Point { x: self.units(x)?, y: self.units(y)? })
    }
}
