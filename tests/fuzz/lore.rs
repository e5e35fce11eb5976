//! `.lore` files, from their text to compiled formulas and their size.

use std::{fs, path::Path, sync::Arc};

use endlore::{
    mining::{self, Context, Document, Scope, strategy::Plan},
    solver::{Colour, Ending, Scoring, Tablebase, Variant},
};

use crate::fuzzer::{Target, inputs};

/// Larger shipped files say nothing that the smaller do not.
const LARGEST_SEED: usize = 2000;

const SEEDS: [&str; 6] = [
    "lore 2\nending KRvK\nhorizon 3\ngoal diagram { K: file c..f, up 2..; R: rank 2; pen: rank ..1; not check } and safe(3)\n    seek least room(k), greatest edge(K)",
    "lore 2\nending KPvK\nmetric dtm\nrule50\nrules depth\nwhen rank(P) >= 2.5 then 3\notherwise 1",
    "lore 1\nending KXvK\nboard 12x8\nman X=WF\npromotions QN\ndouble_step false\nsymmetry none\nside black\nsearch 2",
    "define near(a, b) \"close\" = distance(a, b) <= 2\nfeature f = if near(K, k) then count(m in white: attacked(m)) else -3 * edge(k)",
    "ending KRvK\nhorizon 2\ngoal \"boxed\" k in {a1, b2} | a1..c3 and safe(2) minimise min(s in symmetries: taxi(k, s(b2)))",
    "ending KRvK\nrules result for white as r\nwhen 2 <= room(k) <= 3 then win\notherwise draw\nestimate depth = 3 * edge(k) + 7 over 10",
];

const WORDS: &str = "lore ending board man define feature horizon goal stage advice prefer avoid search oracle side start \
    rules when then otherwise estimate over for as within holding minimise seek least greatest metric rule50 each move \
    diagram and or not in if else min max sum count any all symmetries abs file rank edge corner distance taxi shift view \
    region between attacks moves room pen safe(3) moves_to fortress before after moved depth win check K R k P n white men \
    a1 c3 j10 z99 .. ( ) { } , : = == <= != + - * | & \" # 0.5 1e9 -( not( min(s\tin\tboard:";

fn shipped() -> Vec<Vec<u8>> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    let entries = ["concepts", "rules", "strategies"].into_iter().flat_map(|name| data.join(name).read_dir().unwrap());
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "lore"));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).filter(|text| text.len() <= LARGEST_SEED).collect()
}

/// Gives a file meaning in its ending, on a board so small that its goals can be evaluated too.
fn evaluate(tables: &Tablebase, document: &Document) -> mining::Result<()> {
    let name = document.ending.as_ref().map_or("KRvK".into(), Ending::to_string);
    let ending = Ending::parse(&Arc::new(Variant::new("4x4".parse()?)), &name)?;
    let scope = Scope::new(&ending)?.with(document)?;
    scope.concepts()?;
    let plan = Plan::from_document(document)?;
    plan.size(&scope);
    if ending.men().len() <= 3 {
        let context = Context::new(tables, scope, Scoring::default())?;
        for goal in plan.subgoals() {
            context.select(Colour::Black, &goal.condition)?;
            goal.measure.as_ref().map(|measure| context.measure(Colour::Black, measure)).transpose()?;
        }
    }
    Ok(())
}

fn read(tables: &Tablebase, bytes: &[u8]) -> Result<(), String> {
    let document = Document::parse("f", &String::from_utf8_lossy(bytes)).map_err(|error| error.to_string())?;
    let again = Document::parse("f", &document.print()).expect("a printed file is read");
    assert!(again == document, "a printed file says something else");
    // Even a shipped file may mean nothing on so small a board.
    let _ = evaluate(tables, &document).map_err(|error| error.to_string());
    Ok(())
}

#[test]
fn files_are_refused_or_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    Target {
        name: "lore",
        seeds: [inputs(&SEEDS), shipped()].concat(),
        findings: inputs(&["goal \"\r\" check", "goal \"\\\r\" check"]),
        words: WORDS,
        executions: 1500,
        read: &|bytes| read(&tables, bytes),
    }
    .fuzz();
}
