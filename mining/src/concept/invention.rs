//! New features, composed from the built-ins for an ending's men: relations between men, the squares where their
//! lines meet, places as seen from a corner, and differences of all that is counted in steps.

use std::ops::{Add, Sub};

use endlore_solver::{Colour, Ending};

use super::{
    compile::{self, Program},
    feature::Feature,
};
use crate::{
    Formula, Result, Scope,
    lore::{
        Quantifier,
        men::{Kind, kinds},
    },
};

impl Scope {
    /// The concepts that are numbers or conditions of a position, and need neither the oracle nor a search.
    pub fn concepts_of_positions(&self) -> Result<Vec<Feature>> {
        let mut concepts = self.oracle_free(&self.concepts()?)?;
        concepts.retain(|concept| {
            let program = Program::compile(self, Colour::White, [(&concept.usage, Some(compile::Kind::Number))]);
            program.is_ok_and(|program| program.guard.is_none())
        });
        Ok(concepts)
    }

    /// The compositions that are not default features already. Each one's usage is its whole expression.
    pub fn inventions(&self) -> Result<Vec<Feature>> {
        let known = self.features()?;
        let mut inventions = Vec::new();
        for Composition { name, meaning, formula } in compositions(self.ending()) {
            let is_new =
                self.find(&name, usize::MAX).is_none() && known.iter().all(|known| known.definition != formula.text());
            if is_new {
                inventions.push(Feature { name, meaning, ..Feature::of(formula.with_origin("an invented feature")) });
            }
        }
        Ok(inventions)
    }
}

/// A definition, as a `.lore` file would give it.
#[derive(Clone)]
struct Composition {
    name: String,
    meaning: String,
    formula: Formula,
}

impl Composition {
    /// Two compositions joined by an operator, which is read as `word`.
    fn joined(&self, word: &str, operator: fn(Formula, Formula) -> Formula, second: &Composition) -> Composition {
        Composition {
            name: format!("{}_{word}_{}", self.name, second.name),
            meaning: format!("{}, {word} {}", self.meaning, second.meaning),
            formula: operator(self.formula.clone(), second.formula.clone()),
        }
    }
}

/// Some of a man's moves: those to the squares that two sets share.
struct Threat {
    name: String,
    meaning: String,
    moves: Formula,
    reaching: Formula,
}

fn men(kind: &Kind) -> Formula {
    Formula::name(&kind.symbol.to_string())
}

fn side(colour: Colour) -> Formula {
    Formula::name(colour.name())
}

/// A built-in, applied to some kinds of men.
fn applied<const N: usize>(builtin: &str, kinds: [&Kind; N]) -> Formula {
    Formula::call(builtin, kinds.map(men))
}

fn count(squares: Formula) -> Formula {
    Formula::call("count", [squares])
}

fn attacks(men: Formula) -> Formula {
    Formula::call("attacks", [men])
}

fn compositions(ending: &Ending) -> Vec<Composition> {
    let kinds = kinds(ending);
    let mut composer = Composer {
        kinds: &kinds,
        has_pawns: ending.has_pawns(),
        done: vec![],
        steps: vec![],
        files: vec![],
        ranks: vec![],
    };
    for (place, kind) in kinds.iter().enumerate() {
        // The kings come first.
        let is_king = place < 2;
        if is_king {
            composer.king_freedom(kind, &kinds[1 - place]);
        } else {
            composer.tactics(kind);
            composer.safety(kind);
        }
        composer.placement(kind);
        for later in &kinds[place + 1..] {
            composer.distances(kind, later);
        }
        if kind.count == 1 && !kind.pawn {
            composer.threats(kind, is_king);
        }
    }
    composer.finish()
}

struct Composer<'a> {
    kinds: &'a [Kind],
    has_pawns: bool,
    done: Vec<Composition>,
    /// These three are families of numbers in one unit, so that it makes sense to take one from another.
    steps: Vec<Composition>,
    files: Vec<Composition>,
    ranks: Vec<Composition>,
}

