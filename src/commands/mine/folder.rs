//! Mines an ending into a folder. The files appear together at the end, or not at all.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use serde::Serialize;

use super::summary::{DatasetSummary, Summary};
use crate::{
    Result,
    analysis::{
        findings::{Findings, SoughtMethod},
        search::StrategySearch,
    },
    commands::{files::MadeFolders, options::typed},
    mining::{
        Context, Document, Feature,
        dataset::{Export, Layout, Population},
        rules::{self, RuleSet},
    },
    render,
    solver::{self, AtomicFile, Ending, Space},
};

const REPORT: &str = "report.html";
pub(super) const DATASET: &str = "positions.parquet";
const RULES: &str = "rules.lore";
const STRATEGY: &str = "strategy.lore";
const SUMMARY: &str = "summary.json";

/// The files that `mine` writes.
pub const FILES: [&str; 5] = [REPORT, DATASET, RULES, STRATEGY, SUMMARY];

/// How much of the pipeline is done on how much of the ending.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extent {
    /// The search for a method that wins the whole ending, if there is to be one.
    pub search: Option<StrategySearch>,
    /// The most symmetry classes to export and to learn from, if not all.
    pub sample: Option<usize>,
    /// The seed of that sample.
    pub seed: u64,
}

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
    /// Exports an ending, learns its rules, proves its methods, and writes it all into a folder.
    pub fn new(context: &Context, features: &[Feature], extent: &Extent, folder: &Path) -> Result<Mined> {
        // Bad features are refused before any work.
        Export::new(context, features, false)?;
        context.require_bytes("mining", 8.0 + 0.6 * features.len() as f64 * extent.share(context.ending()))?;
        let _made = MadeFolders::for_path(folder)?;
        let start = Instant::now();
        let mut drafts = Drafts::create(folder)?;

        let mut population = Population::new(context, None, None)?;
        let classes = population.classes();
        population.sample(extent.sample.unwrap_or(classes), extent.seed);
        let dataset = write_dataset(context, features, &population, classes, &mut drafts.dataset)?;
        let findings = Findings::new(context, features, &population, extent.search.as_ref())?;

        context.report("writing the report");
        let report = render::pages::report::page(context, &findings, dataset.rows, classes)?;
        drafts.report.append(report.as_bytes())?;
        drafts.rules.append(rules_file(context, &findings, &dataset)?.as_bytes())?;
        let strategy = match findings.method.as_ref().zip(extent.search.as_ref()) {
            Some((method, search)) => sought_strategy_file(context, method, search)?,
            None => shipped_strategy_file(context, &findings),
        };
        drafts.strategy.append(strategy.as_bytes())?;
        let summary = Summary::new(context, &findings, dataset, extent.seed, start.elapsed());
        let json = serde_json::to_string_pretty(&summary).map_err(std::io::Error::from)?;
        drafts.summary.append((json + "\n").as_bytes())?;

        drafts.commit()?;
        Ok(Mined { summary, findings, report, files: written_files(folder)? })
    }
}

impl Extent {
    /// The whole ending, with a search.
    pub fn whole(search: StrategySearch) -> Extent {
        Extent { seed: search.limits.seed, search: Some(search), sample: None }
    }

    /// About the share of an ending that is exported.
    fn share(&self, ending: &Ending) -> f64 {
        self.sample.map_or(1.0, |sample| (sample as f64 / diagrams(ending)).min(1.0))
    }
}

/// About how many diagrams an ending has, up to symmetry. It is known before anything is laid out.
pub(super) fn diagrams(ending: &Ending) -> f64 {
    8.0 * Space::set_bytes(ending)
}

fn write_dataset(
    context: &Context,
    features: &[Feature],
    population: &Population,
    classes: usize,
    file: &mut AtomicFile,
) -> Result<DatasetSummary> {
    let rows = population.classes();
    let sampled = rows < classes;
    let mut layout = Layout::default();
    layout.sampled = sampled;
    let export = Export::with_layout(context, features, layout)?;
    export.write(population, file)?;
    Ok(DatasetSummary { rows, sampled, classes, columns: export.columns().map(String::from).collect() })
}

fn rules_file(context: &Context, findings: &Findings, dataset: &DatasetSummary) -> Result<String> {
    let sets: Vec<RuleSet> = findings.trees.iter().map(|tree| tree.set.clone()).collect();
    let source = render::findings::learned_from(dataset.rows, dataset.classes);
    let remark =
        format!("Decision trees learned from {source}. Depths are {}.", render::words::scoring(context.scoring()));
    Ok(rules::write_for(context.scoring(), Some(context.scope()), &sets, &remark)?)
}

fn sought_strategy_file(context: &Context, method: &SoughtMethod, search: &StrategySearch) -> Result<String> {
    let proof = &method.lesson.proof;
    let mut options = String::from(if method.invented { " --invent" } else { "" });
    options += &typed("from", search.start.as_ref().map(Document::name));
    let remarks = render::proof::remarks(proof, search, method.induction.steps, &options);
    let player = method.induction.best().strategy.player(context)?;
    render::method::labelled_lore(&player, proof, &remarks)
}

/// With no search, the file has the first shipped method, or else only a comment.
fn shipped_strategy_file(context: &Context, findings: &Findings) -> String {
    let remark = format!("# No method for all of White's wins in {} was sought.\n", context.ending());
    match findings.further_methods.first().map(|method| &method.document) {
        Some(document) => format!("{remark}# This is the shipped {}.\n{}", document.name(), document.text()),
        None => remark,
    }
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
