//! A database's values, for people and for programs.

use rusqlite::types::ValueRef;
use serde_json::{Map, Number, Value, json};

use crate::text;

/// A person is shown this much of a blob, and its size.
const SHOWN_BLOB_BYTES: usize = 24;

/// For a table's cell, where text needs no quotes.
pub fn cell(value: ValueRef) -> String {
    match value {
        ValueRef::Null => "NULL".into(),
        ValueRef::Integer(integer) => integer.to_string(),
        ValueRef::Real(real) => format!("{real:?}"),
        ValueRef::Text(bytes) => {
            text::visible(&text::disarm(&String::from_utf8_lossy(bytes)).replace('\n', "\\n"))
        }
        ValueRef::Blob(bytes) if bytes.len() > SHOWN_BLOB_BYTES => format!(
            "x'{}…' ({} bytes)",
            text::hex(&bytes[..SHOWN_BLOB_BYTES]),
            bytes.len()
        ),
        ValueRef::Blob(bytes) => format!("x'{}'", text::hex(bytes)),
    }
}

/// As in SQL, so that the text `'1'` and the number `1` look different.
pub fn literal(value: ValueRef) -> String {
    match value {
        ValueRef::Text(_) => format!("'{}'", cell(value)),
        _ => cell(value),
    }
}

pub fn row_as_json(columns: &[String], values: &[ValueRef]) -> Map<String, Value> {
    let values = values.iter().copied().map(as_json);
    columns.iter().cloned().zip(values).collect()
}

/// JSON has no bytes and no infinity, so those become `{"hex": …}` and text.
fn as_json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) => {
            Number::from_f64(real).map_or_else(|| real.to_string().into(), Value::Number)
        }
        ValueRef::Text(bytes) if let Ok(text) = str::from_utf8(bytes) => text.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => json!({"hex": text::hex(bytes)}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_numbers_look_different() {
        let values = [
            ValueRef::Text(b"1"),
            ValueRef::Integer(1),
            ValueRef::Real(1.0),
            ValueRef::Blob(b"1"),
        ];
        assert_eq!(values.map(literal), ["'1'", "1", "1.0", "x'31'"]);
    }

    #[test]
    fn a_cell_is_one_line() {
        assert_eq!(cell(ValueRef::Text(b"a\nb")), r"a\nb");
    }

    #[test]
    fn what_json_lacks_is_spelled_out() {
        assert_eq!(as_json(ValueRef::Text(b"\xff")), json!({"hex": "ff"}));
        assert_eq!(as_json(ValueRef::Real(f64::INFINITY)), json!("inf"));
    }
}
