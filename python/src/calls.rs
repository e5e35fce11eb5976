//! The calls that give one answer.

use std::time::Duration;

use endlore::{
    Error, Result,
    annotate::{self, Annotator, read_only},
    chart::Chart,
    compare::{self, Entry},
    diagram, figures,
    games::{self, Letters},
    judge::Judge,
    learning, lesson,
    mining::{
        Context, Document, Formula,
        concept::Program,
        dataset::{Export, Format},
        induce::{Guidance, Search, induce_with},
        rules::Task,
        strategy::{Plan, Strategy},
    },
    notation::{san, uci},
    report,
    solver::{AtomicFile, Colour, Position, Tablebase},
    strategies,
    syzygy::Syzygy,
};
use pyo3::{buffer::PyBuffer, prelude::*};
use serde_json::{Value, json};

use crate::{
    job::Job,
    request::{Player, Request, colour},
};

/// Answers a request. `scores` are the models' that its players refer to.
#[pyfunction]
pub fn call(
    py: Python<'_>,
    name: String,
    request: &str,
    progress: &Bound<'_, PyAny>,
    scores: Vec<PyBuffer<f64>>,
) -> PyResult<String> {
    let (request, scores) =
        (Request::parse(request)?, scores.iter().map(|own| own.to_vec(py)).collect::<PyResult<Vec<_>>>()?);
    Job::run(py, progress, move |progress| {
        let tables = request.tables(progress)?;
        let syzygy = request.syzygy.as_ref().map(|folder| Syzygy::open(folder, request.rule50)).transpose()?;
        let call = Call {
            request: &request,
            judge: Judge::new(&tables, request.scoring()?, syzygy.as_ref()),
            tables: &tables,
            scores: &scores,
        };
        let answer = match &*name {
            "solve" => Ok(json!(tables.table(&request.ending()?, request.scoring()?)?.path().to_string_lossy())),
            "stats" => figures::stats(&tables, &request.ending()?, request.scoring()?).map(|stats| stats.1),
            "probe" => call.probe(),
            "draw" => call.position(0).map(
                |own| json!({"fen": own.to_string(), "svg": diagram::svg(&own, None), "text": diagram::text(&own)}),
            ),
            "chart" => call.chart(),
            "annotate" => call.annotate(),
            "features" => call.features(),
            "find" => call.find(),
            "export" => call.export(),
            "learn" => call.learn(),
            "induce" => call.induce(),
            "prove" | "advise" | "lesson" => call.play(&name),
            "compare" => call.compare(),
            _ => Err(Error::Input(format!("there is no call `{name}`"))),
        };
        Ok(answer?.to_string())
    })
}

struct Call<'a> {
    request: &'a Request,
    tables: &'a Tablebase,
    judge: Judge<'a>,
    scores: &'a [Vec<f64>],
}

impl<'a> Call<'a> {
    fn position(&self, place: usize) -> Result<Position> {
        Ok(Position::from_fen(&self.request.variant()?, self.request.positions.get(place).map_or("", String::as_str))?)
    }

    fn probe(&self) -> Result<Value> {
        let variant = self.request.variant()?;
        let one = |(place, text): (usize, &String)| -> Result<Value> {
            if place % 256 == 255 {
                (self.tables.progress())(&format!("probing: {place} of {}", self.request.positions.len()));
            }
            let position = Position::from_fen(&variant, text)?;
            let (probe, by_syzygy) = self.judge.probe(&position)?;
            Ok(figures::probe(&position, &probe, self.judge.scoring, by_syzygy))
        };
        let answers = self.request.positions.iter().enumerate().map(one);
        Ok(answers.map(|answer| answer.unwrap_or_else(|error| json!({"error": error.to_string()}))).collect())
    }

    fn chart(&self) -> Result<Value> {
        let (request, chart) = (self.request, Chart::new(&self.position(0)?, &self.request.man, self.request.added)?);
        let chart = match (request.players.first(), &*request.target) {
            (Some(player), _) => {
                self.load(player).and_then(|(plan, context)| chart.look_ahead(&plan.agent(&context)?))?
            }
            (_, shown @ ("depth" | "result")) => chart.values(self.judge, shown == "depth")?,
            (_, formula) => chart.concept(&request.context(self.tables)?, &Formula::parse("show", formula)?)?,
        };
        Ok(json!({"svg": chart.svg(), "text": chart.text(), "squares": chart.json()["squares"]}))
    }

