//! The reasons for a study's moves.

use endlore_solver::Position;

use super::{Note, Verdict};
use crate::{
    Result,
    analysis::reasons::{ExplainedMove, Explainer, WordedReason},
    games::{
        Game,
        notation::{numbered, san},
    },
};

/// The most keys that are explained, in a study with no solution given.
const MOST_KEYS: usize = 3;

/// A note on each move of the solver's, and each deviation, that has a reason. `word` puts the reasons into words.
pub fn notes(
    explainer: &Explainer,
    game: &Game,
    verdict: &Verdict,
    word: fn(&Position, &ExplainedMove) -> Vec<WordedReason>,
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    let mut add = |position: &Position, explained: ExplainedMove| {
        let at = numbered(position, &[explained.played]).concat();
        notes.push(Note { at, reasons: word(position, &explained) });
    };
    if let Some(start) = game.start.position().filter(|_| game.line.steps.is_empty() && !verdict.keys.is_empty())
        && explainer.covers(start)?
    {
        for key in verdict.keys.iter().take(MOST_KEYS) {
            if let Some(played) = start.moves().into_iter().find(|&played| san(start, played) == *key) {
                add(start, explainer.justify(start, played)?);
            }
        }
    }
    for step in &game.line.steps {
        let Some((position, played)) = step.in_tables() else { continue };
        let at = step.name();
        if verdict.deviations.iter().any(|deviation| deviation.at == at) && explainer.covers(position)? {
            let mut explained = explainer.explain_move(position, played)?;
            explained.reasons.retain(|reason| !reason.role.is_merit());
            add(position, explained);
        } else if (verdict.only_moves.contains(&at) || verdict.alternatives.iter().any(|others| others.at == at))
            && explainer.covers(position)?
        {
            add(position, explainer.justify(position, played)?);
        }
    }
    notes.retain(|note| !note.reasons.is_empty());
    Ok(notes)
}
