//! A count of what a map has that is not drawn or acted on. It all goes into one warning.

use std::collections::{BTreeMap, BTreeSet};

/// The most types that the warning lists for one kind of thing.
const MAX_TYPES_LISTED: usize = 8;

#[derive(Default)]
pub struct LeftOut {
    by_kind: BTreeMap<&'static str, LeftOutTally>,
}

/// What is left out of one kind of thing.
#[derive(Default)]
struct LeftOutTally {
    count: usize,
    /// The first types that were met. One more is kept than is listed, to show that the list is cut short.
    types: BTreeSet<String>,
}

impl LeftOut {
    /// `kind` is a plural noun, and `type_name` is a number, a key or a name.
    pub fn add(&mut self, kind: &'static str, type_name: impl ToString) {
        let tally = self.by_kind.entry(kind).or_default();
        tally.count += 1;
        if tally.types.len() <= MAX_TYPES_LISTED {
            tally.types.insert(type_name.to_string());
        }
    }

    /// A warning such as `left out: 12 of its line specials (226, 80); 1 of its things (9025)`.
    pub fn warning(&self) -> Option<String> {
        if self.by_kind.is_empty() {
            return None;
        }
        let mut parts = Vec::new();
        for (kind, tally) in &self.by_kind {
            let mut types: Vec<&str> =
                tally.types.iter().take(MAX_TYPES_LISTED).map(String::as_str).collect();
            if tally.types.len() > MAX_TYPES_LISTED {
                types.push("…");
            }
            parts.push(format!("{} of its {kind} ({})", tally.count, types.join(", ")));
        }
        Some(format!("left out: {}", parts.join("; ")))
    }
}
