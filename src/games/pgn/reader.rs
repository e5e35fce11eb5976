//! Plays a game's tokens through, checking each move.

use std::sync::Arc;

use endlore_solver::{Colour, Variant, excerpt};

use super::{
    Score,
    signs::{self, FORFEITS},
    tokens::{Kind, Token, tokens},
};
use crate::{
    Error, Result,
    games::{Game, Letters, Line, State, Step, game::tag},
};

/// The deepest that variations may nest.
const MAX_NESTING: usize = 100;

/// About the most memory that a byte of moves takes once it is read.
const MEMORY_PER_BYTE: f64 = 80.0;

const NULL_MOVES: [&str; 5] = ["--", "Z0", "0000", "@@@@", "null"];

/// What a `Variant` tag may say of a game of orthodox chess, in lower case and without spaces. "Chess" may follow.
#[rustfmt::skip]
const ORTHODOX: [&str; 16] = [
    "?", "-", "standard", "chess", "normal", "regular", "orthodox", "classical", "classic", "rapid", "blitz", "bullet",
    "correspondence", "fromposition", "setup", "odds",
];

impl Score {
    /// Plays it through. It is more than one game if one starts on the line where another ends, and none if it is
    /// only a comment.
    pub fn games(&self, variant: &Arc<Variant>, letters: &Letters) -> Vec<Result<Game>> {
        let tokens = match self.require_memory("reading", MEMORY_PER_BYTE).and_then(|()| tokens(self)) {
            Ok(tokens) => tokens,
            Err(error) => return vec![Err(error)],
        };
        let mut reader = Reader {
            score: self,
            letters,
            tokens: &tokens,
            faults: Vec::new(),
            is_forfeit: false,
            is_set_up: false,
            has_tags: false,
        };
        let mut games: Vec<Result<Game>> = Vec::new();
        while !reader.tokens.is_empty() {
            match reader.game(variant) {
                Ok(game) if game.tags.is_empty() && game.line.steps.is_empty() => {
                    if let Some(Ok(earlier)) = games.last_mut() {
                        game.line.comments.iter().for_each(|text| earlier.line.add_comment(text));
                    }
                }
                Ok(game) => games.push(Ok(game)),
                Err(error) => {
                    reader.skip_game();
                    games.push(Err(error));
                }
            }
        }
        games
    }
}

struct Reader<'a> {
    score: &'a Score,
    letters: &'a Letters,
    /// Those that are still to be read.
    tokens: &'a [Token<'a>],
    /// What is wrong with the present game's variations.
    faults: Vec<String>,
    /// Whether the present game's `Result` tag names a forfeit.
    is_forfeit: bool,
    /// Whether it starts from a position of its own. Studies may number their moves afresh after an introduction.
    is_set_up: bool,
    has_tags: bool,
}

