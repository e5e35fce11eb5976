//! Mines an ending into a folder. The files appear together at the end, or not at all.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use serde::Serialize;

use super::summary::{DatasetSummary, Summary};
use crate::{
    Result,
    analysis::{findings::Findings, search::StrategySearch},
    commands::{files::MadeFolders, options::typed},
    mining::{
        Context, Document, Feature,
        dataset::{Export, Population},
        rules::{self, RuleSet},
    },
    render,
    solver::{self, AtomicFile},
};

const REPORT: &str = "report.html";
pub(super) const DATASET: &str = "positions.parquet";
const RULES: &str = "rules.lore";
const STRATEGY: &str = "strategy.lore";
const SUMMARY: &str = "summary.json";

/// The files that `mine` writes.
pub const FILES: [&str; 5] = [REPORT, DATASET, RULES, STRATEGY, SUMMARY];

/// An ending that has been mined. Its markup is the report.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Mined {
    /// What `summary.json` holds.
    #[serde(flatten)]
    pub summary: Summary,
    /// All that was found.
    #[serde(skip)]
    pub findings: Findings,
    /// What `report.html` holds.
    #[serde(skip)]
    pub report: String,
    /// The files, in the order of [`FILES`].
    #[serde(skip)]
    pub files: Vec<WrittenFile>,
}

/// A file that is complete.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WrittenFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
}

impl Mined {
    /// Exports an ending, learns its rules, induces and proves a strategy for White, and writes it all into a folder.
    pub fn new(context: &Context, features: &[Feature], search: &StrategySearch, folder: &Path) -> Result<Mined> {
        let export = Export::new(context, features, false)?;
        context.require_bytes("mining", 8.0 + 0.6 * features.len() as f64)?;
        let _made = MadeFolders::for_path(folder)?;
        let start = Instant::now();
        let mut drafts = Drafts::create(folder)?;

        let dataset = write_dataset(context, &export, &mut drafts.dataset)?;
        let findings = Findings::new(context, features, search)?;
        let report = render::pages::report::page(context, &findings, dataset.rows)?;
        drafts.report.append(report.as_bytes())?;
        drafts.rules.append(rules_file(context, &findings)?.as_bytes())?;
        drafts.strategy.append(strategy_file(context, &findings, search)?.as_bytes())?;
        let summary = Summary::new(context, &findings, dataset, &search.limits, start.elapsed());
        let json = serde_json::to_string_pretty(&summary).map_err(std::io::Error::from)?;
        drafts.summary.append((json + "\n").as_bytes())?;

        drafts.commit()?;
        Ok(Mined { summary, findings, report, files: written_files(folder)? })
    }
}

fn write_dataset(context: &Context, export: &Export, file: &mut AtomicFile) -> Result<DatasetSummary> {
    let everything = Population::new(context, None, None)?;
    export.write(&everything, file)?;
    Ok(DatasetSummary { rows: everything.classes(), columns: export.columns().map(String::from).collect() })
}

fn rules_file(context: &Context, findings: &Findings) -> Result<String> {
    let sets: Vec<RuleSet> = findings.trees.iter().map(|tree| tree.set.clone()).collect();
    let depths = render::words::scoring(context.scoring());
    let remark = format!("Decision trees learned from every symmetry class. Depths are {depths}.");
    Ok(rules::write_for(context.scoring(), Some(context.scope()), &sets, &remark)?)
}

fn strategy_file(context: &Context, findings: &Findings, search: &StrategySearch) -> Result<String> {
    let mut options = String::from(if findings.invented { " --invent" } else { "" });
    options += &typed("from", search.start.as_ref().map(Document::name));
    let remarks = render::proof::remarks(&findings.proof, search, findings.induction.steps, &options);
    let player = findings.induction.best().strategy.player(context)?;
    render::method::labelled_lore(&player, &findings.proof, &remarks)
}

fn written_files(folder: &Path) -> Result<Vec<WrittenFile>> {
    let mut files = Vec::new();
    for path in FILES.map(|name| folder.join(name)) {
        let bytes = path.metadata().map_err(solver::Error::at(&path))?.len();
        files.push(WrittenFile { path, bytes });
    }
    Ok(files)
}

/// The files while they are being written. They are opened first, so that a bad folder shows before any long work.
struct Drafts {
    report: AtomicFile,
    dataset: AtomicFile,
    rules: AtomicFile,
    strategy: AtomicFile,
    summary: AtomicFile,
}

impl Drafts {
    fn create(folder: &Path) -> Result<Drafts> {
        let create = |name| AtomicFile::create(&folder.join(name));
        Ok(Drafts {
            report: create(REPORT)?,
            dataset: create(DATASET)?,
            rules: create(RULES)?,
            strategy: create(STRATEGY)?,
            summary: create(SUMMARY)?,
        })
    }

    /// The summary comes last, so a folder that has it has the rest.
    fn commit(self) -> Result<()> {
        Ok(AtomicFile::commit_together([self.dataset, self.rules, self.strategy, self.report, self.summary])?)
    }
}
