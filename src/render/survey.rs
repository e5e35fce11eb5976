//! A survey as words, as CSV and as a plot.

use super::{
    plot,
    words::{self, columns, grouped, percent},
};
use crate::{
    Result,
    analysis::survey::{Case, FILES, Finding, GENERALLY_WON, Surveyed},
    solver::Scoring,
};

/// A line for each case, and where the files are.
pub fn text(survey: &Surveyed) -> String {
    let mut rows = vec![words::row("board", ["men", "won", "longest win", "zugzwangs", "generally won"])];
    let mut failures = String::new();
    for case in &survey.cases {
        match case {
            Case::Found(finding) => rows.push(vec![
                finding.board.clone(),
                men(finding, &survey.ending).into(),
                percent(finding.won, finding.legal),
                grouped(finding.longest_win),
                grouped(finding.mutual_zugzwangs),
                if finding.generally_won { "yes" } else { "no" }.into(),
            ]),
            Case::Failed { board, error, .. } => failures += &format!("{board}: error: {error}\n"),
        }
    }
    format!(
        "{}{failures}\nWhite to move; depths in moves, by {}. Generally won means that he wins at least {}% of the legal \
         positions.\nWritten to {}: {}",
        columns(&rows, 2..5),
        survey.scoring.metric,
        100.0 * GENERALLY_WON,
        survey.folder.display(),
        FILES.join(", "),
    )
}

/// What tells a case from the others on its board.
fn men<'a>(finding: &'a Finding, ending: &'a str) -> &'a str {
    if finding.men.is_empty() { ending } else { &finding.men }
}

/// A row for each finding.
pub fn csv(ending: &str, scoring: Scoring, findings: &[&Finding]) -> String {
    let mut text = String::from(
        "ending,board,men,metric,rule50,legal,won,share_won,generally_won,longest_win,mutual_zugzwangs,full_point_zugzwangs\n",
    );
    for finding in findings {
        let cells = [
            ending.to_owned(),
            finding.board.clone(),
            format!("\"{}\"", finding.men),
            scoring.metric.to_string(),
            scoring.rule50.to_string(),
            finding.legal.to_string(),
            finding.won.to_string(),
            format!("{:.6}", finding.share_won),
            finding.generally_won.to_string(),
            finding.longest_win.to_string(),
            finding.mutual_zugzwangs.to_string(),
            finding.full_point_zugzwangs.to_string(),
        ];
        text += &cells.join(",");
        text += "\n";
    }
    text
}

/// Where a finding goes in a plot.
struct Point<'a> {
    finding: &'a Finding,
    /// Its place along the axis.
    label: usize,
    /// The line that it lies on.
    line: usize,
}

/// A line for each man across the boards; or with one board, one line across the men.
pub fn svg(ending: &str, scoring: Scoring, findings: &[&Finding]) -> Result<String> {
    let one_board = findings.len() > 1 && findings.iter().all(|finding| finding.board == findings[0].board);
    let mut labels = Vec::new();
    let mut names = Vec::new();
    let mut points = Vec::new();
    for &finding in findings {
        let men = men(finding, ending);
        let label = if one_board { men } else { &finding.board };
        let name = if one_board { &finding.board } else { men };
        points.push(Point { finding, label: place_among(&mut labels, label), line: place_among(&mut names, name) });
    }
    let panel = |title, height: fn(&Finding) -> f64| {
        let mut heights = vec![vec![None; labels.len()]; names.len()];
        for point in &points {
            heights[point.line][point.label] = Some(height(point.finding));
        }
        let lines = names.iter().cloned().zip(heights).map(|(name, heights)| plot::Line { name, heights });
        plot::Panel { title, lines: lines.collect() }
    };
    let panels = [
        panel("% won", |finding| 100.0 * finding.share_won),
        panel("longest win", |finding| finding.longest_win.into()),
        panel("mutual zugzwangs", |finding| finding.mutual_zugzwangs as f64),
    ];
    plot::panels(&format!("{ending}, White to move; depths in moves, by {}", scoring.metric), &labels, &panels)
}

/// A key's place in a list, which it joins if it is new.
fn place_among(keys: &mut Vec<String>, key: &str) -> usize {
    if let Some(place) = keys.iter().position(|known| known == key) {
        return place;
    }
    keys.push(key.into());
    keys.len() - 1
}
