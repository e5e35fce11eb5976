//! Writes a game as PGN that any program reads.

use endlore_solver::{Board, Colour, Position};

use super::signs::FORFEITS;
use crate::games::{Game, Line, Step};

/// The tags that every game has, and their values when unknown.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

const LINE_WIDTH: usize = 79;

/// What is written after a move.
pub(crate) struct Notes {
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
}

/// Supplies the notes of one line as it is written, so that a long game need not be copied to be annotated.
pub(crate) trait Commentary {
    /// The notes of the step at a place.
    fn notes(&self, place: usize, step: &Step) -> Notes;

    /// The commentary on one of the line's variations, which are counted through all its steps.
    fn on_variation(&self, number: usize) -> Self;
}

/// The notes that a game has already.
struct Own;

impl Commentary for Own {
    fn notes(&self, _place: usize, step: &Step) -> Notes {
        Notes { glyphs: step.glyphs.clone(), comments: step.comments.clone() }
    }

    fn on_variation(&self, _number: usize) -> Own {
        Own
    }
}

/// A game with the seven usual tags first, in lines of under 80 characters.
pub fn write(game: &Game) -> String {
    write_with(game, &Own)
}

/// The same, with other notes.
pub(crate) fn write_with(game: &Game, commentary: &impl Commentary) -> String {
    let mut page = Page { text: String::new(), width: LINE_WIDTH };
    page.tags(game);
    page.line(&game.line, commentary);
    page.word(if FORFEITS.contains(&&*game.result) { "*" } else { &game.result });
    page.text + "\n"
}

struct Page {
    text: String,
    /// The bytes in its last line of moves.
    width: usize,
}

impl Page {
    fn tags(&mut self, game: &Game) {
        for (name, unknown) in ROSTER {
            self.tag(name, game.tag(name).unwrap_or(unknown));
        }
        self.tag("Result", &game.result);
        let board = game.start.position().map(Position::board).filter(|&board| board != Board::STANDARD);
        let mut placed: Vec<&str> = ROSTER.map(|(name, _)| name).into();
        placed.extend(["Result", "SetUp", "FEN"]);
        placed.extend(board.map(|_| "Board"));
        for (name, value) in &game.tags {
            if !placed.iter().any(|placed| placed.eq_ignore_ascii_case(name)) {
                self.tag(name, value);
            }
        }
        if game.tag("FEN").is_some_and(|fen| !fen.is_empty()) {
            self.tag("SetUp", "1");
            self.tag("FEN", &game.start.fen());
        }
        if let Some(board) = board {
            self.tag("Board", &board.to_string());
        }
    }

    fn tag(&mut self, name: &str, value: &str) {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"_+#=:-".contains(c), "_");
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        self.text += &format!("[{name} \"{value}\"]\n");
    }

    fn word(&mut self, word: &str) {
        let fits = self.width + word.len() < LINE_WIDTH;
        self.text.push(if fits { ' ' } else { '\n' });
        self.text += word;
        self.width = if fits { self.width + 1 + word.len() } else { word.len() };
    }

    fn comment(&mut self, text: &str) {
        let text = text.replace('{', "(").replace('}', ")");
        let text = text.replace(|character: char| character.is_control() || character == '\u{feff}', " ");
        let mut held = String::from("{");
        for word in text.split_whitespace().chain(["}"]) {
            // At the start of a line, these would be taken for an escape or a tag.
            if word.starts_with(['%', '[']) {
                held.push(' ');
            } else {
                self.word(&held);
                held.clear();
            }
            held += word;
        }
        self.word(&held);
    }

    fn line(&mut self, line: &Line, commentary: &impl Commentary) {
        for text in &line.comments {
            self.comment(text);
        }
        let mut is_interrupted = true;
        let mut variations = 0;
        for (place, step) in line.steps.iter().enumerate() {
            if is_interrupted || step.side == Colour::White {
                self.word(&step.name());
            } else {
                self.word(&step.san);
            }
            let notes = commentary.notes(place, step);
            for glyph in &notes.glyphs {
                self.word(&format!("${glyph}"));
            }
            for text in &notes.comments {
                self.comment(text);
            }
            for variation in &step.variations {
                self.word("(");
                self.line(variation, &commentary.on_variation(variations));
                self.word(")");
                variations += 1;
            }
            is_interrupted = !notes.comments.is_empty() || !step.variations.is_empty();
        }
    }
}
