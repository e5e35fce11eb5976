//! A game whose moves have been checked, with its variations.

use std::sync::Arc;

use endlore_solver::{Colour, Move, Position, Variant, excerpt};

use super::{Letters, Played, Score, State, reader::Token};
use crate::Result;

/// The deepest that variations may nest.
const MAX_NESTING: usize = 100;

/// One move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Whose it is.
    pub side: Colour,
    /// Its number.
    pub number: u32,
    /// In SAN; `--` for a null move.
    pub san: String,
    /// The position that it is made from, if a table could hold it, and the move unless it is null.
    pub from: Option<(Position, Option<Move>)>,
    /// Its numeric annotation glyphs.
    pub glyphs: Vec<u8>,
    /// The comments after it.
    pub comments: Vec<String>,
    /// The lines that are played instead of it.
    pub variations: Vec<Line>,
}

/// Moves that follow one another.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    /// The comments before the first.
    pub comments: Vec<String>,
    /// The moves.
    pub steps: Vec<Step>,
}

/// A game or a study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// Its tags, in order.
    pub tags: Vec<(String, String)>,
    /// Where it starts.
    pub start: State,
    /// Its main line.
    pub line: Line,
    /// As in PGN: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
}

type Tokens<'a> = std::iter::Peekable<std::vec::IntoIter<(usize, Token<'a>)>>;

impl Step {
    fn new(state: &State, played: Option<Played>) -> Step {
        let ((side, number), plain) = (
            state.turn(),
            played.and_then(|played| if let Played::Plain(played) = played { Some(played) } else { None }),
        );
        let (san, from) = (
            played.map_or("--".into(), |played| state.san(played)),
            state.position().map(|position| (position.clone(), plain)),
        );
        Step { side, number, san, from, glyphs: vec![], comments: vec![], variations: vec![] }
    }

    /// The position and the move, if a table could hold the one and the other is not null.
    pub fn in_tables(&self) -> Option<(&Position, Move)> {
        let (position, played) = self.from.as_ref()?;
        Some((position, (*played)?))
    }

    /// With its number: `68. Kd4` or `68... Bf7`.
    pub fn name(&self) -> String {
        format!("{}{} {}", self.number, if self.side == Colour::White { "." } else { "..." }, self.san)
    }
}

impl Game {
    /// A game with no moves.
    pub fn at(start: State) -> Game {
        Game { tags: vec![("FEN".into(), start.fen())], start, line: Line::default(), result: "*".into() }
    }

    /// A game with no variations.
    pub fn of(tags: Vec<(String, String)>, start: &Position, moves: &[Move], result: &str) -> Game {
        let mut state = State::Plain(start.clone());
        let step = |&played: &Move| {
            let step = Step::new(&state, Some(Played::Plain(played)));
            state = state.play(Played::Plain(played));
            step
        };
        let line = Line { comments: vec![], steps: moves.iter().map(step).collect() };
        Game {
            tags: [tags, vec![("FEN".into(), start.to_string())]].concat(),
            start: State::Plain(start.clone()),
            line,
            result: result.into(),
        }
    }

    /// A tag's value.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// Who played, or what it is called.
    pub fn title(&self) -> String {
        let known = |name| self.tag(name).filter(|value| !["", "?"].contains(value));
        let players = Vec::from_iter(["White", "Black"].into_iter().filter_map(known)).join(" - ");
        excerpt(
            &Vec::from_iter([Some(&*players).filter(|own| !own.is_empty()), known("Event")].into_iter().flatten())
                .join(", "),
        )
    }
}

impl Score {
    /// Plays it through. It is more than one game if one starts on the line where another ends, and none if it is
    /// only a comment.
    pub fn games(&self, variant: &Arc<Variant>, letters: &Letters) -> Vec<Result<Game>> {
        let (mut tokens, mut games) = match self.tokens() {
            Ok(tokens) => (tokens.into_iter().peekable(), Vec::new()),
            Err(error) => return vec![Err(error)],
        };
        while tokens.peek().is_some() {
            let game = self.game(&mut tokens, variant, letters);
            if game.is_err() {
                while tokens
                    .next_if(|token| !matches!(token.1, Token::Tag(..)))
                    .is_some_and(|token| !matches!(token.1, Token::Result(_)))
                {}
            }
            games
                .extend(Some(game).filter(|game| {
                    !game.as_ref().is_ok_and(|game| game.tags.is_empty() && game.line.steps.is_empty())
                }));
        }
        games
    }

