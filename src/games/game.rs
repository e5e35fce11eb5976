//! A game whose moves have been checked, with its variations.

use endlore_solver::{Colour, Move, Position, excerpt};

use super::{Played, State};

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
    /// Why any of its variations could not be played to the end. The rest of each is kept as a comment.
    pub faults: Vec<String>,
}

impl Step {
    pub(super) fn new(state: &State, played: Option<Played>) -> Step {
        let (side, number) = state.turn();
        let plain = match played {
            Some(Played::Plain(played)) => Some(played),
            _ => None,
        };
        Step {
            side,
            number,
            san: played.map_or("--".into(), |played| state.san(played)),
            from: state.position().map(|position| (position.clone(), plain)),
            glyphs: Vec::new(),
            comments: Vec::new(),
            variations: Vec::new(),
        }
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

impl Line {
    /// Adds a comment after its last move, or at its start if it has none.
    pub fn add_comment(&mut self, text: &str) {
        let comments = self.steps.last_mut().map_or(&mut self.comments, |last| &mut last.comments);
        comments.push(text.trim().into());
    }
}

impl Game {
    /// A game with no moves.
    pub fn at(start: State) -> Game {
        let tags = vec![("FEN".into(), start.fen())];
        Game { tags, start, line: Line::default(), result: "*".into(), faults: Vec::new() }
    }

    /// A game with no variations.
    pub fn of(tags: Vec<(String, String)>, start: &Position, moves: &[Move], result: &str) -> Game {
        let mut state = State::Plain(start.clone());
        let mut game = Game::at(state.clone());
        game.tags.splice(..0, tags);
        game.result = result.into();
        for played in moves.iter().copied().map(Played::Plain) {
            game.line.steps.push(Step::new(&state, Some(played)));
            state = state.play(played);
        }
        game
    }

    /// A tag's value.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tag(&self.tags, name)
    }

    /// Who played, or what it is called.
    pub fn title(&self) -> String {
        let known = |name| self.tag(name).filter(|value| !["", "?"].contains(value));
        let players: Vec<&str> = ["White", "Black"].into_iter().filter_map(known).collect();
        let title = match known("Event") {
            Some(event) if players.is_empty() => event.into(),
            Some(event) => format!("{}, {event}", players.join(" - ")),
            None => players.join(" - "),
        };
        excerpt(&title)
    }
}

/// The value of the first tag with a name, in any letter case.
pub(super) fn tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name))?;
    Some(value)
}
