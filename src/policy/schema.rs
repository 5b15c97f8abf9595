//! The JSON Schema of `.pith.toml`, from the tables that read it.

use serde_json::{Map, Value, json};

use super::{KEYS, Key, Shape};
use crate::rules::rule::{Rule, Takes};
use crate::rules::setting::{Level, When};
use crate::rules::{self, case};

pub fn document() -> Value {
    let settable = rules::all().filter(|rule| !rules::is_fixed(rule));
    let mut tables = Map::from_iter([(
        "rules".into(),
        object_of_only(settable.map(|rule| (rule.name(), rule_schema(rule)))),
    )]);
    for keys in KEYS.chunk_by(|a, b| a.table == b.table) {
        tables.insert(
            keys[0].table.into(),
            object_of_only(keys.iter().map(|key| (key.name, key_schema(key)))),
        );
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": ".pith.toml",
        "description": "A team's policy for git-pith.",
        "type": "object",
        "additionalProperties": false,
        "properties": tables,
    })
}

fn object_of_only(properties: impl Iterator<Item = (&'static str, Value)>) -> Value {
    let properties: Map<_, _> = properties
        .map(|(name, schema)| (name.to_owned(), schema))
        .collect();
    json!({"type": "object", "additionalProperties": false, "properties": properties})
}

fn texts() -> Value {
    json!({"type": "array", "items": {"type": "string"}})
}

fn key_schema(key: &Key) -> Value {
    let mut schema = match key.shape {
        Shape::Number(default) => json!({"type": "integer", "minimum": 0, "default": default}),
        Shape::Flag(default) => json!({"type": "boolean", "default": default}),
        Shape::Choice(names) => json!({"enum": names, "default": names[0]}),
        Shape::Text(None) => json!({"type": "string"}),
        Shape::Text(Some(default)) => json!({"type": "string", "default": default}),
        Shape::List(default) => {
            json!({"type": "array", "items": {"type": "string"}, "default": default})
        }
    };
    schema["description"] = key.about.into();
    schema
}

fn rule_schema(rule: &Rule) -> Value {
    let level = json!({"enum": Level::ALL.map(Level::name)});
    let value = match rule.takes {
        Takes::Nothing => None,
        Takes::Number(_) => Some(json!({"type": "integer", "minimum": 0})),
        Takes::Text(_) | Takes::Pattern => Some(json!({"type": "string"})),
        Takes::Names(_) => Some(texts()),
        Takes::Cases(_) => Some(
            json!({"anyOf": [{"enum": case::NAMES}, {"type": "array", "items": {"enum": case::NAMES}}]}),
        ),
    };
    let field = |name: &str| match name {
        "level" => level.clone(),
        "when" => json!({"enum": When::ALL.map(When::name)}),
        "delimiters" | "folders" => texts(),
        "by-type" => json!({"type": "object", "additionalProperties": texts()}),
        _ => value.clone().unwrap_or_default(),
    };
    let table = object_of_only(
        crate::policy::rule_values::keys(rule)
            .iter()
            .map(|name| (*name, field(name))),
    );
    let forms: Vec<Value> = [Some(level), value, Some(table)]
        .into_iter()
        .flatten()
        .collect();
    json!({"description": rule.about, "anyOf": forms})
}
