//! The rows and columns of a dataset.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use self_cell::self_cell;
use serde::{Deserialize, Serialize};

use super::{
    ChoicesOf, Concepts, Endings, FeatureChoice, Filter, Notation, OwnPositions, SplitChoice, WithChoices, split::Pool,
    typed,
};
use crate::{
    Error, Result,
    analysis::{exported::Unreadable, learning::inventions},
    commands::{Files, Job},
    mining::{
        Context, Feature, Formula,
        dataset::{Collection, Export, FurtherColumns, Layout, Occurrences, Selection},
    },
    solver::{Colour, excerpt},
};

/// What a sample is spread over.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strata {
    /// Wins, draws and losses.
    #[value(help = None::<&str>)]
    Result,
    /// Each depth of each of those.
    #[value(help = None::<&str>)]
    Depth,
}

/// The recipe for a dataset of some endings, whether it is written to a file or streamed.
#[derive(Args, Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Rows {
    /// Take each ending on each of these boards, as in 5..8 or 6x6,12x8
    #[arg(long, value_name = "LIST")]
    pub boards: Option<String>,
    /// The features that become columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub features: FeatureChoice,
    /// The user's own definitions.
    #[command(flatten)]
    #[serde(flatten)]
    pub concepts: Concepts,
    /// The positions that become rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: Filter,
    /// The strategies whose choices become columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub strategies: ChoicesOf,
    /// Add each strategy's effort: the positions in a tree that shows its move to reach its aim. This is slow
    #[arg(long)]
    pub effort: bool,
    /// Only the positions in a PGN, EPD or FEN file, in its order, with the move played and the ratings
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The language of that file's moves.
    #[command(flatten)]
    #[serde(flatten)]
    pub notation: Notation,
    /// Add the ending's concepts, and the compositions of the built-ins that learners invent from
    #[arg(long)]
    pub invent: bool,
    /// Leave out the features that read the table, as for a model that is to play.
    #[arg(skip)]
    pub oracle_free: bool,
    /// Only so many symmetry classes of each ending, chosen uniformly
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// Spread the sample as equally as can be over the results, or over the depths too
    #[arg(long, value_name = "BY", requires = "sample")]
    pub stratify: Option<Strata>,
    /// The rows that are held out.
    #[command(flatten)]
    #[serde(flatten)]
    pub split: SplitChoice,
    /// Add a column of all the optimal moves
    #[arg(long)]
    pub optimal: bool,
    /// Write a row for each legal move, with its result and the depth that it loses
    #[arg(long)]
    pub moves: bool,
    /// The seed of the sample and the split
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Only the Ith of N equal parts; count I from 1, or from 0
    #[arg(long, value_name = "I/N")]
    pub shard: Option<String>,
    /// Add a column of FENs
    #[arg(long)]
    pub fen: bool,
}

/// One of several equal runs of the rows.
struct Shard {
    number: usize,
    of: usize,
}

impl Shard {
    fn parse(text: &str) -> Result<Shard> {
        if let Some((number, of)) = text.split_once('/')
            && let Ok(number) = number.trim().parse::<u32>()
            && let Ok(of) = of.trim().parse::<u32>()
            && of > 0
            && number <= of
        {
            return Ok(Shard { number: number as usize, of: of as usize });
        }
        Err(Error::Input(format!("--shard takes I/N with I at most N, as in 2/8, not `{}`", excerpt(text))))
    }
}

type Members<'a> = Vec<WithChoices<'a>>;

self_cell! {
    /// A dataset's endings, each set up with its concepts and strategies.
    pub struct Opened {
        owner: Endings,
        #[covariant]
        dependent: Members,
    }
}

impl Opened {
    /// The first ending on each board, and then the next.
    pub fn members(&self) -> &[WithChoices<'_>] {
        self.borrow_dependent()
    }
}

/// A dataset whose rows are ready to be made.
#[non_exhaustive]
pub struct Chosen<'a> {
    /// Its columns and positions.
    pub collection: Collection<'a>,
    /// The games or lines of the user's file that are left out.
    pub unreadable: Vec<Unreadable>,
}

