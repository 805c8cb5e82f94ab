//! Exits, and the maps that they lead to.

use crate::scene::Scene;

/// A way out of a map. [`next_map`] says where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// To the next map.
    Normal,
    /// To the secret one.
    Secret,
}

/// The map that an exit leads to, among those of the scene's WADs. `None` after the last.
pub fn next_map(scene: &Scene, exit: Exit) -> Option<&str> {
    let current = scene.map_name()?;
    let names = || scene.map_names().iter().map(String::as_str);

    let [normal, secret] = &scene.script.next_maps;
    let named_by_wad = if exit == Exit::Secret && secret.is_some() { secret } else { normal };
    if let Some(next) = named_by_wad {
        return names().find(|name| name == next);
    }

    if let Some(detour) = secret_detour(current, exit)
        && let Some(found) = names().find(|&name| name == detour)
    {
        return Some(found);
    }
    names().find(|&name| name > current && !is_secret(name))
}

/// In Doom and Doom II, the map that an exit leads to if it goes into a secret map or out of one.
fn secret_detour(current: &str, exit: Exit) -> Option<String> {
    let detour = match (current, exit) {
        ("MAP15", Exit::Secret) => "MAP31",
        ("MAP31", Exit::Secret) => "MAP32",
        ("MAP31" | "MAP32", _) => "MAP16",
        ("E1M9", _) => "E1M4",
        ("E2M9", _) => "E2M6",
        ("E3M9", _) => "E3M7",
        ("E4M9", _) => "E4M3",
        (_, Exit::Secret) => return Some(format!("{}M9", current.get(..2)?)),
        (_, Exit::Normal) => return None,
    };
    Some(detour.into())
}

fn is_secret(name: &str) -> bool {
    matches!(name.as_bytes(), [b'E', _, b'M', b'9'] | b"MAP31" | b"MAP32")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exits_lead_through_and_past_the_secret_maps() {
        let mut scene = Scene::new();
        scene.map_names =
            "E1M3 E1M4 E1M8 E1M9 E2M1 MAP15 MAP16 MAP30 MAP31".split(' ').map(String::from).collect();
        for (from, exit, to) in [
            ("E1M3", Exit::Normal, Some("E1M4")),
            ("E1M3", Exit::Secret, Some("E1M9")),
            ("E1M9", Exit::Normal, Some("E1M4")),
            ("E1M8", Exit::Normal, Some("E2M1")),
            ("MAP15", Exit::Secret, Some("MAP31")),
            ("MAP31", Exit::Normal, Some("MAP16")),
            ("MAP30", Exit::Normal, None),
        ] {
            scene.map_name = Some(from.into());
            assert_eq!(next_map(&scene, exit), to, "{from} {exit:?}");
        }
    }
}
