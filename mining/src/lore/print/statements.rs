//! Prints statements and whole files.

use endlore_solver::Colour;

use super::pieces::{heading_of_version, label, quoted, subject};
use crate::lore::{Clause, Definition, Document, Estimate, Formula, Goal, RuleList, Wish};

/// A whole file, with the fewest brackets.
pub(in crate::lore) fn document(document: &Document) -> String {
    let mut printer =
        Printer { text: heading_of_version(document.version, document.ending.as_ref()), spell: Formula::print };
    printer.settings(document);
    printer.definitions_and_rules(document);
    for estimate in &document.estimates {
        printer.estimate(estimate);
    }
    for clause in &document.clauses {
        printer.clause(clause, &document.goals);
    }
    if !document.clauses.contains(&Clause::Goals) {
        printer.goals("goal", &document.goals);
    }
    printer.text
}

/// One `goal` statement, with its formulas as they were written.
pub(in crate::lore) fn goal(goal: &Goal) -> String {
    let mut printer = Printer { text: String::new(), spell: Formula::to_string };
    printer.goals("goal", std::slice::from_ref(goal));
    printer.text
}

struct Printer {
    text: String,
    /// Gives a formula's text.
    spell: fn(&Formula) -> String,
}

impl Printer {
    fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// A line with a formula after some words, if there is a formula.
    fn line_with(&mut self, words: &str, formula: Option<&Formula>) {
        if let Some(formula) = formula {
            self.line(&format!("{words} {}", (self.spell)(formula)));
        }
    }

    fn settings(&mut self, document: &Document) {
        if !document.symmetric {
            self.line("symmetry none");
        }
        if document.side != Colour::White {
            self.side(document.side);
        }
        if let Some(metric) = document.metric {
            self.line(&format!("metric {metric}"));
        }
        if document.rule50 {
            self.line("rule50");
        }
        if document.each_move {
            self.line("each move");
        }
        self.line_with("start", document.start.as_ref());
        if let Some(horizon) = document.horizon {
            self.line(&format!("horizon {horizon}"));
        }
    }

    fn side(&mut self, side: Colour) {
        self.line(&format!("side {}", side.name()));
    }

    /// A named list of rules is a definition too, so the two kinds are merged to keep the order of each.
    fn definitions_and_rules(&mut self, document: &Document) {
        let mut lists = document.rule_lists.iter().enumerate();
        for definition in &document.definitions {
            let Some(named) = definition.rule_list else {
                self.definition(definition);
                continue;
            };
            for (place, list) in lists.by_ref() {
                if place < named {
                    self.rules(list, None);
                    continue;
                }
                self.rules(list, Some(&definition.name));
                if list.otherwise.is_none() {
                    // The list would take in the next definition, unless some other statement ended it.
                    self.side(document.side);
                }
                break;
            }
        }
        for (_, list) in lists {
            self.rules(list, None);
        }
    }

    fn definition(&mut self, definition: &Definition) {
        let keyword = if definition.is_feature { "feature" } else { "define" };
        let mut head = format!("{keyword} {}", definition.name);
        if !definition.parameters.is_empty() {
            head += &format!("({})", definition.parameters.join(", "));
        }
        let head = labelled(&head, definition.meaning.as_deref());
        self.line_with(&format!("{head} ="), Some(&definition.body));
    }

    fn rules(&mut self, list: &RuleList, name: Option<&str>) {
        let subject = subject(&list.target, list.turn);
        match name {
            Some(name) => self.line(&format!("rules {subject} as {name}")),
            None => self.line(&format!("rules {subject}")),
        }
        for (condition, verdict) in &list.rules {
            self.line(&format!("    when {} then {}", (self.spell)(condition), label(verdict)));
        }
        if let Some(verdict) = &list.otherwise {
            self.line(&format!("    otherwise {}", label(verdict)));
        }
    }

    fn estimate(&mut self, estimate: &Estimate) {
        let subject = subject(&estimate.target, estimate.turn);
        self.line(&format!("estimate {subject} = {} over {}", (self.spell)(&estimate.sum), estimate.divisor));
    }

    fn clause(&mut self, clause: &Clause, goals: &[Goal]) {
        match clause {
            Clause::Prefer(wish, within) => self.preference(wish, *within),
            Clause::Goals => self.goals("goal", goals),
            Clause::Stages(stages) => self.goals("stage", stages),
            Clause::Advice { when, goal, within } => self.advice(when.as_ref(), goal, *within),
            Clause::Avoid(goal) => self.goals("avoid", std::slice::from_ref(goal)),
            Clause::Search { plies, evaluation } => {
                self.line(&format!("search {plies}"));
                self.line_with("    evaluate", evaluation.as_ref());
            }
            Clause::Oracle { metric, skill, seed } => self.line(&format!("oracle {metric} skill {skill} seed {seed}")),
        }
    }

    fn preference(&mut self, wish: &Wish, within: Option<u32>) {
        let wish = match wish {
            // This is what a strategy prefers when it says nothing.
            Wish::Any => return,
            Wish::Mate => "mate",
            Wish::Capture => "capture",
            Wish::Promotion => "promotion",
            Wish::Ending(name) => name.text(),
        };
        match within {
            Some(moves) => self.line(&format!("prefer {wish} within {moves}")),
            None => self.line(&format!("prefer {wish}")),
        }
    }

    fn goals(&mut self, keyword: &str, goals: &[Goal]) {
        for goal in goals {
            self.line_with(&labelled(keyword, goal.label.as_deref()), Some(&goal.condition));
            self.measure_and_holding(goal);
        }
    }

    fn advice(&mut self, when: Option<&Formula>, goal: &Goal, within: Option<u32>) {
        self.line(&labelled("advice", goal.label.as_deref()));
        self.line_with("    when", when);
        let condition = (self.spell)(&goal.condition);
        match within {
            Some(moves) => self.line(&format!("    force {condition} within {moves}")),
            None => self.line(&format!("    play {condition}")),
        }
        self.measure_and_holding(goal);
    }

    fn measure_and_holding(&mut self, goal: &Goal) {
        let is_order = goal.measure.as_ref().is_some_and(|measure| measure.as_priorities().is_some());
        self.line_with(if is_order { "    seek" } else { "    minimise" }, goal.measure.as_ref());
        self.line_with("    holding", goal.holding.as_ref());
    }
}

/// Some words, and then a quotation if there is one.
fn labelled(words: &str, quotation: Option<&str>) -> String {
    match quotation {
        Some(quotation) => format!("{words} {}", quoted(quotation)),
        None => words.to_owned(),
    }
}
