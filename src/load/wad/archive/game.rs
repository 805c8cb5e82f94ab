//! Which game a base WAD is for. An archive can have files for several games, each under its own folder of `filter`.

use super::package::Package;

pub struct Game {
    /// The lumps by which the game's base WAD is known.
    known_by: &'static [&'static str],
    /// The game's name among the filters. Each start of it that ends before a dot is a filter too.
    name: &'static str,
    /// The filters for the groups of games that it belongs to, from the largest group.
    groups: &'static [&'static str],
    /// The name of a lump that is like `GLDEFS`, but only for this game.
    pub gl_defs_lump: &'static str,
}

const DOOM: Game = Game {
    known_by: &[],
    name: "DOOM.ID.DOOM1.REGISTERED",
    groups: &["GAME-DOOMSTRIFECHEX", "GAME-DOOMCHEX", "GAME-DOOM"],
    gl_defs_lump: "DOOMDEFS",
};

/// The first of these that fits a base WAD is its game. If none does, that is [`DOOM`].
const GAMES: [Game; 10] = [
    Game {
        known_by: &["MUS_E1M1"],
        name: "HERETIC",
        groups: &["GAME-RAVEN", "GAME-HERETIC"],
        gl_defs_lump: "HTICDEFS",
    },
    Game {
        known_by: &["WINNOWR"],
        name: "HEXEN",
        groups: &["GAME-RAVEN", "GAME-HEXEN"],
        gl_defs_lump: "HEXNDEFS",
    },
    Game {
        known_by: &["ENDSTRF"],
        name: "STRIFE",
        groups: &["GAME-DOOMSTRIFECHEX", "GAME-STRIFE"],
        gl_defs_lump: "STRFDEFS",
    },
    Game { known_by: &["FREEDM"], name: "DOOM.FREEDOOM.FREEDM", ..DOOM },
    Game { known_by: &["FREEDOOM", "MAP01"], name: "DOOM.FREEDOOM.PHASE2", ..DOOM },
    Game { known_by: &["FREEDOOM"], name: "DOOM.FREEDOOM.PHASE1", ..DOOM },
    Game { known_by: &["CAMO1", "MAP01"], name: "DOOM.ID.DOOM2.PLUTONIA", ..DOOM },
    Game { known_by: &["REDTNT2", "MAP01"], name: "DOOM.ID.DOOM2.TNT", ..DOOM },
    Game { known_by: &["MAP01"], name: "DOOM.ID.DOOM2.COMMERCIAL", ..DOOM },
    Game { known_by: &["E4M1"], name: "DOOM.ID.DOOM1.ULTIMATE", ..DOOM },
];

impl Game {
    pub fn of(base: &Package) -> &'static Self {
        let fits = |game: &&Self| game.known_by.iter().all(|name| base.has_lump(name));
        GAMES.iter().find(fits).unwrap_or(&DOOM)
    }

    /// The names of the folders of `filter` that count for this game. The files of a later one override the others.
    pub fn filters(&self) -> Vec<String> {
        let mut filters: Vec<String> = self.groups.iter().map(|&group| group.into()).collect();
        let dots = self.name.match_indices('.').map(|(index, _)| index);
        for end in dots.chain([self.name.len()]) {
            let filter = &self.name[..end];
            // Older archives leave the maker's name out.
            if filter.contains(".ID.") {
                filters.push(filter.replace(".ID.", "."));
            }
            filters.push(filter.into());
        }
        filters
    }
}
