//! Plays random git operations in a repository with the hooks and in a twin without. What they store may differ
//! only by the footer, a draft, or a refused text that was rightly reopened. A second test has another actor work
//! in the repository while our commands run.
//!
//! `PITH_TEST_STEPS=20000 cargo test --test twin` plays longer, and `PITH_TEST_SEED` starts from another seed.

mod operations;
#[cfg(unix)]
mod second_actor;
#[path = "../support/mod.rs"]
mod support;
mod twins;

use twins::Twins;

const STEPS_PER_SEED: u64 = 100;
const DEFAULT_STEPS: u64 = 200;

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn seeds(default_steps: u64) -> std::ops::Range<u64> {
    let first = number("PITH_TEST_SEED", 0);
    first..first + number("PITH_TEST_STEPS", default_steps).div_ceil(STEPS_PER_SEED)
}

#[cfg(unix)]
#[test]
fn another_actor_or_a_signal_makes_us_revert_and_lose_nothing() {
    let mut totals = second_actor::Totals::default();
    for seed in seeds(STEPS_PER_SEED) {
        let mut stage = second_actor::Stage::new(seed, totals);
        for _ in 0..STEPS_PER_SEED {
            stage.play_one();
        }
        totals = stage.totals;
    }
    println!("{totals:?}");
    assert!(
        totals.acted > 0 && totals.signalled > 0 && totals.committed > 0 && totals.stopped > 0,
        "{totals:?}"
    );
}

#[test]
fn the_hooks_change_nothing_but_footers_drafts_and_reopened_text() {
    let mut totals = twins::Totals::default();
    for seed in seeds(DEFAULT_STEPS) {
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
