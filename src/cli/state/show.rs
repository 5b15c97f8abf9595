//! `git pith state show`.

use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{Result, bail};

use super::{recorded, values};
use crate::check::report::json;
use crate::cli::Format;
use crate::cli::output::json_array::JsonArray;
use crate::cli::output::pager;
use crate::cli::output::table::{self, Table};
use crate::console::{self, Outcome};
use crate::git::repo::Repo;
use crate::message::snapshot::compact;
use crate::state::Content;
use crate::state::tables::Tables;
use crate::text;

pub fn run(repo: &Repo, revision: &str, format: Format) -> Result<Outcome> {
    let state = recorded(repo, revision)?.state;
    match (state.content()?, format) {
        (Content::Database(tables), Format::Human) => {
            pager::page(repo, |out| print_tables(out, &*tables))?;
        }
        (Content::Database(tables), Format::Json) => print_tables_as_json(&*tables)?,
        (Content::Json(text), Format::Human) => {
            print_file(repo, format!("{}\n", text.trim_end()).as_bytes())?;
        }
        (Content::Json(text), Format::Json) => {
            console::result(&json::inert(&compact::whole(&text)?)?)?;
        }
        (Content::PlainFile(bytes), Format::Human) => print_file(repo, bytes)?,
        (Content::PlainFile(_), Format::Json) => {
            bail!("this state is a plain file, which has no JSON form; leave out --format")
        }
    }
    Ok(Outcome::Fine)
}

fn print_tables(out: &mut dyn Write, state: &dyn Tables) -> Result<()> {
    let tables = &state.layout().tables;
    if tables.is_empty() {
        writeln!(out, "The database has no tables.")?;
    }
    for (position, table) in tables.iter().enumerate() {
        if position > 0 {
            writeln!(out)?;
        }
        let rows = text::count(state.row_sets()[position].count().try_into()?, "row");
        let (name, style) = (text::printable(&table.name), table::CYAN);
        writeln!(out, "{style}{name}{style:#} ({rows})")?;
        let titles = table.columns.iter().map(|name| text::printable(name));
        let mut printed = Table::new(out, titles);
        state.each_row(position, &mut |row| {
            let cells = row.iter().map(|value| (values::cell(*value), table::PLAIN));
            Ok(printed.add(cells.collect())?)
        })?;
        printed.finish()?;
    }
    Ok(())
}

/// `{"table": [{"column": value, …}, …], …}`
fn print_tables_as_json(state: &dyn Tables) -> Result<()> {
    let mut out = console::stdout();
    write!(out, "{{")?;
    for (position, table) in state.layout().tables.iter().enumerate() {
        let comma = if position > 0 { "," } else { "" };
        write!(out, "{comma}{}:", json::inert(&table.name)?)?;
        let mut array = JsonArray::new(&mut out);
        state.each_row(position, &mut |row| {
            array.add(&values::row_as_json(&table.columns, row))
        })?;
        array.finish()?;
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}

/// A pipe gets the bytes as they are. A terminal gets none that could command it.
fn print_file(repo: &Repo, mut bytes: impl Read) -> Result<()> {
    if !pager::has_reader() {
        let mut out = io::stdout().lock();
        io::copy(&mut bytes, &mut out)?;
        return Ok(out.flush()?);
    }
    pager::page(repo, |out| {
        for line in BufReader::new(bytes).split(b'\n') {
            let line = text::visible(String::from_utf8_lossy(&line?).trim_end_matches('\r'));
            writeln!(out, "{line}")?;
        }
        Ok(())
    })
}
