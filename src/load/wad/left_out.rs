//! A count of what a map has that is not drawn or acted on. It all goes into one warning.

use std::collections::{BTreeMap, BTreeSet};

/// For each kind of thing: how many there are, and their types.
#[derive(Default)]
pub struct LeftOut(BTreeMap<&'static str, (usize, BTreeSet<String>)>);

impl LeftOut {
    const MAX_TYPES: usize = 8;

    /// `kind` is a plural noun, and `own_type` is a number, a key or a name.
    pub fn add(&mut self, kind: &'static str, own_type: impl ToString) {
        let (count, types) = self.0.entry(kind).or_default();
        *count += 1;
        types.extend((types.len() <= Self::MAX_TYPES).then(|| own_type.to_string()));
    }

    /// As in `left out: 12 of its line specials (226, 80); 1 of its things (9025)`.
    pub fn warning(&self) -> Option<String> {
        let part = |(kind, (count, types)): (&&str, &(usize, BTreeSet<String>))| {
            let mut types = Vec::from_iter(types.iter().map(String::as_str));
            types.get_mut(Self::MAX_TYPES).into_iter().for_each(|last| *last = "…");
            format!("{count} of its {kind} ({})", types.join(", "))
        };
        (!self.0.is_empty())
            .then(|| format!("left out: {}", Vec::from_iter(self.0.iter().map(part)).join("; ")))
    }
}
