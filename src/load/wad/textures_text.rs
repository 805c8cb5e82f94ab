//! `TEXTURES`, whose entries are like `Texture NAME, 64, 128 { XScale 2 Patch OTHER, 0, 0 { FlipX } }`.

use glam::IVec2;

use super::definitions::{Definition, Kind, NamedDefinition, PatchPlacement, Patches};
use super::level::valid_scale;
use super::lump::Lump;
use super::statements::Parser;
use super::tokens::Tokens;
use crate::load::bytes::Cause;

#[derive(Default)]
pub struct TexturesText<'a> {
    pub entries: Vec<TexturesEntry<'a>>,
    /// The keyword of each statement that is not supported.
    pub left_out: Vec<&'static str>,
}

pub struct TexturesEntry<'a> {
    /// The kinds of picture that the entry defines.
    pub kinds: &'static [Kind],
    pub entry: NamedDefinition<'a>,
}

impl<'a> Parser<'a> for TexturesText<'a> {
    fn statement(&mut self, lump: &'a Lump<'a>, keyword: &str, tokens: &mut Tokens) -> Result<(), Cause> {
        let kinds: &[Kind] = match keyword {
            "texture" => &[Kind::Wall, Kind::Flat],
            "walltexture" => &[Kind::Wall],
            "flat" => &[Kind::Flat],
            "sprite" => &[Kind::Sprite],
            "graphic" => &[Kind::Graphic],
            "define" | "remap" => {
                self.left_out.push(if keyword == "define" { "define" } else { "remap" });
                tokens.skip_rest_of_line();
                return Ok(());
            }
            _ => return Ok(()),
        };
        tokens.skip("optional");
        let name = tokens.value()?.to_uppercase();
        let definition = parse_definition(lump, tokens)?;
        self.entries.push(TexturesEntry { kinds, entry: NamedDefinition { name, definition } });
        Ok(())
    }
}

/// Reads what follows an entry's name: its size, and any properties and patches in braces.
fn parse_definition<'a>(lump: &'a Lump<'a>, tokens: &mut Tokens) -> Result<Definition<'a>, Cause> {
    let mut definition = Definition { size: parse_vector(tokens)?, ..Definition::of_lump(lump) };
    let mut placements: Vec<PatchPlacement> = Vec::new();

    let mut open_braces = if tokens.skip("{") { 1 } else { 0 };
    while open_braces > 0 {
        let word = tokens.next()?.ok_or("the text ends inside a definition")?.to_lowercase();
        match word.as_str() {
            "{" => open_braces += 1,
            "}" => open_braces -= 1,
            "xscale" => definition.scale.x = valid_scale(tokens.number()?) as f32,
            "yscale" => definition.scale.y = valid_scale(tokens.number()?) as f32,
            "worldpanning" => definition.has_world_panning = true,
            "nulltexture" => definition.is_null = true,
            "offset" => definition.offsets = parse_pair(tokens)?,
            "patch" | "graphic" | "sprite" => {
                let name = tokens.value()?.to_uppercase();
                placements.push(PatchPlacement::new(name, parse_vector(tokens)?));
            }
            property => {
                if let Some(placement) = placements.last_mut() {
                    parse_patch_property(property, tokens, placement)?;
                }
            }
        }
    }
    definition.patches = Patches::Named(placements.into());
    Ok(definition)
}

/// Applies a property of a patch. Any other word, such as the value of a property that is left out, is ignored.
fn parse_patch_property(
    property: &str,
    tokens: &mut Tokens,
    patch: &mut PatchPlacement,
) -> Result<(), Cause> {
    match property {
        "flipx" => patch.orientation.flips_x = true,
        "flipy" => patch.orientation.flips_y = true,
        "rotate" => patch.orientation.quarter_turns = (tokens.number()? / 90.0).rem_euclid(4.0) as u8,
        "useoffsets" => patch.uses_offsets = true,
        "translation" => patch.left_out.push("translation"),
        "colormap" => patch.left_out.push("colormap"),
        "blend" => patch.left_out.push("blend"),
        // A patch's `alpha` has no effect in the usual style.
        "style" if !tokens.value()?.eq_ignore_ascii_case("copy") => patch.left_out.push("style"),
        _ => {}
    }
    Ok(())
}

fn parse_pair(tokens: &mut Tokens) -> Result<[i16; 2], Cause> {
    let x = tokens.number()? as i16;
    let y = tokens.number()? as i16;
    Ok([x, y])
}

fn parse_vector(tokens: &mut Tokens) -> Result<IVec2, Cause> {
    let [x, y] = parse_pair(tokens)?;
    Ok(IVec2::new(x.into(), y.into()))
}
