//! A JSON array that is printed item by item, so that a long one is never held.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::check::report::json;

pub struct JsonArray<'a> {
    out: &'a mut dyn Write,
    has_items: bool,
}

impl<'a> JsonArray<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            has_items: false,
        }
    }

    pub fn add(&mut self, item: &impl Serialize) -> Result<()> {
        let before = if self.has_items { ',' } else { '[' };
        self.has_items = true;
        Ok(write!(self.out, "{before}{}", json::inert(item)?)?)
    }

    pub fn finish(self) -> Result<()> {
        let end = if self.has_items { "]" } else { "[]" };
        Ok(write!(self.out, "{end}")?)
    }
}
