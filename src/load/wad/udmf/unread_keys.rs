//! The keys that would change the picture or the way, but are not read. Each use of one is counted in the map's warning.
//!
//! A key that no specification has is ignored, as UDMF asks. `tests.rs` lists all the keys that they do have.

use std::collections::HashMap;

use super::fields::{Fields, UdmfField};
use crate::load::bytes::Cause;
use crate::load::wad::left_out::LeftOut;
use crate::load::wad::tokens;

/// Each kind of block, and its keys. An entry is `key`, or `key=value` if that value changes nothing. Several values
/// have `|` between them. An entry with no value has the defaults that most keys have: 0, `false` or an empty string.
const KEYS: &[(&str, &str)] = &[
    ("linedef", "jumpover blockuse checkswitchrange walking polycross"),
    ("linedef", "noskywalls drawfullheight tranmap=|- portal lowerportal upperportal"),
    ("sidedef", "lightfog smoothlighting skew_top skew_middle skew_bottom"),
    ("sidedef", "skew_top_type=|none skew_middle_type=|none skew_bottom_type=|none"),
    // The colours of each part of a side
    ("sidedef", "nogradient_top flipgradient_top clampgradient_top useowncolors_top useowncoloradd_top"),
    ("sidedef", "nogradient_mid flipgradient_mid clampgradient_mid useowncolors_mid useowncoloradd_mid"),
    ("sidedef", "nogradient_bottom flipgradient_bottom clampgradient_bottom useowncolors_bottom"),
    ("sidedef", "useowncoloradd_bottom coloradd_top coloradd_mid coloradd_bottom"),
    ("sidedef", "uppercolor_top=0xffffff uppercolor_mid=0xffffff uppercolor_bottom=0xffffff"),
    ("sidedef", "lowercolor_top=0xffffff lowercolor_mid=0xffffff lowercolor_bottom=0xffffff"),
    ("sidedef", "colorization_top colorization_mid colorization_bottom"),
    // The colours, the light and the skies of a sector
    ("sector", "color_floor=0xffffff color_ceiling=0xffffff color_sprites=0xffffff"),
    ("sector", "color_walltop=0xffffff color_wallbottom=0xffffff colorization_floor colorization_ceiling"),
    ("sector", "coloradd_floor coloradd_ceiling coloradd_sprites coloradd_walls desaturation fogdensity"),
    ("sector", "colormap colormaptop=|@default colormapmid=|@default colormapbottom=|@default"),
    ("sector", "floorglowcolor=0|-1 floorglowheight ceilingglowcolor=0|-1 ceilingglowheight"),
    ("sector", "floor_reflect ceiling_reflect phasedlight lightsequence lightseqalt"),
    ("sector", "skyfloor skyceiling skyfloor2 skyceiling2 noskywalls"),
    // The portals in its floor and its ceiling
    ("sector", "portalfloor alphafloor=1 renderstylefloor=translucent portal_floor_alpha=1|255"),
    ("sector", "portalceiling alphaceiling=1 renderstyleceiling=translucent portal_ceil_alpha=1|255"),
    ("sector", "portal_floor_disabled portal_floor_nopass portal_floor_norender portal_floor_attached"),
    ("sector", "portal_ceil_disabled portal_ceil_nopass portal_ceil_norender portal_ceil_attached"),
    ("sector", "portal_floor_useglobaltex portal_floor_overlaytype=none|translucent"),
    ("sector", "portal_ceil_useglobaltex portal_ceil_overlaytype=none|translucent"),
    // How bodies move in it, and what moves with it
    ("sector", "waterzone friction=-1|0.90625 frictionfactor=0.90625 movefactor=0.03125"),
    ("sector", "xthrust ythrust attachfloor attachceiling"),
    ("thing", "pitch roll gravity=1"),
    // These keys are read, but only with these values.
    ("sector", "scrollfloormode=0|1 scroll_floor_type=|none|visual"),
    ("sector", "scrollceilingmode=0|1 scroll_ceil_type=|none|visual"),
    ("thing", "renderstyle=|normal|none|translucent|add|additive"),
];

/// By the kind of block and the key, the values that are not counted.
pub struct UnreadKeys(HashMap<[&'static str; 2], &'static str>);

impl UnreadKeys {
    pub fn new() -> Self {
        let mut uncounted_values = HashMap::new();
        for &(kind, entries) in KEYS {
            for entry in entries.split(' ') {
                let (key, values) = entry.split_once('=').unwrap_or((entry, "|0|false"));
                uncounted_values.insert([kind, key], values);
            }
        }
        Self(uncounted_values)
    }

    /// Counts what is left out of one block.
    pub fn count(&self, kind: &str, fields: &Fields, left_out: &mut LeftOut) -> Result<(), Cause> {
        for &UdmfField { key, value } in &fields.list {
            if let Some(values) = self.0.get(&[kind, key])
                && !values.split('|').any(|uncounted| is_same_value(uncounted, value))
            {
                left_out.add("properties", key);
            }
        }
        if kind == "thing" {
            count_for_thing(fields, left_out)?;
        }
        Ok(())
    }
}

/// Whether two values are the same word, or the same number.
fn is_same_value(first: &str, second: &str) -> bool {
    first == second || tokens::number(first).is_some_and(|number| tokens::number(second) == Some(number))
}

/// A thing has one scale here, so it is neither stretched nor flipped. Nothing kills it or picks it up, to set off its special.
fn count_for_thing(fields: &Fields, left_out: &mut LeftOut) -> Result<(), Cause> {
    let scale_by = |key| {
        if fields.number(key)?.unwrap_or(0.0) == 0.0 { fields.scale("scale") } else { fields.scale(key) }
    };
    let across = scale_by("scalex")?;
    let upwards = scale_by("scaley")?;
    if across != upwards || across < 0.0 {
        left_out.add("properties", "scalex");
    }

    let special = fields.integer("special")?;
    if special != 0 {
        left_out.add("thing specials", special);
    }
    Ok(())
}
