//! JUnit XML, with one test case a message.

use std::io::{self, Write};

use super::{Entry, Render, Spool, Totals, level_word};

#[derive(Default)]
pub struct Junit {
    cases: Spool,
}

impl Render for Junit {
    fn entry(&mut self, _out: &mut dyn Write, entry: &Entry, fails: bool) -> io::Result<()> {
        let cases = &mut self.cases.0;
        write!(
            cases,
            r#"    <testcase classname="git-pith" name="{}">"#,
            escape(&entry.title())
        )?;
        let lines = entry.faults().map(|(problem, rules)| {
            format!(
                "{}[{rules}] {}:{}: {}",
                level_word(problem.level),
                problem.line,
                problem.column,
                problem.message
            )
        });
        let details: Vec<String> = lines
            .chain(entry.suggestion().map(|subject| format!("try: {subject}")))
            .collect();
        let details = escape(&details.join("\n"));
        match entry.problems.first() {
            Some(first) if fails => write!(
                cases,
                r#"<failure type="{}" message="{}">{details}</failure>"#,
                first.rule.name(),
                escape(&first.message)
            )?,
            Some(_) => write!(cases, "<system-out>{details}</system-out>")?,
            None if entry.is_skipped => write!(cases, "<skipped/>")?,
            None => {}
        }
        writeln!(cases, "</testcase>")
    }

    fn finish(&mut self, out: &mut dyn Write, totals: Totals) -> io::Result<()> {
        let Totals {
            checked,
            skipped,
            failed,
        } = totals;
        let counts = format!(
            r#"name="git-pith" tests="{}" failures="{failed}" errors="0" skipped="{skipped}""#,
            checked + skipped
        );
        writeln!(
            out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>"
        )?;
        self.cases.copy_to(out)?;
        writeln!(out, "  </testsuite>\n</testsuites>")
    }
}

/// The characters that XML forbids are gone already, as all text here is printable.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
