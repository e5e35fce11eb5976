//! Exactly how a method picks its move, and the words that a reader needs for that.

use serde::Serialize;

use crate::{
    analysis::method::{Course, Method, Sign},
    render::method::{amount, list, spelt},
    solver::Colour,
};

/// Each term, a phrase that shows it to be in use, and what it means.
const TERMS: [[&str; 3]; 8] = [
    [
        "Pen",
        "pen",
        "Black's king's square, and all that he could walk to if no other man moved, by empty squares that White does \
         not attack. White's men attack through him. Its size leaves out his own square if he is in check or has no \
         step. Dots show a pen of up to half the board.",
    ],
    ["Zone", "zone", "Where a man must stand. A small board shades each zone, and the words beside it say the same."],
    [
        "Slides",
        "slides",
        "Such a zone is counted, at least in part, from the second man on its board, and moves with him. It is shaded \
         for the square that he has there. Above, below, left and right are as the picture is drawn.",
    ],
    ["Steps", "step", "King's moves on an empty board, so squares that touch at a corner are one step apart."],
    ["Files plus ranks", "files plus ranks", "From a1, b1 counts 1, b2 counts 2, and c4 counts 5."],
    [
        "Quadrant",
        "quadrant",
        "The rectangle that a man's file and rank cut off round another. A line that they share cuts nothing off.",
    ],
    ["Opposition", "in opposition", "The kings are on one rank or file, with one square between them."],
    ["Defended", "defended", "Another man of its side attacks its square."],
];

/// A word that the lesson uses in an exact sense.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// The word.
    pub term: &'static str,
    /// Its sense.
    pub meaning: &'static str,
}

/// The terms that some text needs. A phrase counts only at the start of a word.
pub(super) fn terms(text: &str) -> Vec<Term> {
    let used = TERMS.into_iter().filter(|[_, phrase, _]| text.contains(&format!(" {phrase}")));
    used.map(|[term, _, meaning]| Term { term, meaning }).collect()
}

/// The guard that every goal has, if they all have the same. None of them may have any.
pub(super) fn common_guard(method: &Method) -> Option<Option<u32>> {
    let first = method.stages.first()?.goal.guard;
    method.stages.iter().all(|stage| stage.goal.guard == first).then_some(first)
}

/// The steps of choosing a move, in order. The first sentence of each is its heading.
pub(super) fn instructions(course: &Course) -> Vec<String> {
    let method = &course.method;
    let steps = [
        Some(looking(method)),
        Some(finishing(method)),
        Some(ranking(course)),
        preferring(method),
        Some(hurrying(method)),
        guarding(method),
        turning(course),
    ];
    steps.into_iter().flatten().collect()
}

fn looking(method: &Method) -> String {
    let side = method.side;
    let other = !side;
    match method.horizon {
        1 => format!(
            "Look one move ahead. You are {side}. Judge each move by the position just after it, with {other} to play."
        ),
        moves => format!(
            "Look {0} moves ahead. You are {side}. To force something is to reach it within {0} of your moves, \
             counting this one, whatever {other} replies. A line may stop after any move of yours, with {other} to \
             play, and only the position where it stops is judged. This limit is the horizon.",
            spelt(moves)
        ),
    }
}

/// "force" where there is a line to see, and "reach" where there is one move.
fn verb(method: &Method) -> &'static str {
    if method.horizon > 1 { "force" } else { "reach" }
}

fn finishing(method: &Method) -> String {
    let ending = &method.ending;
    let has_pawn = |side: Colour| ending.side(side).any(|man| man.is_pawn());
    let verb = verb(method);
    if method.is_defence() {
        let mut ends = vec!["stalemate".to_owned(), "a capture that does not lose".into()];
        ends.extend(has_pawn(Colour::Black).then(|| "a promotion that does not".into()));
        let theirs = if has_pawn(Colour::White) { "A capture or promotion" } else { "A capture" };
        return format!(
            "Take the draw if you can. If you can {verb} {}, that comes before any goal. {theirs} by White that does \
             not win is as good.",
            list(ends, "or")
        );
    }
    let mut ends = vec!["mate".to_owned()];
    ends.extend((ending.side(Colour::Black).count() > 1).then(|| "a capture that leaves a won ending".into()));
    ends.extend(has_pawn(Colour::White).then(|| "a promotion that wins".into()));
    let theirs = if has_pawn(Colour::Black) { " A promotion by Black that still loses is as good." } else { "" };
    format!("Finish if you can. If you can {verb} {}, that comes before any goal.{theirs}", list(ends, "or"))
}

fn ranking(course: &Course) -> String {
    let method = &course.method;
    let verb = verb(method);
    if let [only] = &method.stages[..] {
        let test = if only.is_a_place() { "meets all its conditions" } else { "is as good as you can make it" };
        return format!("Otherwise head for the goal. That is, {verb} a position that {test}.");
    }
    let rare = if course.appendix.is_empty() { "" } else { " The appendix's goals count too, by their numbers." };
    let mut text = format!(
        "Otherwise take the lowest number. Head for the lowest-numbered goal that you can {verb}. \
         All its conditions must hold at once, and a man that it does not name may stand anywhere.{rare}"
    );
    if method.horizon > 1 {
        text += &format!(
            " A higher number is worse, even if it is nearer. If {}'s replies lead to different goals, \
             a move is worth the worst of them.",
            !method.side
        );
    }
    text
}