impl Composer<'_> {
    fn add(&mut self, name: String, meaning: String, formula: Formula) {
        self.done.push(Composition { name, meaning, formula });
    }

    fn king_freedom(&mut self, king: &Kind, enemy_king: &Kind) {
        let Kind { tag, all, .. } = king;
        self.add(
            format!("inner_moves_{tag}"),
            format!("moves of {all} to squares off the edge"),
            count(applied("moves", [king]) - Formula::name("edges")),
        );
        self.add(
            format!("air_{tag}"),
            format!("squares next to {all}, off the edge and not next to the other king"),
            count(attacks(men(king)) - attacks(men(enemy_king)) - Formula::name("edges")),
        );
    }

    fn tactics(&mut self, kind: &Kind) {
        let Kind { tag, nearest, any, all, .. } = kind;
        let builtins = [
            ("mobility", format!("legal moves of {all}")),
            ("corner", format!("files plus ranks from {nearest} to a corner")),
            ("pinned", format!("{any} is pinned")),
            ("skewered", format!("{any} is skewered")),
            ("forks", format!("{any} forks two men")),
        ];
        for (builtin, meaning) in builtins {
            self.add(format!("{builtin}_{tag}"), meaning, applied(builtin, [kind]));
        }
    }

    fn safety(&mut self, kind: &Kind) {
        let Kind { tag, all, .. } = kind;
        let moves = applied("moves", [kind]);
        let enemy = side(!kind.colour);
        let defended = attacks(side(kind.colour) - men(kind));
        self.add(
            format!("covered_{tag}"),
            format!("moves of {all} to defended squares"),
            count(moves.clone() & defended.clone()),
        );
        let foes: Vec<&Kind> = self.kinds.iter().filter(|foe| foe.colour != kind.colour).collect();
        let [king, foe] = foes[..] else { return };
        let attacked_twice = attacks(men(king)) & applied("attacks", [foe, kind]);
        let attacked = Formula::call("attacks", [enemy.clone(), men(kind)]);
        self.add(
            format!("refuges_{tag}"),
            format!("moves of {all} to squares with no more attackers than defenders"),
            count(moves - attacked_twice - (attacked - defended)),
        );
        let is_attacker = count(men(kind) & attacks(Formula::name("m"))).above(Formula::number(0));
        self.add(
            format!("attackers_{tag}"),
            format!("enemy men that attack {all}"),
            Formula::over(Quantifier::Count, "m", enemy, is_attacker),
        );
    }

    /// Where men stand on the board, as seen from a lone pawn or else from Black's king.
    fn placement(&mut self, kind: &Kind) {
        let Kind { tag, nearest, any, all, .. } = kind;
        let placed = |builtin: &str, meaning| Composition {
            name: format!("{builtin}_{tag}"),
            meaning,
            formula: applied(builtin, [kind]),
        };
        if kind.pawn {
            self.done.push(placed("in_square", format!("the enemy king is in the square of {any}")));
        }
        if self.has_pawns {
            self.ranks.push(placed("rank", format!("the rank of {nearest}")));
        } else {
            self.steps.push(placed("edge", format!("steps from {nearest} to an edge")));
        }
        if kind.count != 1 {
            return;
        }
        let anchor = self.kinds.iter().find(|kind| kind.pawn && kind.count == 1).unwrap_or(&self.kinds[1]);
        let seen = |axis: &str| Composition {
            name: format!("seen_{axis}_{tag}"),
            meaning: format!("the {axis} of {all}, counted from the corner nearest {}", anchor.all),
            formula: Formula::call(axis, [applied("view", [anchor, kind])]),
        };
        self.files.push(seen("file"));
        if !self.has_pawns {
            self.ranks.push(seen("rank"));
        }
    }

    fn distances(&mut self, from: &Kind, to: &Kind) {
        let measured = |builtin: &str, unit: &str| Composition {
            name: format!("{builtin}_{}_{}", from.tag, to.tag),
            meaning: format!("{unit} from {} to {}", from.nearest, to.nearest),
            formula: applied(builtin, [from, to]),
        };
        self.steps.push(measured("distance", "king's moves"));
        if self.has_pawns {
            self.steps.push(measured("files_apart", "files"));
            self.steps.push(measured("ranks_apart", "ranks"));
        }
        self.done.push(measured("taxi", "files plus ranks"));
        self.done.push(measured("offset", "the lesser of files and ranks"));
        if [from, to].iter().any(|kind| kind.symbol.eq_ignore_ascii_case(&'N')) {
            self.done.push(measured("knight_moves", "knight's moves"));
        }
        self.add(
            format!("shared_{}_{}", from.tag, to.tag),
            format!("squares that both {} and {} attack", from.all, to.all),
            count(attacks(men(from)) & attacks(men(to))),
        );
    }

    /// The moves by which a man that is the only one of its kind can attack, defend or fork other such men.
    fn threats(&mut self, mover: &Kind, is_king: bool) {
        let Kind { tag, all, .. } = mover;
        let targets: Vec<&Kind> = self.kinds.iter().filter(|kind| kind.count == 1 && kind.tag != *tag).collect();
        for (place, target) in targets.iter().enumerate() {
            let verb = if target.colour == mover.colour { "defend" } else { "attack" };
            let pair = format!("{tag}_{}", target.tag);
            let threat = Threat {
                name: format!("{verb}_{pair}"),
                meaning: format!("moves by which {all} can {verb} {}", target.all),
                moves: applied("moves", [mover]),
                reaching: applied("attacks_from", [mover, target]),
            };
            self.count_moves(&threat);
            if is_king {
                continue;
            }
            self.add(
                format!("hits_{pair}"),
                format!("{all} {verb}s {}", target.all),
                men(target).among(attacks(men(mover))),
            );
            self.count_safe_moves(&threat, mover);
            for second in &targets[place + 1..] {
                if target.colour != mover.colour && second.colour != mover.colour {
                    let fork = Threat {
                        name: format!("fork_{pair}_{}", second.tag),
                        meaning: format!("moves by which {all} can fork {} and {}", target.all, second.all),
                        moves: threat.moves.clone() & threat.reaching.clone(),
                        reaching: applied("attacks_from", [mover, second]),
                    };
                    self.count_moves(&fork);
                    self.count_safe_moves(&fork, mover);
                }
            }
        }
    }

    fn count_moves(&mut self, Threat { name, meaning, moves, reaching }: &Threat) {
        self.add(format!("can_{name}"), meaning.clone(), count(moves.clone() & reaching.clone()));
    }

    fn count_safe_moves(&mut self, Threat { name, meaning, moves, reaching }: &Threat, mover: &Kind) {
        let safe = reaching.clone() - attacks(side(!mover.colour));
        self.add(format!("safely_{name}"), format!("safe {meaning}"), count(moves.clone() & safe));
    }

    /// Adds the families, with the differences within each.
    fn finish(mut self) -> Vec<Composition> {
        // A race counts steps against ranks.
        if self.has_pawns {
            for step in &self.steps {
                self.done.extend(self.ranks.iter().map(|rank| step.joined("plus", Formula::add, rank)));
            }
            self.steps.append(&mut self.ranks);
        }
        for family in [self.steps, self.files, self.ranks] {
            for (place, first) in family.iter().enumerate() {
                self.done.push(first.clone());
                self.done.extend(family[place + 1..].iter().map(|second| first.joined("less", Formula::sub, second)));
            }
        }
        self.done
    }
}
