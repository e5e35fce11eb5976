//! Options written out again, so that a file can say which command made it.

/// An option as it would be typed into a shell, after a space. One with no value gives nothing.
///
/// ```
/// use endlore::commands::options::typed;
///
/// assert_eq!(typed("where", Some("depth > 3")), " --where 'depth > 3'");
/// assert_eq!(typed("seed", None::<u64>), "");
/// ```
pub fn typed(name: &str, value: Option<impl ToString>) -> String {
    let Some(value) = value else { return String::new() };
    format!(" --{name} {}", quoted(value.to_string())).trim_end().into()
}

/// A text as one word of a shell.
pub(crate) fn quoted(text: String) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''").replace(['\n', '\r'], " "))
}
