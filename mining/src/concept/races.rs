//! Races: how far each king is from the squares that matter, and which is nearer.
//!
//! The squares that matter are those ahead of a lone pawn, and any set of squares that the ending's concepts name.

use endlore_solver::Colour;

use super::feature::Feature;
use crate::{
    Result, Scope,
    lore::{
        self,
        men::{Kind, kinds},
    },
};

/// Some features, and the statements that define the names with which rules write them.
pub(crate) struct Races {
    pub races: Vec<Race>,
    pub definitions: String,
}

pub(crate) struct Race {
    /// Its usage needs no new name.
    pub feature: Feature,
    /// The same by those names.
    pub written: String,
}

/// A number of moves.
#[derive(Clone)]
struct Leg {
    formula: String,
    written: String,
    meaning: String,
}

impl Leg {
    fn plain(formula: String, meaning: String) -> Leg {
        Leg { written: formula.clone(), formula, meaning }
    }

    fn less(&self, other: &Leg) -> Leg {
        Leg {
            formula: format!("{} - {}", self.formula, other.formula),
            written: format!("{} - {}", self.written, other.written),
            meaning: format!("{}, less {}", self.meaning, other.meaning),
        }
    }
}

/// The kings' ways to each place, and the statements that name the places.
struct Course<'a> {
    scope: &'a Scope,
    kings: &'a [Kind],
    /// For each place, White's king's way and Black's.
    ways: Vec<[Leg; 2]>,
    /// The places that have several squares.
    areas: Vec<Place>,
    definitions: String,
}

/// Some squares: as a formula, by their name, and in words.
struct Place {
    squares: String,
    name: String,
    meaning: String,
}

impl Scope {
    pub(crate) fn races(&self) -> Result<Races> {
        let kinds = kinds(self.ending());
        let mut course =
            Course { scope: self, kings: &kinds[..2], ways: vec![], areas: vec![], definitions: String::new() };
        for (_, definition) in self.visible() {
            let name = &definition.name;
            if definition.parameters.is_empty() && self.is_set_of_squares(name) {
                let meaning = format!("the {}", name.replace('_', " "));
                course.add_place(Place { squares: name.clone(), name: name.clone(), meaning }, true);
            }
        }
        let pawns: Vec<&Kind> = kinds.iter().filter(|kind| kind.pawn && kind.count == 1).collect();
        for pawn in &pawns {
            let owner = if pawns.len() > 1 { format!("{}_", pawn.colour.name()) } else { String::new() };
            course.add_path(pawn, &owner);
        }

        let mut legs: Vec<Leg> = course.ways.iter().flatten().cloned().collect();
        legs.extend(course.leads());
        for [white, _] in &course.ways {
            legs.extend(course.ways.iter().map(|[_, black]| white.less(black)));
        }
        for Kind { symbol, all, .. } in pawns {
            let run = Leg::plain(format!("steps({symbol})"), format!("ranks from {all} to promotion"));
            let [white_to_pawn, black_to_pawn] = course.ways_to(&symbol.to_string(), &symbol.to_string(), all);
            for [white, black] in &course.ways {
                legs.extend([
                    white.less(&black_to_pawn),
                    white_to_pawn.less(black),
                    white.less(&run),
                    black.less(&run),
                ]);
            }
        }

        let mut races = Vec::new();
        for Leg { formula, written, meaning } in legs {
            let feature =
                Feature { name: written.clone(), meaning, ..Feature::expression("an invented feature", &formula)? };
            if self.is_oracle_free(&feature).unwrap_or(false) {
                races.push(Race { feature, written });
            }
        }
        Ok(Races { races, definitions: course.definitions })
    }
}

