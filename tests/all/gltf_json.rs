//! The JSON of a glTF, in all the ways that it may be written, and the extensions that it may require.

use finesine::Scene;
use finesine::load::Bundle;
use serde_json::json;

use crate::gltf_files::{RED, buffer, changed, lit, quarters, square};
use crate::support::assert_mentions;

/// Loads the square, after replacing a piece of its text.
fn with_text(old: &str, new: &str) -> Result<Scene, String> {
    let mut json = square();
    json["buffers"][0]["uri"] = json!("a.bin");
    let text = json.to_string();
    assert!(text.contains(old));
    let files = Bundle::new().with("a.gltf", text.replacen(old, new, 1).into_bytes()).with("a.bin", buffer());
    files.scene("a.gltf").map(lit).map_err(|error| error.to_string())
}

#[test]
fn any_valid_json_is_read() {
    let deep = format!(r#""extras":{}{}"#, "[".repeat(100_000), "]".repeat(100_000));
    for members in [
        &deep,
        r#""extras":1e999,"extensions":{"A":-1E+99999,"B":123456789012345678901234567890}"#,
        r#""children":null,"skin":null,"matrix":null,"extensions":null,"name":null,"extras":null"#,
        r#""mesh":7,"mesh":"none","scale":[0,0,0],"scale":null"#,
        r#""name":"\ud800 \udc00\u0000","\ud83d":"\udead""#,
        r#""name":7,"scale":[1e0,10E-1,0.1e+1],"translation":[-0,1e-999,0.0]"#,
        r#""sc\u0061le":[0,0,0],"scale":[1,1,1]"#,
    ] {
        let scene = with_text(r#""mesh":0"#, &format!(r#"{members},"m\u0065sh":0"#)).unwrap();
        assert_eq!(quarters(&scene, true), RED);
    }
    for (old, new) in [
        ("{", "\u{feff} \r\n\t{"),
        (r#""POSITION":0"#, r#""POSITION":9,"NORMAL":null,"_\ud800":0,"POSITION":0e7"#),
        ("my%20art", r"\ud800"),
        ("a.bin", r".\/\u0061.bin"),
    ] {
        assert_eq!(quarters(&with_text(old, new).unwrap(), true), RED);
    }
}

#[test]
fn a_wrong_value_is_named_by_its_path_and_its_line() {
    for (new, parts) in [
        ("\n\"mesh\": [0]", ["nodes[1].mesh at line 2 column 9", "`[0]`"]),
        (r#""scale":[1,2]"#, ["nodes[1].scale", "a list of 3"]),
        (r#""scale":[1,"two",3]"#, ["nodes[1].scale[1]", "a number"]),
        (r#""mesh":0,"#, ["line 1", "not valid glTF"]),
    ] {
        assert_mentions(&with_text(r#""mesh":0"#, new).unwrap_err(), &["a.gltf", parts[0], parts[1]]);
    }
}

#[test]
fn an_extension_of_gloss_may_be_required() {
    let required = json!(["KHR_materials_clearcoat", "KHR_materials_sheen", "KHR_materials_fuzz"]);
    let scene = changed(|json| json["extensionsRequired"] = required).unwrap();
    assert!(scene.warnings().is_empty());
    assert_eq!(quarters(&scene, true), RED);

    let error = changed(|json| json["extensionsRequired"] = json!(["KHR_materials_common"])).unwrap_err();
    assert_mentions(&error, &["a.glb", "KHR_materials_common"]);
}

#[test]
fn other_compression_is_refused_with_a_remedy_unless_there_is_a_fallback() {
    for (name, remedy) in [("EXT_meshopt_compression", "with Draco"), ("KHR_texture_basisu", "WebP")] {
        let error = changed(|json| json["extensionsRequired"] = json!([name])).unwrap_err();
        assert_mentions(&error, &["a.glb", name, remedy]);
    }

    let with_fallback = changed(|json| {
        json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": { "buffer": 1 } });
    });
    assert_eq!(quarters(&with_fallback.unwrap(), true), RED);

    let with_placeholder = changed(|json| {
        json["buffers"] = json!([{ "byteLength": 80 }, { "byteLength": 80 }]);
        json["bufferViews"][0]["buffer"] = json!(1);
    });
    assert_mentions(&with_placeholder.unwrap_err(), &["a.glb", "buffer 1 has no data"]);
}