impl Rows {
    /// The files that it reads.
    pub fn files(&self) -> Files {
        Files::none().reading(&self.concepts.files).reading(self.strategies.files()).reading(&self.from)
    }

    /// Checks the options, and sets up each of some endings, whose names have commas between them.
    pub fn open(&self, job: &Job, endings: &str) -> Result<Opened> {
        self.check()?;
        let endings = Endings::parse(job, endings, self.boards.as_deref())?;
        self.check_endings(&endings)?;
        Opened::try_new(endings, |Endings(members)| {
            let mut opened = Vec::new();
            for member in members {
                opened.push(self.strategies.open(
                    &member.job,
                    &self.concepts,
                    &member.ending.to_string(),
                    self.effort,
                )?);
            }
            Ok(opened)
        })
    }

    fn check(&self) -> Result<()> {
        self.parsed_shard()?;
        self.split.check()?;
        if self.stratify.is_some() && self.sample.is_none() {
            return Err(Error::Input("only a sample is stratified; give `sample` too".into()));
        }
        if self.stratify.is_some() && self.from.is_some() {
            return Err(Error::Input("the positions of a file are sampled uniformly; leave out `stratify`".into()));
        }
        if self.effort && self.strategies.sources.is_empty() {
            return Err(Error::Input("effort is that of a strategy; give `strategy` too, such as `shortest`".into()));
        }
        Ok(())
    }

    fn check_endings(&self, endings: &Endings) -> Result<()> {
        let is_read_once =
            self.from.as_ref().is_some_and(|path| path.as_os_str() == "-" || (path.exists() && !path.is_file()));
        if is_read_once && endings.iter().count() > 1 {
            return Err(Error::Input("`from` is read once for each ending, so it has to be a file, not a pipe".into()));
        }
        self.split.check_endings(endings)
    }

