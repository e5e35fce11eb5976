//! The steps of checking one study: its stipulation, its length, and each move of its main line.

use endlore_solver::{Colour, Metric, Move, Outcome, Position, ProbedMove, Scoring, Value};

use super::{Alternatives, Claim, Deviation, Stipulation, Verdict, waste};
use crate::{
    Error, Result,
    analysis::{
        judge::{Finding, Judge, SMALL_TABLE, optimal_moves},
        mates::MateSearch,
    },
    games::{Game, Step, notation::san},
};

/// The longest mate that is searched for.
const LONGEST_MATE: u32 = 5;
/// A mate of up to so many moves is searched sooner than a table of more than [`SMALL_TABLE`] men is built.
const SHORT_MATE: u32 = 3;

/// Checks a study. Unless the stipulation names him, the solver is White, or Black if the result is `0-1`; in a direct
/// mate, the side to move.
/// With no stipulation given, its `Stipulation` tag says, or else its result; the main line's length is then the claim.
///
/// ```
/// use endlore::{
///     analysis::{judge::Judge, study},
///     games::{Game, State},
///     solver::{Scoring, Tablebase},
/// };
///
/// let folder = tempfile::tempdir()?;
/// let tables = Tablebase::new(folder.path());
/// let prinz = Game::at(State::start(&Default::default(), Some("5Kbk/6pp/6P1/8/8/8/8/7R w"), false)?);
/// let verdict = study::check(Judge::new(&tables, Scoring::default(), None), &prinz, Some("#2".parse()?))?;
/// assert_eq!(verdict.keys, ["Rh6"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(judge: Judge, game: &Game, given: Option<Stipulation>) -> Result<Verdict> {
    check_claim(judge, game, given.map(Claim::from))
}

/// The same, for a stipulation that may name its solver.
pub fn check_claim(judge: Judge, game: &Game, given: Option<Claim>) -> Result<Verdict> {
    let tag = game.tag("Stipulation").filter(|tag| !["", "?"].contains(&tag.trim()));
    let claim = match (given, tag) {
        (Some(given), _) => given,
        (None, Some(tag)) => tag.parse()?,
        (None, None) if game.result == "1/2-1/2" => Stipulation::Draw.into(),
        (None, None) => Stipulation::Win(None).into(),
    };
    Checker::new(judge, game, claim).verdict()
}

struct Checker<'a> {
    judge: Judge<'a>,
    game: &'a Game,
    stipulation: Stipulation,
    solver: Colour,
}

impl<'a> Checker<'a> {
    fn new(mut judge: Judge<'a>, game: &'a Game, Claim { stipulation, solver }: Claim) -> Self {
        let (turn, _) = game.start.turn();
        let solver = solver.unwrap_or(match stipulation {
            Stipulation::Mate(_) => turn,
            Stipulation::Draw if game.line.steps.is_empty() => turn,
            _ if game.result == "0-1" => Colour::Black,
            _ => Colour::White,
        });
        if let Stipulation::Mate(_) = stipulation {
            judge = Judge::new(judge.tables, Scoring { metric: Metric::Dtm, ..judge.scoring }, None);
        }
        Checker { judge, game, stipulation, solver }
    }

    fn verdict(&self) -> Result<Verdict> {
        let mut verdict = self.claim();
        let start = self.game.start.position();
        if let Stipulation::Mate(moves @ ..=SHORT_MATE) = self.stipulation
            && start.is_none_or(|position| position.men().len() > SMALL_TABLE)
        {
            self.solve_by_search(&mut verdict, moves)?;
            return Ok(verdict);
        }
        if let Some(position) = start
            && let Some(finding) = self.judge.try_ask(position)?
        {
            self.solve_by_table(&mut verdict, position, finding)?;
        } else if let Stipulation::Mate(moves @ ..=LONGEST_MATE) = self.stipulation {
            self.solve_by_search(&mut verdict, moves)?;
        } else {
            return Err(self.out_of_reach());
        }
        let mut reached = Vec::new();
        for step in &self.game.line.steps {
            reached.extend(step.from.as_ref().map(|(position, _)| position));
            self.check_step(&mut verdict, step, &reached)?;
        }
        Ok(verdict)
    }

    /// A verdict that says only what is claimed.
    fn claim(&self) -> Verdict {
        let solver = self.solver;
        let (stipulation, claimed_length) = match self.stipulation {
            Stipulation::Win(moves) => (format!("{solver} wins"), moves.or(self.length_of_main_line())),
            Stipulation::Draw => (format!("{solver} draws"), None),
            Stipulation::Mate(moves) => (format!("{solver} mates in {moves}"), Some(moves)),
        };
        Verdict {
            title: self.game.title(),
            fen: self.game.start.fen(),
            stipulation,
            claimed_length,
            ..Verdict::default()
        }
    }

    /// The solver's moves up to mate or conversion, if the main line goes so far.
    fn length_of_main_line(&self) -> Option<u32> {
        let stops_at_conversion = self.judge.scoring.metric != Metric::Dtm;
        let ends = |step: &Step| step.san.ends_with('#') || (stops_at_conversion && step.san.contains(['x', '=']));
        let last = self.game.line.steps.iter().position(ends)?;
        Some(self.solvers_moves(&self.game.line.steps[..=last]))
    }

    fn solvers_moves(&self, steps: &[Step]) -> u32 {
        steps.iter().filter(|step| step.side == self.solver).count() as u32
    }

    /// Whether a value meets the stipulation, once the solver has used so many of his moves.
    fn solves(&self, value: Value, used: u32) -> bool {
        match self.stipulation {
            Stipulation::Win(_) => value.is_win(),
            Stipulation::Draw => value == Value::DRAW,
            Stipulation::Mate(moves) => value.is_win() && value.depth() <= Some(moves.saturating_sub(used)),
        }
    }

