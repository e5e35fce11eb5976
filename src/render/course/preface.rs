//! What a lesson says before its goals: the claim, how to use the method, and what it rests on.

use crate::{
    analysis::method::{Course, Method},
    mining::strategy::Proof,
    render::{
        method::{amount, kind, list, spelt},
        words::{capitalised, counted, grouped, percent},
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

/// The guard that every goal has, if they all have the same. None of them may have any.
pub(super) fn common_guard(method: &Method) -> Option<Option<u32>> {
    let first = method.stages.first()?.goal.guard;
    method.stages.iter().all(|stage| stage.goal.guard == first).then_some(first)
}

pub(super) fn instructions(course: &Course) -> Vec<String> {
    [Some(choosing(course)), Some(testing(course)), preferring(&course.method), guarding(&course.method)]
        .into_iter()
        .flatten()
        .collect()
}

fn choosing(course: &Course) -> String {
    let method = &course.method;
    let within = match method.horizon {
        1 => "with this move".into(),
        moves => format!("within {} of your moves, whatever Black does", spelt(moves)),
    };
    let ending = &method.ending;
    let mut ends = vec!["mate".to_owned()];
    ends.extend((ending.side(Colour::Black).count() > 1).then(|| "a capture that wins".into()));
    ends.extend(ending.side(Colour::White).any(|man| man.is_pawn()).then(|| "a promotion that wins".into()));
    let quickest = if method.horizon > 1 { ", by the quickest way" } else { "" };
    let otherwise = match method.stages.len() {
        1 => format!("head for the goal{quickest}"),
        _ => format!("head for the lowest-numbered goal that you can force as soon{quickest}"),
    };
    let lines = if method.horizon > 1 && method.stages.len() > 1 {
        " A line that ends in a better goal counts too."
    } else {
        ""
    };
    format!(
        "Choose afresh at every move. If you can force {} {within}, do so. If not, {otherwise}.{lines}",
        list(ends, "or")
    )
}

fn testing(course: &Course) -> String {
    let ending = &course.method.ending;
    let orientation = match course.scope.group().len() {
        1 => "only as it is drawn",
        2 => "mirrored from left to right too",
        4 => "mirrored either way too",
        _ => "turned or mirrored in any way",
    };
    let has_twins = ending.men().windows(2).any(|pair| pair[0] == pair[1]);
    let twins = if has_twins { ", and like men may change places" } else { "" };
    format!(
        "A goal is tested just after your move, with Black to play. All its conditions must hold at once. \
         Its picture counts {orientation}{twins}, and a man that it does not name may stand anywhere."
    )
}

fn preferring(method: &Method) -> Option<String> {
    let quickest = if method.horizon > 1 { " Only then does speed count." } else { "" };
    method.stages.iter().any(|stage| !stage.goal.measure.is_empty()).then(|| {
        format!(
            "Where a goal has preferences, force the best position that you can by the first. \
             The next one only breaks ties.{quickest}"
        )
    })
}

fn guarding(method: &Method) -> Option<String> {
    let ending = &method.ending;
    let mut escapes = vec!["stalemate".to_owned(), "a capture that saves him".into()];
    escapes.extend(ending.side(Colour::Black).any(|man| man.is_pawn()).then(|| "a promotion that does".into()));
    escapes.extend((ending.side(Colour::Black).count() > 1).then(|| "mate".into()));
    let escapes = list(escapes, "or");
    Some(match common_guard(method) {
        Some(None) => return None,
        Some(Some(0)) => "A goal counts only if it is not stalemate.".into(),
        Some(Some(1)) => format!("A goal counts only if it is safe: Black must not have {escapes} at once."),
        Some(Some(moves)) => format!(
            "A goal counts only if it is safe: from there Black must not be able to force {escapes} within {} of his moves.",
            spelt(moves)
        ),
        None => {
            format!("A position is safe for so many moves if Black cannot force {escapes} within that many of his.")
        }
    })
}

pub(super) fn foundation(method: &Method) -> String {
    if method.conversions.is_empty() {
        return "The games in the sample all end in mate, so they rest on no other ending.".into();
    }
    let endings = method.conversions.iter().map(|conversion| {
        format!("{} ({} of games)", title(&conversion.ending).to_lowercase(), percent(conversion.games, method.games))
    });
    format!(
        "The method stops at a capture or promotion, and you must know which of those win. It rests on {}.",
        list(endings, "and")
    )
}