    fn annotate(&self) -> Result<Value> {
        let (request, reader, concepts, variant) =
            (self.request, read_only(self.tables), self.request.documents()?, self.request.variant()?);
        let letters = request.target.parse::<Letters>()?;
        let stream: Box<dyn std::io::Read> = match &request.path {
            Some(path) => match endlore::study::shipped(path) {
                Some(text) => Box::new(text.as_bytes()),
                None => Box::new(std::fs::File::open(path).map_err(endlore::solver::Error::at(path))?),
            },
            None => Box::new(request.text.as_deref().unwrap_or_default().as_bytes()),
        };
        let loaded = request.players.first().map(|player| self.load(player)).transpose()?;
        let agent = loaded.as_ref().map(|(plan, context)| plan.agent(context)).transpose()?;
        let (mut annotator, mut all) = (Annotator::new(self.judge, &reader, &concepts, agent.as_ref()), Vec::new());
        for score in games::scores(stream) {
            (self.tables.progress())(&format!("annotating: game {}", all.len() + 1));
            for game in score?.games(&variant, &letters) {
                let answer = game.and_then(|game| {
                    let own = annotator.annotate(&[&game])?.remove(0)?;
                    let mut json = json!(own);
                    (json["pgn"], json["table"]) = (annotate::pgn(&game, &own).into(), annotate::table(&own).into());
                    Ok(json)
                });
                all.push(answer.unwrap_or_else(|error| json!({"error": error.to_string()})));
            }
        }
        Ok(json!({"games": all, "missing": annotator.missing_in_brief()}))
    }

    fn features(&self) -> Result<Value> {
        let context = self.request.context(self.tables)?;
        let (scope, mut all) = (context.scope(), Vec::new());
        for (features, is_default) in [(scope.features()?, true), (scope.concepts()?, false)] {
            for own in features {
                let oracle_free =
                    Program::compile_for_moves(scope, Colour::White, [(&own.usage, None)])?.is_oracle_free();
                all.push(json!({"name": own.name, "meaning": own.meaning, "definition": own.definition, "default": is_default, "oracle_free": oracle_free}));
            }
        }
        Ok(all.into())
    }

    fn find(&self) -> Result<Value> {
        let context = self.request.context(self.tables)?;
        let found = self.request.population(&context)?;
        let fens = found
            .iter(&context)
            .take(self.request.limit)
            .map(|position| Ok(position?.to_string()))
            .collect::<Result<Vec<_>>>()?;
        Ok(json!({"classes": found.classes(), "positions": found.positions(&context), "fens": fens}))
    }

    /// The rows written; with no path they are only made and counted.
    fn export(&self) -> Result<Value> {
        let (request, context) = (self.request, self.request.context(self.tables)?);
        let export = Export::with_layout(&context, &request.features(context.scope())?, request.layout())?;
        Ok(json!(match &request.path {
            Some(path) => export.save(&request.population(&context)?, Format::of(path)?, AtomicFile::create(path)?)?,
            None => export.batches(&request.population(&context)?, Ok, |_| Ok(()))?,
        }))
    }

    fn learn(&self) -> Result<Value> {
        let (request, context, report) = (self.request, self.request.context(self.tables)?, &**self.tables.progress());
        let (turn, learner) = (colour(request.turn.as_deref())?, request.learner()?);
        let task = Task::on_ending(
            &context,
            &request.target,
            turn,
            request.condition()?.as_ref(),
            request.features(context.scope())?,
        )?;
        let held_out = request.holdout.map(|share| task.hold_out(&learner, share, report)).transpose()?;
        let learned = task.fit(&learner, report)?;
        let (summary, mut rules) = (learning::summary(&learned, held_out.as_ref()), Vec::new());
        for (place, rule) in learned.set.rules.iter().enumerate() {
            let example =
                task.place(&context, rule.example)?.filter(|_| place < 40).map(|own| diagram::svg(&own.0, own.1));
            rules.push(json!({"words": rule.words(), "rows": rule.rows, "errors": rule.errors, "svg": example}));
        }
        let lore = task.write(Some(&context), &learned, request.text.as_deref(), &summary, &diagram::text)?;
        Ok(
            json!({"lore": lore, "figures": learning::json(&learned, held_out.as_ref()), "summary": summary.join("\n"), "rules": rules, "notices": task.notices}),
        )
    }

