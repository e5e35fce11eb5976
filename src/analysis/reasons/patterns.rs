//! Named conditions: an ending's concepts, the user's own, a strategy's goals, and landmarks.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use endlore_mining::{
    Context, Document, Feature, Formula, Scope,
    concept::{Kind, Listed, Program},
    landmarks::{self, Map},
    strategy::Agent,
};
use endlore_solver::{Colour, Ending, Metric, Position, Tablebase};
use self_cell::self_cell;

use super::{
    Fact, Finding, Pattern, Source,
    aims::{Aim, aim},
    sight,
};
use crate::{Result, analysis::annotation::Material};

/// Concepts are evaluated in endings of up to so many men.
const MOST_MEN: usize = 5;

/// A landmark, for one way round of the colours.
struct Sighting {
    ending: Ending,
    men: landmarks::Pattern,
    pattern: Arc<Pattern>,
}

/// Some conditions of one ending, compiled.
struct Conditions<'a> {
    patterns: Vec<Arc<Pattern>>,
    /// For each side to move that they speak of.
    compiled: HashMap<Colour, Listed<'a>>,
}

self_cell!(
    /// An ending's concepts, in the context that they are compiled for.
    struct Concepts<'a> {
        owner: Context<'a>,
        #[not_covariant]
        dependent: Conditions,
    }
);

/// The concepts of each ending that has been met, and a strategy's goals.
pub(super) struct Patterns<'a> {
    tables: &'a Tablebase,
    files: &'a [Document],
    concepts: Mutex<HashMap<Material, Arc<Vec<Concepts<'a>>>>>,
    goals: Vec<Conditions<'a>>,
    goals_ending: Option<Ending>,
    landmarks: Vec<Sighting>,
}

impl<'a> Patterns<'a> {
    pub fn new(tables: &'a Tablebase, files: &'a [Document]) -> Self {
        Patterns {
            tables,
            files,
            concepts: Mutex::default(),
            goals: Vec::new(),
            goals_ending: None,
            landmarks: Vec::new(),
        }
    }

    /// Adds the goals of a strategy, which are tested after its own moves.
    pub fn add_goals(&mut self, agent: &Agent<'a>) -> Result<()> {
        let context = agent.context();
        let turn = !agent.plan().side;
        let mut named = Vec::new();
        for (name, goal) in agent.statements() {
            if let Some(goal) = goal
                && Program::compile(context.scope(), turn, [(&goal.condition, Some(Kind::Condition))]).is_ok()
            {
                named.push(Named {
                    name,
                    meaning: String::new(),
                    formula: goal.condition,
                    aim: None,
                    owner: Some(!turn),
                });
            }
        }
        for swapped in [false, true] {
            self.goals.push(Conditions::new(context, &named, Source::Goal, swapped, &[turn])?);
        }
        self.goals_ending = Some(context.ending().clone());
        Ok(())
    }

    /// Adds an ending's landmarks, which are White's to reach.
    pub fn add_landmarks(&mut self, map: &Map) {
        for (number, landmark) in (1..).zip(&map.landmarks) {
            for swapped in [false, true] {
                let pattern = Pattern {
                    name: format!("landmark {number} of {}", map.ending),
                    meaning: landmark.name.as_ref().map_or(landmark.pattern.to_string(), |name| name.title.clone()),
                    swapped,
                    phrase: None,
                    mover: None,
                    owner: Some(if swapped { Colour::Black } else { Colour::White }),
                    source: Source::Landmark,
                };
                let men = landmark.pattern.clone();
                self.landmarks.push(Sighting { ending: map.ending.clone(), men, pattern: Arc::new(pattern) });
            }
        }
    }

    /// The patterns that a side is known to play for, in a position's ending.
    pub fn aims(&self, position: &Position, side: Colour) -> Result<Vec<Fact>> {
        let mut patterns = Vec::new();
        for concepts in self.concepts_for(position)?.iter() {
            concepts.with_dependent(|_, conditions| patterns.extend(conditions.patterns.iter().cloned()));
        }
        Ok(patterns
            .into_iter()
            .filter(|pattern| pattern.owner == Some(side) && pattern.mover.is_none())
            .map(Fact::Pattern)
            .collect())
    }

    /// The patterns that hold in a position, less those that only the other side plays for.
    pub fn of(&self, position: &Position, side: Colour) -> Result<Vec<Finding>> {
        let mut found = Vec::new();
        for concepts in self.concepts_for(position)?.iter() {
            concepts.with_dependent(|context, conditions| conditions.test(context.ending(), position, &mut found))?;
        }
        if let Some(ending) = &self.goals_ending {
            for goals in &self.goals {
                goals.test(ending, position, &mut found)?;
            }
        }
        for Sighting { ending, men, pattern } in &self.landmarks {
            let coloured = if pattern.swapped { position.swapped() } else { position.clone() };
            if coloured.turn() == Colour::Black && is_of(&coloured, ending) && men.holds(&coloured) {
                found.push(Finding::new(Fact::Pattern(pattern.clone()), position.squares()));
            }
        }
        found.retain(|finding| !matches!(&finding.fact, Fact::Pattern(pattern) | Fact::Nearness(pattern, _) if pattern.owner == Some(!side)));
        Ok(found)
    }

