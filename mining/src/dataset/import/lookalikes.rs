//! Values of a text column that differ, but that a reader would take for one.

use std::collections::HashMap;

use endlore_solver::excerpt;

use super::cells::{Cells, Words};
use crate::text::{composed, folded};

/// Text with more values than this is not searched for two that look alike.
const MOST_COMPARED: usize = 1000;

/// Text in which values are one if they differ only in width, or in how an accent or a space is stored.
pub(super) fn merged(text: Cells) -> Cells {
    let words = text.words.as_deref().unwrap_or_default();
    if words.iter().all(|word| word.is_ascii()) {
        return text;
    }
    // They are in order, so the plainest spelling comes first and stands for the others.
    let mut spellings = HashMap::new();
    let mut merged = Words::default();
    for word in words {
        merged.push(Some(spellings.entry(folded(word)).or_insert_with(|| composed(word))));
    }
    merged.into_text().at(&text.keys)
}

/// Text with a doubt if two of its values look like one. Single letters may be men, whose case says their colour.
pub(super) fn noted(text: Cells) -> Cells {
    let words = text.words.as_deref().unwrap_or_default();
    if text.doubt.is_some() || words.len() > MOST_COMPARED {
        return text;
    }
    let mut seen = HashMap::new();
    let doubt = words.iter().filter(|word| word.len() > 1).find_map(|word| {
        let earlier = seen.insert(likeness(word.trim().trim_end_matches('.')), word)?;
        Some(format!("has both `{}` and `{}`, which are taken as different", excerpt(earlier), excerpt(word)))
    });
    Cells { doubt, ..text }
}

/// What two names or values have in common if they differ only in letter case, width or the storing of accents.
pub(super) fn likeness(word: &str) -> String {
    folded(word).to_lowercase()
}