    /// Each ending's columns. This needs no table.
    pub fn columns<'a>(&self, opened: &'a Opened) -> Result<Vec<Export<'a>>> {
        self.columns_with(opened, None)
    }

    /// The same, with one more feature, which may read the table whatever the others do.
    pub(crate) fn columns_with<'a>(&self, opened: &'a Opened, more: Option<&Feature>) -> Result<Vec<Export<'a>>> {
        let members = opened.members();
        let export = |member: &'a WithChoices<'a>| match self.export(member, more) {
            Err(error) if members.len() > 1 => Err(Error::Input(format!("in {}: {error}", member.context.ending()))),
            result => result,
        };
        members.iter().map(export).collect()
    }

    fn export<'a>(&self, member: &'a WithChoices<'a>, more: Option<&Feature>) -> Result<Export<'a>> {
        let scope = member.context.scope();
        let mut features = self.features.features(scope)?;
        if self.invent {
            features.extend(inventions(scope)?);
        }
        if self.oracle_free {
            features = scope.oracle_free(&features)?;
        }
        features.extend(more.cloned());
        let mut layout = Layout::default();
        layout.fen = self.fen;
        layout.optimal = self.optimal;
        layout.moves = self.moves;
        layout.divided = self.split.is_given();
        layout.from_file = self.from.is_some();
        layout.sampled = self.sample.is_some() || self.split.part.is_some();
        layout.shards = self.parsed_shard()?.map(|shard| shard.of).filter(|&shards| shards > 1);
        let further = member.choices.iter().map(|choices| &**choices as &dyn FurtherColumns).collect();
        let export = Export::with_further(&member.context, &features, layout, further)?;
        Ok(match &self.filter.condition {
            Some(condition) => export.stating_condition(&Formula::parse("--where", condition)?),
            None => export,
        })
    }

    /// Finds the positions for those columns. They are filtered, split, sampled, narrowed to a part, and cut into shards,
    /// in that order, so that no later step changes what an earlier one says of a position.
    pub fn choose<'a>(&self, opened: &'a Opened, mut exports: Vec<Export<'a>>) -> Result<Chosen<'a>> {
        let mut unreadable = Vec::new();
        let mut pools = Vec::new();
        for (owner, WithChoices { context, .. }) in opened.borrow_owner().0.iter().zip(opened.members()) {
            let selection = self.filtered(&owner.job, context, &mut unreadable)?;
            pools.push(Pool { job: &owner.job, context, selection });
        }
        let division = self.split.divide(&pools, self.seed)?;
        for pool in &mut pools {
            self.draw_sample(pool)?;
        }
        let words = division.as_ref().map(|division| division.words()).unwrap_or_default();
        if let Some(division) = division {
            division.require_rows(&pools)?;
            exports =
                exports.into_iter().zip(division.splits).map(|(export, split)| export.divided_by(split)).collect();
        }

        let mut members = Vec::new();
        for (export, Pool { context, mut selection, .. }) in exports.into_iter().zip(pools) {
            if let (Some(split), Some(part)) = (export.split(), self.split.part) {
                selection.keep_part(context, split, part.into());
            }
            if let Some(shard) = self.parsed_shard()? {
                selection.shard(shard.number, shard.of);
            }
            members.push((export, selection));
        }
        Ok(Chosen { collection: Collection::new(members)?.stating_split(words), unreadable })
    }

    fn filtered(&self, job: &Job, context: &Context, unreadable: &mut Vec<Unreadable>) -> Result<Selection> {
        let Some(path) = &self.from else { return Ok(Selection::Classes(self.filter.population(job, context)?)) };
        let condition = self.filter.condition(job, context.scope())?;
        let own = OwnPositions::read(job, path, &self.notation, context.ending())?;
        let mut occurrences = Occurrences::new(context, own.found);
        if occurrences.count() == 0 {
            job.notice(&format!("note: {} has no position of {}", path.display(), context.ending()));
        }
        occurrences.filter(context, self.filter.turn(), condition.as_ref())?;
        unreadable.extend(own.unreadable);
        unreadable.sort_by_key(|part| (part.line, part.game));
        unreadable.dedup_by_key(|part| (part.line, part.game));
        Ok(Selection::Listed(occurrences))
    }

    fn draw_sample(&self, pool: &mut Pool) -> Result<()> {
        let Some(count) = self.sample else { return Ok(()) };
        match (&mut pool.selection, self.stratify) {
            (Selection::Classes(population), Some(strata)) => {
                population.stratify(pool.context, count, strata == Strata::Depth, self.seed)?;
            }
            (selection, _) => selection.sample(count, self.seed),
        }
        Ok(())
    }

    /// Whether it asks for columns other than squares, values and FENs.
    pub(crate) fn adds_columns(&self) -> bool {
        let has_further = self.from.is_some() || !self.strategies.sources.is_empty();
        has_further
            || self.invent
            || self.optimal
            || self.moves
            || self.split.is_given()
            || self.features.list.is_some()
    }

    /// The options, as they would be typed into a shell, but for any concepts and strategies.
    pub(crate) fn typed(&self) -> String {
        let flag = |name, is_set: bool| typed(name, is_set.then_some(""));
        let strata = self.stratify.and_then(|strata| strata.to_possible_value());
        let has_own_letters = self.notation.letters != Notation::default().letters;
        let options = [
            typed("boards", self.boards.as_ref()),
            self.features.typed(),
            typed("where", self.filter.condition.as_ref()),
            typed("turn", self.filter.turn().map(Colour::name)),
            typed("from", self.from.as_ref().map(|path| path.display())),
            typed("letters", has_own_letters.then_some(&self.notation.letters)),
            typed("sample", self.sample),
            typed("stratify", strata.as_ref().map(|strata| strata.get_name())),
            self.split.typed(),
            typed("seed", Some(self.seed).filter(|&seed| seed != 0)),
            typed("shard", self.shard.as_ref()),
            flag("effort", self.effort),
            flag("invent", self.invent),
            flag("optimal", self.optimal),
            flag("moves", self.moves),
            flag("fen", self.fen),
        ];
        options.concat()
    }

    fn parsed_shard(&self) -> Result<Option<Shard>> {
        self.shard.as_deref().map(Shard::parse).transpose()
    }
}
