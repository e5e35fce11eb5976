//! How the stronger side plays a drawn position: he keeps the draw in hand, and gives the defender chances to go wrong.
//!
//! Every drawing move is rated by how likely a natural reply is to lose, by the progress that it makes, and by the
//! traps that can follow it. Exchanges and repetitions end the game, so they come last.

use super::{
    judge::{Judge, repeats},
    reasons::material,
};
use crate::{
    Result,
    solver::{Board, Colour, Move, Position, ProbedMove, Square, Value},
};

/// The best-looking moves that are followed one move further, and the replies to each that are tried.
const FOLLOWED_MOVES: usize = 5;
const FOLLOWED_REPLIES: usize = 3;

// A move's rating is in chances of winning, so 0.1 is worth as much as a trap that works one time in ten.
/// The share of the next move's rating that counts.
const NEXT_MOVE: f64 = 0.8;
/// For each step that his king is from where it is needed.
const KING_STEP: f64 = 0.03;
/// For each step that the defending king is from the edge, or nearer to the queening square.
const DEFENDER_STEP: f64 = 0.03;
/// For a pawn's move: gained if its time has come, and lost if not, since it cannot be taken back.
const PAWN_MOVE: f64 = 0.1;
/// For each time that the position has been seen.
const REPETITION: f64 = 0.5;
/// For each of the last few moves that was a check, if this is one too.
const ANOTHER_CHECK: f64 = 0.05;
/// For a move that ends the game, or lets the defender end it.
const GAME_OVER: f64 = 2.0;

/// The plies without a capture or a pawn's move after which a pawn goes forward, ready or not.
const PATIENCE: u32 = 30;
/// The plies in which earlier checks are remembered.
const RECENT_PLIES: usize = 8;

/// The move to play in practice, given the `earlier` positions of the game. In a drawn position the stronger side
/// sets traps, and every other move is the [most stubborn](Judge::stubborn). It never worsens the result.
///
/// ```
/// use endlore::{
///     analysis::{judge::Judge, traps},
///     solver::{Position, Scoring, Tablebase},
/// };
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let judge = Judge::new(&tables, Scoring::default(), None);
/// let drawn = Position::from_fen(&Default::default(), "8/4k3/8/4P3/4K3/8/8/8 w")?;
/// let played = traps::practical_move(judge, &drawn, &[])?.unwrap();
/// let (replies, _) = judge.probe(&drawn.play(played))?;
/// assert!(replies.moves.iter().any(|reply| reply.value.is_loss()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn practical_move(judge: Judge, position: &Position, earlier: &[Position]) -> Result<Option<Move>> {
    practical_move_among(judge, position, &judge.probe(position)?.0.moves, earlier)
}

/// The same with no move followed further, which takes a fifteenth of the probes, for playing many games. The side
/// to move presses even if it has less material.
pub fn quick_move(judge: Judge, position: &Position, earlier: &[Position]) -> Result<Option<Move>> {
    let moves = judge.probe(position)?.0.moves;
    if moves.first().is_none_or(|best| best.value != Value::DRAW) {
        return judge.most_stubborn(position, &moves, earlier);
    }
    Ok(Attacker { judge, earlier }.attempts(position, &moves)?.first().map(|attempt| attempt.played))
}

/// The [practical move](practical_move) among some of a position's moves, with the best first.
pub fn practical_move_among(
    judge: Judge,
    position: &Position,
    moves: &[ProbedMove],
    earlier: &[Position],
) -> Result<Option<Move>> {
    // With equal men, both sides press.
    let is_weaker = material(position, position.turn()) < material(position, !position.turn());
    if is_weaker || moves.first().is_none_or(|best| best.value != Value::DRAW) {
        return judge.most_stubborn(position, moves, earlier);
    }
    let attacker = Attacker { judge, earlier };
    let mut attempts = attacker.attempts(position, moves)?;
    attempts.truncate(FOLLOWED_MOVES);
    for attempt in &mut attempts {
        attempt.rating += NEXT_MOVE * attacker.prospects(attempt)?;
    }
    sort_best_first(&mut attempts);
    Ok(attempts.first().map(|attempt| attempt.played))
}

/// A drawing move, and what it offers.
struct Attempt {
    played: Move,
    after: Position,
    rating: f64,
    /// The replies that hold the draw and keep the men on.
    sound_replies: Vec<Move>,
}

fn sort_best_first(attempts: &mut [Attempt]) {
    attempts.sort_by(|left, right| right.rating.total_cmp(&left.rating));
}

struct Attacker<'a> {
    judge: Judge<'a>,
    earlier: &'a [Position],
}

