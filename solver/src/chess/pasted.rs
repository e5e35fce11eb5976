//! Finds a position in the text that people paste: in a link, a PGN tag, a UCI command or a line of a trainer's file.

/// What may stand around a position, besides spaces and control characters.
const WRAPPING: &str = "\u{feff}\"'`“”‘’[]().,;";

/// What may stand just before a position.
const LABELS: [&str; 3] = ["position fen", "FEN", "fen "];

/// What a link has just before its position. The first that it holds counts.
const LINK_MARKS: [&str; 6] = ["fen=", "/standard/", "/chess960/", "/fromPosition/", "/analysis/", "/editor/"];

/// The position alone, with plain spaces, slashes and dashes.
pub(super) fn unwrapped(text: &str) -> String {
    let text = text.replace("%20", " ").replace("%2F", "/").replace("%2f", "/");
    let text = text.replace('_', " ").replace(['–', '—', '−'], "-");
    let mut text = trimmed(&text);
    if let Some(position) = in_link(text) {
        return position.replace('+', " ");
    }
    if let Some(rest) = LABELS.iter().find_map(|label| text.strip_prefix(label)) {
        text = rest.trim_start_matches([' ', ':', '"']);
    }
    // Lucas Chess writes a title and a solution after bars.
    match text.split_once('|') {
        Some((fen, _)) if fen.contains('/') => trimmed(fen).into(),
        _ => text.into(),
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || WRAPPING.contains(c))
}

fn in_link(text: &str) -> Option<&str> {
    let (host, _) = text.split_once('/')?;
    let is_link = host.starts_with("http") || (host.contains('.') && !host.contains(' '));
    let (_, rest) = LINK_MARKS.iter().find_map(|mark| text.split_once(mark)).filter(|_| is_link)?;
    rest.split(['?', '#', '&']).next()
}
