//! Counts the moves and mistakes of many games, by ending and by the patterns on the board.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use endlore_mining::{Document, Feature, dataset::Occurrence, landmarks::title};
use endlore_solver::{Colour, Ending, Move, Outcome, Position, Square, Symmetry};
use rayon::prelude::*;

use super::{
    Blunder, Mistakes, PatternRecord, Reasoner, Stake, Theme,
    concepts::{Lore, Material},
    mistakes::FORMAT,
};
use crate::{
    Result,
    analysis::{judge::Judge, reasons::WordedReason},
    games::notation::san,
};

/// The most reasons that are kept for some mistakes.
const MOST_THEMES: usize = 3;
/// A position with no more right moves than this makes a clear example.
const FEW_RIGHT_MOVES: usize = 2;

/// The games so far.
pub struct Ledger<'a> {
    judge: Judge<'a>,
    concepts: &'a [Document],
    /// The endings to count, in the colours to count them in. With none, all are counted.
    wanted: Vec<Ending>,
    /// For each material met, the place of its account unless it is not counted.
    places: HashMap<Material, Option<usize>>,
    accounts: Vec<Account<'a>>,
}

/// One ending's counts.
struct Account<'a> {
    ending: Ending,
    lore: Option<Lore<'a>>,
    games: usize,
    last_game: Option<usize>,
    moves: usize,
    /// Whether some position was in no table. The ending is then left out, since its counts would mislead.
    lacks_table: bool,
    /// By the mover and the result that he had.
    books: BTreeMap<(Colour, Outcome), Book>,
}

/// The moves that had one thing at stake.
#[derive(Default)]
struct Book {
    moves: usize,
    /// By the pattern's place among the ending's conditions, with none for no pattern.
    moves_by_pattern: BTreeMap<Option<usize>, usize>,
    slips: Vec<Slip>,
}

/// A move with something at stake, in its ending's colours.
struct Risk {
    game: usize,
    position: Position,
    played: Move,
    result: Outcome,
    is_kept: bool,
}

/// A move that threw its result away.
struct Slip {
    risk: Risk,
    patterns: Vec<Option<usize>>,
    reason: Option<WordedReason>,
    /// The moves that keep the result, best first.
    better: Vec<Move>,
}

impl<'a> Ledger<'a> {
    /// It counts some endings, or with none all that the judge's tables have. Patterns are the conditions that are
    /// written for an ending, with those in the files of `concepts`.
    pub fn new(judge: Judge<'a>, concepts: &'a [Document], wanted: Vec<Ending>) -> Self {
        Ledger { judge, concepts, wanted, places: HashMap::new(), accounts: Vec::new() }
    }

    /// Adds the positions of some whole games, in order.
    pub fn add(&mut self, positions: &[Occurrence]) -> Result<()> {
        let mut risks: BTreeMap<usize, Vec<Risk>> = BTreeMap::new();
        for occurrence in positions {
            if let Some(place) = self.place_of(&occurrence.position)? {
                risks.entry(place).or_default().extend(self.accounts[place].judge(self.judge, occurrence)?);
            }
        }
        for (place, risks) in risks {
            self.accounts[place].enter(risks)?;
        }
        Ok(())
    }

    /// The endings that games have reached, and that are left out for want of a table.
    pub fn unjudged(&self) -> Vec<&Ending> {
        self.accounts.iter().filter(|account| account.lacks_table).map(|account| &account.ending).collect()
    }

    /// Each ending that has any moves, those of most games first. The reasoner says what is wrong with the mistakes
    /// of some sides, which takes most of the time.
    pub fn finish(mut self, reasoner: &Reasoner, sides: &[Colour]) -> Result<Vec<Mistakes>> {
        self.accounts.retain(|account| !account.lacks_table && account.moves > 0);
        self.accounts.sort_by_key(|account| Reverse(account.games));
        let mut endings = Vec::new();
        for mut account in self.accounts {
            (self.judge.tables.progress())(&format!("explaining the mistakes in {}", account.ending));
            for (&(side, _), book) in &mut account.books {
                book.slips.par_iter_mut().try_for_each(|slip| -> Result<()> {
                    if sides.contains(&side) {
                        slip.reason = reasoner.fault(&slip.risk.position, slip.risk.played)?;
                    }
                    slip.better = slip.risk.better(self.judge)?;
                    Ok(())
                })?;
            }
            endings.push(account.summary());
        }
        Ok(endings)
    }