    fn solve_by_table(&self, verdict: &mut Verdict, position: &Position, finding: Finding) -> Result<()> {
        let Finding { probe, doubts, .. } = finding;
        let solver_moves = position.turn() == self.solver;
        verdict.by = self.judge.scoring.metric.to_string();
        verdict.length = probe.value.depth();
        verdict.uncertain = doubts.position;
        self.measure_main_line(verdict, position)?;
        // The loser's depth is the winner's too, and a win for the solver takes the same number of his moves.
        let value = match probe.value.plies() {
            Some(plies) if !solver_moves && probe.value.is_loss() => Value::win(plies.saturating_sub(1)),
            _ if !solver_moves => probe.value.before(true),
            _ => probe.value,
        };
        verdict.result = value.outcome();
        verdict.stipulation_right = self.solves(value, 0);
        if solver_moves {
            let mut keys = probe.moves;
            keys.retain(|probed| self.solves(probed.value, 0));
            verdict.keys = keys.iter().map(|probed| san(position, probed.played)).collect();
            verdict.cooked =
                keys.len() > 1 && keys.len() - self.wasting_time(&[position], keys.first(), &keys)?.len() > 1;
        }
        Ok(())
    }

    /// A main line runs on through pawn moves, so `dtz` cannot measure it. With no `dtc` table, it claims nothing.
    fn measure_main_line(&self, verdict: &mut Verdict, position: &Position) -> Result<()> {
        let is_claimed_by_line = self.stipulation == Stipulation::Win(None) && verdict.claimed_length.is_some();
        let has_pawns = position.men().iter().any(|(man, _)| man.is_pawn());
        if !is_claimed_by_line || !has_pawns || self.judge.scoring.metric != Metric::Dtz {
            return Ok(());
        }
        let by_dtc = Judge::new(self.judge.tables, Scoring { metric: Metric::Dtc, ..self.judge.scoring }, None);
        match by_dtc.try_value(position)? {
            Some(value) => {
                verdict.by = Metric::Dtc.to_string();
                verdict.length = value.depth();
            }
            None => verdict.claimed_length = None,
        }
        Ok(())
    }

    /// In a direct mate no move wastes time: any that mates soon enough is a dual.
    fn wasting_time(&self, reached: &[&Position], own: Option<&ProbedMove>, moves: &[ProbedMove]) -> Result<Vec<Move>> {
        match self.stipulation {
            Stipulation::Mate(_) => Ok(Vec::new()),
            _ => waste::wasting_time(self.judge, reached, own, moves),
        }
    }

    fn solve_by_search(&self, verdict: &mut Verdict, longest: u32) -> Result<()> {
        let start = &self.game.start;
        let (turn, _) = start.turn();
        let mut search = MateSearch::default();
        for moves in 1..=longest {
            let is_solved = if turn == self.solver {
                verdict.keys = search.keys(start, moves)?.into_iter().map(|key| start.san(key)).collect();
                !verdict.keys.is_empty()
            } else {
                search.is_lost(start, moves)?
            };
            verdict.length = verdict.length.or(is_solved.then_some(moves));
        }
        verdict.by = "search".into();
        verdict.cooked = verdict.keys.len() > 1;
        verdict.stipulation_right = verdict.length.is_some();
        verdict.result = verdict.stipulation_right.then_some(Outcome::Win);
        Ok(())
    }

    fn out_of_reach(&self) -> Error {
        let failure = self.game.start.position().and_then(|position| self.judge.probe(position).err());
        let cause = failure.map_or("it has a castling right or too many men".into(), |error| error.to_string());
        Error::Input(format!(
            "no table has the study's position ({cause}), and search solves only mates in up to {LONGEST_MATE}"
        ))
    }

    fn check_step(&self, verdict: &mut Verdict, step: &Step, reached: &[&Position]) -> Result<()> {
        let Some((position, played)) = step.in_tables() else { return Ok(()) };
        let Some(probe) = self.judge.try_probe(position)? else { return Ok(()) };
        let best = probe.moves[0];
        let own = *probe.moves.iter().find(|probed| probed.played == played).expect("a legal move");
        let changes_result = own.value.outcome() != best.value.outcome();
        if !own.optimal {
            verdict.deviations.push(Deviation {
                at: step.name(),
                side: step.side,
                from: best.value.depth(),
                to: own.depth,
                changes_result,
                optimal: optimal_moves(position, &probe),
            });
        }
        if step.side != self.solver || changes_result || own.value.is_loss() {
            return Ok(());
        }
        let used = step.number - self.first_number();
        let mut others = probe.moves;
        others.retain(|other| other.played != played && other.value.outcome() == own.value.outcome());
        if let Stipulation::Mate(_) = self.stipulation {
            others.retain(|other| self.solves(other.value, used));
        }
        if others.is_empty() {
            verdict.only_moves.push(step.name());
            return Ok(());
        }
        let wasting = self.wasting_time(reached, Some(&own), &others)?;
        let (waste_time, duals): (Vec<Move>, Vec<Move>) =
            others.iter().map(|other| other.played).partition(|other| wasting.contains(other));
        let named = |moves: Vec<Move>| moves.into_iter().map(|other| san(position, other)).collect();
        verdict.alternatives.push(Alternatives { at: step.name(), duals: named(duals), waste_time: named(waste_time) });
        Ok(())
    }

    /// The number of the solver's first move.
    fn first_number(&self) -> u32 {
        self.game.line.steps.iter().find(|step| step.side == self.solver).map_or(0, |step| step.number)
    }
}
