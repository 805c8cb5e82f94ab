//! Every key of the UDMF specifications is read, or is counted as left out, or changes neither the picture nor the way.
//!
//! The keys are those of UDMF 1.1, and of the namespaces of ZDoom 1.38, DSDA-Doom and Eternity.

use super::*;

/// Each kind of block, and those of its keys that are not in [`NO_EFFECT`]. A key's default follows `=`, unless it is 0 or
/// false. A `*` stands for each of `top`, `mid` and `bottom`, and a `#` for `floor` and `ceiling`.
const KEYS: &[(&str, &str)] = &[
    ("vertex", "x y zfloor zceiling"),
    ("linedef", "id moreids v1 v2 sidefront sideback special arg0 arg1 arg2 arg3 arg4 twosided"),
    (
        "linedef",
        "dontpegtop dontpegbottom translucent transparent alpha=1.0 renderstyle=translucent tranmap=-",
    ),
    ("linedef", "blocking blockplayers blockeverything blockuse jumpover midtex3d clipmidtex wrapmidtex"),
    ("linedef", "playercross playeruse playeruseback playerpush anycross missilecross impact polycross"),
    ("linedef", "repeatspecial passuse firstsideonly checkswitchrange walking damagespecial deathspecial"),
    ("linedef", "noskywalls drawfullheight portal lowerportal upperportal"),
    ("sidedef", "sector texturetop texturemiddle texturebottom offsetx offsety offsetx_* offsety_*"),
    ("sidedef", "scalex_*=1.0 scaley_*=1.0 xscroll yscroll xscroll* yscroll* clipmidtex wrapmidtex"),
    ("sidedef", "light lightabsolute light_* lightabsolute_* lightfog nofakecontrast smoothlighting"),
    ("sidedef", "nogradient_* flipgradient_* clampgradient_* useowncolors_* useowncoloradd_* coloradd_*"),
    (
        "sidedef",
        "uppercolor_*=16777215 lowercolor_*=16777215 colorization_* skew_top skew_middle skew_bottom",
    ),
    ("sidedef", "skew_top_type=none skew_middle_type=none skew_bottom_type=none"),
    ("sector", "id moreids special height# texture# xpanning# ypanning# xscale#=1.0 yscale#=1.0 rotation#"),
    ("sector", "#plane_a #plane_b #plane_c #plane_d lightlevel=160 light# light#absolute"),
    ("sector", "lightcolor=0xffffff fadecolor desaturation fogdensity #_reflect #glowcolor #glowheight"),
    ("sector", "color_#=0xffffff color_walltop=0xffffff color_wallbottom=0xffffff color_sprites=0xffffff"),
    ("sector", "coloradd_# coloradd_sprites coloradd_walls colorization_# sky# sky#2 noskywalls"),
    ("sector", "colormap colormap*=@default phasedlight lightsequence lightseqalt"),
    ("sector", "xscroll# yscroll# scroll#mode scroll_floor_x scroll_floor_y scroll_ceil_x scroll_ceil_y"),
    ("sector", "scroll_floor_type=none scroll_ceil_type=none xthrust ythrust attach#"),
    ("sector", "gravity=1.0 waterzone friction=-1 frictionfactor=0.90625 movefactor=0.03125"),
    ("sector", "portal# alpha#=1.0 renderstyle#=translucent portal_floor_alpha=255 portal_ceil_alpha=255"),
    ("sector", "portal_floor_disabled portal_floor_nopass portal_floor_norender portal_floor_attached"),
    ("sector", "portal_ceil_disabled portal_ceil_nopass portal_ceil_norender portal_ceil_attached"),
    ("sector", "portal_floor_useglobaltex portal_floor_overlaytype=translucent"),
    ("sector", "portal_ceil_useglobaltex portal_ceil_overlaytype=translucent"),
    ("thing", "id x y height angle type skill4 single special arg0 arg1 arg2 arg3 arg4 gravity=1.0"),
    ("thing", "translucent invisible alpha=1.0 renderstyle=normal pitch roll scale scalex scaley"),
];

