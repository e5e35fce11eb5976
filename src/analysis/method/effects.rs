//! What heading for a goal measurably does, and which named concepts it passes through.

use super::{
    example::ModelLine,
    games::{Run, Sample},
    pawn_play::{Station, key_pawn},
};
use crate::{
    Result,
    mining::{
        Context, Feature, Formula, Scope,
        concept::{Kind, ListEvaluator, Program},
        landmarks::title,
    },
    solver::{Colour, Piece, Position},
};

/// A concept names a goal if this share of the runs towards it pass through the concept.
const MOSTLY: f64 = 0.6;
/// It must also hold so many times as often in those runs as in all play.
const LEAST_LIFT: f64 = 1.5;
/// The runs in which that is counted.
const PATTERN_RUNS: usize = 200;

/// Something that a player watches to see whether he is getting anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sign {
    /// The squares that Black's king could walk to.
    Pen,
    /// His steps to an edge.
    Edge,
    /// His files plus ranks to a corner.
    Corner,
    /// His files plus ranks to a corner of this man's colour.
    CornerOf(Piece),
    /// King's moves between the kings.
    KingsApart,
    /// The steps from White's king to an edge.
    Centre,
    /// King's moves from Black's king to this man of his.
    Separation(Piece),
    /// The moves of this man of Black's to squares that White does not attack.
    Freedom(Piece),
    /// The steps from this man to an edge.
    Centrality(Piece),
    /// King's moves from this man of White's to Black's king.
    Nearness(Piece),
    /// 1 if the other side is in check, and else 0.
    Check,
    /// The ranks that White's foremost pawn has to go.
    PawnSteps,
    /// 1 if this man has such a station by the pawn that play turns on.
    Stands(Piece, Station),
    /// King's moves from this man to that pawn.
    FromPawn(Piece),
    /// The files from this man to that pawn.
    FilesFromPawn(Piece),
    /// This man's rank, from 1.
    Rank(Piece),
    /// 1 if this man's file or rank lies between the kings.
    Divides(Piece),
    /// 1 if this man is pinned.
    Pinned(Piece),
}

impl Sign {
    /// Those that a side watches in an ending.
    fn all(scope: &Scope, side: Colour) -> Result<Vec<Sign>> {
        match key_pawn(scope.ending(), side) {
            Some(pawn) => Ok(Sign::of_pawn_play(scope, side, pawn)),
            None if side == Colour::White => Sign::of_pieces(scope),
            None => {
                let mut signs = Sign::of_pieces(scope)?;
                signs.extend(scope.ending().side(Colour::White).filter(|man| !man.is_king()).map(Sign::Pinned));
                signs.dedup();
                Ok(signs)
            }
        }
    }

    fn of_pawn_play(scope: &Scope, side: Colour, pawn: Piece) -> Vec<Sign> {
        let mut men = scope.ending().men().to_vec();
        men.dedup();
        let mut signs = vec![Sign::Check, Sign::Rank(pawn)];
        for man in men {
            if man.colour != side && !man.is_king() {
                signs.push(Sign::Pinned(man));
            }
            if !man.is_pawn() && (man.colour == side || man.is_king()) {
                let stations = Station::ALL.into_iter().filter(|station| station.matters_for(man));
                signs.extend(stations.map(|station| Sign::Stands(man, station)));
                signs.extend([Sign::FromPawn(man), Sign::FilesFromPawn(man), Sign::Rank(man)]);
                signs.extend((!man.is_king()).then_some(Sign::Divides(man)));
            }
        }
        signs
    }

