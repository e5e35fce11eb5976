//! The whole pipeline: solve, export, learn, induce, prove and report.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use endlore_mining::{
    Context, Feature,
    dataset::{Export, Population, Profile, Samples},
    induce::{Induction, Search, induce},
    rules::{self, Assessment, Family, Labels, Learner, Limit, RuleSet},
    strategy::Proof,
};
use endlore_solver::{AtomicFile, Colour, Position, Stats};
use serde_json::json;

use crate::{Error, Result, figures, report, words};

/// The files that [`mine`] writes.
pub const FILES: [&str; 5] = ["report.html", "positions.parquet", "rules.lore", "strategy.lore", "summary.json"];
/// The version of `summary.json`.
const SUMMARY_VERSION: u32 = 1;
/// The most leaves in each tree, so that the rules fit on a page.
const LEAVES: usize = 10;

/// A rule set, its size, and a position for each rule.
pub struct Learned {
    /// The rules.
    pub set: RuleSet,
    /// Their size.
    pub size: usize,
    /// For each rule, a position on which it is right.
    pub examples: Vec<Position>,
}

/// All that mining an ending finds.
pub struct Findings {
    /// The table's figures.
    pub stats: Stats,
    /// The rows exported.
    pub rows: usize,
    /// The exported columns.
    pub columns: Vec<String>,
    /// What each feature says about the depth of White's wins.
    pub profiles: Vec<Profile>,
    /// Rules for the result with each side to move, and for the depth of White's wins.
    pub learned: Vec<Learned>,
    /// The search for a strategy.
    pub induction: Induction,
    /// The proof of its best.
    pub proof: Proof,
    /// The files written.
    pub files: Vec<PathBuf>,
    /// What `summary.json` holds.
    pub summary: serde_json::Value,
}

/// Mines an ending for White's wins. The files appear together at the end, or not at all.
pub fn mine(context: &Context, features: &[Feature], search: &Search, folder: &Path) -> Result<Findings> {
    let export = Export::new(context, features, false)?;
    context.require_bytes("mining", 8.0 + 0.6 * features.len() as f64)?;
    if folder.as_os_str().is_empty() || folder.is_file() {
        return Err(Error::Input(format!("`{}` is not a folder; -o takes the folder to write into", folder.display())));
    }
    let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    let made = fs::create_dir_all(folder)
        .map_err(|cause| Error::Input(format!("cannot make the folder {}: {cause}", folder.display())));
    made.and_then(|()| run(context, features, &export, search, folder)).inspect_err(|_| {
        // Only an empty folder can go, so nothing is lost.
        missing.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    })
}