    fn concepts_for(&self, position: &Position) -> Result<Arc<Vec<Concepts<'a>>>> {
        let known = || self.concepts.lock().unwrap_or_else(PoisonError::into_inner);
        let material = Material::of(position);
        if let Some(concepts) = known().get(&material) {
            return Ok(concepts.clone());
        }
        let mut concepts = Vec::new();
        if position.men().len() <= MOST_MEN {
            let ending = position.ending()?;
            concepts.extend(self.written_for(&ending, false)?);
            concepts.extend(self.written_for(&ending.swapped(), true)?);
        }
        Ok(known().entry(material).or_insert(Arc::new(concepts)).clone())
    }

    fn written_for(&self, ending: &Ending, swapped: bool) -> Result<Option<Concepts<'a>>> {
        // A file that names no ending speaks of the colours as they are on the board.
        let suits = |file: &&Document| file.ending.as_ref().map_or(!swapped, |named| named.men() == ending.men());
        let library = Scope::new(ending)?;
        let shipped = [library.features()?, library.concepts()?].concat();
        let scope = self.files.iter().filter(suits).try_fold(library, Scope::with)?;
        let mut named = Vec::new();
        for Feature { name, meaning, usage, .. } in [scope.features()?, scope.concepts()?].concat() {
            let is_shipped = shipped.iter().any(|feature| feature.name == name && feature.meaning == meaning);
            // A file for no one ending may speak of men that this one lacks. In any other, that is a mistake.
            if !is_shipped && self.files.iter().filter(suits).all(|file| file.ending.is_some()) {
                Program::compile_for_moves(&scope, Colour::White, [(&usage, None)])?;
            }
            let aim = aim(ending, &name).filter(|_| is_shipped);
            if aim.is_some() || (!is_shipped && is_visible(&scope, &usage)) {
                named.push(Named { owner: aim.map(|aim| aim.owner), aim, name, meaning, formula: usage });
            }
        }
        if named.is_empty() {
            return Ok(None);
        }
        let context = Context::new(self.tables, scope, Metric::Dtc.into())?;
        let compiled = Concepts::try_new(context, |context| {
            Conditions::new(context, &named, Source::Concept, swapped, &Colour::BOTH)
        });
        compiled.map(Some)
    }
}

/// Whether a formula is a condition that a player could see on the board.
fn is_visible(scope: &Scope, formula: &Formula) -> bool {
    Program::compile(scope, Colour::White, [(formula, None)])
        .is_ok_and(|program| program.outputs[0].kind == Kind::Condition && !program.oracle && program.guard.is_none())
}

struct Named {
    name: String,
    meaning: String,
    formula: Formula,
    aim: Option<Aim>,
    /// With the colours as they are written.
    owner: Option<Colour>,
}

fn is_of(position: &Position, ending: &Ending) -> bool {
    sight::men(position).map(|man| man.piece).eq(ending.men().iter().copied())
}

impl<'a> Conditions<'a> {
    fn new(context: &'a Context, named: &[Named], source: Source, swapped: bool, turns: &[Colour]) -> Result<Self> {
        let mut compiled = HashMap::new();
        for &turn in turns {
            compiled.insert(turn, context.for_few_positions(turn, named.iter().map(|named| (&named.formula, None)))?);
        }
        let pattern = |named: &Named| Pattern {
            name: named.name.clone(),
            meaning: named.meaning.clone(),
            swapped,
            phrase: named.aim.map(|aim| aim.phrase.into()),
            mover: named.aim.and_then(|aim| aim.mover).map(str::to_owned),
            owner: named.owner.map(|owner| if swapped { !owner } else { owner }),
            source,
        };
        Ok(Conditions { patterns: named.iter().map(pattern).map(Arc::new).collect(), compiled })
    }

    fn test(&self, ending: &Ending, position: &Position, found: &mut Vec<Finding>) -> Result<()> {
        let swapped = self.patterns.first().is_some_and(|pattern| pattern.swapped);
        let coloured = if swapped { position.swapped() } else { position.clone() };
        let is_of_ending = is_of(&coloured, ending);
        let Some(compiled) = self.compiled.get(&coloured.turn()).filter(|_| is_of_ending) else { return Ok(()) };
        for (pattern, values) in self.patterns.iter().zip(compiled.positions(&[coloured])?) {
            if pattern.mover.is_some() {
                let kings = Colour::BOTH.map(|side| sight::king(position, side));
                found.push(Finding::new(Fact::Nearness(pattern.clone(), values[0].into()), kings));
            } else if values[0] != 0 {
                found.push(Finding::new(Fact::Pattern(pattern.clone()), position.squares()));
            }
        }
        Ok(())
    }
}
