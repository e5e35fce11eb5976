//! Unicode has several ways to write the same text. These choose one.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, char::decompose_compatible, is_nfc};

/// Text with each accent joined to its letter. macOS and some keyboards store the two apart.
///
/// ```
/// assert_eq!(endlore_mining::text::composed("Re\u{301}ti"), "Réti");
/// ```
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// The same, with plain spaces, and with full-width letters, digits and signs as the usual ones. This is for
/// comparing and parsing text, not for showing it. Unlike NFKC, it leaves `½` and `m²` alone.
///
/// ```
/// assert_eq!(endlore_mining::text::folded("１．\u{3000}Ｒｈ１ ½"), "1. Rh1 ½");
/// ```
pub fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_whitespace() || ('\u{ff00}'..='\u{ffef}').contains(&character) {
            decompose_compatible(character, |part| plain.push(part));
        } else {
            plain.push(character);
        }
    }
    plain.nfc().collect()
}