    fn of_pieces(scope: &Scope) -> Result<Vec<Sign>> {
        let features = scope.features()?;
        let mut men = scope.ending().men()[2..].to_vec();
        men.dedup();
        let mut signs = vec![Sign::KingsApart, Sign::Centre, Sign::Check];
        // Pawns alone drive no king anywhere.
        if men.iter().any(|man| man.colour == Colour::White && !man.is_pawn()) {
            signs.extend([Sign::Pen, Sign::Edge, Sign::Corner]);
        }
        for man in men {
            // Only a lone man that keeps to one colour has corners of his own, and then a general feature says so.
            let is_own_corner = |feature: &Feature| {
                feature
                    .usage
                    .as_use()
                    .is_some_and(|(name, men)| name == "own_corner" && men.last() == Some(&letter(man)))
            };
            if features.iter().any(is_own_corner) {
                signs.push(Sign::CornerOf(man));
            }
            if man.colour == Colour::Black {
                signs.extend([Sign::Separation(man), Sign::Freedom(man)]);
            } else if man.is_pawn() {
                signs.push(Sign::PawnSteps);
            } else {
                signs.extend([Sign::Centrality(man), Sign::Nearness(man)]);
            }
        }
        Ok(signs)
    }

    /// `pawn` is the one that play turns on, for the signs that have one.
    fn formula(self, pawn: Option<Piece>) -> Result<Formula> {
        let defender = Formula::name("k");
        let and_pawn = |man: Piece| [man].into_iter().chain(pawn).map(letter);
        Ok(match self {
            Sign::Pen => Formula::call("room", [defender]),
            Sign::Edge => Formula::call("edge", [defender]),
            Sign::Corner => Formula::call("corner", [defender]),
            Sign::CornerOf(man) => Formula::call("own_corner", [defender, letter(man)]),
            Sign::KingsApart => Formula::call("distance", [Formula::name("K"), defender]),
            Sign::Centre => Formula::call("edge", [Formula::name("K")]),
            Sign::Centrality(man) => Formula::call("edge", [letter(man)]),
            Sign::Separation(man) | Sign::Nearness(man) => Formula::call("distance", [defender, letter(man)]),
            Sign::Freedom(man) => Formula::call("safe_mobility", [letter(man)]),
            Sign::Check => Formula::name("check"),
            Sign::PawnSteps => Formula::call("steps", [Formula::name("P")]),
            Sign::Stands(man, station) => Formula::parse("a sign", &station.formula(man, pawn.unwrap_or(man)))?,
            Sign::FromPawn(man) => Formula::call("distance", and_pawn(man)),
            Sign::FilesFromPawn(man) => Formula::call("files_apart", and_pawn(man)),
            Sign::Rank(man) => Formula::call("rank", [letter(man)]),
            Sign::Divides(man) => Formula::call("divides", [letter(man)]),
            Sign::Pinned(man) => Formula::call("pinned", [letter(man)]),
        })
    }
}

fn letter(man: Piece) -> Formula {
    Formula::name(&man.symbol().to_string())
}

/// How a sign changes over the runs that head for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What is counted.
    pub sign: Sign,
    /// Its median where they start.
    pub before: i16,
    /// Its median where they end.
    pub after: i16,
    /// Its least where they end.
    pub least: i16,
    /// Its greatest where they end.
    pub greatest: i16,
}

/// An ending's signs and concepts, ready to be read off positions.
pub(super) struct Gauges<'a> {
    signs: Vec<Sign>,
    at_start: ListEvaluator<'a>,
    at_end: ListEvaluator<'a>,
    concepts: Vec<Feature>,
    concept_values: ListEvaluator<'a>,
    /// For each concept, the share of the method's moves after which it holds.
    shares_of_play: Vec<f64>,
}

impl<'a> Gauges<'a> {
    pub fn new(context: &'a Context<'a>, side: Colour, sample: &Sample) -> Result<Self> {
        let scope = context.scope();
        let signs = Sign::all(scope, side)?;
        let pawn = key_pawn(scope.ending(), side);
        let formulas = signs.iter().map(|sign| sign.formula(pawn)).collect::<Result<Vec<_>>>()?;
        let mut concepts = [scope.features()?, scope.concepts()?].concat();
        // Of the shipped concepts, only those with a title are landmarks. Any of the user's may be one.
        let library = Scope::new(scope.ending())?;
        let shipped = [library.features()?, library.concepts()?].concat();
        let is_landmark = |concept: &Feature| {
            title(&concept.name) != concept.name.replace('_', " ") || shipped.iter().all(|own| own.name != concept.name)
        };
        concepts.retain(|concept| !scope.is_general(concept) && is_landmark(concept) && is_pattern(scope, concept));
        let concept_values = context.for_few_positions(!side, concepts.iter().map(|concept| (&concept.usage, None)))?;
        let turns = sample.games.iter().flat_map(|game| &game.turns).filter(|turn| !turn.choice.played.converts());
        let play: Vec<Position> = turns.step_by(7).map(|turn| turn.after.clone()).collect();
        Ok(Gauges {
            signs,
            at_start: context.for_positions(side, formulas.iter().map(|formula| (formula, None)))?,
            at_end: context.for_positions(!side, formulas.iter().map(|formula| (formula, None)))?,
            shares_of_play: concept_values.positions(&play)?.iter().map(|values| share(values)).collect(),
            concepts,
            concept_values,
        })
    }

