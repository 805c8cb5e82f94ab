//! What a level holds for a game: its entities, and the keys on those and on rooms, walls and props.
//!
//! Nothing in the engine looks at these. They are kept as they were written, with their place in their file, until a
//! program asks for them. `load/game_keys.rs` then reads them into the program's own types.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{PropId, Scene, SectorId, WallId};

/// Something that a level places for a game, such as a monster or a pickup. The engine does not draw it or move it.
///
/// It is an `[[entity]]` of a text scene, or a thing of a Doom map. [`Scene::entities`] lists them.
#[doc(alias = "thing", alias = "spawn point")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entity {
    /// What it is, in the game's own words. For a thing of a Doom map it is the type number, such as `"3004"`.
    pub kind: String,
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// Where its foot is.
    pub position: [f32; 3],
    /// The direction that it faces, in degrees counter-clockwise from east.
    pub yaw: f32,
    /// All its other keys.
    pub keys: GameKeys,
}

/// The keys that a level gives a game, on an entity, a room, a wall or a prop. [`GameKeys::read`] reads them.
#[doc(alias = "properties", alias = "custom fields", alias = "user data")]
#[derive(Clone)]
pub struct GameKeys {
    pub(crate) file: Arc<SourceFile>,
    pub(crate) stored: StoredKeys,
}

impl fmt::Debug for GameKeys {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GameKeys").field("file", &self.file.path).finish_non_exhaustive()
    }
}

/// The form in which keys wait to be read.
#[derive(Clone)]
pub enum StoredKeys {
    /// A table of a text scene.
    Table(Arc<KeyNode>),
    /// The span of a block of a UDMF map. Most are never read, so they are not parsed until then.
    Block(Range<usize>),
    /// The fields of a record of a binary map, and what a message calls that record.
    Record { label: String, fields: Vec<(&'static str, i32)> },
}

/// A file that keys were read from, which is kept so that a message can point into it.
#[derive(Default)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// The offset that spans give to the text's first byte. The files of one scene are numbered end to end, so that a
    /// span also says which file it is in.
    pub start: usize,
    /// In a WAD, the lump that has the keys.
    pub lump: String,
    /// If the text is part of a copy, the file that places the copy, and the offset of its `[[copy]]`.
    pub copied_at: Option<(Arc<SourceFile>, usize)>,
}

/// A value of any type, and where its file has it.
#[derive(Clone)]
pub struct KeyNode {
    pub value: KeyValue,
    pub span: Range<usize>,
}

#[derive(Clone)]
pub enum KeyValue {
    Text(String),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    List(Vec<KeyNode>),
    Table(Vec<KeyEntry>),
}

/// A key of a table, and its value.
#[derive(Clone)]
pub struct KeyEntry {
    pub key: String,
    pub key_span: Range<usize>,
    pub node: KeyNode,
}

impl KeyNode {
    /// The entries of a table. Any other value has none.
    pub fn entries(&self) -> &[KeyEntry] {
        if let KeyValue::Table(entries) = &self.value { entries } else { &[] }
    }

    /// The value of one key of a table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// The items of the list that a table has under a key.
    pub fn list(&self, key: &str) -> &[Self] {
        if let Some(Self { value: KeyValue::List(items), .. }) = self.get(key) { items } else { &[] }
    }
}

/// All that a scene holds for a game.
#[derive(Clone, Default)]
pub struct GameData {
    pub entities: Vec<Entity>,
    pub sectors: HashMap<SectorId, GameKeys>,
    pub walls: HashMap<WallId, GameKeys>,
    pub props: HashMap<PropId, GameKeys>,
}

impl Scene {
    /// The level's entities, in the order of its file. They are copies, so the scene can change while they are read.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Robot {
    ///     health: u32,
    /// }
    ///
    /// let mut blueprint = finesine::load::Blueprint::new();
    /// blueprint.add("room").set("rectangle", [[0, 0], [256, 256]]);
    /// blueprint.add("entity").set("kind", "robot").set("at", [64, 96]).set("health", 40);
    ///
    /// for entity in blueprint.build()?.entities() {
    ///     let robot: Robot = entity.keys.read()?;
    ///     assert_eq!((entity.position, robot.health), ([64.0, 96.0, 0.0], 40));
    /// }
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    pub fn entities(&self) -> impl Iterator<Item = Entity> + use<> {
        self.game_data.entities.clone().into_iter()
    }

    /// The `game` keys of a room, or the fields of a Doom map's sector. `None` if it has none.
    pub fn sector_keys(&self, id: SectorId) -> Option<&GameKeys> {
        self.game_data.sectors.get(&id)
    }

    /// The `game` keys of a `[[wall]]`, or the fields of a Doom map's line. `None` if it has none.
    pub fn wall_keys(&self, id: WallId) -> Option<&GameKeys> {
        self.game_data.walls.get(&id)
    }

    /// The `game` keys of a `[[prop]]`. `None` if it has none, or if the id is stale.
    pub fn prop_keys(&self, id: PropId) -> Option<&GameKeys> {
        self.prop_slots.index(id.0)?;
        self.game_data.props.get(&id)
    }
}
