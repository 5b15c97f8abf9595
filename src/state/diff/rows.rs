//! Two database states, compared table by table and row by row.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rusqlite::types::ValueRef;

use crate::state::digest::{self, RowHash, RowSet};
use crate::state::row::OwnedRow;
use crate::state::tables::{Definition, RowVisitor, Table, Tables};

/// Changes to the schema are shown as rows of this table.
const SCHEMA_TABLE: &str = "sqlite_master";

/// A row that was added, removed or changed. Both sides have the table's `columns`.
pub struct RowChange<'a> {
    pub table: &'a Table,
    pub old: Option<&'a [ValueRef<'a>]>,
    pub new: Option<&'a [ValueRef<'a>]>,
}

type Visitor<'a> = dyn FnMut(RowChange) -> Result<()> + 'a;
/// Visits the rows on one side of a comparison.
type Rows<'a> = dyn Fn(&mut RowVisitor) -> Result<()> + 'a;

pub fn each_change(old: &dyn Tables, new: &dyn Tables, visit: &mut Visitor) -> Result<()> {
    let schema = Table {
        name: SCHEMA_TABLE.into(),
        columns: Definition::HASHED_COLUMNS.map(str::to_owned).into(),
        key: vec!["type".into(), "name".into()],
    };
    compare(
        &schema,
        &|visit| each_definition(old, visit),
        &|visit| each_definition(new, visit),
        visit,
    )?;
    let tables = old.layout().tables.iter().chain(&new.layout().tables);
    for name in tables.map(|table| &table.name).collect::<BTreeSet<_>>() {
        let (old, new) = (Side::of(old, name), Side::of(new, name));
        if old.fingerprint() == new.fingerprint() {
            continue;
        }
        let table = merged(name, old.table(), new.table());
        compare(
            &table,
            &|visit| old.each_row(&table, visit),
            &|visit| new.each_row(&table, visit),
            visit,
        )?;
    }
    Ok(())
}

fn each_definition(state: &dyn Tables, visit: &mut RowVisitor) -> Result<()> {
    let mut definitions = state.layout().schema.iter();
    definitions.try_for_each(|definition| visit(&definition.hashed_values()))
}

/// One table in one of the two states, which may not have it.
struct Side<'a> {
    state: &'a dyn Tables,
    position: Option<usize>,
}

impl<'a> Side<'a> {
    fn of(state: &'a dyn Tables, name: &str) -> Self {
        let mut tables = state.layout().tables.iter();
        Self {
            state,
            position: tables.position(|table| table.name == name),
        }
    }

    fn table(&self) -> Option<&'a Table> {
        Some(&self.state.layout().tables[self.position?])
    }

    fn fingerprint(&self) -> Option<(&[String], &RowSet)> {
        Some((
            &self.table()?.columns,
            &self.state.row_sets()[self.position?],
        ))
    }

    /// The rows with the columns of `merged`. A column that this side lacks is NULL.
    fn each_row(&self, merged: &Table, visit: &mut RowVisitor) -> Result<()> {
        let (Some(position), Some(table)) = (self.position, self.table()) else {
            return Ok(());
        };
        let place = |name: &String| table.columns.iter().position(|column| column == name);
        let places: Vec<Option<usize>> = merged.columns.iter().map(place).collect();
        self.state.each_row(position, &mut |values| {
            let value = |place: &Option<usize>| place.map_or(ValueRef::Null, |at| values[at]);
            visit(&places.iter().map(value).collect::<Vec<_>>())
        })
    }
}

/// The columns of both sides. Where no primary key is declared, a column named `id` serves as one.
fn merged(name: &str, old: Option<&Table>, new: Option<&Table>) -> Table {
    let mut columns: Vec<String> = Vec::new();
    for column in new.iter().chain(&old).flat_map(|table| &table.columns) {
        if !columns.contains(column) {
            columns.push(column.clone());
        }
    }
    let mut key = new.map(|table| table.key.clone()).unwrap_or_default();
    if key.is_empty() {
        let id = columns.iter().find(|name| name.eq_ignore_ascii_case("id"));
        key.extend(id.cloned());
    }
    Table {
        name: name.to_owned(),
        columns,
        key,
    }
}

