//! The report: one HTML file that needs nothing else.

mod games;

use endlore_mining::{
    Context, Formula,
    dataset::{Population, Profile},
    strategy::Player,
};
use endlore_solver::{Colour, Position};
use minijinja::Environment;
use serde_json::{Value, json};

use crate::{
    Error, Result, diagram, figures,
    mine::{Findings, Learned},
    plot::{self, BLUE, ORANGE},
    words::{self, grouped, percent},
};

/// The features that get a plot of their own.
const PLOTTED: usize = 6;

fn shown(position: &Position) -> Value {
    json!({"svg": diagram::svg(position, None), "fen": position.to_string(), "turn": position.turn().to_string()})
}

pub(crate) fn page(context: &Context, findings: &Findings, player: &Player) -> Result<String> {
    let Findings { stats, proof, induction, .. } = findings;
    let (ending, white) = (context.ending(), stats.side(Colour::White));
    let side = |turn: Colour| {
        let side = stats.side(turn);
        let share = |count| json!([grouped(count), percent(count, side.legal)]);
        json!({"turn": turn.to_string(), "legal": grouped(side.legal), "results": [share(side.win), share(side.draw), share(side.loss)], "longest": side.longest_win})
    };
    let deepest = white.longest_win.unwrap_or(1);
    let feature = |(place, profile): (usize, &Profile)| -> Result<Value> {
        let plot =
            (place < PLOTTED && profile.spearman.is_some()).then(|| plot::profile(profile, deepest)).transpose()?;
        let means =
            profile.levels.iter().filter_map(|level| Some(format!("{:.1} at {}", level.mean_depth?, level.value)));
        let ends: Vec<String> = means.clone().take(1).chain(means.skip(1).last()).collect();
        let spearman = profile.spearman.map(|spearman| format!("{spearman:+.2}"));
        Ok(
            json!({"name": profile.name, "usage": profile.usage, "meaning": profile.meaning, "spearman": spearman, "means": ends.join(", "), "plot": plot}),
        )
    };
    let (longest, mean) = proof.shortest_path();
    let frontier = induction.frontier.iter().map(|found| format!("{} at size {}", found.strategy.horizon, found.size));
    let page = json!({
        "version": env!("CARGO_PKG_VERSION"), "ending": ending.to_string(), "board": ending.board().to_string(),
        "men": Vec::from_iter(ending.variant().declared().map(|(letter, man)| format!("{letter} moves as {}", man.betza()))),
        "scoring": words::scoring(context.scoring()), "sides": Colour::BOTH.map(side), "rows": grouped(findings.rows),
        "zugzwangs": words::counted(stats.zugzwangs.len(), "mutual zugzwang"),
        "deepest": white.longest_wins.first().map(shown), "longest_win": white.longest_win,
        "histogram": plot::histogram("depth, in moves", &[(&white.wins_by_depth, BLUE)])?,
        "features": findings.profiles.iter().enumerate().map(feature).collect::<Result<Vec<_>>>()?,
        "rule_sets": Vec::from_iter(findings.learned.iter().map(rule_set)),
        "proof": figures::json(proof), "verdict": figures::verdict(proof), "cost": figures::cost(proof), "against_search": figures::against_search(proof),
        "frontier": Vec::from_iter(frontier), "goals": goals(context, findings)?, "strategy": player.strategy().write(context.scope(), &[]),
        "comparison": [
            ["Look-ahead", proof.horizon.to_string(), longest.to_string()],
            ["Longest game", proof.longest_game().to_string(), longest.to_string()],
            ["Mean game", format!("{:.2}", proof.mean_game()), format!("{mean:.2}")],
            ["Path efficiency", format!("{:.3}", proof.path_efficiency), "1"],
            ["Roycroft's ratio", format!("{:.3}", proof.roycroft_ratio), "1"],
        ],
        "lengths": plot::histogram("game length, in White's moves", &[(&proof.games, ORANGE), (&proof.shortest_games, BLUE)])?,
        "games": white.longest_wins.first().map(|start| games::both(context, player, proof, start)).transpose()?,
    });
    let mut templates = Environment::new();
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    let files = [
        ("style.css", include_str!("style.css")),
        ("games.js", include_str!("games.js")),
        ("page.html", include_str!("page.html")),
    ];
    let added = files.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    added
        .and_then(|()| templates.get_template("page.html")?.render(page))
        .map_err(|cause| Error::Drawing(cause.to_string()))
}

fn rule_set(Learned { set, size, examples }: &Learned) -> Value {
    let rules = set.rules.iter().zip(examples).map(|(rule, example)| {
        json!({
            "tests": rule.tests, "condition": rule.condition, "verdict": rule.verdict, "rows": grouped(rule.rows),
            "right": percent(rule.rows - rule.errors, rule.rows), "example": shown(example),
        })
    });
    json!({
        "title": words::question(set), "size": size, "rows": grouped(set.rows), "errors": grouped(set.errors), "rules": Vec::from_iter(rules),
        "right": percent(set.rows - set.errors, set.rows), "baseline": percent(set.rows - set.baseline_errors, set.rows),
    })
}

/// Each goal in words, with a lost position that reaches it.
fn goals(context: &Context, findings: &Findings) -> Result<Vec<Value>> {
    let found = findings.induction.best();
    let mut goals = Vec::new();
    for (goal, explanation) in found.strategy.goals.iter().zip(&found.explanations) {
        let lost = Formula::parse("a goal", &format!("({}) and loss", goal.condition.text()))?;
        let mut reaching = Population::new(context, Some(Colour::Black), Some(&lost))?;
        reaching.sample(1, 0);
        let example = reaching.iter(context).next().transpose()?;
        goals.push(json!({
            "condition": goal.condition.text(), "measure": goal.measure.as_ref().map(Formula::text),
            "tests": explanation.tests, "terms": explanation.terms, "example": example.as_ref().map(shown),
        }));
    }
    Ok(goals)
}
