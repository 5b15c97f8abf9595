//! Builds a file's counts and bounded sample from the lines of its diff.

use super::layout::Layout;
use super::outline::Outline;
use super::{Class, File, Hunk};
use crate::secrets;

/// Limits for each side of a file, so that many deleted lines cannot crowd out the added ones.
const MAX_LINES: usize = 1500;
const MAX_BYTES: usize = 60_000;
/// What each file still gets once the whole change has had its share.
const MIN_LINES: usize = 40;
const MAX_HUNKS: usize = 150;
const MAX_LINE_BYTES: usize = 1000;
/// A tool that writes a file says so within this many lines of its start.
const BANNER_LINES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Deleted,
    Added,
    Both,
}

pub struct Sampler<'a> {
    file: &'a mut File,
    outline: Outline,
    layout: Layout,
    hunk: Option<Hunk>,
    is_placed: bool,
    /// Whether the last hunk has yet to learn what comes after it.
    awaits_code: bool,
    is_secret: bool,
    max_lines: usize,
    /// Bytes seen so far among the deleted and the added lines.
    bytes: [usize; 2],
    /// Lines seen so far, while they are the file's first.
    opening_lines: Option<usize>,
}

impl<'a> Sampler<'a> {
    /// `allowance` is how many more lines the whole change may keep.
    pub fn new(file: &'a mut File, allowance: usize) -> Self {
        let is_secret = [Some(&file.path), file.old_path.as_ref()]
            .into_iter()
            .flatten()
            .any(|path| secrets::is_secret_file(path));
        file.whole = !is_secret;
        Self {
            outline: Outline::new(&file.path),
            layout: Layout::default(),
            file,
            hunk: None,
            is_placed: false,
            awaits_code: false,
            is_secret,
            max_lines: allowance.clamp(MIN_LINES, MAX_LINES),
            bytes: [0; 2],
            opening_lines: None,
        }
    }

    /// The next lines come after a gap, or start the file. `top` is the last unindented line above them.
    pub fn jump(&mut self, at_start: bool, top: &str) {
        self.close_hunk();
        self.outline.skip(top);
        self.opening_lines = at_start.then_some(0);
    }

    pub fn line(&mut self, side: Side, line: &str) {
        let full = line
            .trim_end_matches(['\n', '\r'])
            .trim_start_matches('\u{feff}');
        let line = &full[..full.floor_char_boundary(MAX_LINE_BYTES)];
        let is_edited = self.file.is_edited();
        if is_edited {
            self.layout.see(side, full);
        }
        self.notice_generated(line);
        match side {
            Side::Both => self.pass(line),
            _ => self.keep(side, line, line.len() < full.len()),
        }
        let has_room = self.file.hunks.len() < MAX_HUNKS
            && self.file.added.min(self.file.deleted) <= self.max_lines;
        if side != Side::Deleted && has_room && is_edited {
            self.outline.see(line);
        }
    }

    pub fn binary(&mut self) {
        self.file.binary = true;
    }

    pub fn finish(mut self) {
        self.close_hunk();
        let file = self.file;
        file.counted = !file.binary;
        file.whole &= file.counted;
        file.reformatted = file.is_edited() && file.churn() > 0 && self.layout.is_same(&file.path);
    }

    fn notice_generated(&mut self, line: &str) {
        if let Some(seen) = self.opening_lines {
            self.opening_lines = (seen + 1 < BANNER_LINES).then_some(seen + 1);
            let is_comment = line.starts_with(['/', '#', '<', '-', ' ']);
            self.file.generated |=
                is_comment && (line.contains("DO NOT EDIT") || line.contains("@generated"));
        }
    }

    fn keep(&mut self, side: Side, line: &str, is_cut: bool) {
        let is_added = side == Side::Added;
        let count = if is_added {
            &mut self.file.added
        } else {
            &mut self.file.deleted
        };
        let bytes = &mut self.bytes[usize::from(is_added)];
        *count += 1;
        *bytes += line.len();
        let fits =
            *count <= self.max_lines && *bytes <= MAX_BYTES && self.file.hunks.len() < MAX_HUNKS;
        self.file.whole &= fits && !is_cut;
        // Only a minifier writes a source file that is a few huge lines.
        self.file.generated |=
            is_cut && *count <= 2 && self.opening_lines.is_some() && self.file.class == Class::Src;
        if !fits || self.is_secret {
            return;
        }
        let hunk = self.hunk.get_or_insert_with(|| self.outline.start_hunk());
        if !self.is_placed && !line.trim().is_empty() {
            self.outline.place(hunk, line);
            self.is_placed = true;
        }
        if is_added {
            &mut hunk.added
        } else {
            &mut hunk.deleted
        }
        .push(line.to_owned());
    }

    fn pass(&mut self, line: &str) {
        self.awaits_code |= self.hunk.is_some();
        self.close_hunk();
        if self.awaits_code
            && !line
                .trim_start()
                .starts_with(['/', '*', '#', '@', '[', '-'])
        {
            self.awaits_code = false;
            self.file
                .hunks
                .last_mut()
                .into_iter()
                .for_each(|hunk| line.clone_into(&mut hunk.after));
        }
    }

    fn close_hunk(&mut self) {
        self.file.hunks.extend(self.hunk.take());
        self.is_placed = false;
    }
}
