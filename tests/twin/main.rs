//! Plays random git operations in a repository with the hooks and in a twin without. What they store may differ
//! only by the footer, a draft, or a refused text that was rightly reopened.
//!
//! `PITH_TEST_STEPS=20000 cargo test --test twin` plays longer, and `PITH_TEST_SEED` starts from another seed.

mod operations;
#[path = "../support/mod.rs"]
mod support;
mod twins;

use twins::Twins;

const STEPS_PER_SEED: u64 = 100;
const DEFAULT_STEPS: u64 = 200;

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn the_hooks_change_nothing_but_footers_drafts_and_reopened_text() {
    let first_seed = number("PITH_TEST_SEED", 0);
    let mut totals = twins::Totals::default();
    for seed in
        first_seed..first_seed + number("PITH_TEST_STEPS", DEFAULT_STEPS).div_ceil(STEPS_PER_SEED)
    {
        let mut twins = Twins::new(seed, totals);
        for _ in 0..STEPS_PER_SEED {
            operations::play_one(&mut twins);
            twins.assert_same(&["-8", "HEAD"]);
        }
        twins.assert_same(&["--branches"]);
        totals = twins.totals;
    }
    println!("{totals:?}");
    assert!(
        totals.refused > 0 && totals.reopened > 0 && totals.drafted > 0,
        "{totals:?}"
    );
}