impl<'a> Reader<'a> {
    fn next_if(&mut self, wanted: impl Fn(&Kind) -> bool) -> Option<&'a Token<'a>> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| wanted(&first.kind))?;
        self.tokens = rest;
        Some(first)
    }

    /// The next token that is not a comment.
    fn after_comments(&self) -> Option<&'a Kind<'a>> {
        self.tokens.iter().map(|token| &token.kind).find(|kind| !matches!(kind, Kind::Comment(_)))
    }

    fn error(&self, at: &Token, message: impl std::fmt::Display) -> Error {
        self.score.error(at.line as usize, message)
    }

    fn skip_game(&mut self) {
        while let Some(token) = self.next_if(|kind| !matches!(kind, Kind::Tag(_))) {
            if matches!(token.kind, Kind::Result(_)) {
                break;
            }
        }
    }

    fn game(&mut self, variant: &Arc<Variant>) -> Result<Game> {
        let first = &self.tokens[0];
        let mut line = Line::default();
        let tags = self.tags(&mut line.comments);
        let start = start(variant, &tags).map_err(|cause| self.error(first, cause))?;
        let tagged = tag(&tags, "Result").map_or("*", str::trim);
        self.is_forfeit = FORFEITS.contains(&tagged);
        self.is_set_up = tag(&tags, "FEN").is_some();
        self.has_tags = !tags.is_empty();
        self.faults.clear();
        self.moves(&mut line, start.clone(), 0)?;
        let result = match self.result(&mut line)? {
            None | Some("*") if self.is_forfeit => tagged,
            None | Some("*") => signs::result(tagged).unwrap_or("*"),
            Some(result) => result,
        };
        Ok(Game { result: result.into(), tags, start, line, faults: std::mem::take(&mut self.faults) })
    }

    /// Comments before and among the tags are kept, as if they stood before the first move.
    fn tags(&mut self, comments: &mut Vec<String>) -> Vec<(String, String)> {
        let mut tags = Vec::new();
        while let Some(token) = self.next_if(|kind| matches!(kind, Kind::Tag(_) | Kind::Comment(_))) {
            match &token.kind {
                Kind::Tag(tag) => tags.push((**tag).clone()),
                Kind::Comment(text) => comments.push(text.trim().into()),
                _ => {}
            }
        }
        tags
    }

    /// Reads the result, if there is one, and any comments after it that do not open another game's moves.
    fn result(&mut self, line: &mut Line) -> Result<Option<&'static str>> {
        let Some(token) = self.next_if(|kind| matches!(kind, Kind::Result(_) | Kind::Close)) else { return Ok(None) };
        let Kind::Result(result) = token.kind else { return Err(self.error(token, "`)` closes no variation")) };
        if matches!(self.after_comments(), None | Some(Kind::Tag(_))) {
            while let Some(Token { kind: Kind::Comment(text), .. }) =
                self.next_if(|kind| matches!(kind, Kind::Comment(_)))
            {
                line.add_comment(text);
            }
        }
        Ok(Some(result))
    }

    /// Reads up to what ends a line, and leaves that.
    fn moves(&mut self, line: &mut Line, mut state: State, depth: usize) -> Result<()> {
        let goes_on = |kind: &Kind| match kind {
            Kind::Close | Kind::Tag(_) => false,
            Kind::Result(_) => depth > 0,
            _ => true,
        };
        let mut before = state.clone();
        // ChessBase puts signs such as "better is" before a variation's first move.
        let mut opening_glyphs = Vec::new();
        while !(depth == 0 && self.starts_again(line))
            && let Some(token) = self.next_if(goes_on)
        {
            match &token.kind {
                Kind::Comment(text) => line.add_comment(text),
                Kind::Glyph(glyph) => {
                    line.steps.last_mut().map_or(&mut opening_glyphs, |last| &mut last.glyphs).push(*glyph);
                }
                Kind::Open => self.variation(token, line, &before, &state, depth + 1)?,
                // Here it is the result, not castling.
                Kind::Word(word)
                    if word == "0-0"
                        && self.is_forfeit
                        && matches!(self.after_comments(), None | Some(Kind::Tag(_))) => {}
                Kind::Word(word) => match self.step(&state, word) {
                    Ok((mut step, next)) => {
                        step.glyphs.append(&mut opening_glyphs);
                        line.steps.push(step);
                        before = std::mem::replace(&mut state, next);
                    }
                    Err(cause) if depth == 0 => return Err(self.error(token, cause)),
                    Err(cause) => self.keep_as_comment(token, line, &cause)?,
                },
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether White's first move comes next in a main line that is past it, so that this game had no result.
    /// Under tags that takes a blank line too, and is otherwise a move with a wrong number.
    fn starts_again(&self, line: &Line) -> bool {
        let Some(next) = self.tokens.first().filter(|next| next.kind == Kind::Number(1, false)) else { return false };
        let is_set_apart = !self.has_tags || self.score.text[..next.offset as usize].ends_with("\n\n");
        is_set_apart && line.steps.len() > 1 && !self.is_set_up
    }

    /// A move, and the position after it.
    fn step(&self, state: &State, word: &str) -> std::result::Result<(Step, State), String> {
        let (side, number) = state.turn();
        let failed = |cause: &dyn std::fmt::Display| {
            format!("{side}'s move {number}, `{}`, {cause} in {}", excerpt(word), state.fen())
        };
        if NULL_MOVES.contains(&word) {
            let next = state.pass().ok_or_else(|| failed(&"passes while in check"))?;
            return Ok((Step::new(state, None), next));
        }
        let played = state.read(word, self.letters).map_err(|cause| failed(&cause))?;
        Ok((Step::new(state, Some(played)), state.play(played)))
    }

    /// Reads a variation on a line's last move, which leads from `before` to `after`.
    fn variation(&mut self, open: &Token, line: &mut Line, before: &State, after: &State, depth: usize) -> Result<()> {
        let is_unclosed = depth == 1 && self.closing().is_none();
        if depth > MAX_NESTING || (is_unclosed && self.nests_too_deep()) {
            return Err(self.error(open, format!("variations are nested more than {MAX_NESTING} deep")));
        }
        if is_unclosed {
            self.keep_unclosed(open, line);
            return Ok(());
        }
        let (turn, number) = after.turn();
        let mut variation = Line::default();
        match self.tokens.first() {
            Some(first) if line.steps.is_empty() => {
                self.keep_as_comment(first, &mut variation, "a variation comes before any move")?;
            }
            Some(first) if first.kind == Kind::Number(number, turn == Colour::Black) => {
                self.keep_as_comment(
                    first,
                    &mut variation,
                    "a variation goes on from a move, rather than replacing it",
                )?;
            }
            _ => self.moves(&mut variation, before.clone(), depth)?,
        }
        let close =
            self.next_if(|kind| *kind == Kind::Close).ok_or_else(|| self.error(open, "a variation is not closed"))?;
        // Brackets may hold only a sign, as in `(=)` for the offer of a draw.
        if variation.steps.is_empty() && variation.comments.is_empty() && close.offset > open.offset + 1 {
            variation.add_comment(&self.score.text[open.offset as usize..=close.offset as usize]);
        }
        match line.steps.last_mut() {
            Some(last) if !variation.steps.is_empty() => last.variations.push(variation),
            _ => variation.comments.iter().for_each(|text| line.add_comment(text)),
        }
        Ok(())
    }

    /// How many tokens come before the bracket that closes the present variation, if the game has it.
    fn closing(&self) -> Option<usize> {
        let mut depth = 0;
        for (place, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close if depth > 0 => depth -= 1,
                Kind::Close => return Some(place),
                Kind::Tag(_) => break,
                _ => {}
            }
        }
        None
    }

    /// Whether a variation that is never closed passes the limit.
    fn nests_too_deep(&self) -> bool {
        let mut depth = 1;
        self.tokens.iter().any(|token| {
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = usize::saturating_sub(depth, 1),
                _ => {}
            }
            depth > MAX_NESTING
        })
    }

    /// Makes a comment of the rest of a variation, from a token on.
    fn keep_as_comment(&mut self, from: &Token, variation: &mut Line, cause: &str) -> Result<()> {
        let end = self.closing().ok_or_else(|| self.error(from, cause))?;
        self.keep_until(end, from, variation, cause);
        Ok(())
    }

    /// Makes a comment of all up to the game's result, since there is no telling where the main line goes on.
    fn keep_unclosed(&mut self, open: &Token, line: &mut Line) {
        let length = self.tokens.iter().take_while(|token| !matches!(token.kind, Kind::Tag(_))).count();
        let result = self.tokens[..length].iter().rposition(|token| matches!(token.kind, Kind::Result(_)));
        self.keep_until(result.unwrap_or(length), open, line, "a variation is not closed");
    }

    /// Makes a comment of the text from a token up to the one at a place among those still to be read.
    fn keep_until(&mut self, end: usize, from: &Token, line: &mut Line, cause: &str) {
        let text = &self.score.text;
        let stop = self.tokens.get(end).map_or(text.len(), |token| token.offset as usize);
        line.add_comment(&text[from.offset as usize..stop]);
        self.faults.push(self.error(from, cause).to_string());
        self.tokens = &self.tokens[end..];
    }
}

/// The position that a game's tags say it starts from.
fn start(variant: &Arc<Variant>, tags: &[(String, String)]) -> Result<State> {
    let given = |name| tag(tags, name).map(str::trim).filter(|value| !value.is_empty());
    let rules = given("Variant").unwrap_or("standard").to_lowercase();
    let shuffled = rules.contains("960") || rules.starts_with("fischer") || rules == "frc";
    let name = rules.replace(' ', "");
    if !shuffled && !ORTHODOX.iter().any(|&known| name == known || name.strip_suffix("chess") == Some(known)) {
        return Err(Error::Input(format!("the variant `{}` has other rules", excerpt(&rules))));
    }
    // In a team match, the `Board` tag holds a number instead.
    let board = given("Board").filter(|board| board.contains('x')).and_then(|board| board.parse().ok());
    match board {
        Some(board) if board != variant.board() => State::start(&variant.on(board).into(), given("FEN"), shuffled),
        _ => State::start(variant, given("FEN"), shuffled),
    }
}
