//! A map's title, its skies, its fog and the maps after it, from `UMAPINFO` and from both forms of `MAPINFO`.

use std::collections::BTreeSet;

use super::archive::Archive;
use super::assets::Assets;
use super::left_out::LeftOut;
use super::level::{Level, Numbering};
use super::lump::Lump;
use super::statements::{Parser, StatementReader};
use super::surfaces::SKY_FLATS;
use super::tokens::Tokens;
use crate::load::bytes::Cause;
use crate::load::error::Warnings;
use crate::map::{Line, MiddleFit};
use crate::math::Point;
use crate::palette::Rgb;

/// The places of the two exits in [`MapInfo::next_maps`].
const NORMAL_EXIT: usize = 0;
const SECRET_EXIT: usize = 1;

/// Keys that would change the picture, but are not drawn.
const NOT_DRAWN: [&str; 13] = [
    "doublesky",
    "skyrotate",
    "skyrotate2",
    "skymist",
    "lightning",
    "lightmode",
    "fogdensity",
    "outsidefogdensity",
    "skyfog",
    "brightfog",
    "thickfogdistance",
    "nocoloredspritelighting",
    "pixelratio",
];

#[derive(Clone, Default)]
pub struct MapInfo {
    pub title: Option<String>,
    /// The map's own sky, and a second one that a sector can ask for.
    pub skies: [Option<SkyInfo>; 2],
    /// The colour of the fog in the sectors that have none of their own.
    fog: Option<Rgb>,
    /// The colour that takes its place under the sky.
    outside_fog: Option<Rgb>,
    /// Whether the offsets of all sides are in map units, however their textures are scaled.
    forces_world_panning: bool,
    /// How all see-through textures fill their openings.
    middle_fit: MiddleFit,
    /// The map's own fake contrast, if it has one.
    wall_shading: Option<WallShading>,
    /// The maps that the normal exit and the secret exit lead to. At the end of the game, the name is not that of any map.
    pub next_maps: [Option<String>; 2],
    /// The keys that the map has, but that are not drawn.
    left_out: BTreeSet<String>,
}

impl MapInfo {
    /// Applies the keys that stand for a property of every sector or every texture.
    pub fn apply(&self, level: &mut Level, assets: &mut Assets) {
        /// In Hexen's numbering, a sector of this type counts as outside even if it has a roof.
        const OUTSIDE_TYPE: u8 = 87;
        const NO_FOG: Rgb = [0; 3];

        for sector in &mut level.sectors {
            let has_outside_type =
                level.numbering == Numbering::Hexen && sector.special as u8 == OUTSIDE_TYPE;
            let is_outside = has_outside_type || SKY_FLATS.contains(&sector.flats[1].as_str());
            let fog = if is_outside { self.outside_fog.or(self.fog) } else { self.fog };
            sector.fog = sector.fog.or(fog).filter(|&colour| colour != NO_FOG);
        }
        for side in &mut level.sides {
            side.middle_fit = side.middle_fit.max(self.middle_fit);
        }
        assets.forces_world_panning = self.forces_world_panning;
    }

    /// Gives the map's own fake contrast to the sides that have none of their own.
    pub fn shade_walls(&self, lines: &mut [Line]) {
        let Some(shading) = self.wall_shading else { return };
        for line in lines {
            let steps = shading.steps_for(line);
            for side in line.sides.iter_mut().flatten() {
                side.contrast.get_or_insert(steps);
            }
        }
    }
}

/// What is added to the light level of a wall, by the direction that it runs in.
#[derive(Clone, Copy)]
struct WallShading {
    east_west: f64,
    north_south: f64,
    /// Whether a wall in another direction gets something in between. Otherwise it gets nothing.
    is_smooth: bool,
}

impl WallShading {
    /// The light levels in one step of fake contrast.
    const STEP: f64 = 16.0;
    const OF_DOOM: Self = Self { east_west: -Self::STEP, north_south: Self::STEP, is_smooth: false };
    const EVEN: Self = Self { east_west: 0.0, north_south: 0.0, is_smooth: false };

    fn steps_for(self, line: &Line) -> i8 {
        let [from, to] = line.ends.map(Point::to_dvec2);
        let extent = (to - from).abs();
        if !self.is_smooth && extent.min_element() > 0.0 {
            return 0;
        }
        let share_of_north = extent.to_angle() / std::f64::consts::FRAC_PI_2;
        let levels = self.east_west + (self.north_south - self.east_west) * share_of_north;
        (levels / Self::STEP).round() as i8
    }
}