    fn place_of(&mut self, position: &Position) -> Result<Option<usize>> {
        let material = Material::of(position);
        if let Some(&place) = self.places.get(&material) {
            return Ok(place);
        }
        let place = match position.ending() {
            Ok(ending) => self.open_account(ending)?,
            // No table could hold so many men.
            Err(_) => None,
        };
        self.places.insert(material, place);
        Ok(place)
    }

    fn open_account(&mut self, met: Ending) -> Result<Option<usize>> {
        let is_met = |ending: &Ending| *ending == met || *ending == met.swapped();
        if let Some(place) = self.accounts.iter().position(|account| is_met(&account.ending)) {
            return Ok(Some(place));
        }
        let named = self.wanted.iter().find(|wanted| is_met(wanted)).cloned();
        if named.is_none() && !self.wanted.is_empty() {
            return Ok(None);
        }
        let stored = if met.is_stored() { met.clone() } else { met.swapped() };
        let lore = Lore::find(self.judge.tables, named.as_ref().unwrap_or(&stored), self.concepts)?;
        self.accounts.push(Account {
            ending: named.or(lore.as_ref().map(|lore| lore.ending().clone())).unwrap_or(stored),
            lore,
            games: 0,
            last_game: None,
            moves: 0,
            lacks_table: false,
            books: BTreeMap::new(),
        });
        Ok(Some(self.accounts.len() - 1))
    }
}

impl Account<'_> {
    /// Counts a position's move, and gives it if it has anything at stake.
    fn judge(&mut self, judge: Judge, occurrence: &Occurrence) -> Result<Option<Risk>> {
        let recoloured = occurrence.recoloured(&self.ending).filter(|_| !self.lacks_table);
        let Some((mut position, Some(mut played))) = recoloured.map(|own| (own.position, own.played)) else {
            return Ok(None);
        };
        if position.turn() == Colour::Black && self.ending == self.ending.swapped() {
            played = played.image(position.board(), Symmetry::FLIP_RANKS);
            position = position.swapped();
        }
        let Some([before, after]) = results(judge, &position, played)? else {
            self.lacks_table = true;
            return Ok(None);
        };
        self.games += usize::from(self.moves == 0 || self.last_game != occurrence.game);
        self.last_game = occurrence.game;
        self.moves += 1;
        let game = occurrence.game.unwrap_or_default();
        Ok((before != Outcome::Loss).then_some(Risk {
            game,
            position,
            played,
            result: before,
            is_kept: after >= before,
        }))
    }

    fn enter(&mut self, risks: Vec<Risk>) -> Result<()> {
        let positions: Vec<&Position> = risks.iter().map(|risk| &risk.position).collect();
        let holding = match &self.lore {
            Some(lore) if !risks.is_empty() => lore.marker()?.holding(&positions)?,
            _ => vec![Vec::new(); risks.len()],
        };
        for (risk, holding) in risks.into_iter().zip(holding) {
            let patterns = if holding.is_empty() { vec![None] } else { holding.into_iter().map(Some).collect() };
            let book = self.books.entry((risk.position.turn(), risk.result)).or_default();
            book.moves += 1;
            for &pattern in &patterns {
                *book.moves_by_pattern.entry(pattern).or_default() += 1;
            }
            if !risk.is_kept {
                book.slips.push(Slip { risk, patterns, reason: None, better: Vec::new() });
            }
        }
        Ok(())
    }

    fn summary(&self) -> Mistakes {
        let conditions = self.lore.as_ref().map_or(&[][..], Lore::conditions);
        let mut stakes = Vec::new();
        for (&(side, result), book) in &self.books {
            let patterns = book.records(conditions);
            let themes = themes(&Vec::from_iter(&book.slips));
            stakes.push(Stake { side, result, moves: book.moves, mistakes: book.slips.len(), themes, patterns });
        }
        let mistakes = Mistakes {
            format: FORMAT,
            ending: self.ending.to_string(),
            games: self.games,
            moves: self.moves,
            mistakes: stakes.iter().map(|stake| stake.mistakes).sum(),
            stakes,
        };
        mistakes.sorted()
    }
}