/// The keys that change neither the picture nor the way, by the reason for that.
const NO_EFFECT: &[(&str, &str)] = &[
    // They are for editors, the automap, or sound.
    ("linedef", "comment secret dontdraw mapped revealed automapstyle blocksound zoneboundary"),
    ("sector", "comment hidden silent soundsequence portal_floor_blocksound portal_ceil_blocksound"),
    // They are gameplay: monsters, weapons, damage, keys, secrets and scripts.
    ("linedef", "blockmonsters blocklandmonsters blockfloaters blocksight blockprojectiles blockhitscan"),
    ("linedef", "monstercross monsteruse monsterpush monstershoot monsteractivate midtex3dimpassible"),
    ("linedef", "locknumber health healthgroup arg0str arg1str"),
    ("sidedef", "comment nodecals"),
    (
        "sector",
        "secret noattack norespawn nofallingdamage #terrain health# health#group health3d health3dgroup",
    ),
    ("sector", "damageamount damagetype damageinterval damagehazard damageterraineffect leakiness"),
    ("sector", "hurtmonsters harminair damage_endgodmode damage_exitlevel"),
    ("thing", "comment ambush friend dormant standing strifeally friendlyseeblocks health score"),
    ("thing", "conversation countsecret nocount arg0str arg1str floatbobphase"),
    // They are for other skills, classes and kinds of game. ZDoom numbers the skills and the classes up to 16.
    ("thing", "skill1 skill2 skill3 skill5 skill16 class1 class2 class3 class16 dm coop"),
    // It asks for what is always done: things follow their floors.
    ("sector", "dropactors"),
    // They only qualify a key or a thing that is counted.
    ("sector", "thrustgroup thrustlocation #id"),
    ("thing", "fillcolor light_softshadowradius light_strength light_noshadowmap"),
    ("thing", "light_dontlightactors light_dontlightmap"),
    // They are for the tool that bakes lightmaps.
    ("linedef", "lm_sampledist lm_sampledist_top lm_sampledist_mid lm_sampledist_bot"),
    ("sidedef", "lm_sampledist lm_sampledist_top lm_sampledist_mid lm_sampledist_bot"),
    ("sector", "lm_sampledist_# lm_dynamic"),
    ("thing", "lm_sampledist lm_suncolor lm_sunintensity lm_ao lm_bounce lm_dynamic"),
];

/// Some keys mean something only together with others. So each key is tried after each of these.
const COMPANIONS: [&str; 4] = [
    "",
    "skill4 = true; single = true; scrollfloormode = 1; scrollceilingmode = 1;",
    "scroll_floor_type = visual; scroll_ceil_type = visual;",
    "floorplane_a = 0; floorplane_b = 0; floorplane_c = 1; floorplane_d = 0;
     ceilingplane_a = 0; ceilingplane_b = 0; ceilingplane_c = 1; ceilingplane_d = 0;",
];

struct SpecifiedKey {
    kind: &'static str,
    name: String,
    default: &'static str,
}

fn keys_of(table: &[(&'static str, &'static str)]) -> Vec<SpecifiedKey> {
    let mut keys = Vec::new();
    for &(kind, entries) in table {
        for entry in entries.split(' ') {
            let (pattern, default) = entry.split_once('=').unwrap_or((entry, "0"));
            let parts: &[&str] = if pattern.contains('*') {
                &["top", "mid", "bottom"]
            } else if pattern.contains('#') {
                &["floor", "ceiling"]
            } else {
                &[""]
            };
            for part in parts {
                keys.push(SpecifiedKey { kind, name: pattern.replace(['*', '#'], part), default });
            }
        }
    }
    keys
}

/// The level that one block makes, as text, and its warning. `None` if a value is of the wrong type.
fn read_block(kind: &str, fields: &str) -> Option<(String, Option<String>)> {
    let text = format!("namespace = \"zdoom\"; {kind} {{ {fields} }}");
    let mut left_out = LeftOut::default();
    let file = Arc::new(SourceFile { text: text.clone(), ..SourceFile::default() });
    let level = parse(&mut Tokens::new(&text), &file, &mut left_out).ok()?;
    Some((format!("{level:?}"), left_out.warning()))
}

/// Whether some value of a key changes the level, or is counted.
fn is_read_or_counted(key: &SpecifiedKey) -> bool {
    COMPANIONS.iter().any(|companions| {
        let without_key = read_block(key.kind, companions).unwrap();
        ["true", "false", "3", "0.5", "add"].iter().any(|value| {
            let with_key = read_block(key.kind, &format!("{companions} {} = {value};", key.name));
            with_key.is_some_and(|with_key| with_key != without_key)
        })
    })
}

#[test]
fn each_key_is_read_or_counted_unless_it_has_no_effect() {
    for key in keys_of(KEYS) {
        assert!(is_read_or_counted(&key), "{} of a {} is dropped in silence", key.name, key.kind);
    }
    for key in keys_of(NO_EFFECT) {
        assert!(!is_read_or_counted(&key), "{} of a {} has an effect", key.name, key.kind);
    }
}

#[test]
fn a_key_at_its_default_is_not_counted() {
    for SpecifiedKey { kind, name, default } in keys_of(KEYS) {
        let (_, warning) = read_block(kind, &format!("{name} = \"{default}\";")).unwrap();
        assert_eq!(warning, None, "{name} of a {kind}");
    }
}
