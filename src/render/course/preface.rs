//! What a lesson says before its goals: its title, its claim, and what it rests on.

use crate::{
    analysis::method::Method,
    mining::strategy::Proof,
    render::{
        method::{amount, kind, list},
        words::{capitalised, counted, grouped, percent},
    },
    solver::{Board, Colour, Ending},
};

/// The most endings that a method is said to rest on.
const MOST_NAMED: usize = 3;

/// "Two bishops against knight".
pub(in crate::render) fn title(ending: &Ending) -> String {
    let army = |side: Colour| {
        let men: Vec<_> = ending.side(side).filter(|man| !man.is_king()).collect();
        let kinds = men.chunk_by(PartialEq::eq).map(|alike| match alike {
            [man] => kind(ending, *man),
            _ => amount(alike.len() as u32, &kind(ending, alike[0])),
        });
        if men.is_empty() { "king".into() } else { list(kinds, "and") }
    };
    let board = if ending.board() == Board::STANDARD { String::new() } else { format!(" on {}", ending.board()) };
    capitalised(&format!("{} against {}{board}", army(Colour::White), army(Colour::Black)))
}

pub(super) fn claim(method: &Method, proof: &Proof) -> String {
    let start = if proof.from_start { " of its start set" } else { "" };
    let end = if method.conversions.is_empty() { "to mate" } else { "to the finish" };
    let rule = if proof.longest_game() > 50 && !method.ending.has_pawns() {
        ", so the 50-move rule can save Black"
    } else {
        ""
    };
    format!(
        "{} and {} of look-ahead win all {} won positions{start}, against every defence. This is proved. \
         It takes at most {} {end}{rule}; perfect play takes at most {}.",
        capitalised(&amount(method.stages.len() as u32, "goal")),
        amount(method.horizon, "move"),
        grouped(proof.won),
        counted(proof.longest_game(), "move"),
        proof.shortest_path().0,
    )
}

pub(super) fn foundation(method: &Method) -> Option<String> {
    if method.conversions.is_empty() {
        return None;
    }
    let endings = method.conversions.iter().take(MOST_NAMED).map(|conversion| {
        format!("{} ({} of games)", title(&conversion.ending).to_lowercase(), percent(conversion.games, method.games))
    });
    Some(format!(
        "The method stops at a capture or promotion, and you must know which of those win. It leads mostly to {}.",
        list(endings, "and")
    ))
}
