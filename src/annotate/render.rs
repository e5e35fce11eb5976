//! An annotated game as PGN, or as Roycroft's table.

use endlore_solver::{Colour, Outcome};
use serde::{Serialize, Serializer};

use super::{Annotation, Mark, Marks};
use crate::{
    games::{self, Game, Line},
    words::{columns, counted},
};

#[derive(Serialize)]
struct Variation<'a> {
    ply: usize,
    #[serde(flatten)]
    marks: &'a Marks,
}

pub(super) fn variations<S: Serializer>(all: &[(usize, Marks)], serializer: S) -> Result<S::Ok, S::Error> {
    let marked = all.iter().filter(|own| !own.1.moves.is_empty() || !own.1.variations.is_empty());
    serializer.collect_seq(marked.map(|(place, marks)| Variation { ply: place + 1, marks }))
}

fn verdict(result: Option<Outcome>, depth: Option<u32>) -> String {
    result.map_or("", Outcome::name).to_owned() + &depth.map_or(String::new(), |depth| format!(" in {depth}"))
}

fn remark(mark: &Mark) -> String {
    let mut parts =
        vec![format!("{}, from {}", verdict(mark.result, mark.depth), verdict(mark.result_before, mark.depth_before))];
    let others =
        Vec::from_iter(mark.optimal_moves.iter().filter(|&san| *san != mark.san).map(String::as_str)).join(" ");
    parts.push(match (mark.optimal, others.is_empty()) {
        _ if mark.only_move => "only move".into(),
        (Some(true), true) => "optimal".into(),
        (Some(true), _) => format!("optimal, as are {others}"),
        _ => format!("optimal: {others}"),
    });
    parts.extend(mark.follows.map(|follows| {
        if follows {
            "follows the strategy".into()
        } else {
            format!("the strategy plays {}", mark.strategy_move.as_deref().unwrap_or("nothing"))
        }
    }));
    parts.join("; ")
}

fn mark_up(line: &mut Line, marks: &Marks) {
    for mark in marks.moves.iter().filter(|mark| mark.optimal.is_some()) {
        let step = &mut line.steps[mark.place];
        // The author's own praise or blame stands.
        let glyph = [None, Some(6), Some(2)][mark.question_marks.min(2) as usize]
            .map(|glyph| if mark.depth_lost.is_none() { 4 } else { glyph });
        step.glyphs.extend(glyph.filter(|_| !step.glyphs.iter().any(|own| (1..=6).contains(own))));
        step.comments.push(remark(mark));
    }
    for alike in marks.variations.chunk_by(|one, other| one.0 == other.0) {
        line.steps[alike[0].0]
            .variations
            .iter_mut()
            .zip(alike)
            .for_each(|(variation, marks)| mark_up(variation, &marks.1));
    }
}

/// The game with a comment on each move that the tables cover, and the summary at its end.
pub fn pgn(game: &Game, annotation: &Annotation) -> String {
    let mut game = game.clone();
    mark_up(&mut game.line, &annotation.marks);
    if let Some(last) = game.line.steps.last_mut().filter(|_| !annotation.marks.moves.is_empty()) {
        last.comments.push(summary(annotation));
    }
    games::write(&game)
}

/// Each player's figures, the 50-move rule, and the concepts, a line each.
pub fn summary(own: &Annotation) -> String {
    let mut text = format!("Depths are {}.\n", own.depths);
    for (side, tally) in Colour::BOTH.into_iter().zip([&own.white, &own.black]).filter(|each| each.1.moves > 0) {
        text += &format!(
            "{side}: {} optimal of {}, {} of depth given away",
            tally.optimal,
            counted(tally.moves, "move"),
            counted(tally.depth_lost, "move")
        );
        text.extend(
            (tally.results_lost > 0).then(|| format!(", {} thrown away", counted(tally.results_lost, "result"))),
        );
        text.extend(
            (tally.strategy_moves > 0)
                .then(|| format!(", {} of {} by the strategy", tally.followed, tally.strategy_moves)),
        );
        text += &format!(", {}.\n", counted(tally.question_marks, "question mark"));
    }
    if let Some(first) = own.fifty_move_rule.first() {
        let each = own
            .fifty_move_rule
            .iter()
            .map(|turning| format!("{} with {}", if turning.within { "came" } else { "went" }, turning.after));
        text += &format!("{}'s win within the 50-move rule {}.\n", first.winner, Vec::from_iter(each).join(", "));
    }
    for (concept, moves) in &own.concepts {
        text += &format!(
            "{concept}: after {}{}.\n",
            moves[..moves.len().min(8)].join(", "),
            if moves.len() > 8 { format!(" and {} more", moves.len() - 8) } else { String::new() }
        );
    }
    text
}

/// The main line as Roycroft prints it: each move, the optimal ones if it is not among them, and the depth after it.
pub fn table(annotation: &Annotation) -> String {
    if annotation.marks.moves.is_empty() {
        return "No table covers a move of the main line.\n".into();
    }
    let cells = |mark: Option<&Mark>| {
        let Some(mark) = mark else { return vec![String::new(); 3] };
        let (shown, more) = mark.optimal_moves.split_at(mark.optimal_moves.len().min(3));
        let better = format!(
            "({}{})",
            shown.join(" "),
            if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) }
        );
        let depth = mark.depth.map_or(if mark.result.is_some() { "=" } else { "" }.into(), |depth| depth.to_string());
        let follows = if mark.follows == Some(true) { " *" } else { "" };
        vec![
            format!("{}{}{follows}", mark.san, "?".repeat(mark.question_marks as usize)),
            if mark.optimal == Some(false) { better } else { String::new() },
            depth,
        ]
    };
    let mut rows = vec![["", "White", "(optimal)", "depth", "Black", "(optimal)", "depth"].map(String::from).to_vec()];
    for pair in annotation.marks.moves.chunk_by(|one, other| one.number == other.number) {
        let [white, black] = Colour::BOTH.map(|side| cells(pair.iter().find(|mark| mark.side == side)));
        rows.push([vec![format!("{}.", pair[0].number)], white, black].concat());
    }
    let key = if annotation.marks.moves.iter().any(|mark| mark.follows.is_some()) {
        "A star marks a move that follows the strategy.\n"
    } else {
        ""
    };
    format!("{}\n{key}{}", columns(&rows, 0..1), summary(annotation))
}
