//! Weka's ARFF, which is CSV under a list of attributes.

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
            csv += line;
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

/// An attribute's name, with no character that would need quotes.
fn name(attribute: &str) -> String {
    let name = match attribute.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(['\'', '"']).next(),
        None => attribute.split([' ', '\t', '{']).next(),
    };
    name.unwrap_or_default().replace(',', " ")
}
