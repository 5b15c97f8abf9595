//! Adds a key to a table of a TOML file.

use toml::de::DeTable;

use super::{appended, inserted, with_lines_after};

pub fn has(text: &str, table: &str, key: &str) -> bool {
    let document = text.parse::<toml::Table>().unwrap_or_default();
    document
        .get(table)
        .is_some_and(|table| table.get(key).is_some())
}

/// `value` is in TOML, and `comment` goes on the line above.
pub fn with_key(text: &str, table: &str, key: &str, value: &str, comment: &str) -> Option<String> {
    let lines = format!("# {comment}\n{key} = {value}\n");
    let under_header = end_of_table(text, table).map(|end| with_lines_after(text, end, &lines));
    let in_new_table = appended(text, &format!("[{table}]\n{lines}"));
    // A table that is written with dotted keys cannot get a header as well.
    let dotted = format!("# {comment}\n{table}.{key} = {value}\n{text}");
    under_header
        .into_iter()
        .chain([in_new_table, dotted])
        .find(|edited| has(edited, table, key))
}

/// The text with a key that is in no table set to `value`. A new key goes under the comments that open the file.
pub fn with_top_level(text: &str, key: &str, value: &toml::Value) -> Option<String> {
    let document = DeTable::parse(text).ok()?;
    if let Some(old) = document.get_ref().get(key) {
        let span = old.span();
        return Some(format!(
            "{}{value}{}",
            &text[..span.start],
            &text[span.end..]
        ));
    }
    let comments = text
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('#') && line.ends_with('\n'));
    let start = comments.map(str::len).sum();
    Some(inserted(text, start, &format!("{key} = {value}\n")))
}

/// Where the last value under the header `[table]` ends.
fn end_of_table(text: &str, table: &str) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let (name, content) = document
        .get_ref()
        .iter()
        .find(|(name, _)| name.get_ref() == table)?;
    let values = content
        .get_ref()
        .as_table()?
        .values()
        .map(|value| value.span());
    // A table with a header of its own, such as `[rules.scope-enum]`, has that header for its span.
    let is_header = |start: usize| text[..start].trim_end_matches([' ', '\t']).ends_with('\n');
    let ends = values
        .filter(|span| !is_header(span.start))
        .map(|span| span.end);
    ends.chain([name.span().end]).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str) -> Option<String> {
        with_key(text, "a", "new", "1", "why")
    }

    #[test]
    fn a_key_goes_after_the_last_one_of_its_table() {
        assert_eq!(
            added("[a]\nx = [\n  1,\n] # mine\n\n[a.y]\nz = 1\n").unwrap(),
            "[a]\nx = [\n  1,\n] # mine\n# why\nnew = 1\n\n[a.y]\nz = 1\n"
        );
    }

    #[test]
    fn a_missing_table_goes_at_the_end() {
        assert_eq!(added("[b]").unwrap(), "[b]\n\n[a]\n# why\nnew = 1\n");
    }

    #[test]
    fn dotted_keys_get_another() {
        assert_eq!(added("a.x = 1\n").unwrap(), "# why\na.new = 1\na.x = 1\n");
    }

    #[test]
    fn an_inline_table_is_left_alone() {
        assert_eq!(added("a = { x = 1 }\n"), None);
    }
}
