//! The steps of checking one study: its stipulation, its length, and each move of its main line.

use endlore_solver::{Colour, Metric, Outcome, Position, Probe, ProbedMove, Scoring, Value};

use super::{Alternatives, Deviation, Stipulation, Verdict, waste};
use crate::{
    Error, Result,
    analysis::{
        judge::{Judge, optimal_moves},
        mates::MateSearch,
    },
    games::{Game, Step, notation::san},
};

/// The longest mate that is searched for.
const LONGEST_MATE: u32 = 5;
/// A mate of up to so many moves is searched sooner than a table of more than [`SMALL_TABLE`] men is built.
const SHORT_MATE: u32 = 3;
const SMALL_TABLE: usize = 4;

/// Checks a study. The solver is White unless its result is `0-1`; in a direct mate, the side to move.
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
    let stipulation = match (given, game.tag("Stipulation")) {
        (Some(given), _) => given,
        (None, Some(tag)) => tag.parse()?,
        (None, None) if game.result == "1/2-1/2" => Stipulation::Draw,
        (None, None) => Stipulation::Win(None),
    };
    Checker::new(judge, game, stipulation).verdict()
}

struct Checker<'a> {
    judge: Judge<'a>,
    game: &'a Game,
    stipulation: Stipulation,
    solver: Colour,
}

impl<'a> Checker<'a> {
    fn new(mut judge: Judge<'a>, game: &'a Game, stipulation: Stipulation) -> Self {
        let (turn, _) = game.start.turn();
        let solver = match stipulation {
            Stipulation::Mate(_) => turn,
            Stipulation::Draw if game.line.steps.is_empty() => turn,
            _ if game.result == "0-1" => Colour::Black,
            _ => Colour::White,
        };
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
            && let Some(probe) = self.judge.try_probe(position)?
        {
            self.solve_by_table(&mut verdict, position, &probe);
        } else if let Stipulation::Mate(moves @ ..=LONGEST_MATE) = self.stipulation {
            self.solve_by_search(&mut verdict, moves)?;
        } else {
            return Err(self.out_of_reach());
        }
        for step in &self.game.line.steps {
            self.check_step(&mut verdict, step)?;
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
        let last = self.game.line.steps.iter().filter(|step| step.side == self.solver).position(ends)?;
        Some(last as u32 + 1)
    }

    /// Whether a value for the solver meets the stipulation.
    fn solves(&self, value: Value) -> bool {
        match self.stipulation {
            Stipulation::Win(_) => value.is_win(),
            Stipulation::Draw => value == Value::DRAW,
            Stipulation::Mate(moves) => value.is_win() && value.depth() <= Some(moves),
        }
    }

    fn solve_by_table(&self, verdict: &mut Verdict, position: &Position, probe: &Probe) {
        let solver_moves = position.turn() == self.solver;
        let value = if solver_moves { probe.value } else { probe.value.before(true) };
        verdict.by = self.judge.scoring.metric.to_string();
        verdict.result = value.outcome();
        verdict.length = probe.value.depth();
        verdict.stipulation_right = self.solves(value);
        if solver_moves {
            let keys = probe.moves.iter().filter(|probed| self.solves(probed.value));
            verdict.keys = keys.map(|probed| san(position, probed.played)).collect();
        }
    }

    fn solve_by_search(&self, verdict: &mut Verdict, longest: u32) -> Result<()> {
        let start = &self.game.start;
        let mut search = MateSearch::default();
        for moves in 1..=longest {
            verdict.keys = search.keys(start, moves)?.into_iter().map(|key| start.san(key)).collect();
            if verdict.length.is_none() && !verdict.keys.is_empty() {
                verdict.length = Some(moves);
            }
        }
        verdict.by = "search".into();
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

    fn check_step(&self, verdict: &mut Verdict, step: &Step) -> Result<()> {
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
        let mut others = probe.moves;
        others.retain(|other| other.played != played && other.value.outcome() == own.value.outcome());
        if others.is_empty() {
            verdict.only_moves.push(step.name());
        } else {
            verdict.alternatives.push(self.alternatives(step, position, own, &others)?);
        }
        Ok(())
    }

    fn alternatives(
        &self,
        step: &Step,
        position: &Position,
        own: ProbedMove,
        others: &[ProbedMove],
    ) -> Result<Alternatives> {
        let wasting = waste::wasting_time(self.judge, position, own, others)?;
        let mut alternatives = Alternatives { at: step.name(), duals: Vec::new(), waste_time: Vec::new() };
        for other in others {
            let list =
                if wasting.contains(&other.played) { &mut alternatives.waste_time } else { &mut alternatives.duals };
            list.push(san(position, other.played));
        }
        Ok(alternatives)
    }
}
