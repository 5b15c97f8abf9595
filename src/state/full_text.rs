//! SQLite's full-text tables, which copy their text into ordinary tables: whole into `NAME_content`, and word by
//! word into an index.

use super::tables::{Definition, IgnoreList, Layout};

/// A full-text table `t` keeps its index in tables named `t_SUFFIX`.
const INDEX_SUFFIXES: &[&str] = &["data", "idx", "docsize", "segdir", "segments", "stat"];
const MODULES: &[&str] = &["fts3", "fts4", "fts5"];

pub struct FullText {
    pub name: String,
    pub module: String,
    pub columns: Vec<String>,
    /// The table or view that holds its text, where it keeps none itself.
    content: Option<String>,
}

impl FullText {
    /// Reads `CREATE VIRTUAL TABLE name USING fts5(column, column UNINDEXED, option = value)`.
    pub fn of(definition: &Definition) -> Option<Self> {
        let sql = definition.sql();
        if !sql.starts_with("CREATE VIRTUAL TABLE") {
            return None;
        }
        let tokens = tokens(&sql);
        let opening = tokens.iter().position(|token| token == "(")?;
        let module = tokens[opening - 1].to_ascii_lowercase();
        if !MODULES.contains(&module.as_str()) {
            return None;
        }
        let (mut columns, mut content) = (Vec::new(), None);
        for argument in tokens
            .get(opening + 1..tokens.len() - 1)?
            .split(|token| token == ",")
        {
            match argument {
                [option, equals, value @ ..] if equals == "=" => {
                    if option.eq_ignore_ascii_case("content") {
                        content = value.first().cloned();
                    }
                }
                [column, ..] => columns.push(column.clone()),
                [] => {}
            }
        }
        Some(Self {
            name: definition.name(),
            module,
            columns,
            content,
        })
    }

    pub fn index_tables(&self) -> impl Iterator<Item = String> {
        INDEX_SUFFIXES
            .iter()
            .map(|suffix| format!("{}_{suffix}", self.name))
    }

    /// Whether a column is ignored, or takes its text from something that is.
    fn hides(&self, column: &str, ignore: &IgnoreList, layout: &Layout) -> bool {
        let is_ignored = |table: &str| ignore.has(table) || ignore.has_column(table, column);
        let content = self.content.as_deref().unwrap_or_default();
        let passes_on_ignored_text = |definition: &Definition| {
            let words = tokens(&definition.sql());
            let names = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
            let feeds_this = match definition.kind().as_str() {
                "trigger" => names(&self.name),
                "view" => definition.name().eq_ignore_ascii_case(content),
                _ => false,
            };
            // A source column that has no namesake here may have gone into any column.
            let may_be_source = |entry: &String| match entry.split_once('.') {
                None => names(entry),
                Some((table, source)) => {
                    let is_namesake = |name: &str| name.eq_ignore_ascii_case(source);
                    let has_namesake = self.columns.iter().any(|name| is_namesake(name));
                    names(table) && names(source) && (is_namesake(column) || !has_namesake)
                }
            };
            feeds_this && ignore.0.iter().any(may_be_source)
        };
        is_ignored(&self.name)
            || is_ignored(content)
            || layout.schema.iter().any(passes_on_ignored_text)
    }

    /// The `table.column` that holds a column's text.
    fn stored_text(&self, position: usize, layout: &Layout) -> Option<String> {
        let column = &self.columns[position];
        let own_table = format!("{}_content", self.name);
        let holder = self.content.as_ref().unwrap_or(&own_table);
        let table = layout
            .tables
            .iter()
            .find(|table| table.name.eq_ignore_ascii_case(holder))?;
        // FTS5 calls its second column `c1`, and the older modules `c1title`.
        let holds_text = |name: &&String| match (&self.content, self.module.as_str()) {
            (Some(_), _) => name.eq_ignore_ascii_case(column),
            (None, "fts5") => **name == format!("c{position}"),
            (None, _) => name
                .strip_suffix(column.as_str())
                .and_then(|start| start.strip_prefix('c'))
                .is_some_and(|number| number.parse::<usize>().is_ok()),
        };
        Some(format!(
            "{}.{}",
            table.name,
            table.columns.iter().find(holds_text)?
        ))
    }
}

/// The list, and the tables and columns into which full-text tables copy what it names. `layout` leaves nothing out.
pub fn with_copies(ignore: &IgnoreList, layout: &Layout) -> IgnoreList {
    let mut copies = Vec::new();
    let tables = layout.schema.iter().filter_map(FullText::of);
    for table in tables.filter(|table| !ignore.has(&table.name)) {
        let mut hidden = (0..table.columns.len()).collect::<Vec<_>>();
        hidden.retain(|position| table.hides(&table.columns[*position], ignore, layout));
        if hidden.is_empty() {
            continue;
        }
        copies.extend(
            hidden
                .iter()
                .filter_map(|position| table.stored_text(*position, layout)),
        );
        // An index mixes the words of all columns.
        let exists = |name: &String| layout.tables.iter().any(|table| table.name == *name);
        copies.extend(table.index_tables().filter(exists));
    }
    copies.retain(|name| !ignore.has(name));
    IgnoreList([ignore.0.clone(), copies].concat())
}

/// The words, the quoted names without their quotes, and the single marks of a statement. Comments are dropped.
fn tokens(sql: &str) -> Vec<String> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        let after =
            |start: &str, end: &str| rest[start.len()..].split_once(end).unwrap_or_default();
        let (token, next) = match first {
            '-' if rest.starts_with("--") => (None, after("--", "\n").1),
            '/' if rest.starts_with("/*") => (None, after("/*", "*/").1),
            '\'' | '"' | '`' | '[' => {
                let quote = &rest[..1];
                let (name, next) = after(quote, if first == '[' { "]" } else { quote });
                (Some(name), next)
            }
            _ => {
                let end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                let (word, next) = rest.split_at(end.max(first.len_utf8()));
                (Some(word), next)
            }
        };
        tokens.extend(token.map(str::to_owned));
        rest = next.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_is_split_past_quotes_and_comments() {
        assert_eq!(
            tokens("f([a b], -- it's\n\"é,\" /* x, */ t = '')"),
            ["f", "(", "a b", ",", "é,", "t", "=", "", ")"]
        );
    }
}
