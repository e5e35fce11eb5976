//! Reads one tag, such as `[White "Réti"]`.

/// The most bytes before a tag's value, and in a whole tag.
const LONGEST_NAME: usize = 255;
const LONGEST_TAG: usize = 1 << 16;

pub(super) struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
    /// The text after it.
    pub rest: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that some text starts with. Among moves it must have quotes, since brackets may hold other things there.
    pub fn read(text: &'a str, among_moves: bool) -> Option<Tag<'a>> {
        let inside = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
        if !inside.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            return None;
        }
        let end = inside[..inside.floor_char_boundary(LONGEST_NAME)].find(['"', '“', '[', ']', '\n'])?;
        let (name, rest) = inside.split_at(end);
        if let Some(quoted) = rest.strip_prefix(['"', '“']) {
            return Tag::quoted(name.trim_end(), quoted);
        }
        let rest = rest.strip_prefix(']').filter(|_| !among_moves)?;
        let (name, value) = name.split_once([' ', '\t']).unwrap_or((name, ""));
        Some(Tag { name, value: value.trim().trim_matches('\'').into(), rest })
    }

    /// Some programs do not escape quotes, so a value ends only at a quote that a bracket follows.
    fn quoted(name: &'a str, text: &'a str) -> Option<Tag<'a>> {
        let mut value = String::new();
        let mut characters = text.chars();
        while value.len() < LONGEST_TAG {
            let character = characters.next().filter(|&character| character != '\n')?;
            let after = characters.as_str();
            // A path may end in a backslash that escapes nothing.
            let is_last = after.strip_prefix("\"]").is_some_and(|rest| rest.is_empty() || rest.starts_with('\n'));
            if character == '\\' && after.starts_with(['"', '\\']) && !is_last {
                value.extend(characters.next());
            } else if let ('"' | '”', Some(rest)) = (character, after.trim_start_matches([' ', '\t']).strip_prefix(']'))
            {
                return Some(Tag { name, value, rest });
            } else {
                value.push(character);
            }
        }
        None
    }
}