impl Attacker<'_> {
    /// The drawing ones of some moves, best first.
    fn attempts(&self, position: &Position, moves: &[ProbedMove]) -> Result<Vec<Attempt>> {
        let drawing = moves.iter().filter(|probed| probed.value == Value::DRAW);
        let mut attempts: Vec<Attempt> =
            drawing.map(|probed| self.attempt(position, probed.played)).collect::<Result<_>>()?;
        sort_best_first(&mut attempts);
        Ok(attempts)
    }

    fn attempt(&self, position: &Position, played: Move) -> Result<Attempt> {
        let after = position.play(played);
        let replies = self.judge.probe(&after)?.0.moves;
        let sound = || replies.iter().filter(|reply| !reply.value.is_loss()).map(|reply| reply.played);
        let mut rating = chance_of_error(&replies) + progress(&after) + pawn_timing(position, played);
        rating -= REPETITION * self.occurrences(&after) as f64;
        if after.in_check() {
            let recent = self.earlier.iter().rev().take(RECENT_PLIES);
            let checks = recent.filter(|seen| seen.turn() == after.turn() && seen.in_check()).count();
            rating -= ANOTHER_CHECK * checks as f64;
        }
        let ends_game = |reply: Move| reply.capture.is_some() || self.occurrences(&after.play(reply)) >= 2;
        if played.capture.is_some() || replies.is_empty() || self.occurrences(&after) >= 2 || sound().any(ends_game) {
            rating -= GAME_OVER;
        }
        let sound_replies = sound().filter(|reply| !reply.converts()).collect();
        Ok(Attempt { played, after, rating, sound_replies })
    }

    /// The mean rating of his best next move, after some of the sound replies.
    fn prospects(&self, attempt: &Attempt) -> Result<f64> {
        let stride = attempt.sound_replies.len().div_ceil(FOLLOWED_REPLIES).max(1);
        let mut ratings = Vec::new();
        for &reply in attempt.sound_replies.iter().step_by(stride) {
            let next = attempt.after.play(reply);
            let attempts = self.attempts(&next, &self.judge.probe(&next)?.0.moves)?;
            ratings.push(attempts.first().map_or(-GAME_OVER, |best| best.rating));
        }
        Ok(if ratings.is_empty() { -GAME_OVER } else { ratings.iter().sum::<f64>() / ratings.len() as f64 })
    }

    fn occurrences(&self, position: &Position) -> usize {
        self.earlier.iter().filter(|seen| repeats(seen, position)).count()
    }
}

/// How likely the defender is to lose, if he picks each reply as often as it looks natural.
fn chance_of_error(replies: &[ProbedMove]) -> f64 {
    let losing: f64 = replies.iter().filter(|reply| reply.value.is_loss()).map(naturalness).sum();
    if losing == 0.0 { 0.0 } else { losing / replies.iter().map(naturalness).sum::<f64>() }
}

/// A reply that loses at once is seldom played, and one whose loss is five moves off looks as good as any other.
fn naturalness(reply: &ProbedMove) -> f64 {
    let temptation = if reply.played.converts() { 3.0 } else { 1.0 };
    let disguise = match reply.value.depth() {
        Some(0 | 1) if !reply.played.converts() => 0.05,
        Some(2) => 0.25,
        Some(3) => 0.5,
        Some(4) => 0.75,
        _ => 1.0,
    };
    temptation * disguise
}

/// How well the kings stand for the side that has just moved. His own leads his foremost pawn, from which the other is
/// to be kept away. With no pawn it closes in, and the other is to be driven to the edge.
fn progress(after: &Position) -> f64 {
    let board = after.board();
    let attacker = !after.turn();
    let own_king = king(after, attacker);
    let other_king = king(after, !attacker);
    let pawns = after.men().iter().filter(|(piece, _)| piece.colour == attacker && piece.is_pawn());
    let Some(&(_, pawn)) = pawns.max_by_key(|&&(_, square)| after.variant().own_rank(attacker, square)) else {
        return -KING_STEP * steps(board, own_king, other_king) - DEFENDER_STEP * from_edge(board, other_king);
    };
    let path: Vec<Square> = board.ray(pawn, (0, attacker.forward())).collect();
    let ahead = path.first().copied().unwrap_or(pawn);
    let queening = path.last().copied().unwrap_or(pawn);
    DEFENDER_STEP * steps(board, other_king, queening) - KING_STEP * steps(board, own_king, ahead)
}

/// A pawn's time has come when its king is beside or ahead of it, or nothing else has worked for a long while.
fn pawn_timing(position: &Position, played: Move) -> f64 {
    if !position.piece_at(played.from).is_some_and(|piece| piece.is_pawn()) {
        return 0.0;
    }
    let side = position.turn();
    let own_king = king(position, side);
    let rank = |square| position.variant().own_rank(side, square);
    let is_escorted = steps(position.board(), own_king, played.to) < 2.0 && rank(own_king) >= rank(played.to);
    let impatience = f64::from(position.clock() / PATIENCE);
    PAWN_MOVE * if is_escorted { 1.0 + 2.0 * impatience } else { 2.0 * impatience - 1.0 }
}

fn king(position: &Position, side: Colour) -> Square {
    let (_, square) = position.men().iter().find(|(piece, _)| piece.colour == side && piece.is_king()).expect("a king");
    *square
}

/// The distance as the crow flies, so that a king walks straight at his target.
fn steps(board: Board, from: Square, to: Square) -> f64 {
    (board.file(from).abs_diff(board.file(to)) as f64).hypot(board.rank(from).abs_diff(board.rank(to)) as f64)
}

fn from_edge(board: Board, square: Square) -> f64 {
    let file = board.file(square);
    let rank = board.rank(square);
    file.min(rank).min(board.files() - 1 - file).min(board.ranks() - 1 - rank) as f64
}
