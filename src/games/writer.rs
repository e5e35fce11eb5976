//! Writes a game as PGN that any program reads.

use endlore_solver::{Board, Colour};

use super::{Game, Line};

const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

fn comment(text: &str, words: &mut Vec<String>) {
    let text = text.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
    let mut parts: Vec<String> =
        ["{"].into_iter().chain(text.split_whitespace()).chain(["}"]).map(String::from).collect();
    // At the start of a line, these would be taken for an escape or a tag.
    parts.dedup_by(|part, before| part.starts_with(['%', '[']) && (*before += &format!(" {part}"), true).1);
    words.extend(parts);
}

fn moves(line: &Line, words: &mut Vec<String>) {
    line.comments.iter().for_each(|text| comment(text, words));
    let mut interrupted = true;
    for step in &line.steps {
        words.push(if interrupted || step.side == Colour::White { step.name() } else { step.san.clone() });
        words.extend(step.glyphs.iter().map(|glyph| format!("${glyph}")));
        step.comments.iter().for_each(|text| comment(text, words));
        for variation in &step.variations {
            words.push("(".into());
            moves(variation, words);
            words.push(")".into());
        }
        interrupted = !step.comments.is_empty() || !step.variations.is_empty();
    }
}

/// A game with the seven usual tags first, in lines of under 80 characters.
pub fn write(game: &Game) -> String {
    let mut tags = Vec::from_iter(ROSTER.map(|(name, unknown)| {
        (name, if name == "Result" { &game.result } else { game.tag(name).unwrap_or(unknown) })
    }));
    let (fen, board) = (
        game.start.fen(),
        game.start
            .position()
            .map(|own| own.board())
            .filter(|&board| board != Board::STANDARD)
            .map(|board| board.to_string()),
    );
    let is_own = |name: &str| {
        ROSTER
            .iter()
            .map(|tag| tag.0)
            .chain(["SetUp", "FEN"])
            .chain(board.as_ref().map(|_| "Board"))
            .any(|own| own.eq_ignore_ascii_case(name))
    };
    tags.extend(game.tags.iter().filter(|tag| !is_own(&tag.0)).map(|tag| (&*tag.0, &*tag.1)));
    tags.extend(
        [("SetUp", "1"), ("FEN", &fen)].into_iter().filter(|_| game.tag("FEN").is_some_and(|fen| !fen.is_empty())),
    );
    tags.extend(board.as_deref().map(|board| ("Board", board)));
    let escaped = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    let mut text: String = tags.iter().map(|(name, value)| format!("[{name} \"{}\"]\n", escaped(value))).collect();
    let (mut words, mut width) = (Vec::new(), usize::MAX);
    moves(&game.line, &mut words);
    for word in words.iter().chain([&game.result]) {
        let fits = width.saturating_add(word.len()) < 79;
        text.push(if fits { ' ' } else { '\n' });
        width = if fits { width + 1 + word.len() } else { word.len() };
        text += word;
    }
    text + "\n"
}
