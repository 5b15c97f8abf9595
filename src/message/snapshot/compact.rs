//! Rewrites JSON in its compact form while it is parsed. No tree is built, so a large state takes little memory.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// With `arbitrary_precision`, serde_json hands over a number that is no 64-bit integer as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// A JSON document without white space, as `JSON.stringify` writes it.
#[derive(Default)]
pub struct Compact {
    /// A top-level `hash` is not part of this text.
    pub text: String,
    /// The compact value of the top-level `hash`.
    pub hash: Option<String>,
}

pub fn parse(json: &str) -> serde_json::Result<Compact> {
    let mut compact = Compact::default();
    let writer = ValueWriter {
        out: &mut compact.text,
        hash: Some(&mut compact.hash),
    };
    writer.write_document(json)?;
    Ok(compact)
}

/// The compact form of a whole document, with its `hash`.
pub fn whole(json: &str) -> serde_json::Result<Box<RawValue>> {
    let mut text = String::new();
    ValueWriter::nested(&mut text).write_document(json)?;
    RawValue::from_string(text)
}

/// Appends one value to `out`.
struct ValueWriter<'a> {
    out: &'a mut String,
    /// Where a `hash` member goes. Only the outermost value has such a place.
    hash: Option<&'a mut Option<String>>,
}

impl<'a> ValueWriter<'a> {
    fn nested(out: &'a mut String) -> Self {
        Self { out, hash: None }
    }

    fn write_document(self, json: &str) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_str(json.trim_start_matches('\u{feff}'));
        self.deserialize(&mut parser)?;
        parser.end()
    }

    fn write<E: Error>(self, literal: impl fmt::Display) -> Result<(), E> {
        write!(self.out, "{literal}").map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for ValueWriter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueWriter<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.write("null")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.write(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.write(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.write(value)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.write(serde_json::to_string(value).map_err(E::custom)?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.out.push('[');
        while let Some(()) = items.next_element_seed(ValueWriter::nested(self.out))? {
            self.out.push(',');
        }
        close(self.out, ']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut next_key = map.next_key::<String>()?;
        if next_key.as_deref() == Some(NUMBER_KEY) {
            return self.write(javascript_number(&map.next_value::<String>()?));
        }
        self.out.push('{');
        let mut members = Vec::new();
        while let Some(key) = next_key {
            match &mut self.hash {
                Some(hash) if key == "hash" => {
                    map.next_value_seed(ValueWriter::nested(hash.insert(String::new())))?;
                }
                _ => members.push(write_member(self.out, &key, &mut map)?),
            }
            next_key = map.next_key()?;
        }
        merge_repeated_keys(self.out, members);
        close(self.out, '}');
        Ok(())
    }
}

/// Where `"key":value,` stands in the output.
struct Member {
    whole: Range<usize>,
    key_end: usize,
}

fn write_member<'de, A: MapAccess<'de>>(
    out: &mut String,
    key: &str,
    map: &mut A,
) -> Result<Member, A::Error> {
    let start = out.len();
    ValueWriter::nested(out).visit_str::<A::Error>(key)?;
    let key_end = out.len();
    out.push(':');
    map.next_value_seed(ValueWriter::nested(out))?;
    out.push(',');
    Ok(Member {
        whole: start..out.len(),
        key_end,
    })
}

/// As in JavaScript, a repeated key keeps its first place and takes its last value.
fn merge_repeated_keys(out: &mut String, mut members: Vec<Member>) {
    let key = |member: &Member| &out[member.whole.start..member.key_end];
    members.sort_unstable_by_key(|member| (key(member), member.whole.start));
    let groups = members.chunk_by(|a, b| key(a) == key(b));
    if groups.clone().all(|group| group.len() == 1) {
        return;
    }
    let mut groups: Vec<&[Member]> = groups.collect();
    groups.sort_unstable_by_key(|group| group[0].whole.start);
    let merged: String = groups
        .iter()
        .map(|group| &out[group[group.len() - 1].whole.clone()])
        .collect();
    out.replace_range(groups[0][0].whole.start.., &merged);
}

/// Every item was written with a comma after it, which the last one must lose.
fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

/// `devs` writes `1.0` as `1` and `1e3` as `1000`. Whole numbers keep every digit.
fn javascript_number(literal: &str) -> String {
    let digits = literal.strip_prefix('-').unwrap_or(literal);
    if digits.starts_with(|c| matches!(c, '1'..='9')) && digits.bytes().all(|b| b.is_ascii_digit())
    {
        return literal.to_owned();
    }
    let float: f64 = literal.parse().unwrap_or(f64::NAN);
    // JavaScript writes an exponent outside these bounds.
    match float.abs() {
        0.0 => "0".to_owned(),
        1e-6..1e21 => float.to_string(),
        1e21..f64::INFINITY => format!("{float:e}").replace('e', "e+"),
        ..1e-6 => format!("{float:e}"),
        _ => "null".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compact(json: &str) -> String {
        parse(json).unwrap().text
    }

    #[test]
    fn numbers_are_written_as_javascript_writes_them() {
        assert_eq!(
            compact("[1.0, 1.50, 1e3, -0.0, -0, 1e21, 1e-7, 0.000001, 1e999, -7]"),
            "[1,1.5,1000,0,0,1e+21,1e-7,0.000001,null,-7]"
        );
    }

    #[test]
    fn a_whole_number_keeps_every_digit() {
        assert_eq!(
            compact("-12345678901234567890123"),
            "-12345678901234567890123"
        );
    }

    #[test]
    fn a_repeated_key_keeps_its_first_place_and_its_last_value() {
        assert_eq!(
            compact(r#"{"b": 1, "a": {"x": [], "\u0078": {}}, "b": ","}"#),
            r#"{"b":",","a":{"x":{}}}"#
        );
    }

    #[test]
    fn only_the_outermost_hash_is_set_apart() {
        let parsed = parse(r#"{"hash": "x", "a": {"hash": null}}"#).unwrap();
        assert_eq!(parsed.text, r#"{"a":{"hash":null}}"#);
        assert_eq!(parsed.hash.as_deref(), Some(r#""x""#));
    }
}