impl Course<'_> {
    fn ways_to(&self, squares: &str, name: &str, meaning: &str) -> [Leg; 2] {
        [0, 1].map(|side| {
            let Kind { symbol, all, .. } = &self.kings[side];
            Leg {
                formula: format!("distance({symbol}, {squares})"),
                written: format!("distance({symbol}, {name})"),
                meaning: format!("king's moves from {all} to {meaning}"),
            }
        })
    }

    fn add_place(&mut self, place: Place, is_area: bool) {
        self.ways.push(self.ways_to(&place.squares, &place.name, &place.meaning));
        self.areas.extend(is_area.then_some(place));
    }

    /// Each king's lead in the race to the square of an area that suits him best. The nearest often does not.
    fn leads(&mut self) -> Vec<Leg> {
        let mut legs = Vec::new();
        for side in [0, 1] {
            let king = &self.kings[side];
            let rival = self.kings[1 - side].symbol;
            let lead = |squares: &str| {
                format!("max(square in {squares}: distance({rival}, square) - distance({}, square))", king.symbol)
            };
            let meaning = |squares: &str| format!("the lead of {} in the race to one of {squares}", king.all);
            let function = format!("{}_lead", king.colour.name());
            if self.define(&function, "(squares)", &meaning("some squares"), &lead("squares")) {
                legs.extend(self.areas.iter().map(|area| Leg {
                    formula: lead(&area.squares),
                    written: format!("{function}({})", area.name),
                    meaning: meaning(&area.meaning),
                }));
            }
        }
        legs
    }

    /// Defines a name, and says so, unless it has a meaning already.
    fn define(&mut self, name: &str, parameters: &str, meaning: &str, body: &str) -> bool {
        let is_new = self.scope.find(name, usize::MAX).is_none();
        if is_new {
            self.definitions += &format!("define {name}{parameters} {} =\n    {body}\n", lore::quoted(meaning));
        }
        is_new
    }

    /// The squares ahead of a pawn. Their names start with `owner`.
    fn add_path(&mut self, pawn: &Kind, owner: &str) {
        let Kind { symbol, all, colour, .. } = pawn;
        let forward = if *colour == Colour::White { 1 } else { -1 };
        let ahead = |files: i32, ranks: i32| format!("shift({symbol}, {files}, {})", ranks * forward);
        let row = |ranks: i32| [-1, 0, 1].map(|files| ahead(files, ranks)).join(" | ");
        // A pawn that is about to queen has one rank ahead of it, which stands for the second too.
        let second = |squares: &dyn Fn(i32) -> String| {
            format!("if steps({symbol}) == 1 then {} else {}", squares(1), squares(2))
        };
        let places = [
            ("stop_square", format!("the square in front of {all}"), ahead(0, 1), false),
            ("second_square", format!("the second square in front of {all}"), second(&|ranks| ahead(0, ranks)), false),
            ("pawn_attacks", format!("the squares that {all} attacks"), format!("attacks({symbol})"), true),
            ("second_row", format!("the three squares two ranks ahead of {all}"), second(&row), true),
        ];
        for (name, meaning, squares, is_area) in places {
            let name = format!("{owner}{name}");
            if self.define(&name, "", &meaning, &squares) {
                self.add_place(Place { squares, name, meaning }, is_area);
            }
        }

        // No formula names the square where it queens, but the way there is simple.
        let last_rank = self.scope.ending().board().ranks();
        let way = |man: &str| match colour {
            Colour::White => format!("max(files_apart({man}, {symbol}), {last_rank} - rank({man}))"),
            Colour::Black => format!("max(files_apart({man}, {symbol}), rank({man}) - 1)"),
        };
        let name = format!("to_{owner}queening_square");
        let square = format!("the queening square of {all}");
        if self.define(&name, "(king)", &format!("king's moves to {square}"), &way("king")) {
            self.ways.push([0, 1].map(|side| {
                let king = &self.kings[side];
                Leg {
                    formula: way(&king.symbol.to_string()),
                    written: format!("{name}({})", king.symbol),
                    meaning: format!("king's moves from {} to {square}", king.all),
                }
            }));
        }
    }
}
