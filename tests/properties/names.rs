//! What must hold for any branch's name and any subject. The fuzzer shares these.

use git_pith::internal::message::task_id;
use git_pith::internal::policy::branch_rules::BranchRules;
use git_pith::internal::policy::subject_format::SubjectFormat;

const FORMATS: [&str; 5] = [
    "[{task}] {header}",
    "{task}: {header}",
    "{emoji} {header}",
    "{header} ({task})",
    "{emoji} [{task}] {header} !",
];

/// An id that a name gives is valid, so that no branch can make every commit fail.
pub fn gives_sound_ids(branch: &str) {
    let with_settings = BranchRules {
        keys: vec!["ENG".into()],
        issue_numbers: true,
        pattern: None,
    };
    for rules in [BranchRules::default(), with_settings] {
        if let Some(found) = rules.task_id(branch) {
            assert_eq!(task_id::fault(&found), None, "{branch:?}");
        }
        rules.advice(branch);
    }
    assert_eq!(
        task_id::fault(&task_id::placeholder(branch)),
        None,
        "{branch:?}"
    );
}

/// Adding the format keeps the header whole, and adding it again changes nothing.
pub fn formats_once(line: &str) {
    for format in FORMATS.map(|format| SubjectFormat::parse(format).unwrap()) {
        let once = format.complete(line, Some("ENG-1"), "#");
        assert!(
            once.contains(format.inner(line)),
            "{line:?} became {once:?}"
        );
        assert_eq!(format.complete(&once, Some("ENG-1"), "#"), once, "{line:?}");
    }
}
