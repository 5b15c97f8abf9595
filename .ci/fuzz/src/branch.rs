//! Any text as a branch's name, and as a subject under each kind of `[subject] format`.
#![no_main]

#[path = "../../../tests/properties/names.rs"]
mod names;

libfuzzer_sys::fuzz_target!(|text: &str| {
    names::gives_sound_ids(text);
    names::formats_once(text);
});
