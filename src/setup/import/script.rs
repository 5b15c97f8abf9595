//! Reads a JavaScript or TypeScript config without running it. That is possible where all that it exports is one
//! object of plain values, as most are.

use regex_lite::Regex;
use serde_json::Value as Json;

/// A comment, a string, a name or a number, or any other single character.
const TOKEN: &str = r#"(?s)//[^\r\n]*|/\*.*?\*/|"[^"\\\n]*"|'[^'\\\n]*'|[\w$.]+|\S"#;
/// The one regex that we read, with its key. A `/` inside it is escaped or in a class.
const HEADER_PATTERN: &str = r"headerPattern\s*:\s*/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/\w*";

/// The exported object as YAML; `None` where only running the script could tell.
pub fn as_yaml(source: &str) -> Option<String> {
    let pattern = Regex::new(&format!("{HEADER_PATTERN}|{TOKEN}")).ok()?;
    let tokens: Vec<&str> = pattern
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
        .collect();
    let start = 1 + tokens
        .windows(2)
        .position(|pair| matches!(pair, ["=" | "default", "{"]))?;
    let end = 1 + tokens.iter().rposition(|token| *token == "}")?;
    // A call or an assignment outside the object could change it.
    let outside = [&tokens[..start], tokens.get(end..)?].concat();
    let changes_object = |token: &&str| {
        *token == "("
            || (token.contains('.')
                && *token != "module.exports"
                && !token.starts_with(['"', '\'']))
    };
    if outside.iter().any(changes_object) {
        return None;
    }
    let object = tokens.get(start..end)?;
    let mut yaml = String::new();
    for (index, token) in object.iter().enumerate() {
        let is_key = object.get(index + 1) == Some(&":");
        match regex_source(token) {
            Some(source) => yaml += &format!("headerPattern : {}", Json::from(source)),
            None => yaml += plain_value(token, is_key)?,
        }
        yaml += " ";
    }
    Some(yaml)
}

/// What stands between the slashes, if the token is a `HEADER_PATTERN`.
fn regex_source(token: &str) -> Option<&str> {
    let (_, literal) = token.strip_prefix("headerPattern")?.split_once('/')?;
    Some(literal.rsplit_once('/')?.0)
}

fn plain_value(token: &str, is_key: bool) -> Option<&str> {
    let is_string = token.len() > 1 && token.starts_with(['"', '\'']);
    match token {
        "RuleConfigSeverity.Disabled" => Some("0"),
        "RuleConfigSeverity.Warning" => Some("1"),
        "RuleConfigSeverity.Error" => Some("2"),
        "{" | "}" | "[" | "]" | ":" | "," | "true" | "false" | "Infinity" => Some(token),
        _ if is_key || is_string || token.parse::<u32>().is_ok() => Some(token),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_of_plain_values_is_read() {
        let yaml = "{ rules : { 'a' : [ 2 , \"//\" , ] } } ";
        for source in [
            "module.exports = { rules: { 'a': [2, \"//\",] } }; // done",
            "/* x */ export default { rules: { 'a': [2, \"//\",] } }",
            "import { RuleConfigSeverity } from '@commitlint/types';\n\
             const config: UserConfig = { rules: { 'a': [RuleConfigSeverity.Error, \"//\",] } };\n\
             export default config;",
        ] {
            assert_eq!(as_yaml(source).as_deref(), Some(yaml), "{source}");
        }
    }

    #[test]
    fn a_header_pattern_becomes_text() {
        assert_eq!(
            as_yaml(r"export default { headerPattern: /^(\w+)[/]\/$/u, a: 1 }").unwrap(),
            r#"{ headerPattern : "^(\\w+)[/]\\/$" , a : 1 } "#
        );
    }

    #[test]
    fn anything_computed_is_not_read() {
        for source in [
            "export default { rules: { 'type-enum': [2, 'always', types] } }",
            "export default { ignores: [(message) => true] }",
            "export default { ...base }",
            "const config = { rules: {} }; config.rules = other; export default config",
            "module.exports = require('./other')",
        ] {
            assert_eq!(as_yaml(source), None, "{source}");
        }
    }
}
