//! Where people throw results away, in words: a table for each ending, and the opening of a lesson.

use serde::Serialize;

use super::{
    diagram,
    method::list,
    words::{capitalised, columns, counted, grouped, percent},
};
use crate::{
    Error, Result,
    analysis::annotation::{Blunder, Mistakes, PatternRecord, Stake, Theme},
    games::notation::san,
    mining::Formula,
    solver::{Colour, Ending, Move, Outcome, Position},
};

/// The patterns that open a lesson.
const MOST_CARDS: usize = 4;
/// The most right moves that are named or drawn.
const MOST_BETTER: usize = 3;

/// The mistakes that people make on a strategy's side.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordedMistakes {
    /// How often they throw the result away, and in which games.
    pub text: String,
    /// How to read the figures.
    pub note: String,
    /// The patterns with most mistakes, of those in which a mistake is likelier than usual; then others, if those are
    /// few; and then that of the strategy's start.
    pub commonest: Vec<MistakeCard>,
}

/// One pattern's mistakes, with an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MistakeCard {
    /// Its concept's name, or none for the positions that have no pattern.
    pub pattern: Option<String>,
    /// What players call it.
    pub title: String,
    /// What the concept says, as a sentence.
    pub meaning: String,
    /// The moves that were made with it on the board.
    pub moves: usize,
    /// Those that threw the result away.
    pub mistakes: usize,
    /// The same, with their commonest reason, as sentences.
    pub count: String,
    /// The example's position.
    #[serde(rename = "fen", serialize_with = "crate::analysis::displayed")]
    pub position: Position,
    /// What was played there, what is wrong with it, and what was right.
    pub example: String,
    /// The move that was played.
    #[serde(skip)]
    pub played: Move,
    /// The best few that keep the result.
    #[serde(skip)]
    pub better: Vec<Move>,
}

impl WordedMistakes {
    /// There are none unless the games have moves by that side with its result at stake. `source` is what one game
    /// is called, such as "master game". `start` is the strategy's.
    pub fn new(
        ending: &Ending,
        mistakes: &Mistakes,
        side: Colour,
        source: &str,
        start: Option<&Formula>,
    ) -> Result<Option<WordedMistakes>> {
        let Some(stake) = mistakes.stake_of(side) else { return Ok(None) };
        let mut records = Vec::from_iter(stake.patterns.iter().filter(|record| record.example.is_some()));
        // A pattern that is on the board for most of the ending has many mistakes, and explains none.
        records.sort_by_key(|record| record.mistakes * stake.moves <= stake.mistakes * record.moves);
        let conjuncts = start.map_or(Vec::new(), Formula::conjuncts);
        let is_start =
            |record: &PatternRecord| conjuncts.iter().any(|own| Some(own.text()) == record.pattern.as_deref());
        let mut shown: Vec<&PatternRecord> = records.iter().copied().take(MOST_CARDS).collect();
        shown.extend(records.iter().skip(MOST_CARDS).filter(|record| is_start(record)));

        let mut text = format!("In {}, {}.{}", counted(mistakes.games, source), thrown(stake), faults(&stake.themes));
        for record in stake.patterns.iter().filter(|record| record.mistakes == 0 && is_start(record)) {
            text += &format!(" With {} on the board he never did, in {}.", record.title, counted(record.moves, "move"));
        }
        if let Some(other) = mistakes.stake_of(!side) {
            text += &format!(" {}.", thrown(other));
        }
        let cards = shown.into_iter().filter_map(|record| Some((record, record.example.as_ref()?)));
        Ok(Some(WordedMistakes {
            text,
            note: "First come the patterns in which mistakes are likelier than usual. A position may have several."
                .into(),
            commonest: cards.map(|(record, blunder)| card(ending, stake, record, blunder)).collect::<Result<_>>()?,
        }))
    }

    /// It in full, for a terminal.
    pub fn full_text(&self) -> String {
        let mut text = format!("The commonest mistakes\n{}", self.text);
        if !self.commonest.is_empty() {
            text += &format!(" {}", self.note);
        }
        text += "\n";
        for (number, card) in (1..).zip(&self.commonest) {
            text += &format!("  {number}. {}. {}\n", card.title, card.count);
            if !card.meaning.is_empty() {
                text += &format!("     {}\n", card.meaning);
            }
            text.extend(diagram::text(&card.position).lines().map(|line| format!("    {line}\n")));
            text += &format!("     {}\n", card.example);
        }
        text
    }
}

