//! New features, composed from the built-ins for an ending's men: relations between men, the squares where their
//! lines meet, places as seen from a corner, and differences of all that is counted in steps.

use endlore_solver::Ending;

use super::feature::Feature;
use crate::{
    Result, Scope,
    lore::men::{Kind, kinds},
};

impl Scope {
    /// The compositions that are not default features already. Each one's usage is its whole expression.
    pub fn inventions(&self) -> Result<Vec<Feature>> {
        let known = self.features()?;
        let mut inventions = Vec::new();
        for Composition { name, meaning, text } in compositions(self.ending()) {
            let is_new = self.find(&name, usize::MAX).is_none() && known.iter().all(|known| known.definition != text);
            if is_new {
                inventions.push(Feature { name, meaning, ..Feature::expression("an invented feature", &text)? });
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
    text: String,
}

impl Composition {
    fn new(name: String, meaning: String, text: String) -> Composition {
        Composition { name, meaning, text }
    }

    /// Two compositions joined by a sign, which is read as `word`.
    fn joined(&self, word: &str, sign: char, second: &Composition) -> Composition {
        Composition {
            name: format!("{}_{word}_{}", self.name, second.name),
            meaning: format!("{}, {word} {}", self.meaning, second.meaning),
            text: format!("{} {sign} {}", self.text, second.text),
        }
    }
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
    fn add(&mut self, name: String, meaning: String, text: String) {
        self.done.push(Composition { name, meaning, text });
    }

    fn king_freedom(&mut self, king: &Kind, enemy_king: &Kind) {
        let Kind { symbol, tag, all, .. } = king;
        self.add(
            format!("inner_moves_{tag}"),
            format!("moves of {all} to squares off the edge"),
            format!("count(moves({symbol}) - edges)"),
        );
        self.add(
            format!("air_{tag}"),
            format!("squares next to {all}, off the edge and not next to the other king"),
            format!("count(attacks({symbol}) - attacks({}) - edges)", enemy_king.symbol),
        );
    }

    fn tactics(&mut self, kind: &Kind) {
        let Kind { symbol, tag, nearest, any, all, .. } = kind;
        let builtins = [
            ("mobility", format!("legal moves of {all}")),
            ("corner", format!("files plus ranks from {nearest} to a corner")),
            ("pinned", format!("{any} is pinned")),
            ("skewered", format!("{any} is skewered")),
            ("forks", format!("{any} forks two men")),
        ];
        for (builtin, meaning) in builtins {
            self.add(format!("{builtin}_{tag}"), meaning, format!("{builtin}({symbol})"));
        }
    }

    fn safety(&mut self, kind: &Kind) {
        let Kind { symbol, tag, all, .. } = kind;
        let enemy = (!kind.colour).name();
        let defended = format!("attacks({} - {symbol})", kind.colour.name());
        self.add(
            format!("covered_{tag}"),
            format!("moves of {all} to defended squares"),
            format!("count(moves({symbol}) & {defended})"),
        );
        let foes: Vec<char> = self.kinds.iter().filter(|foe| foe.colour != kind.colour).map(|foe| foe.symbol).collect();
        let [king, foe] = foes[..] else { return };
        let attacked_twice = format!("attacks({king}) & attacks({foe}, {symbol})");
        self.add(
            format!("refuges_{tag}"),
            format!("moves of {all} to squares with no more attackers than defenders"),
            format!("count(moves({symbol}) - ({attacked_twice}) - (attacks({enemy}, {symbol}) - {defended}))"),
        );
        self.add(
            format!("attackers_{tag}"),
            format!("enemy men that attack {all}"),
            format!("count(m in {enemy}: count({symbol} & attacks(m)) > 0)"),
        );
    }

    /// Where men stand on the board, as seen from a lone pawn or else from Black's king.
    fn placement(&mut self, kind: &Kind) {
        let Kind { symbol, tag, nearest, any, all, .. } = kind;
        let applied = |builtin: &str, meaning| {
            Composition::new(format!("{builtin}_{tag}"), meaning, format!("{builtin}({symbol})"))
        };
        if kind.pawn {
            self.done.push(applied("in_square", format!("the enemy king is in the square of {any}")));
        }
        if self.has_pawns {
            self.ranks.push(applied("rank", format!("the rank of {nearest}")));
        } else {
            self.steps.push(applied("edge", format!("steps from {nearest} to an edge")));
        }
        if kind.count != 1 {
            return;
        }
        let anchor = self.kinds.iter().find(|kind| kind.pawn && kind.count == 1).unwrap_or(&self.kinds[1]);
        let seen = |axis: &str| Composition {
            name: format!("seen_{axis}_{tag}"),
            meaning: format!("the {axis} of {all}, counted from the corner nearest {}", anchor.all),
            text: format!("{axis}(view({}, {symbol}))", anchor.symbol),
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
            text: format!("{builtin}({}, {})", from.symbol, to.symbol),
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
            format!("count(attacks({}) & attacks({}))", from.symbol, to.symbol),
        );
    }

    /// The moves by which a man that is the only one of its kind can attack, defend or fork other such men.
    fn threats(&mut self, mover: &Kind, is_king: bool) {
        let Kind { symbol, tag, all, .. } = mover;
        let targets: Vec<&Kind> = self.kinds.iter().filter(|kind| kind.count == 1 && kind.tag != *tag).collect();
        for (place, target) in targets.iter().enumerate() {
            let verb = if target.colour == mover.colour { "defend" } else { "attack" };
            let pair = format!("{tag}_{}", target.tag);
            let threat = Composition {
                name: format!("{verb}_{pair}"),
                meaning: format!("moves by which {all} can {verb} {}", target.all),
                text: format!("moves({symbol}) & attacks_from({symbol}, {})", target.symbol),
            };
            self.count_moves(&threat);
            if is_king {
                continue;
            }
            self.add(
                format!("hits_{pair}"),
                format!("{all} {verb}s {}", target.all),
                format!("{} in attacks({symbol})", target.symbol),
            );
            self.count_safe_moves(&threat, mover);
            for second in &targets[place + 1..] {
                if target.colour != mover.colour && second.colour != mover.colour {
                    let fork = Composition {
                        name: format!("fork_{pair}_{}", second.tag),
                        meaning: format!("moves by which {all} can fork {} and {}", target.all, second.all),
                        text: format!("{} & attacks_from({symbol}, {})", threat.text, second.symbol),
                    };
                    self.count_moves(&fork);
                    self.count_safe_moves(&fork, mover);
                }
            }
        }
    }

    fn count_moves(&mut self, Composition { name, meaning, text }: &Composition) {
        self.add(format!("can_{name}"), meaning.clone(), format!("count({text})"));
    }

    fn count_safe_moves(&mut self, Composition { name, meaning, text }: &Composition, mover: &Kind) {
        let enemy = (!mover.colour).name();
        self.add(format!("safely_{name}"), format!("safe {meaning}"), format!("count({text} - attacks({enemy}))"));
    }

    /// Adds the families, with the differences within each.
    fn finish(mut self) -> Vec<Composition> {
        // A race counts steps against ranks.
        if self.has_pawns {
            for step in &self.steps {
                self.done.extend(self.ranks.iter().map(|rank| step.joined("plus", '+', rank)));
            }
            self.steps.append(&mut self.ranks);
        }
        for family in [self.steps, self.files, self.ranks] {
            for (place, first) in family.iter().enumerate() {
                self.done.push(first.clone());
                self.done.extend(family[place + 1..].iter().map(|second| first.joined("less", '-', second)));
            }
        }
        self.done
    }
}