/// Holds a hash for each row, and only the removed rows themselves.
fn compare(table: &Table, old: &Rows, new: &Rows, visit: &mut Visitor) -> Result<()> {
    let mut copies = CopyCounts::count(old, new)?;
    let mut removed: Vec<Option<OwnedRow>> = Vec::new();
    let mut removed_by_key = HashMap::new();
    old(&mut |row| {
        if copies.take_extra(row, CopyCounts::OLD) {
            removed_by_key.extend(key_of(table, row).map(|key| (key, removed.len())));
            removed.push(Some(OwnedRow::new(row.iter().copied())));
        }
        Ok(())
    })?;
    new(&mut |row| {
        if !copies.take_extra(row, CopyCounts::NEW) {
            return Ok(());
        }
        let place = key_of(table, row).and_then(|key| removed_by_key.get(&key));
        let earlier = place.and_then(|place| removed[*place].take());
        visit(RowChange {
            table,
            old: earlier.as_ref().map(OwnedRow::values).as_deref(),
            new: Some(row),
        })
    })?;
    removed.iter().flatten().try_for_each(|row| {
        visit(RowChange {
            table,
            old: Some(&row.values()),
            new: None,
        })
    })
}

fn key_of(table: &Table, row: &[ValueRef]) -> Option<OwnedRow> {
    if table.key.is_empty() {
        return None;
    }
    let fields = table.columns.iter().zip(row);
    let key = fields.filter(|(column, _)| table.key.contains(column));
    Some(OwnedRow::new(key.map(|(_, value)| *value)))
}

/// How many more copies of each row the new side has than the old. A table may hold one row several times.
struct CopyCounts(HashMap<RowHash, i64>);

impl CopyCounts {
    const OLD: i64 = -1;
    const NEW: i64 = 1;

    fn count(old: &Rows, new: &Rows) -> Result<Self> {
        let mut counts = HashMap::new();
        for (rows, side) in [(old, Self::OLD), (new, Self::NEW)] {
            rows(&mut |row| {
                *counts
                    .entry(digest::row_hash(row.iter().copied()))
                    .or_default() += side;
                Ok(())
            })?;
        }
        Ok(Self(counts))
    }

    /// Whether this side has a copy of the row that the other lacks. That copy is then accounted for.
    fn take_extra(&mut self, row: &[ValueRef], side: i64) -> bool {
        match self.0.get_mut(&digest::row_hash(row.iter().copied())) {
            Some(count) if count.signum() == side => {
                *count -= side;
                true
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Pair = [i64; 2];

    /// Compares two versions of a table `(id, value)`, and gives the old and the new side of each change.
    fn changes(key: &[&str], old: &[Pair], new: &[Pair]) -> Vec<[Option<Pair>; 2]> {
        let table = Table {
            name: "t".into(),
            columns: vec!["id".into(), "value".into()],
            key: key.iter().map(|name| name.to_string()).collect(),
        };
        let each = |rows: &[Pair], visit: &mut RowVisitor| {
            rows.iter()
                .try_for_each(|row| visit(&row.map(ValueRef::Integer)))
        };
        let pair = |row: &[ValueRef]| [row[0], row[1]].map(|value| value.as_i64().unwrap());
        let mut changes = Vec::new();
        let mut note = |change: RowChange| {
            changes.push([change.old.map(pair), change.new.map(pair)]);
            Ok(())
        };
        compare(
            &table,
            &|visit| each(old, visit),
            &|visit| each(new, visit),
            &mut note,
        )
        .unwrap();
        changes
    }

    #[test]
    fn rows_with_the_same_key_are_one_change() {
        assert_eq!(
            changes(&["id"], &[[1, 5], [2, 6]], &[[2, 7], [1, 5]]),
            [[Some([2, 6]), Some([2, 7])]]
        );
    }

    #[test]
    fn without_a_key_a_change_is_an_addition_and_a_removal() {
        assert_eq!(
            changes(&[], &[[2, 6]], &[[2, 7]]),
            [[None, Some([2, 7])], [Some([2, 6]), None]]
        );
    }

    #[test]
    fn one_of_two_equal_rows_can_go() {
        assert_eq!(
            changes(&[], &[[1, 1], [1, 1]], &[[1, 1]]),
            [[Some([1, 1]), None]]
        );
    }
}