#[derive(Clone)]
pub struct SkyInfo {
    /// The name of the sky's texture, or of a skybox.
    pub name: String,
    /// How fast the texture scrolls, in columns per tic.
    pub speed: f64,
}

/// Reads what the lumps say of the map with this name. A lump that cannot be read is only a warning.
pub fn read(archive: &Archive, map: &str, left_out: &mut LeftOut, warnings: &mut Warnings) -> MapInfo {
    let mut parser = MapInfoParser { map, ..MapInfoParser::default() };
    let mut reader = StatementReader::new(archive);
    for package in archive.packages {
        // A package that has several of these has them for different ports. The last can say the most.
        for name in ["UMAPINFO", "MAPINFO", "ZMAPINFO"] {
            for lump in package.named(&[name]) {
                parser.start_lump();
                reader.read(lump, &mut parser, warnings);
            }
        }
    }
    for key in &parser.wanted.left_out {
        left_out.add("MAPINFO keys", key);
    }
    parser.wanted
}

/// What the properties that are being read belong to.
#[derive(Clone, Copy, Default)]
enum Section {
    WantedMap,
    /// The properties that each later map of the lump starts with.
    Defaults,
    /// The properties that the defaults start with.
    GameDefaults,
    /// Another map, or another subject.
    #[default]
    Other,
}

#[derive(Default)]
struct MapInfoParser<'m> {
    /// The name of the map that is wanted.
    map: &'m str,
    wanted: MapInfo,
    defaults: MapInfo,
    game_defaults: MapInfo,
    section: Section,
    open_braces: usize,
    /// Whether the latest map was named by its number, as in Hexen.
    is_hexen: bool,
}

/// The old form has no braces, so a section ends where the next begins. Unknown words are skipped.
impl Parser<'_> for MapInfoParser<'_> {
    fn statement(&mut self, _: &Lump, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause> {
        let is_outside_braces = self.open_braces == 0;
        match keyword {
            "{" => self.open_braces += 1,
            "}" => {
                self.open_braces = self.open_braces.saturating_sub(1);
                if self.open_braces == 0 {
                    self.end_section();
                }
            }
            "map" if is_outside_braces => self.start_map(tokens)?,
            "defaultmap" | "adddefaultmap" if is_outside_braces => {
                self.end_section();
                self.section = Section::Defaults;
                if keyword == "defaultmap" {
                    self.defaults = self.game_defaults.clone();
                }
            }
            "gamedefaults" if is_outside_braces => self.section = Section::GameDefaults,
            "episode" | "clusterdef" | "gameinfo" | "skill" | "intermission" if is_outside_braces => {
                self.end_section();
            }
            key => {
                let info = match self.section {
                    Section::WantedMap => &mut self.wanted,
                    Section::Defaults => &mut self.defaults,
                    Section::GameDefaults => &mut self.game_defaults,
                    Section::Other => &mut MapInfo::default(),
                };
                parse_property(key, self.is_hexen, tokens, info)?;
            }
        }
        Ok(())
    }
}

impl MapInfoParser<'_> {
    fn start_lump(&mut self) {
        self.section = Section::Other;
        self.open_braces = 0;
        self.defaults = self.game_defaults.clone();
    }

    fn end_section(&mut self) {
        if let Section::GameDefaults = self.section {
            self.defaults = self.game_defaults.clone();
        }
        self.section = Section::Other;
    }

    /// Reads a map's name, and the title that may follow it. `UMAPINFO` gives the title as a property instead.
    fn start_map(&mut self, tokens: &mut Tokens) -> Result<(), Cause> {
        self.end_section();
        let mut ahead = *tokens;
        self.is_hexen = ahead.optional_number().is_some();
        let name = map_name(tokens)?;

        let mut title = None;
        // `lookup` is followed by the name of a string in the game's program.
        if tokens.skip("lookup") {
            tokens.next()?;
        } else if tokens.is_at_string() {
            title = Some(tokens.value()?.into());
        }
        if name == self.map {
            self.section = Section::WantedMap;
            self.wanted = MapInfo { title: title.or(self.wanted.title.take()), ..self.defaults.clone() };
        }
        Ok(())
    }
}