fn card(ending: &Ending, stake: &Stake, record: &PatternRecord, blunder: &Blunder) -> Result<MistakeCard> {
    let position = Position::from_fen(ending.variant(), &blunder.fen)?;
    let legal = |written: &String| {
        let found = position.moves().into_iter().find(|&played| san(&position, played) == *written);
        found.ok_or_else(|| Error::Input(format!("{written} is no move in {position}")))
    };
    let count = format!(
        "{} thrown away in {} ({}).{}",
        counted(record.mistakes, result(stake)),
        counted(record.moves, "move"),
        percent(record.mistakes as u64, record.moves as u64),
        faults(&record.themes[..record.themes.len().min(1)])
    );
    Ok(MistakeCard {
        pattern: record.pattern.clone(),
        title: capitalised(&record.title),
        meaning: if record.meaning.is_empty() { String::new() } else { capitalised(&record.meaning) + "." },
        moves: record.moves,
        mistakes: record.mistakes,
        count,
        example: format!("{} to play. {}", stake.side, example(stake, blunder)),
        played: legal(&blunder.san)?,
        better: blunder.better.iter().take(MOST_BETTER).map(legal).collect::<Result<_>>()?,
        position,
    })
}

fn result(stake: &Stake) -> &'static str {
    if stake.result == Outcome::Win { "win" } else { "draw" }
}

/// A sentence, after a space, on the reasons that recur.
fn faults(themes: &[Theme]) -> String {
    let recurring = themes.iter().filter(|theme| theme.count > 1);
    let faults: Vec<String> = recurring.map(|Theme { theme, count, .. }| format!("{theme} ({count} times)")).collect();
    if faults.is_empty() { String::new() } else { format!(" Most often the move {}.", list(faults, "or")) }
}

/// "White threw away the win 12 times in 340 moves (3.5%)".
fn thrown(stake: &Stake) -> String {
    if stake.mistakes == 0 {
        return format!("{} never threw away the {}, in {}", stake.side, result(stake), counted(stake.moves, "move"));
    }
    format!(
        "{} threw away the {} {} in {} ({})",
        stake.side,
        result(stake),
        counted(stake.mistakes, "time"),
        counted(stake.moves, "move"),
        percent(stake.mistakes as u64, stake.moves as u64)
    )
}

/// The move that was played, with its reason, and the right ones.
fn example(stake: &Stake, blunder: &Blunder) -> String {
    let Blunder { san, better, reason, .. } = blunder;
    let wrong = match reason.as_deref().and_then(|reason| reason.strip_prefix(san.as_str())) {
        Some(rest) => format!("{san}??{rest}"),
        None => format!("{san}?? throws the {} away.", result(stake)),
    };
    let verb = result(stake);
    let right = match better.len() {
        0 => String::new(),
        1 => format!(" Only {} {verb}s.", better[0]),
        2..=MOST_BETTER => format!(" Only {} {verb}.", list(better.iter().cloned(), "and")),
        all => {
            format!(" {} and {} {verb}.", better[..MOST_BETTER].join(", "), counted(all - MOST_BETTER, "other move"))
        }
    };
    wrong + &right
}

/// One ending's figures: for each thing at stake that was ever thrown away, a table of patterns and an example of each.
pub fn text(mistakes: &Mistakes) -> String {
    let mut text = format!(
        "{}: {}, {}, {} thrown away.\n",
        mistakes.ending,
        counted(mistakes.games, "game"),
        counted(mistakes.moves, "move"),
        counted(mistakes.mistakes, "result")
    );
    for stake in mistakes.stakes.iter().filter(|stake| stake.mistakes > 0) {
        let mut rows =
            vec![["On the board", "Mistakes", "Moves", "Rate", "Commonest reason"].map(String::from).to_vec()];
        rows.extend(stake.patterns.iter().map(row));
        text += &format!("  {}.{}\n", thrown(stake), faults(&stake.themes));
        text.extend(columns(&rows, 1..4).lines().map(|line| format!("    {line}\n")));
        let mut shown = Vec::new();
        for record in stake.patterns.iter().take(MOST_CARDS) {
            if let Some(blunder) = record.example.as_ref().filter(|blunder| !shown.contains(&&blunder.fen)) {
                shown.push(&blunder.fen);
                let Blunder { game, fen, .. } = blunder;
                text += &format!("    {}, game {game}: {fen}\n", capitalised(&record.title));
                text += &format!("      {}\n", example(stake, blunder));
            }
        }
    }
    text
}

fn row(record: &PatternRecord) -> Vec<String> {
    vec![
        record.title.clone(),
        grouped(record.mistakes),
        grouped(record.moves),
        percent(record.mistakes as u64, record.moves as u64),
        record.themes.first().map_or(String::new(), |first| format!("{} ({})", first.theme, first.count)),
    ]
}
