//! Positions from a method's play in which a pupil can be asked for its move.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{Method, ModelLine, games::Sample};
use crate::{
    Result,
    mining::strategy::{Agent, Proof},
    solver::Symmetry,
};

impl Method {
    /// Lines that head for a goal, each from a random point of a game. Those that reach it are turned so as to end in
    /// its picture as that is drawn.
    pub(crate) fn drills(&self, agent: &Agent, proof: &Proof, goals: &[usize], seed: u64) -> Result<Vec<ModelLine>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let sample = Sample::play(agent, proof, self.stages.len(), seed)?;
        let mut drills = Vec::new();
        for &goal in goals {
            for run in sample.illustrating_runs(goal) {
                let fits = self.stages[goal].picture.fits(agent.context().space(), run.end());
                let symmetry = fits.first().filter(|_| run.arrives()).map_or(Symmetry::IDENTITY, |fit| fit.symmetry);
                drills.extend(run.legs().choose(&mut random).map(|leg| ModelLine::new(leg, symmetry)));
            }
        }
        Ok(drills)
    }
}
