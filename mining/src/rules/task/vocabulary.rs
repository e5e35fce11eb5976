//! The features that a task may add to those that it is given, and how its rules write them.

use endlore_solver::Ending;

use crate::{
    Feature, Formula, Result, Scope,
    concept::Race,
    lore::{self, men::kinds},
    rules::training::Origin,
};

/// A composition of up to this size says more written out than by a name.
const WRITTEN_OUT: usize = 2;

/// A feature on offer.
pub(super) struct Word {
    pub feature: Feature,
    pub origin: Origin,
    /// How rules use it, if not by the feature's own usage.
    pub written: Option<String>,
    /// The statement that gives it a name, if it is to have one.
    pub definition: Option<String>,
}

/// Features, and the statements that define the names which several of them share.
#[derive(Default)]
pub(super) struct Vocabulary {
    pub words: Vec<Word>,
    pub definitions: String,
}

impl Word {
    /// A feature that was asked for. One that is an expression with a new name of its own is defined, if `may_define`.
    pub fn given(scope: &Scope, feature: Feature, may_define: bool) -> Word {
        let has_new_name = lore::identifier(&feature.name) == feature.name
            && feature.name != feature.usage.text()
            && scope.find(&feature.name, usize::MAX).is_none();
        if may_define && has_new_name && scope.size([&feature.usage]) > 1 {
            return Word::defined(feature);
        }
        Word::plain(feature, Origin::Given)
    }

    /// Has rules use the body of its definition, if that is one use of a built-in on some men.
    pub fn write_out(&mut self, scope: &Scope) {
        let Some((_, definition)) = scope.find(&self.feature.name, usize::MAX) else { return };
        let body = &definition.body;
        if scope.size([body]) == 1 && scope.dependencies([body]).is_empty() {
            self.written = Some(Feature::of(body.clone()).usage.text().to_owned());
        }
    }

    pub fn plain(feature: Feature, origin: Origin) -> Word {
        Word { feature, origin, written: None, definition: None }
    }

    fn defined(feature: Feature) -> Word {
        let Feature { name, meaning, definition, .. } = &feature;
        let definition = Some(format!("define {name} {} =\n    {definition}\n", lore::quoted(meaning)));
        Word { written: Some(name.clone()), definition, feature, origin: Origin::Invented }
    }
}

/// Each man's file and rank, which together tell any two positions apart.
pub(super) fn coordinates(ending: &Ending) -> Vec<Word> {
    let kinds = kinds(ending);
    let mut words = Vec::new();
    for (slot, piece) in ending.men().iter().enumerate() {
        let only = kinds.iter().find(|kind| kind.symbol == piece.symbol() && kind.count == 1);
        let man = only.map_or(ending.slot_name(slot), |kind| kind.symbol.to_string());
        let phrase = only.map_or(man.replace('_', " "), |kind| kind.all.clone());
        for axis in ["file", "rank"] {
            let feature = Feature::of(Formula::call(axis, [Formula::name(&man)]).with_origin("a feature"));
            words.push(Word::plain(
                Feature { meaning: format!("the {axis} of {phrase}"), ..feature },
                Origin::Coordinate,
            ));
        }
    }
    words
}

/// For each two coordinates on one axis, their difference. Unlike `files_apart`, it says on which side a man stands.
pub(super) fn offsets(coordinates: &[Word]) -> Vec<Word> {
    let mut words = Vec::new();
    for (place, first) in coordinates.iter().enumerate() {
        // Files and ranks alternate.
        for second in coordinates.iter().skip(place + 2).step_by(2) {
            let formula = first.feature.usage.clone() - second.feature.usage.clone();
            let meaning = format!("{}, less {}", first.feature.meaning, second.feature.meaning);
            let written = Some(formula.print());
            let feature = Feature { meaning, ..Feature::of(formula.with_origin("a feature")) };
            words.push(Word { written, ..Word::plain(feature, Origin::Invented) });
        }
    }
    words
}

/// The ending's concepts, the compositions of the built-ins, and the races to the squares that matter. Sums and
/// differences of unlike measures shorten rules a little and make them hard to read, so they come only if `all` do.
pub(super) fn inventions(scope: &Scope, all: bool) -> Result<Vocabulary> {
    let mut words: Vec<Word> =
        scope.concepts_of_positions()?.into_iter().map(|concept| Word::plain(concept, Origin::Concept)).collect();
    for mut feature in scope.inventions()?.into_iter().filter(|feature| all || !feature.usage.mixes_measures()) {
        feature.name = with_men_by_name(scope.ending(), &feature.name);
        if scope.size([&feature.usage]) <= WRITTEN_OUT && !feature.definition.contains("attacks") {
            words.push(Word { written: Some(feature.definition.clone()), ..Word::plain(feature, Origin::Invented) });
        } else if scope.find(&feature.name, usize::MAX).is_none() {
            words.push(Word::defined(feature));
        }
    }
    let races = scope.races()?;
    for Race { feature, written } in races.races {
        words.push(Word { written: Some(written), ..Word::plain(feature, Origin::Invented) });
    }
    Ok(Vocabulary { words, definitions: races.definitions })
}

/// A name such as `shared_wk_wr` as `shared_white_king_white_rook`.
fn with_men_by_name(ending: &Ending, name: &str) -> String {
    let kinds = kinds(ending);
    let spelled = |part: &str| match kinds.iter().find(|kind| kind.tag == part) {
        Some(kind) => lore::identifier(&kind.all.replace("'s", "").to_lowercase()),
        None => part.to_owned(),
    };
    name.split('_').map(spelled).collect::<Vec<_>>().join("_")
}
