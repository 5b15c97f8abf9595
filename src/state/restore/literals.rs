//! Picks pieces out of a table's SQL. They only suggest placeholders, which SQLite then judges, so nothing here
//! has to parse SQL exactly.

/// The text between each pair of single quotes.
pub fn texts(sql: &str) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    let mut pieces = sql.split('\'');
    while let (Some(outside), Some(inside)) = (pieces.next(), pieces.next()) {
        match texts.last_mut() {
            // Two quotes in a row stand for one.
            Some(text) if outside.is_empty() => *text += &format!("'{inside}"),
            _ => texts.push(inside.to_owned()),
        }
    }
    texts
}

pub fn numbers(sql: &str) -> Vec<f64> {
    sql.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c))
        .filter(|word| word.contains(|c: char| c.is_ascii_digit()))
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// The SQL without its comments, whose apostrophes would be taken for quotes.
pub fn without_comments(sql: &str) -> String {
    let mut kept = String::new();
    let (mut rest, mut is_quoted) = (sql, false);
    while let Some(c) = rest.chars().next() {
        let comment = [("--", "\n"), ("/*", "*/")]
            .into_iter()
            .find(|(start, _)| !is_quoted && rest.starts_with(start));
        if let Some((_, end)) = comment {
            rest = rest.split_once(end).map_or("", |(_, after)| after);
            kept.push(' ');
        } else {
            is_quoted ^= c == '\'';
            kept.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    kept
}

/// A text that a `LIKE` or `GLOB` pattern matches, in two parts: any filler may go between them.
pub fn pattern_example(pattern: &str) -> (String, String) {
    let (before, after) = pattern.split_once(['%', '*']).unwrap_or((pattern, ""));
    (fill_wildcards(before), fill_wildcards(after))
}

/// A JSON object that has a value at a path such as `$.user.name`.
pub fn json_example(path: &str) -> Option<String> {
    let mut value = serde_json::json!(1);
    for key in path.strip_prefix("$.")?.rsplit('.') {
        value = serde_json::json!({ key: value });
    }
    Some(value.to_string())
}

fn fill_wildcards(pattern: &str) -> String {
    let mut example = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '%' | '*' => {}
            '?' => example.push('0'),
            '[' => {
                let class: String = chars.by_ref().take_while(|c| *c != ']').collect();
                example.extend(class.chars().next());
            }
            _ => example.push(c),
        }
    }
    example
}

/// Whether `name` stands in `text` as a whole word.
pub fn mentions(text: &str, name: &str) -> bool {
    find_word(text, name).is_some()
}

/// What is in the first parentheses after `name`, such as the condition of a named constraint.
pub fn parentheses_after<'a>(sql: &'a str, name: &str) -> Option<&'a str> {
    let (_, inside) = sql[find_word(sql, name)?..].split_once('(')?;
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some(&inside[..end])
}

fn find_word(text: &str, name: &str) -> Option<usize> {
    let (text, name) = (text.to_ascii_lowercase(), name.to_ascii_lowercase());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = text.match_indices(&name).map(|(start, _)| start);
    starts.find(|&start| {
        !text[..start].ends_with(is_word) && !text[start + name.len()..].starts_with(is_word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_keep_a_doubled_quote() {
        assert_eq!(texts("a IN ('it''s', '', 'b')"), ["it's", "", "b"]);
    }

    #[test]
    fn digits_in_a_name_are_no_number() {
        assert_eq!(numbers("sha256 BETWEEN -1 AND 0.5"), [-1.0, 0.5]);
    }

    #[test]
    fn a_comment_goes_and_a_quoted_dash_stays() {
        assert_eq!(without_comments("a -- it's\n'--'"), "a  '--'");
    }

    #[test]
    fn a_pattern_gives_text_that_it_matches() {
        assert_eq!(pattern_example("%@%.org"), (String::new(), "@.org".into()));
        assert_eq!(pattern_example("v[1-9]?*"), ("v10".into(), String::new()));
    }

    #[test]
    fn a_named_constraint_leads_to_its_condition() {
        let sql = "CONSTRAINT sized_too CHECK (b), CONSTRAINT sized CHECK (length(a) = 4), c";
        assert_eq!(parentheses_after(sql, "sized"), Some("length(a) = 4"));
    }
}