fn preferring(method: &Method) -> Option<String> {
    method.stages.iter().find(|stage| !stage.goal.measure.is_empty())?;
    let subject = if method.stages.len() > 1 { "If that goal has preferences, they rank" } else { "They rank" };
    let worth = if method.horizon > 1 {
        " A move is worth the best end of a line that you can force with it, against the reply that is worst for you."
    } else {
        ""
    };
    let again =
        if method.is_defence() { "" } else { " Such a goal is reached again and again, each time with better values." };
    Some(format!(
        "Follow the preferences. {subject} the positions that fit it: the first decides, and the next only breaks \
         ties.{worth}{again} Figures such as 1 / 12 / 4 \
         are the values of the position that a move heads for."
    ))
}

fn hurrying(method: &Method) -> String {
    let mut text = match (method.horizon, method.side) {
        (1, _) => "Choose afresh at each move. Moves that are level on all this are equal by the method.".to_owned(),
        (_, side) => format!(
            "Then be quick, and look again. Of moves that are worth the same, play the one that gets there in fewest \
             moves against the best {}. After {}'s reply start afresh, since something better may have come into sight.",
            if side == Colour::White { "defence" } else { "attack" },
            !side
        ),
    };
    if method.is_defence() {
        text += " A defence needs no progress: you may repeat moves, and may be driven from a goal to a higher number.";
    }
    text
}

fn guarding(method: &Method) -> Option<String> {
    let ending = &method.ending;
    let other = !method.side;
    let is_blacks = method.stages.iter().any(|stage| stage.goal.guards_black);
    let mut escapes = Vec::new();
    if is_blacks {
        escapes.push("mate".to_owned());
        escapes.extend((ending.side(Colour::Black).count() > 1).then(|| "a capture that wins".into()));
        escapes.extend(ending.side(Colour::White).any(|man| man.is_pawn()).then(|| "a promotion that wins".into()));
    } else {
        escapes.extend(["stalemate".to_owned(), "a capture that saves the game".into()]);
        escapes.extend(ending.side(Colour::Black).any(|man| man.is_pawn()).then(|| "a promotion that does".into()));
        escapes.extend((ending.side(Colour::Black).count() > 1).then(|| "mate".into()));
    }
    let escapes = list(escapes, "or");
    // The guard may be that of the other side, which is odd but allowed.
    let threatener = if is_blacks { Colour::White } else { Colour::Black };
    let who = if threatener == other { format!("{other}, to play,") } else { threatener.to_string() };
    let rule = match common_guard(method) {
        Some(None) => return None,
        Some(Some(0)) if is_blacks => return None,
        Some(Some(0)) => "It does not count if Black is stalemated".into(),
        Some(Some(moves)) => {
            format!("It does not count if {who} can force {escapes} within {} of his own", amount(moves, "move"))
        }
        None => format!("It is safe for so many moves if {who} cannot force {escapes} within that many of his own"),
    };
    Some(format!("A goal must be safe. {rule}. This test is the guard."))
}

fn turning(course: &Course) -> Option<String> {
    let method = &course.method;
    method.stages.iter().find(|stage| stage.goal.diagram.bounds() > 0)?;
    let mut text = match course.scope.group().len() {
        1 => "Pictures count only as drawn. None may be turned or mirrored.",
        2 => "Pictures may be mirrored. A position fits if it does so as it stands, or with left and right exchanged.",
        4 => "Pictures may be mirrored. A position fits if it does so mirrored left to right, top to bottom, both or not.",
        _ => {
            "Turn the board. A position fits a picture if it does so in any of the eight ways to turn and mirror the \
             board, with all the men turned together. So its “right” may be your left, up or down, and a \
             file may be a rank. Each goal and each line may use another way."
        }
    }
    .to_owned();
    let mut effects = method.stages.iter().flat_map(|stage| &stage.effects);
    if method.ending.board().files().is_multiple_of(2) && effects.any(|effect| matches!(effect.sign, Sign::CornerOf(_)))
    {
        text += " Exchanging left and right also exchanges light and dark, so a picture serves for either colour.";
    }
    if method.ending.men().windows(2).any(|pair| pair[0] == pair[1]) {
        text += " Like men may take their zones in any order.";
    }
    Some(text)
}

/// Which of several equal moves the proof is about.
pub(super) fn tie_break(course: &Course) -> String {
    let turn = if course.scope.group().len() > 1 {
        "Turn the board so that White's king, then Black's, then each other man comes as early as he can in the order \
         a1, b1, c1 and so on, rank by rank. Take"
    } else {
        "In the order a1, b1, c1 and so on, rank by rank, take"
    };
    format!(
        "Moves that tie on every count are equal by the method. The proof is of one of them, which `endlore advise` plays. \
         {turn} the move from the earliest square, and then to the earliest."
    )
}
