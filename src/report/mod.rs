//! The report: one HTML file that needs nothing else.

mod games;

use endlore_mining::{
    Context,
    dataset::Profile,
    rules::Assessment,
    strategy::{Agent, Player, Proof},
};
use endlore_solver::{Colour, Position};
use minijinja::Environment;
use serde_json::{Value, json};

use crate::{
    Error, Result,
    chart::Chart,
    diagram, figures,
    judge::Judge,
    lesson::{self, Chapter},
    mine::{Findings, Learned},
    plot::{self, BLUE, ORANGE},
    words::{self, grouped, percent},
};

/// The features that get a plot of their own.
const PLOTTED: usize = 6;

fn shown(position: &Position) -> Value {
    json!({"svg": diagram::svg(position, None), "fen": position.to_string(), "turn": position.turn().to_string()})
}

pub(crate) fn page(
    context: &Context,
    findings: &Findings,
    held_out: &[Option<Assessment>],
    player: &Player,
) -> Result<String> {
    let agent = player.agent()?;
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
        "rule_sets": Vec::from_iter(findings.learned.iter().zip(held_out).map(rule_set)),
        "proof": figures::json(proof), "verdict": figures::verdict(proof), "cost": figures::cost(proof), "against_search": figures::against_search(proof),
        "frontier": Vec::from_iter(frontier), "frontier_plot": plot::frontier(induction)?, "chapters": chapters(&agent, &lesson::chapters(&agent, proof)?)?,
        "charts": white.longest_wins.first().map(|start| charts(&agent, start)).transpose()?, "strategy": player.strategy().write(context.scope(), &[]),
        "comparison": [
            ["Look-ahead", proof.horizon.to_string(), longest.to_string()],
            ["Longest game", proof.longest_game().to_string(), longest.to_string()],
            ["Mean game", format!("{:.2}", proof.mean_game()), format!("{mean:.2}")],
            ["Path efficiency", format!("{:.3}", proof.path_efficiency), "1"],
            ["Roycroft's ratio", format!("{:.3}", proof.roycroft_ratio), "1"],
        ],
        "lengths": plot::histogram("game length, in White's moves", &[(&proof.games, ORANGE), (&proof.shortest_games, BLUE)])?,
        "games": white.longest_wins.first().map(|start| games::both(&agent, proof, start)).transpose()?,
    });
    render("page.html", page)
}

/// A strategy's lesson as a page of its own.
pub fn lesson(agent: &Agent, proof: &Proof, all: &[Chapter]) -> Result<String> {
    let page = json!({
        "version": env!("CARGO_PKG_VERSION"), "ending": agent.context().ending().to_string(), "horizon": proof.horizon,
        "verdict": figures::verdict(proof), "cost": figures::cost(proof), "chapters": chapters(agent, all)?,
    });
    render("lesson.html", page)
}

fn render(name: &str, page: Value) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    let files = [
        ("style.css", include_str!("style.css")),
        ("games.js", include_str!("games.js")),
        ("parts.html", include_str!("parts.html")),
        ("page.html", include_str!("page.html")),
        ("lesson.html", include_str!("lesson.html")),
    ];
    let added = files.into_iter().try_for_each(|(name, text)| templates.add_template(name, text));
    added.and_then(|()| templates.get_template(name)?.render(page)).map_err(|cause| Error::Drawing(cause.to_string()))
}

fn rule_set((Learned { set, size, examples }, held_out): (&Learned, &Option<Assessment>)) -> Value {
    let held_out = held_out.as_ref().map(|own| {
        let rows = own.classes.iter().zip(&own.confusion).map(|(class, counts)| json!([class, Vec::from_iter(counts.iter().map(grouped))]));
        json!({
            "rows": grouped(own.rows), "right": percent(own.rows - own.errors, own.rows), "baseline": percent(own.rows - own.baseline_errors, own.rows),
            "linfa": own.linfa.map(|(name, right)| format!("linfa's {name} on {:.1}% of a sample", 100.0 * right)), "classes": own.classes, "confusion": Vec::from_iter(rows),
        })
    });
    let rules = set.rules.iter().zip(examples).map(|(rule, example)| {
        json!({
            "tests": rule.tests, "condition": rule.condition, "verdict": rule.verdict, "rows": grouped(rule.rows),
            "right": percent(rule.rows - rule.errors, rule.rows), "example": shown(example),
        })
    });
    json!({
        "held_out": held_out, "title": words::question(set), "size": size, "rows": grouped(set.rows), "errors": grouped(set.errors), "rules": Vec::from_iter(rules),
        "right": percent(set.rows - set.errors, set.rows), "baseline": percent(set.rows - set.baseline_errors, set.rows),
    })
}

fn chapters(agent: &Agent, all: &[Chapter]) -> Result<Vec<Value>> {
    let chapter = |own: &Chapter| {
        let exception =
            own.exception.as_ref().map(|(words, example)| json!({"words": words, "example": shown(example)}));
        Ok(json!({
            "name": words::capitalised(&own.name), "share": own.share, "tests": own.explanation.tests, "terms": own.explanation.terms,
            "game": games::game(agent, "", &own.start, &own.line, true)?, "exception": exception,
        }))
    };
    all.iter().map(chapter).collect()
}

/// The depth with each man but White's king going round, and the strategy's look-ahead.
fn charts(agent: &Agent, start: &Position) -> Result<Vec<Value>> {
    let judge = Judge::new(agent.context().tables(), agent.context().scoring(), None);
    let chart = |slot: usize| Chart::new(start, &start.board().name(start.men()[slot].1), false);
    let all = (1..start.men().len())
        .map(|slot| chart(slot)?.values(judge, true))
        .chain([chart(1).and_then(|own| own.look_ahead(agent))]);
    all.map(|chart| chart.map(|chart| json!({"svg": chart.svg(), "caption": chart.caption}))).collect()
}