/// The mover's result before a move and after it, unless no table has them.
fn results(judge: Judge, position: &Position, played: Move) -> Result<Option<[Outcome; 2]>> {
    // A probe reads only the results of other endings, which may be all that has been solved of them.
    let values = if played.converts() {
        let probe = judge.try_probe(position)?;
        probe.and_then(|probe| Some((probe.value, probe.moves.iter().find(|own| own.played == played)?.value)))
    } else {
        judge.try_value(position)?.zip(judge.try_value(&position.play(played))?.map(|value| value.before(false)))
    };
    Ok(values.and_then(|(before, after)| Some([before.outcome()?, after.outcome()?])))
}

impl Book {
    /// Narrow patterns choose their examples first, and no two have the same while there is a choice.
    fn records(&self, conditions: &[Feature]) -> Vec<PatternRecord> {
        let mut patterns = Vec::from_iter(self.moves_by_pattern.iter().map(|(&pattern, &moves)| (pattern, moves)));
        patterns.sort_by_key(|&(_, moves)| moves);
        let mut shown = Vec::new();
        let mut records = Vec::new();
        for (pattern, moves) in patterns {
            let slips: Vec<&Slip> = self.slips.iter().filter(|slip| slip.patterns.contains(&pattern)).collect();
            let themes = themes(&slips);
            let example = typical(&slips, themes.first().map(|first| first.theme.as_str()), &shown);
            shown.extend(example.map(Slip::class));
            let concept = pattern.map(|place| &conditions[place]);
            records.push(PatternRecord {
                pattern: concept.map(|concept| concept.name.clone()),
                title: concept.map_or("no named pattern".into(), |concept| title(&concept.name)),
                meaning: concept.map_or(String::new(), |concept| concept.meaning.clone()),
                moves,
                mistakes: slips.len(),
                rate: slips.len() as f64 / moves as f64,
                themes,
                example: example.map(Slip::blunder),
            });
        }
        records
    }
}

/// The commonest reasons of some slips, the earliest met first among equals.
fn themes(slips: &[&Slip]) -> Vec<Theme> {
    let mut themes: Vec<Theme> = Vec::new();
    for theme in slips.iter().filter_map(|slip| slip.theme()) {
        match themes.iter_mut().find(|known| known.theme == theme) {
            Some(known) => known.count += 1,
            None => themes.push(Theme { theme: theme.into(), count: 1 }),
        }
    }
    themes.sort_by_key(|theme| Reverse(theme.count));
    themes.truncate(MOST_THEMES);
    themes
}

/// The slip with the commonest reason whose position recurs most, in any orientation; and then the first of those with
/// few right moves.
fn typical<'s>(slips: &[&'s Slip], theme: Option<&str>, shown: &[Vec<Square>]) -> Option<&'s Slip> {
    let mut recurrences: HashMap<Vec<Square>, usize> = HashMap::new();
    for slip in slips {
        *recurrences.entry(slip.class()).or_default() += 1;
    }
    let merit = |slip: &&Slip| {
        let class = slip.class();
        (!shown.contains(&class), slip.theme() == theme, recurrences[&class], slip.better.len() <= FEW_RIGHT_MOVES)
    };
    slips.iter().rev().copied().max_by_key(merit)
}

impl Risk {
    fn better(&self, judge: Judge) -> Result<Vec<Move>> {
        let moves = judge.try_probe(&self.position)?.map_or(Vec::new(), |probe| probe.moves);
        Ok(moves.iter().filter(|own| own.value.outcome() == Some(self.result)).map(|own| own.played).collect())
    }
}

impl Slip {
    /// That a move leaves some reply with no good answer is true of every mistake, and so is no theme.
    fn theme(&self) -> Option<&str> {
        self.reason.as_ref().filter(|reason| reason.kind != "resource").map(|reason| reason.theme.as_str())
    }

    /// Its position's squares, the same in every orientation.
    fn class(&self) -> Vec<Square> {
        let position = &self.risk.position;
        let group = position.ending().map_or(Symmetry::NONE, |ending| ending.group());
        position.image(position.orientation(group)).squares()
    }

    fn blunder(&self) -> Blunder {
        let Risk { game, position, played, .. } = &self.risk;
        Blunder {
            game: *game,
            fen: position.to_string(),
            san: san(position, *played),
            better: self.better.iter().map(|&better| san(position, better)).collect(),
            reason: self.reason.as_ref().map(|reason| reason.text.clone()),
        }
    }
}