    fn induce(&self) -> Result<Value> {
        let (request, start) = (self.request, self.request.players.first().map(document).transpose()?);
        let context = request.context(self.tables)?;
        let context = Context::new(
            self.tables,
            start.iter().try_fold(context.scope().clone(), |scope, own| scope.with(own))?,
            context.scoring(),
        )?;
        let seconds = |seconds| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| Error::Input(format!("a budget is a number of seconds, not {seconds}")))
        };
        let usual = Search::new(context.ending());
        let time = request.budget.map(seconds).transpose()?.or(usual.time.filter(|_| request.steps.is_none()));
        let horizon = request.horizon.map(|horizon| horizon.clamp(1, 4096));
        let search = Search {
            horizon,
            max_size: request.max_size.unwrap_or(usual.max_size),
            time,
            steps: request.steps,
            seed: request.seed,
        };
        let (start, mut guidance) = (start.as_ref().map(Strategy::from_document).transpose()?, Guidance::default());
        guidance.start = start.as_ref();
        let induction = induce_with(&context, &request.features(context.scope())?, &search, &guidance)?;
        let strategy = &induction.best().strategy;
        let mut remarks = figures::remarks(&strategy.player(&context)?.prove()?, &search, induction.steps);
        remarks[0] += if request.invent { " --invent" } else { "" };
        let frontier = Vec::from_iter(induction.frontier.iter().map(|found| (found.strategy.horizon, found.size)));
        Ok(json!({"lore": strategy.write(context.scope(), &remarks), "frontier": frontier}))
    }

    fn load(&self, player: &Player) -> Result<(Plan, Context<'a>)> {
        let request = self.request;
        let (mut plan, context) = match player.scores.and_then(|place| self.scores.get(place)) {
            Some(scores) => (
                Plan::from_scores(colour(player.side.as_deref())?.unwrap_or(Colour::White), scores.clone()),
                request.context(self.tables)?,
            ),
            None => {
                let document = document(player)?;
                let ending = document
                    .ending
                    .clone()
                    .filter(|_| request.ending.is_empty())
                    .map_or_else(|| request.ending(), Ok)?;
                strategies::load(self.tables, &document, &ending, &request.documents()?, request.scoring()?)?
            }
        };
        plan.start = request.condition()?.or(plan.start);
        Ok((plan, context))
    }

    fn play(&self, call: &str) -> Result<Value> {
        let (plan, context) =
            self.load(self.request.players.first().ok_or_else(|| Error::Input("a strategy is needed".into()))?)?;
        let agent = plan.agent(&context)?;
        if call == "advise" {
            let advise = |place: usize| -> Result<Value> {
                let position = self.position(place)?;
                let decision = agent.decide(&position)?;
                let (san, uci) = decision
                    .as_ref()
                    .map(|own| (san(&position, own.played), uci(position.board(), own.played)))
                    .unzip();
                Ok(json!({"fen": position.to_string(), "san": san, "uci": uci, "why": decision.map(|own| own.why)}))
            };
            return (0..self.request.positions.len()).map(advise).collect();
        }
        let proof = agent.prove()?;
        if call == "lesson" {
            return Ok(report::lesson(&agent, &proof, &lesson::chapters(&agent, &proof)?)?.into());
        }
        Ok(json!({"figures": figures::json(&proof), "text": figures::text(&proof)}))
    }

    fn compare(&self) -> Result<Value> {
        let (context, from) = (
            self.request.context(self.tables)?,
            (!self.request.positions.is_empty()).then(|| self.position(0)).transpose()?,
        );
        let mut entries = vec![Entry::shortest(&context, from.as_ref())?];
        for player in &self.request.players {
            let (plan, context) = self.load(player)?;
            let agent = plan.agent(&context)?;
            entries.push(Entry::strategy(&player.name, &agent, &agent.prove()?, self.request.limit, from.as_ref())?);
        }
        let svg = compare::plots(&format!("{}, in White's moves", context.ending()), &entries)?;
        Ok(json!({"text": compare::text(&entries, from.as_ref()), "svg": svg, "entries": entries}))
    }
}

fn document(player: &Player) -> Result<Document> {
    player.text.as_ref().map_or_else(|| strategies::find(&player.name), |text| Ok(Document::parse(&player.name, text)?))
}
