//! Weka's ARFF, which is CSV under a list of attributes.

use std::str::Chars;

/// The same table with a plain header, if a text is ARFF. Every row keeps its line.
pub(super) fn as_csv(text: &str) -> Option<Result<String, &'static str>> {
    let is_remark = |line: &str| line.is_empty() || line.starts_with('%');
    declared(text.lines().map(str::trim).find(|line| !is_remark(line))?, "@relation")?;

    let mut names = Vec::new();
    let mut csv = String::new();
    for line in text.lines().map(str::trim) {
        if let Some(attribute) = declared(line, "@attribute") {
            names.push(name(attribute));
        } else if declared(line, "@data").is_some() {
            csv += &names.join(",");
        } else if line.starts_with('{') {
            return Some(Err("this is sparse ARFF; save it with every value written out"));
        } else if !is_remark(line) && !line.starts_with('@') {
            let row = requoted(line);
            if row.ends_with('}') {
                return Some(Err("this ARFF gives its rows weights in braces; save it without them"));
            }
            csv += &row;
        }
        csv.push('\n');
    }
    Some(Ok(csv))
}

/// What follows a keyword, in any letter case, if a line starts with it.
fn declared<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

/// An attribute's name, as a cell of CSV.
fn name(attribute: &str) -> String {
    let mut characters = attribute.chars();
    match characters.next() {
        Some(quote @ ('\'' | '"')) => quotation(&mut characters, quote),
        _ => attribute.split([' ', '\t', '{']).next().unwrap_or_default().replace(',', " "),
    }
}

/// A row without its comment, and quoted as CSV is. ARFF mixes both kinds of quotes, and escapes with backslashes.
fn requoted(line: &str) -> String {
    let mut row = String::new();
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        let starts_cell = row.is_empty() || row.ends_with(',');
        match character {
            '\'' | '"' if starts_cell => row += &quotation(&mut characters, character),
            ' ' | '\t' if starts_cell => {}
            '%' if row.ends_with([' ', '\t', '"']) => break,
            _ => row.push(character),
        }
    }
    row
}

/// The rest of a quotation, as a cell of CSV on one line.
fn quotation(characters: &mut Chars, quote: char) -> String {
    let mut said = String::new();
    while let Some(character) = characters.next().filter(|&character| character != quote) {
        let escaped = if character == '\\' { characters.next() } else { None };
        said.push(if matches!(escaped, Some('n' | 'r' | 't')) { ' ' } else { escaped.unwrap_or(character) });
    }
    format!("\"{}\"", said.replace('"', "\"\""))
}
