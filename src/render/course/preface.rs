//! What a lesson says before its goals: its title and its claim.

use crate::{
    analysis::method::Method,
    mining::{Formula, landmarks, strategy::Proof},
    render::{
        method::{amount, kind, list},
        words::{capitalised, counted, grouped},
    },
    solver::{Board, Colour, Ending},
};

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

/// The ending, and then the named position that the method starts from, or else that it is a defence.
pub(super) fn method_title(method: &Method) -> String {
    let conjuncts = method.background.start.as_ref().map_or(Vec::new(), |start| start.formula.conjuncts());
    let titled = |conjunct: &Formula| {
        let name = conjunct.as_use().filter(|(_, arguments)| arguments.is_empty())?.0;
        Some(landmarks::title(name)).filter(|title| *title != name.replace('_', " "))
    };
    let part = conjuncts.iter().find_map(titled).or(method.is_defence().then(|| "the defence".into()));
    title(&method.ending) + &part.map_or(String::new(), |part| format!(": {part}"))
}

pub(super) fn claim(method: &Method, proof: &Proof) -> String {
    let start = if proof.from_start { " of its start" } else { "" };
    let means = format!(
        "{} and {} of look-ahead",
        capitalised(&amount(method.stages.len() as u32, "goal")),
        amount(method.horizon, "move")
    );
    if method.is_defence() {
        return format!(
            "You are Black. {means} hold all {} drawn positions{start}, for ever and against every attack. This is proved.",
            grouped(proof.won)
        );
    }
    let end = if method.conversions.is_empty() { "to mate" } else { "to the finish" };
    let rule = if proof.longest_game() > 50 && !method.ending.has_pawns() {
        ", so the 50-move rule can save Black"
    } else {
        ""
    };
    format!(
        "{means} win all {} won positions{start}, against every defence. This is proved. \
         It takes at most {} {end}{rule}; perfect play takes at most {}.",
        grouped(proof.won),
        counted(proof.longest_game(), "move"),
        proof.shortest_path().0,
    )
}
