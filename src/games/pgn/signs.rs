//! The signs that stand among moves: results, and marks of praise and evaluation.

/// Each sign and its numeric annotation glyph. Where one ends in another, the longer comes first.
#[rustfmt::skip]
const GLYPHS: [(&str, u8); 42] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6), ("□", 7),
    ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("+--", 20), ("--+", 21), ("=/∞", 44),
    ("+=", 14), ("=+", 15), ("+-", 18), ("-+", 19), ("+−", 18), ("−+", 19), ("+–", 18), ("–+", 19),
    ("=", 10), ("∞", 13), ("~", 13), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17),
    ("⨀", 22), ("⊙", 22), ("○", 26), ("⟳", 32), ("↑", 36), ("→", 40), ("⇆", 132), ("∆", 140), ("⌓", 142),
];

/// The results of games that were not played. The standard has none, so they come from the `Result` tag.
pub(super) const FORFEITS: [&str; 6] = ["0-0", "+/-", "-/+", "-/-", "+:-", "-:+"];

/// The standard's spelling of a result.
pub(super) fn result(word: &str) -> Option<&'static str> {
    if word.len() > 12 || !word.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    match &*word.replace(['–', '—', '−', '‑', ':'], "-").replace('½', "1/2").replace("0.5", "1/2").replace(' ', "")
    {
        "1-0" => Some("1-0"),
        "0-1" => Some("0-1"),
        "1/2-1/2" | "1/2" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// A word without its closing signs, and their glyphs. A symbol that has no glyph is passed over.
pub(super) fn split_glyphs(mut word: &str) -> (&str, Vec<u8>) {
    let mut glyphs = Vec::new();
    while !word.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        if let Some((sign, glyph)) = GLYPHS.iter().find(|(sign, _)| word.ends_with(sign)) {
            word = &word[..word.len() - sign.len()];
            glyphs.insert(0, *glyph);
        } else if let Some(rest) = word.strip_suffix(is_symbol) {
            word = rest;
        } else {
            break;
        }
    }
    (word, glyphs)
}

/// Whether a character is among Unicode's arrows, mathematical signs and shapes, and no move could hold it.
fn is_symbol(character: char) -> bool {
    matches!(character, '\u{2190}'..='\u{2bff}') && !matches!(character, '♔'..='♟' | '−')
}
