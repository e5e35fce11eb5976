//! Puts a list in the terms that a player knows best, where that costs nothing.

use super::draft::{Draft, Judge, Rule};
use crate::rules::rows::Rows;

/// A column is first tried on so many of the rows that a rule must keep.
const GLANCE: usize = 256;

/// What one rule of a list is there for.
struct Duty {
    /// The rows that only it gets right.
    kept: Vec<usize>,
    /// The rows that it would spoil if it admitted them.
    spoiled: Rows,
}

impl Judge<'_> {
    /// Replaces each test, if it can, by one on a more familiar feature that adds no error and no length.
    pub fn more_familiar(&self, mut draft: Draft) -> Draft {
        let origins = &self.training.sizes.origins;
        let mut by_origin = Vec::from_iter(0..origins.len());
        by_origin.sort_by_key(|&column| origins[column]);
        for place in 0..draft.rules.len() {
            for column in Vec::from_iter(draft.rules[place].tests.columns()) {
                let duty = self.duty(&draft, place);
                let rule = &draft.rules[place];
                let wider = self.rule(rule.tests.without(column), rule.class);
                let intruders = wider.rows.and(&duty.spoiled);
                let plainer = by_origin.iter().take_while(|&&other| origins[other] < origins[column]);
                let stand_ins = plainer.filter_map(|&other| self.shutting_out(&wider, other, &duty.kept, &intruders));
                let with = |rule: Rule| {
                    let mut changed = draft.clone();
                    changed.rules[place] = rule;
                    changed
                };
                let is_no_worse = |changed: &Draft| {
                    self.score(changed) <= self.score(&draft)
                        && self.aim.limit.is_none_or(|limit| self.size(changed) <= limit)
                };
                if let Some(changed) = stand_ins.map(with).find(is_no_worse) {
                    draft = changed;
                }
            }
        }
        draft
    }

    fn duty(&self, draft: &Draft, place: usize) -> Duty {
        let rule = &draft.rules[place];
        let reaching = self.reaching(draft, place);
        let later = Draft { rules: draft.rules[place + 1..].to_vec(), otherwise: draft.otherwise };
        let wrong_later = self.wrong(&later);
        let of_class = &self.classes[rule.class];
        Duty {
            kept: reaching.and(&rule.rows).and(of_class).and(&wrong_later).members().collect(),
            spoiled: reaching.without(of_class).without(&wrong_later),
        }
    }

    /// A rule with one more bound, on some column, that keeps some rows and shuts all the intruders out.
    fn shutting_out(&self, rule: &Rule, column: usize, kept: &[usize], intruders: &Rows) -> Option<Rule> {
        let columns = self.training.columns;
        let bins = &columns[column].bins;
        let bound = |kept: &[usize], above: bool| {
            let kept = kept.iter().map(|&row| bins[row]);
            let threshold = if above { kept.min()?.checked_sub(1)? } else { kept.max()? };
            intruders.members().all(|row| (bins[row] > threshold) != above).then_some(threshold)
        };
        [true, false].into_iter().find_map(|above| {
            bound(&kept[..kept.len().min(GLANCE)], above)?;
            let threshold = bound(kept, above).filter(|&threshold| threshold < columns[column].last_bin())?;
            Some(self.rule(rule.tests.and(columns, column, threshold, above), rule.class))
        })
    }
}
