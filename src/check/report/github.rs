//! Annotations for GitHub Actions.

use std::io::{self, Write};

use super::{Entry, Render, Totals, level_word};

pub struct Github {
    pub is_range: bool,
}

impl Render for Github {
    fn entry(&mut self, out: &mut dyn Write, entry: &Entry, _fails: bool) -> io::Result<()> {
        for (problem, rules) in entry.faults() {
            let advice = entry
                .suggestion()
                .map(|subject| format!("\ntry: {subject}"))
                .unwrap_or_default();
            // The log shows the text and hides the title, so the text names the rules too.
            let text = format!(
                "{}\n{}:{}: {} [{rules}]{advice}",
                entry.title(),
                problem.line,
                problem.column,
                problem.message
            );
            writeln!(
                out,
                "::{} title={}::{}",
                level_word(problem.level),
                rules.replace(',', "%2C"),
                escape(&text)
            )?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, totals: Totals) -> io::Result<()> {
        if self.is_range {
            writeln!(out, "{}", totals.summary())
        } else {
            Ok(())
        }
    }
}

fn escape(data: &str) -> String {
    data.replace('%', "%25").replace('\n', "%0A")
}