    fn game(&self, tokens: &mut Tokens, variant: &Arc<Variant>, letters: &Letters) -> Result<Game> {
        let (mut tags, first) = (Vec::new(), tokens.peek().map_or(0, |token| token.0));
        while let Some((_, Token::Tag(name, value))) = tokens.next_if(|token| matches!(token.1, Token::Tag(..))) {
            tags.push((name.to_owned(), value));
        }
        let tag = |name: &str| {
            tags.iter()
                .find(|tag| tag.0.eq_ignore_ascii_case(name))
                .map(|tag| tag.1.trim())
                .filter(|value| !value.is_empty())
        };
        let kind = tag("Variant").unwrap_or("standard").to_lowercase();
        let shuffled = kind.contains("960") || kind.starts_with("fischer");
        if !shuffled && !["standard", "chess", "normal", "from position", "?"].contains(&&*kind) {
            return Err(self.error(first, format!("the variant `{}` has other rules", excerpt(&kind))));
        }
        let board = tag("Board").filter(|board| board.contains('x')).and_then(|board| board.parse().ok());
        let variant = board
            .filter(|&board| board != variant.board())
            .map_or_else(|| variant.clone(), |board| variant.on(board).into());
        let start = State::start(&variant, tag("FEN"), shuffled).map_err(|cause| self.error(first, cause))?;
        let line = self.line(tokens, start.clone(), letters, 0)?;
        let result = match tokens.next_if(|token| !matches!(token.1, Token::Tag(..))) {
            Some((line, Token::Close)) => return Err(self.error(line, "`)` closes no variation")),
            Some((_, Token::Result(result))) => result,
            _ => tag("Result").filter(|result| ["1-0", "0-1", "1/2-1/2"].contains(result)).unwrap_or("*"),
        };
        Ok(Game { result: result.into(), tags, start, line })
    }

    /// Reads up to what ends a line, and leaves that.
    fn line(&self, tokens: &mut Tokens, mut state: State, letters: &Letters, depth: usize) -> Result<Line> {
        let (mut line, mut before) = (Line::default(), state.clone());
        let ends = |token: &Token| {
            matches!(token, Token::Close | Token::Tag(..)) || (depth == 0 && matches!(token, Token::Result(_)))
        };
        while let Some((at, token)) = tokens.next_if(|token| !ends(&token.1)) {
            match (token, line.steps.last_mut()) {
                (Token::Comment(text), last) => {
                    last.map_or(&mut line.comments, |last| &mut last.comments).push(text.trim().into())
                }
                (Token::Glyph(glyph), Some(last)) => last.glyphs.push(glyph),
                (Token::Open, _) if depth == MAX_NESTING => {
                    return Err(self.error(at, format!("variations are nested more than {MAX_NESTING} deep")));
                }
                (Token::Open, None) => return Err(self.error(at, "a variation comes before any move")),
                (Token::Open, Some(last)) => {
                    last.variations.push(self.line(tokens, before.clone(), letters, depth + 1)?);
                    tokens
                        .next_if(|token| token.1 == Token::Close)
                        .ok_or_else(|| self.error(at, "a variation is not closed"))?;
                }
                (Token::Word(word), _) => {
                    let ((side, number), is_null) =
                        (state.turn(), ["--", "Z0", "0000", "@@@@", "null"].contains(&&*word));
                    let failed = |cause: &dyn std::fmt::Display| {
                        self.error(
                            at,
                            format!("{side}'s move {number}, `{}`, {cause} in {}", excerpt(&word), state.fen()),
                        )
                    };
                    let played =
                        (!is_null).then(|| state.read(&word, letters)).transpose().map_err(|cause| failed(&cause))?;
                    let next = played
                        .map_or_else(|| state.pass(), |played| Some(state.play(played)))
                        .ok_or_else(|| failed(&"passes while in check"))?;
                    line.steps.push(Step::new(&state, played));
                    before = std::mem::replace(&mut state, next);
                }
                _ => {}
            }
        }
        Ok(line)
    }
}