fn run(context: &Context, features: &[Feature], export: &Export, search: &Search, folder: &Path) -> Result<Findings> {
    let (start, files) = (Instant::now(), FILES.map(|name| folder.join(name)));
    let [page, positions, rules, strategy, summary] = files.each_ref().map(|path| AtomicFile::create(path));
    let (mut page, mut positions, mut rules, mut strategy, mut summary) =
        (page?, positions?, rules?, strategy?, summary?);
    let (scope, ending, scoring) = (context.scope(), context.ending(), context.scoring());
    let stats = context.table()?.stats()?;

    let everything = Population::new(context, None, None)?;
    export.write(&everything, &mut positions)?;
    let (profiles, learned) = learn(context, features)?;
    let (learned, held_out): (Vec<_>, Vec<_>) = learned.into_iter().unzip();
    // With five men the inventions would take several times the memory. With one piece alone a short measure wins, and
    // they only distract the search from it.
    let is_usual = features.iter().map(|own| &own.name).eq(scope.features()?.iter().map(|own| &own.name));
    let helps = ending.men().len() == 4 || (ending.men().len() == 3 && ending.has_pawns());
    let invented = if is_usual && helps { crate::learning::inventions(scope)? } else { vec![] };
    let induction = induce(context, &[features, &invented].concat(), search)?;
    let player = induction.best().strategy.player(context)?;
    let proof = player.prove()?;

    let columns = export.columns().map(String::from).collect();
    let mut findings = Findings {
        summary: json!(null),
        stats,
        rows: everything.classes(),
        columns,
        profiles,
        learned,
        induction,
        proof,
        files: files.into(),
    };
    context.report("writing the report");
    page.append(report::page(context, &findings, &held_out, &player)?.as_bytes())?;
    let sets: Vec<RuleSet> = findings.learned.iter().map(|learned| learned.set.clone()).collect();
    let remark = format!("Decision trees learned from every symmetry class. Depths are {}.", words::scoring(scoring));
    rules.append(rules::write(Some(scope), &sets, &remark)?.as_bytes())?;
    let mut remarks = figures::remarks(&findings.proof, search, findings.induction.steps);
    remarks[0] += if invented.is_empty() { "" } else { " --invent" };
    strategy.append(player.strategy().write(scope, &remarks).as_bytes())?;

    let side = |turn| {
        let side = findings.stats.side(turn);
        json!({"legal": side.legal, "win": side.win, "draw": side.draw, "loss": side.loss, "longest_win": side.longest_win.unwrap_or(0)})
    };
    let rule_set = |Learned { set, size, .. }: &Learned| json!({"target": set.target, "turn": set.turn, "rows": set.rows, "errors": set.errors, "baseline_errors": set.baseline_errors, "rules": set.rules.len(), "size": size});
    let frontier =
        findings.induction.frontier.iter().map(|found| json!({"horizon": found.strategy.horizon, "size": found.size}));
    findings.summary = json!({
        "format": SUMMARY_VERSION, "ending": ending.to_string(), "board": ending.board().to_string(),
        "metric": scoring.metric, "unit": "moves", "rule50": scoring.rule50,
        "white_to_move": side(Colour::White), "black_to_move": side(Colour::Black), "mutual_zugzwangs": findings.stats.zugzwangs.len(),
        "dataset": {"rows": findings.rows, "columns": findings.columns},
        "features": Vec::from_iter(findings.profiles.iter().map(|profile| json!({"name": profile.name, "spearman": profile.spearman}))),
        "rules": Vec::from_iter(findings.learned.iter().map(rule_set)),
        "strategy": figures::json(&findings.proof),
        "search": {"seed": search.seed, "steps": findings.induction.steps, "frontier": Vec::from_iter(frontier)},
        "files": FILES, "seconds": start.elapsed().as_secs_f64(),
    });
    summary.append(format!("{:#}\n", findings.summary).as_bytes())?;
    [positions, rules, strategy, page, summary].into_iter().try_for_each(AtomicFile::commit)?;
    Ok(findings)
}

/// Rules, and how the same learner does on a fifth of the classes held out, if there are enough.
type Tested = (Learned, Option<Assessment>);

/// Profiles the features and learns the rules, holding one side to move in memory at a time.
fn learn(context: &Context, features: &[Feature]) -> Result<(Vec<Profile>, Vec<Tested>)> {
    let features = context.scope().oracle_free(features)?;
    let (mut profiles, mut learned) = (Vec::new(), Vec::new());
    for turn in Colour::BOTH {
        let samples = Samples::gather(context, Population::new(context, Some(turn), None)?, &features)?;
        let mut questions = vec![Labels::result(&samples.values)?];
        if turn == Colour::White {
            profiles = samples.profiles();
            questions.push(Labels::depth_band(&samples.values)?);
        }
        for labels in questions {
            context.report(&format!("learning rules: {} with {turn} to move", labels.target));
            let set = RuleSet::learn(&samples.columns, &labels, Some(turn), Limit::Leaves(LEAVES));
            let examples = set.rules.iter().filter_map(|rule| samples.position(context, rule.example).transpose());
            let (examples, size) = (examples.collect::<endlore_mining::Result<_>>()?, set.size(Some(context.scope()))?);
            let mut learner = Learner::new(Family::Tree);
            learner.leaves = Some(LEAVES);
            let held_out = (set.rules.len() > 1 && set.rows >= 10)
                .then(|| learner.hold_out(&samples.columns, &labels, 0.2))
                .transpose()?;
            learned.extend((set.rows > 0).then_some((Learned { set, size, examples }, held_out)));
        }
    }
    learned.sort_by_key(|learned| learned.0.set.target != "result");
    Ok((profiles, learned))
}
