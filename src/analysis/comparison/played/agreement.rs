//! How often the move played is in a player's allowed set, beside how often a random winning move would be.

use std::collections::BTreeSet;

use serde::Serialize;

use super::real_moves::RealMove;
use crate::{analysis::comparison::Estimate, solver::Move};

/// The least rating of each band but the first.
const RATINGS: [u32; 5] = [1600, 2000, 2400, 2600, 2700];
/// The least depth of each band but the first.
const DEPTHS: [u32; 4] = [6, 11, 21, 41];

/// Some real moves, judged by one player. With no moves there are no figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The moves.
    pub moves: usize,
    /// The games that they come from.
    pub games: usize,
    /// The share of them that the player allows.
    pub agreement: Option<f64>,
    /// A 95% interval for that, by resampling whole games.
    pub interval: Option<[f64; 2]>,
    /// The share that it would allow of moves that were picked at random from those that keep the result.
    pub chance: Option<f64>,
    /// Agreement less chance.
    pub above_chance: Option<Estimate>,
}

/// The moves of some ratings, or some depths.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// Such as `2400-2599`, `41+` or `unrated`.
    pub band: String,
    /// The figures for its moves.
    #[serde(flatten)]
    pub figures: Agreement,
}

/// One real move, judged by one player.
#[derive(Clone, Copy)]
pub(super) struct Verdict<'a> {
    pub real: &'a RealMove,
    /// 1 if the player allows it, or else 0.
    agreement: f64,
    chance: f64,
}

impl<'a> Verdict<'a> {
    /// Chance picks among all the moves that keep the result.
    pub fn new(real: &'a RealMove, allowed: &[Move]) -> Verdict<'a> {
        Verdict::among(real, allowed, &Vec::from_iter(real.keeping.iter().map(|keeping| keeping.played)))
    }

    /// Chance picks among the moves that lose as much depth as the one played. There is no verdict unless the player
    /// tells some of those from the rest.
    pub fn at_equal_depth(real: &'a RealMove, allowed: &[Move]) -> Option<Verdict<'a>> {
        let equals = real.equals();
        let held = equals.iter().filter(|equal| allowed.contains(equal)).count();
        (0 < held && held < equals.len()).then(|| Verdict::among(real, allowed, &equals))
    }

    fn among(real: &'a RealMove, allowed: &[Move], candidates: &[Move]) -> Verdict<'a> {
        let held = candidates.iter().filter(|candidate| allowed.contains(candidate)).count();
        let agreement = f64::from(u8::from(allowed.contains(&real.played)));
        Verdict { real, agreement, chance: held as f64 / candidates.len() as f64 }
    }

    fn above_chance(&self) -> f64 {
        self.agreement - self.chance
    }
}

impl Agreement {
    pub(super) fn of(verdicts: &[Verdict]) -> Agreement {
        let agreement = Estimate::by_game(verdicts.iter().map(|verdict| (verdict.real.game, verdict.agreement)));
        let total_chance: f64 = verdicts.iter().map(|verdict| verdict.chance).sum();
        Agreement {
            moves: verdicts.len(),
            games: BTreeSet::from_iter(verdicts.iter().map(|verdict| verdict.real.game)).len(),
            agreement: agreement.map(|agreement| agreement.mean),
            interval: agreement.and_then(|agreement| agreement.interval),
            chance: agreement.map(|_| total_chance / verdicts.len() as f64),
            above_chance: Estimate::by_game(verdicts.iter().map(|verdict| (verdict.real.game, verdict.above_chance()))),
        }
    }
}

/// How much further above chance one player is than another, on the same moves.
pub(super) fn lead(player: &[Verdict], rival: &[Verdict]) -> Option<Estimate> {
    let pairs = player.iter().zip(rival);
    Estimate::by_game(pairs.map(|(player, rival)| (player.real.game, player.above_chance() - rival.above_chance())))
}

pub(super) fn by_rating(verdicts: &[Verdict]) -> Vec<Band> {
    let mut bands = bands(verdicts, 0, &RATINGS, |real| real.source.rating.map(u32::from));
    bands.extend(Band::of("unrated".into(), verdicts, |real| real.source.rating.is_none()));
    bands
}

pub(super) fn by_depth(verdicts: &[Verdict]) -> Vec<Band> {
    bands(verdicts, 1, &DEPTHS, |real| Some(real.depth).filter(|&depth| depth > 0))
}

/// The bands that have any moves, from the `least` value up.
fn bands(verdicts: &[Verdict], mut least: u32, ends: &[u32], value: fn(&RealMove) -> Option<u32>) -> Vec<Band> {
    let mut bands = Vec::new();
    for &end in ends {
        let is_within = |real: &RealMove| value(real).is_some_and(|value| (least..end).contains(&value));
        bands.extend(Band::of(format!("{least}-{}", end - 1), verdicts, is_within));
        least = end;
    }
    bands.extend(Band::of(format!("{least}+"), verdicts, |real| value(real) >= Some(least)));
    bands
}

impl Band {
    fn of(band: String, verdicts: &[Verdict], holds: impl Fn(&RealMove) -> bool) -> Option<Band> {
        let within: Vec<Verdict> = verdicts.iter().filter(|verdict| holds(verdict.real)).copied().collect();
        (!within.is_empty()).then(|| Band { band, figures: Agreement::of(&within) })
    }
}
