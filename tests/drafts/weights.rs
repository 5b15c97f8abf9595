//! The shipped weights belong to the code that reads them.

#[path = "../../examples/train/probe.rs"]
mod probe;

use git_pith::internal::draft::classify::WEIGHTS;

#[test]
fn the_weights_were_fitted_to_these_features() {
    assert_eq!(
        WEIGHTS.lines().next(),
        probe::stamp().lines().next(),
        "the features have changed; run the trainer as examples/train/README.md describes"
    );
}
