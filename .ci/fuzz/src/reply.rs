//! Any text as a model's reply.
#![no_main]

libfuzzer_sys::fuzz_target!(|reply: &str| {
    for candidate in git_pith::internal::provider::reply::clean(reply) {
        assert!(!candidate.contains(char::is_control), "{candidate:?}");
    }
});
