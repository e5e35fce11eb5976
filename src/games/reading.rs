//! Finds the legal move that a word names, by trying it as a pattern against each.

use endlore_solver::{Board, Move, Square};

use super::{Letters, Misread, Played, State, algebraic, descriptive};

/// A legal move, as notations see it.
#[derive(Clone, Copy)]
pub(super) struct Legal {
    pub played: Played,
    pub letter: char,
    pub from: Square,
    pub to: Square,
    pub victim: Option<char>,
    pub promotion: Option<char>,
    /// In castling, the rook's square.
    pub rook: Option<Square>,
}

impl Legal {
    fn new(state: &State, played: Played) -> Legal {
        match played {
            Played::Orthodox(shakmaty::Move::Castle { king, rook }) => {
                let from = king as Square;
                let file = if rook > king { 6 } else { 2 };
                let to = from / 8 * 8 + file;
                Legal { played, letter: 'K', from, to, victim: None, promotion: None, rook: Some(rook as Square) }
            }
            Played::Orthodox(other) => Legal {
                played,
                letter: other.role().upper_char(),
                from: other.from().map_or(0, |from| from as Square),
                to: other.to() as Square,
                victim: other.capture().map(|role| role.upper_char()),
                promotion: other.promotion().map(|role| role.upper_char()),
                rook: None,
            },
            Played::Plain(Move { from, to, promotion, capture }) => {
                let letter_on = |square| Some(state.position()?.piece_at(square)?.letter);
                let letter = letter_on(from).unwrap_or('P');
                Legal { played, letter, from, to, victim: capture.and_then(letter_on), promotion, rook: None }
            }
        }
    }

    /// Whether it is castling, on the long side or the short if that is given.
    fn castles(&self, long: Option<bool>) -> bool {
        self.rook.is_some_and(|rook| long.is_none_or(|long| long == (rook < self.from)))
    }
}

impl State {
    /// The move that a word names, in algebraic or descriptive notation.
    pub fn read(&self, word: &str, letters: &Letters) -> Result<Played, Misread> {
        let fitting = self.fitting(&algebraic::plain(word), letters)?;
        if let [only] = fitting[..] {
            return Ok(only.played);
        }
        // Old books let a check tell two moves apart.
        let checks: Vec<&Legal> = fitting.iter().filter(|legal| self.play(legal.played).in_check()).collect();
        match checks[..] {
            [only] if algebraic::says_check(word) => Ok(only.played),
            _ if fitting.is_empty() => Err(Misread::Illegal),
            _ => Err(Misread::Ambiguous(fitting.iter().map(|legal| self.san(legal.played)).collect())),
        }
    }

    fn fitting(&self, text: &str, letters: &Letters) -> Result<Vec<Legal>, Misread> {
        let board = self.variant().board();
        let moves = self.moves().into_iter().map(|played| Legal::new(self, played));
        if let Some(long) = algebraic::castling(text) {
            return Ok(moves.filter(|legal| legal.castles(long)).collect());
        }
        if let Some(pattern) = algebraic::Pattern::read(text, letters, self.variant()) {
            return Ok(moves.filter(|legal| pattern.fits(board, legal)).collect());
        }
        let pattern =
            descriptive::Pattern::read(text).filter(|_| board == Board::STANDARD).ok_or(Misread::Unreadable)?;
        let (turn, _) = self.turn();
        let mut fitting: Vec<Legal> = moves.filter(|legal| pattern.fits(turn, legal)).collect();
        if fitting.len() > 1 {
            fitting.retain(|legal| pattern.is_on_its_wing(legal));
        }
        Ok(fitting)
    }
}
