//! Feeds a parser with mutants, and gathers those that it fails on.
//!
//! There is no measure of coverage. In its place, a mutant is bred from if it draws an answer of a new kind.

use std::{
    collections::{BTreeMap, HashSet},
    fs::File,
    io::{Seek, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    time::{Duration, Instant},
};

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::mutation::Mutator;

/// In a timed run, an input that takes longer is a finding.
const SLOW: Duration = Duration::from_secs(5);
/// The most mutants that are bred from, and the largest.
const MOST_PARENTS: usize = 2000;
const LARGEST_PARENT: usize = 4096;

/// A parser's test.
pub struct Target<'a> {
    pub name: &'a str,
    /// Inputs that are read without fault.
    pub seeds: Vec<Vec<u8>>,
    /// Inputs that once failed.
    pub findings: Vec<Vec<u8>>,
    /// The pieces of its grammar, separated by spaces.
    pub words: &'a str,
    /// How many mutants it gets in a run that is not timed.
    pub executions: u64,
    /// Reads an input, and panics if the result is wrong. An error is a proper refusal.
    pub read: &'a dyn Fn(&[u8]) -> Result<(), String>,
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a whole number"))
}

/// The first letters of a message, without the parts that quote the input.
fn kind_of(message: &str) -> String {
    let mut parts = message.lines().next().unwrap_or("").split('`');
    let unquoted = [parts.next(), parts.next_back()].into_iter().flatten().flat_map(str::chars);
    unquoted.filter(char::is_ascii_lowercase).take(50).collect()
}

/// What became of one input.
enum Answer {
    Read,
    Refused(String),
    Failed(String),
}

impl Target<'_> {
    pub fn fuzz(&self) {
        for seed in &self.seeds {
            assert_eq!((self.read)(seed), Ok(()), "{}", seed.escape_ascii());
        }
        for finding in &self.findings {
            assert!(!matches!(self.answer(finding), Answer::Failed(_)), "{}", finding.escape_ascii());
        }
        let failures = self.breed(setting("ENDLORE_FUZZ_SECONDS").map(Duration::from_secs));
        let shown: Vec<String> = failures.into_iter().map(|(kind, input)| self.described(&kind, input)).collect();
        assert!(shown.is_empty(), "{}", shown.join("\n"));
    }

    /// The shortest input found for each kind of failure.
    fn breed(&self, time: Option<Duration>) -> BTreeMap<String, Vec<u8>> {
        let mut random = ChaCha8Rng::seed_from_u64(setting("ENDLORE_FUZZ_SEED").unwrap_or(0));
        let mutator = Mutator::new(&self.seeds, self.words);
        let mut latest = self.file_for_latest();
        let mut parents = self.seeds.clone();
        let mut kinds = HashSet::new();
        let mut failures: BTreeMap<String, Vec<u8>> = BTreeMap::new();
        let mut executions = 0;
        let mut read = 0;
        let start = Instant::now();
        while time.map_or(executions < self.executions, |time| start.elapsed() < time) {
            let family = if random.random_bool(0.3) { &self.seeds } else { &parents };
            let input = mutator.mutant(family.choose(&mut random).unwrap(), &mut random);
            keep(&mut latest, &input);
            let began = Instant::now();
            let mut answer = self.answer(&input);
            if time.is_some() && began.elapsed() > SLOW {
                answer = Answer::Failed("slow".into());
            }
            executions += 1;
            read += u64::from(matches!(answer, Answer::Read));
            let is_parent = match answer {
                Answer::Read => random.random_bool(0.2),
                Answer::Refused(message) => kinds.insert(kind_of(&message)),
                Answer::Failed(message) => {
                    let kind = kind_of(&message);
                    if failures.get(&kind).is_none_or(|known| input.len() < known.len()) {
                        failures.insert(kind, input);
                    }
                    continue;
                }
            };
            if is_parent && input.len() <= LARGEST_PARENT {
                if parents.len() == MOST_PARENTS {
                    parents.swap_remove(random.random_range(0..MOST_PARENTS));
                }
                parents.push(input);
            }
        }
        println!("{}: {executions} executions, {read} read, {} kinds of refusal", self.name, kinds.len());
        failures
    }

    /// A failure's kind, and its input less all that it does not need.
    fn described(&self, kind: &str, mut input: Vec<u8>) -> String {
        let fails = |input: &[u8]| matches!(self.answer(input), Answer::Failed(message) if kind_of(&message) == kind);
        let mut length = if fails(&input) { input.len() / 2 } else { 0 };
        while length > 0 {
            for start in (0..input.len()).step_by(length).rev() {
                let shorter = [&input[..start], &input[input.len().min(start + length)..]].concat();
                if fails(&shorter) {
                    input = shorter;
                }
            }
            length /= 2;
        }
        format!("{kind}: {}", input.escape_ascii())
    }

    fn answer(&self, input: &[u8]) -> Answer {
        match catch_unwind(AssertUnwindSafe(|| (self.read)(input))) {
            Ok(Ok(())) => Answer::Read,
            Ok(Err(message)) => Answer::Refused(message),
            Err(panic) => {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                Answer::Failed(formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic").into())
            }
        }
    }

    fn file_for_latest(&self) -> File {
        File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{}", self.name))).unwrap()
    }
}

/// Makes an input a file's contents. Emptying the file first would wait for the disk.
pub fn keep(file: &mut File, input: &[u8]) {
    file.rewind().unwrap();
    file.write_all(input).unwrap();
    file.set_len(input.len() as u64).unwrap();
}

/// Some texts as inputs.
pub fn inputs(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}
