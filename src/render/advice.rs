//! A player's move in one position, and its reason.

use serde::Serialize;

use super::words::counted;
use crate::{
    analysis::reasons::WordedReason,
    games::notation::{numbered, san, uci},
    mining::strategy::{Decision, Plan, Tree},
    solver::{Colour, Move, Position},
};

/// What `advise` says of one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The position.
    pub fen: String,
    /// The move in algebraic notation, if the player has one.
    pub san: Option<String>,
    /// The same move as engines write it.
    pub uci: Option<String>,
    /// Why it makes the move, or has none.
    pub why: String,
    /// What the table shows the move to achieve, or to throw away. The choice of the move owes nothing to these.
    pub reasons: Vec<WordedReason>,
    /// How the move forces its aim, if that was asked for and it has one.
    #[serde(flatten)]
    pub tree: Option<ForcingTree>,
}

/// The answer to each defence, until a move's aim is reached.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ForcingTree {
    /// Its first moves, as indented lines.
    #[serde(rename = "tree")]
    pub text: String,
    /// The distinct positions in the whole of it.
    #[serde(rename = "tree_size")]
    pub size: usize,
}

impl Advice {
    fn new(position: &Position, played: Option<Move>, why: &str) -> Advice {
        Advice {
            fen: position.to_string(),
            san: played.map(|played| san(position, played)),
            uci: played.map(|played| uci(position.board(), played)),
            why: why.into(),
            reasons: Vec::new(),
            tree: None,
        }
    }

    /// What a strategy decides, or that it cannot.
    pub fn of_strategy(position: &Position, plan: &Plan, decision: Option<&Decision>) -> Advice {
        if let Some(decision) = decision {
            return Advice::new(position, Some(decision.played), &decision.why);
        }
        let hopeless = if plan.side == Colour::White { "not won" } else { "lost" };
        let otherwise = if plan.start.is_some() { "its start does not lead here" } else { "the strategy fails here" };
        Advice::new(
            position,
            None,
            &format!("it can force none of its goals, so either this is {hopeless} or {otherwise}"),
        )
    }

    /// An engine's move, for which there is no reason to give.
    pub fn of_engine(position: &Position, played: Move) -> Advice {
        Advice::new(position, Some(played), "is the engine's choice, which is not proved")
    }
}

/// The position, the move with its reason, and any tree.
pub fn text(advice: &Advice) -> String {
    let mut text = format!("{}\n{} {}", advice.fen, advice.san.as_deref().unwrap_or("No move:"), advice.why);
    if let Some(reason) = advice.reasons.first() {
        text += &format!("\n{}", reason.text);
    }
    if let Some(tree) = &advice.tree {
        text += &format!("\n\n{}The whole tree has {}.", tree.text, counted(tree.size, "distinct position"));
    }
    text
}

/// A forcing tree as indented lines.
pub fn tree_text(position: &Position, tree: &Tree) -> String {
    numbered(position, &[tree.played]).concat() + "\n" + &replies(position, tree, 2)
}

/// A line for each reply to a tree's move, with the answer to it. Dots show where the tree is cut.
fn replies(position: &Position, tree: &Tree, indent: usize) -> String {
    let after = position.play(tree.played);
    let line = |moves: &[Move]| " ".repeat(indent) + &numbered(&after, moves).join(" ");
    let mut text = String::new();
    for (reply, answer) in &tree.replies {
        text += &match answer {
            Some(answer) => line(&[*reply, answer.played]) + "\n" + &replies(&after.play(*reply), answer, indent + 2),
            None if reply.converts() => line(&[*reply]) + "\n",
            None => line(&[*reply]) + " ...\n",
        };
    }
    text
}