    pub fn effects(&self, runs: &[Run]) -> Result<Vec<Effect>> {
        if runs.is_empty() {
            return Ok(Vec::new());
        }
        let starts: Vec<Position> = runs.iter().map(|run| run.start().clone()).collect();
        let values = self.at_start.positions(&starts)?.into_iter().zip(self.at_end.positions(&ends(runs))?);
        let middle = runs.len() / 2;
        let mut effects = Vec::new();
        for (&sign, (mut before, mut after)) in self.signs.iter().zip(values) {
            before.sort_unstable();
            after.sort_unstable();
            let greatest = after[runs.len() - 1];
            effects.push(Effect { sign, before: before[middle], after: after[middle], least: after[0], greatest });
        }
        Ok(effects)
    }

    /// The concepts that a goal's model line and most of its runs pass through, and that mark them out; rarest first.
    /// In a goal that is the method's home, they need not mark them out.
    pub fn patterns(&self, runs: &[Run], model: Option<&ModelLine>, is_home: bool) -> Result<Vec<Feature>> {
        let Some(model) = model.filter(|_| !self.concepts.is_empty()) else { return Ok(Vec::new()) };
        let in_model = self.concept_values.positions(&model.after_each_move())?;
        let mut passes = vec![0; self.concepts.len()];
        let mut holds = vec![0.0; self.concepts.len()];
        let runs = &runs[..runs.len().min(PATTERN_RUNS)];
        for run in runs {
            let positions: Vec<Position> = run.turns().iter().map(|turn| turn.after.clone()).collect();
            for (place, truths) in self.concept_values.positions(&positions)?.iter().enumerate() {
                passes[place] += usize::from(share(truths) > 0.0);
                holds[place] += share(truths) / runs.len() as f64;
            }
        }
        let mut places: Vec<usize> = (0..self.concepts.len()).collect();
        places.retain(|&place| share(&in_model[place]) > 0.0 && passes[place] as f64 >= MOSTLY * runs.len() as f64);
        places.retain(|&place| is_home || holds[place] >= LEAST_LIFT * self.shares_of_play[place]);
        places.sort_by(|&one, &other| self.shares_of_play[one].total_cmp(&self.shares_of_play[other]));
        Ok(places.into_iter().map(|place| self.concepts[place].clone()).collect())
    }
}

/// Whether a concept is a condition on a position that can be seen on the board.
fn is_pattern(scope: &Scope, concept: &Feature) -> bool {
    let program = Program::compile(scope, Colour::Black, [(&concept.usage, None)]);
    program.is_ok_and(|program| program.is_oracle_free() && program.outputs[0].kind == Kind::Condition)
}

fn ends(runs: &[Run]) -> Vec<Position> {
    runs.iter().map(|run| run.end().clone()).collect()
}

fn share(truths: &[i16]) -> f64 {
    truths.iter().filter(|&&truth| truth != 0).count() as f64 / truths.len().max(1) as f64
}

/// The kind of man that makes most of some runs' moves.
pub(super) fn busiest_man(runs: &[Run]) -> Option<Piece> {
    let turns = runs.iter().flat_map(Run::turns);
    let movers: Vec<Piece> = turns.filter_map(|turn| turn.position.piece_at(turn.choice.played.from)).collect();
    let men = runs.first()?.start().men().iter().map(|&(man, _)| man);
    men.max_by_key(|man| movers.iter().filter(|&mover| mover == man).count())
}
