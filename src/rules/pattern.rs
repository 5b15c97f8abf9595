//! A regex from the team's policy. The policy arrives with any clone, so each regex has a bounded cost.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use regex_lite::{Regex, RegexBuilder};

/// The most that one regex may compile to: about 8,000 characters, once its repeats are written out.
const MAX_COMPILED_BYTES: usize = 256 << 10;
/// Matching keeps a position for each group in each state, so many groups multiply its memory.
const MAX_GROUPS: usize = 100;
/// What one literal character compiles to, with a little to spare.
const BYTES_PER_CHARACTER: usize = 40;
/// Even an empty regex compiles to a few states.
const SPARE_CHARACTERS: usize = 8;
/// The most that a match may cost, as the size of the regex times the length of the text.
const MAX_WORK: usize = 1 << 28;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub regex: Regex,
    /// An upper bound on its compiled size, in bytes.
    pub size: usize,
}

/// The text is too long to match in reasonable time; this many bytes would do.
#[derive(Debug, PartialEq, Eq)]
pub struct TooLong(pub usize);

impl Pattern {
    /// The error completes a sentence that starts with the pattern.
    pub fn new(source: &str) -> Result<Self> {
        // The library does not tell a regex's size, so we find a limit that it fits by doubling a guess.
        let mut size =
            ((source.len() + SPARE_CHARACTERS) * BYTES_PER_CHARACTER).min(MAX_COMPILED_BYTES);
        let regex = loop {
            match RegexBuilder::new(source).size_limit(size).build() {
                Ok(regex) => break regex,
                Err(error) if !error.to_string().contains("size limit") => {
                    bail!("is not a regex: {error}")
                }
                Err(_) if size == MAX_COMPILED_BYTES => bail!(
                    "is too large: the limit is {} KiB once compiled; shorten it, or use `+` for a counted repeat",
                    MAX_COMPILED_BYTES >> 10
                ),
                Err(_) => size = (size * 2).min(MAX_COMPILED_BYTES),
            }
        };
        let groups = regex.captures_len() - 1;
        ensure!(
            groups <= MAX_GROUPS,
            "has {groups} groups and the limit is {MAX_GROUPS}; write `(?:…)` for a group that captures nothing"
        );
        Ok(Self { regex, size })
    }

    pub fn source(&self) -> &str {
        self.regex.as_str()
    }

    /// Where the first match is.
    pub fn find(&self, text: &str) -> Result<Option<Range<usize>>, TooLong> {
        let longest = MAX_WORK / self.size;
        if text.len() > longest {
            return Err(TooLong(longest));
        }
        Ok(self.regex.find(text).map(|found| found.range()))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(source: &str) -> String {
        Pattern::new(source).unwrap_err().to_string()
    }

    #[test]
    fn counted_repeats_and_long_lists_fit() {
        let keys: Vec<String> = (0..500).map(|number| format!("KEY{number}")).collect();
        for source in [r"^.{1,1000}$", &format!(r"((?:{})-\d+)", keys.join("|"))] {
            assert!(Pattern::new(source).is_ok(), "{source}");
        }
    }

    #[test]
    fn nested_repeats_are_too_large() {
        assert!(refusal("(a{1,300}){1,300}").contains("256 KiB"));
    }

    #[test]
    fn groups_are_limited() {
        assert!(refusal(&"(a)".repeat(101)).contains("101 groups"));
    }

    #[test]
    fn a_large_pattern_takes_less_text_than_a_small_one() {
        let text = "b".repeat(10_000);
        assert_eq!(Pattern::new("a").unwrap().find(&text), Ok(None));
        let large = Pattern::new("(a{1,50}){1,50}").unwrap();
        assert!(large.find(&text).is_err());
    }
}
