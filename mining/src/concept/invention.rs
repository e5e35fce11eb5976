//! New features, composed from the built-ins for an ending's men.

use endlore_solver::Ending;

use super::Feature;
use crate::{
    Result, Scope,
    lore::men::{Kind, kinds},
};

impl Scope {
    /// The compositions that are not default features already. Each one's usage is its whole expression.
    pub fn inventions(&self) -> Result<Vec<Feature>> {
        let known = self.features()?;
        let fresh = compositions(self.ending()).into_iter().filter(|own| {
            self.find(&own.0, usize::MAX).is_none() && known.iter().all(|known| known.definition != own.2)
        });
        let feature = |(name, meaning, text): (String, String, String)| {
            Ok(Feature { name, meaning, ..Feature::expression("an invented feature", &text)? })
        };
        fresh.map(feature).collect()
    }
}

/// Names, meanings and expressions: relations between men, the
/// squares where their lines meet, places as seen from a corner, and differences of all that is counted in steps.
fn compositions(ending: &Ending) -> Vec<(String, String, String)> {
    let (kinds, mut all) = (kinds(ending), Vec::new());
    let mut add = |name: String, meaning: String, text: String| all.push((name, meaning, text));
    let (mut steps, mut places) = (Vec::new(), [Vec::new(), Vec::new()]);
    let anchor = kinds.iter().find(|kind| kind.pawn && kind.count == 1).unwrap_or(&kinds[1]);
    for (place, one) in kinds.iter().enumerate() {
        let Kind { symbol: a, tag, nearest, any, all: its, .. } = one;
        let (own, enemy) = (one.colour.name(), (!one.colour).name());
        if place >= 2 {
            add(format!("mobility_{tag}"), format!("legal moves of {its}"), format!("mobility({a})"));
            add(
                format!("corner_{tag}"),
                format!("files plus ranks from {nearest} to a corner"),
                format!("corner({a})"),
            );
            add(format!("pinned_{tag}"), format!("{any} is pinned"), format!("pinned({a})"));
            add(format!("skewered_{tag}"), format!("{any} is skewered"), format!("skewered({a})"));
            add(format!("forks_{tag}"), format!("{any} forks two men"), format!("forks({a})"));
            add(
                format!("covered_{tag}"),
                format!("moves of {its} to defended squares"),
                format!("count(moves({a}) & attacks({own} - {a}))"),
            );
        }
        let foes = Vec::from_iter(kinds.iter().filter(|foe| foe.colour != one.colour).map(|foe| foe.symbol));
        if place < 2 {
            add(
                format!("inner_moves_{tag}"),
                format!("moves of {its} to squares off the edge"),
                format!("count(moves({a}) - edges)"),
            );
            let other = kinds[1 - place].symbol;
            add(
                format!("air_{tag}"),
                format!("squares next to {its}, off the edge and not next to the other king"),
                format!("count(attacks({a}) - attacks({other}) - edges)"),
            );
        } else if let [king, foe] = foes[..] {
            let text = format!(
                "count(moves({a}) - (attacks({king}) & attacks({foe}, {a})) - (attacks({enemy}, {a}) - attacks({own} - {a})))"
            );
            add(
                format!("refuges_{tag}"),
                format!("moves of {its} to squares with no more attackers than defenders"),
                text,
            );
            add(
                format!("attackers_{tag}"),
                format!("enemy men that attack {its}"),
                format!("count(m in {enemy}: count({a} & attacks(m)) > 0)"),
            );
        }
        if one.pawn {
            add(
                format!("in_square_{tag}"),
                format!("the enemy king is in the square of {any}"),
                format!("in_square({a})"),
            );
        }
        if ending.has_pawns() {
            places[1].push((format!("rank_{tag}"), format!("the rank of {nearest}"), format!("rank({a})")));
        } else {
            steps.push((format!("edge_{tag}"), format!("steps from {nearest} to an edge"), format!("edge({a})")));
        }
        for (axis, name) in ["file", "rank"]
            .into_iter()
            .enumerate()
            .take(if ending.has_pawns() { 1 } else { 2 })
            .filter(|_| one.count == 1)
        {
            let meaning = format!("the {name} of {its}, counted from the corner nearest {}", anchor.all);
            places[axis].push((format!("seen_{name}_{tag}"), meaning, format!("{name}(view({}, {a}))", anchor.symbol)));
        }
        for other in &kinds[place + 1..] {
            let (b, pair, span) =
                (other.symbol, format!("{tag}_{}", other.tag), format!("from {nearest} to {}", other.nearest));
            let measure = |builtin: &str, unit: &str| {
                (format!("{builtin}_{pair}"), format!("{unit} {span}"), format!("{builtin}({a}, {b})"))
            };
            steps.push(measure("distance", "king's moves"));
            steps.extend(
                [measure("files_apart", "files"), measure("ranks_apart", "ranks")]
                    .into_iter()
                    .filter(|_| ending.has_pawns()),
            );
            let leaps = [one, other]
                .iter()
                .any(|kind| kind.symbol.eq_ignore_ascii_case(&'N'))
                .then(|| measure("knight_moves", "knight's moves"));
            for (name, meaning, text) in
                [measure("taxi", "files plus ranks"), measure("offset", "the lesser of files and ranks")]
                    .into_iter()
                    .chain(leaps)
            {
                add(name, meaning, text);
            }
            add(
                format!("shared_{pair}"),
                format!("squares that both {its} and {} attack", other.all),
                format!("count(attacks({a}) & attacks({b}))"),
            );
        }
        let single = |kind: &&Kind| kind.count == 1 && one.count == 1 && !one.pawn && kind.tag != *tag;
        for (nth, target) in kinds.iter().filter(single).enumerate() {
            let (b, pair, aim) = (target.symbol, format!("{tag}_{}", target.tag), &target.all);
            let verb = if target.colour == one.colour { "defend" } else { "attack" };
            let onto = format!("moves({a}) & attacks_from({a}, {b})");
            add(
                format!("can_{verb}_{pair}"),
                format!("moves by which {its} can {verb} {aim}"),
                format!("count({onto})"),
            );
            if place >= 2 {
                add(format!("hits_{pair}"), format!("{its} {verb}s {aim}"), format!("{b} in attacks({a})"));
                add(
                    format!("safely_{verb}_{pair}"),
                    format!("safe moves by which {its} can {verb} {aim}"),
                    format!("count({onto} - attacks({enemy}))"),
                );
                let second = kinds
                    .iter()
                    .filter(single)
                    .skip(nth + 1)
                    .filter(|second| second.colour != one.colour && target.colour != one.colour);
                for Kind { symbol: c, tag, all: also, .. } in second {
                    let both = format!("{onto} & attacks_from({a}, {c})");
                    add(
                        format!("can_fork_{pair}_{tag}"),
                        format!("moves by which {its} can fork {aim} and {also}"),
                        format!("count({both})"),
                    );
                    add(
                        format!("safely_fork_{pair}_{tag}"),
                        format!("safe moves by which {its} can fork {aim} and {also}"),
                        format!("count({both} - attacks({enemy}))"),
                    );
                }
            }
        }
    }
    let mut families = vec![steps, places[0].clone(), places[1].clone()];
    if ending.has_pawns() {
        // A race counts steps against ranks.
        let ranks = families.remove(2);
        for (step, rank) in families[0].iter().flat_map(|step| ranks.iter().map(move |rank| (step, rank))) {
            add(
                format!("{}_plus_{}", step.0, rank.0),
                format!("{}, plus {}", step.1, rank.1),
                format!("{} + {}", step.2, rank.2),
            );
        }
        families[0].extend(ranks);
    }
    for family in families {
        for (place, one) in family.iter().enumerate() {
            add(one.0.clone(), one.1.clone(), one.2.clone());
            for other in &family[place + 1..] {
                add(
                    format!("{}_less_{}", one.0, other.0),
                    format!("{}, less {}", one.1, other.1),
                    format!("{} - {}", one.2, other.2),
                );
            }
        }
    }
    all
}