fn parse_property(key: &str, is_hexen: bool, tokens: &mut Tokens, info: &mut MapInfo) -> Result<(), Cause> {
    /// The colour of the fog that Hexen's table `FOGMAP` fades to.
    const HEXEN_FOG: Rgb = [128; 3];

    match key {
        "levelname" => info.title = Some(tokens.value()?.into()),
        "sky1" | "skytexture" | "skybox" => info.skies[0] = Some(parse_sky(is_hexen, tokens)?),
        "sky2" => info.skies[1] = Some(parse_sky(is_hexen, tokens)?),
        "fade" | "outsidefog" => {
            let fog = if key == "fade" { &mut info.fog } else { &mut info.outside_fog };
            *fog = colour_of(tokens.value()?);
            if fog.is_none() {
                info.left_out.insert(key.into());
            }
        }
        "fadetable" => match tokens.value()?.to_uppercase().as_str() {
            "COLORMAP" => {}
            "FOGMAP" => info.fog = Some(HEXEN_FOG),
            _ => {
                info.left_out.insert(key.into());
            }
        },
        "evenlighting" => info.wall_shading = Some(WallShading::EVEN),
        "smoothlighting" | "horizwallshade" | "vertwallshade" => {
            let shading = info.wall_shading.get_or_insert(WallShading::OF_DOOM);
            match key {
                "horizwallshade" => shading.east_west = tokens.number()?,
                "vertwallshade" => shading.north_south = tokens.number()?,
                _ => shading.is_smooth = true,
            }
        }
        "wrapmidtextures" => info.middle_fit = MiddleFit::Repeated,
        "clipmidtextures" => info.middle_fit = info.middle_fit.max(MiddleFit::Clipped),
        "forceworldpanning" => info.forces_world_panning = true,
        "next" => info.next_maps[NORMAL_EXIT] = Some(map_name(tokens)?),
        "nextsecret" | "secretnext" => info.next_maps[SECRET_EXIT] = Some(map_name(tokens)?),
        "endgame" | "endbunny" | "endcast" => {
            let is_true = tokens.skip("=") && tokens.skip("true");
            if is_true {
                info.next_maps[NORMAL_EXIT] = Some(String::new());
            }
        }
        "endpic" => info.next_maps[NORMAL_EXIT] = Some(String::new()),
        _ if NOT_DRAWN.contains(&key) => {
            info.left_out.insert(key.into());
        }
        _ => {}
    }
    Ok(())
}

/// Reads the name of a sky, and its speed if it has one.
fn parse_sky(is_hexen: bool, tokens: &mut Tokens) -> Result<SkyInfo, Cause> {
    const HEXEN_STEPS_PER_COLUMN: f64 = 256.0;

    let name = tokens.value()?.to_uppercase();
    let speed = tokens.optional_number().unwrap_or(0.0);
    Ok(SkyInfo { name, speed: if is_hexen { speed / HEXEN_STEPS_PER_COLUMN } else { speed } })
}

/// A colour such as `ff 80 00`, `ff8000`, `#f80` or `black`. `None` if it is in another form.
fn colour_of(text: &str) -> Option<Rgb> {
    const NAMED: [(&str, Rgb); 8] = [
        ("black", [0; 3]),
        ("gray", [190; 3]),
        ("grey", [190; 3]),
        ("white", [255; 3]),
        ("red", [255, 0, 0]),
        ("green", [0, 255, 0]),
        ("blue", [0, 0, 255]),
        ("yellow", [255, 255, 0]),
    ];
    if let Some((_, colour)) = NAMED.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name)) {
        return Some(colour);
    }

    let digits = text.trim_start_matches('#');
    let words: Vec<&str> = digits.split_whitespace().collect();
    let channels = match (words.as_slice(), digits.len()) {
        (&[red, green, blue], _) => [red, green, blue],
        (_, 6) => [digits.get(..2)?, digits.get(2..4)?, digits.get(4..)?],
        (_, 3) => [digits.get(..1)?, digits.get(1..2)?, digits.get(2..)?],
        _ => return None,
    };
    let mut colour = [0; 3];
    for (channel, digits) in colour.iter_mut().zip(channels) {
        // A single digit stands for two of the same.
        let factor = if digits.len() == 1 { 0x11 } else { 1 };
        *channel = u8::from_str_radix(digits, 16).ok()? * factor;
    }
    Some(colour)
}

/// Reads the name of a map. Hexen gives only its number.
fn map_name(tokens: &mut Tokens) -> Result<String, Cause> {
    let name = tokens.value()?;
    match name.parse::<u8>() {
        Ok(number) => Ok(format!("MAP{number:02}")),
        Err(_) => Ok(name.to_uppercase()),
    }
}
