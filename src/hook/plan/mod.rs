//! Decides what the hooks do with a commit. `docs/hooks.md` shows that as a table, and the tests below hold us to it.

mod situation;

use crate::policy::footer_style::FooterWhen;
use crate::rules::Stage;
pub use situation::{Operation, SavedFor, Situation, Source, TextKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub subject: SubjectStep,
    pub footer: FooterStep,
    pub check: CheckStep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubjectStep {
    Keep,
    Draft,
    /// Make one message out of the squashed commits.
    Squash,
    /// Start from the saved text that the check refused last time.
    Reopen,
}

/// When the footer is added, together with any text that `[subject] format` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FooterStep {
    Leave,
    /// `prepare-commit-msg` adds it, since `--no-verify` and `git revert` skip `commit-msg`.
    AddNow,
    /// `commit-msg` adds it. In the editor, a footer would keep an emptied message from aborting the commit.
    AddAfterEditor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckStep {
    Skip,
    Check(Stage),
}

impl Plan {
    pub const DO_NOTHING: Self = Self {
        subject: SubjectStep::Keep,
        footer: FooterStep::Leave,
        check: CheckStep::Skip,
    };
}

pub fn plan(situation: &Situation) -> Plan {
    let subject = subject_step(situation);
    // A refused text takes the place of git's wording, as when the author was rewording a `fixup!`.
    let keeps_gits_wording = situation.text.is_left_alone() && subject != SubjectStep::Reopen;
    if situation.operation == Operation::Merge || keeps_gits_wording {
        return Plan::DO_NOTHING;
    }
    let stage = if situation.operation.replays() {
        Stage::Replaying
    } else {
        Stage::Writing
    };
    Plan {
        subject,
        footer: footer_step(situation),
        check: CheckStep::Check(stage),
    }
}

fn subject_step(situation: &Situation) -> SubjectStep {
    // Without an editor, nobody could mend the refused text.
    if situation.editor_opens && situation.saved == Some(SavedFor::ThisCommit) {
        return SubjectStep::Reopen;
    }
    match situation.text {
        TextKind::SquashList => SubjectStep::Squash,
        TextKind::NoSubject if !is_old_commit(situation) => SubjectStep::Draft,
        _ => SubjectStep::Keep,
    }
}

/// Whether git is replaying a commit that had no message, which must not get a draft. Git hands its text over as
/// if by `-m`. In a rebase it also opens an editor then, which the author's own `git commit -m ''` does not.
fn is_old_commit(situation: &Situation) -> bool {
    situation.source == Source::Message
        && match situation.operation {
            Operation::Pick => true,
            Operation::Rebase => situation.editor_opens,
            Operation::Ordinary | Operation::Merge => false,
        }
}

fn footer_step(situation: &Situation) -> FooterStep {
    // `git revert` runs no hook after its editor, so this is the last chance for a footer that must be there.
    let is_last_chance =
        situation.text == TextKind::Revert && situation.footer == FooterWhen::Always;
    if situation.operation.replays() {
        FooterStep::Leave
    } else if situation.editor_opens && !is_last_chance {
        FooterStep::AddAfterEditor
    } else {
        FooterStep::AddNow
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FooterStep::{AddAfterEditor, AddNow, Leave};
    use Operation::{Ordinary, Pick, Rebase};
    use Source::{Commit, Message, Plain, Template};
    use SubjectStep::{Draft, Keep, Reopen};
    use TextKind::{Authored, NoSubject};

    const EDITOR: bool = true;
    const NO_EDITOR: bool = false;
    const CHECK: CheckStep = CheckStep::Check(Stage::Writing);
    const CHECK_AS_REPLAYED: CheckStep = CheckStep::Check(Stage::Replaying);
    const SKIP: CheckStep = CheckStep::Skip;

    fn situation(
        source: Source,
        editor_opens: bool,
        operation: Operation,
        text: TextKind,
    ) -> Situation {
        Situation {
            source,
            editor_opens,
            operation,
            text,
            saved: None,
            footer: FooterWhen::Task,
        }
    }

    #[test]
    fn each_kind_of_commit_has_its_plan() {
        #[rustfmt::skip]
        let table = [
            ("commit",              Plain,          EDITOR,    Ordinary,         NoSubject,            Draft,               AddAfterEditor, CHECK),
            ("--no-edit",           Plain,          NO_EDITOR, Ordinary,         NoSubject,            Draft,               AddNow,         CHECK),
            ("-m ''",               Message,        NO_EDITOR, Ordinary,         NoSubject,            Draft,               AddNow,         CHECK),
            ("-m text",             Message,        NO_EDITOR, Ordinary,         Authored,             Keep,                AddNow,         CHECK),
            ("-e -m text",          Message,        EDITOR,    Ordinary,         Authored,             Keep,                AddAfterEditor, CHECK),
            ("a blank template",    Template,       EDITOR,    Ordinary,         NoSubject,            Draft,               AddAfterEditor, CHECK),
            ("a worded template",   Template,       EDITOR,    Ordinary,         Authored,             Keep,                AddAfterEditor, CHECK),
            ("--amend",             Commit,         EDITOR,    Ordinary,         Authored,             Keep,                AddAfterEditor, CHECK),
            ("-C",                  Commit,         NO_EDITOR, Ordinary,         Authored,             Keep,                AddNow,         CHECK),
            ("after --squash",      Source::Squash, EDITOR,    Ordinary,         TextKind::SquashList, SubjectStep::Squash, AddAfterEditor, CHECK),
            ("merge -m text",       Source::Merge,  NO_EDITOR, Operation::Merge, Authored,             Keep,                Leave,          SKIP),
            ("--amend of a merge",  Commit,         EDITOR,    Operation::Merge, Authored,             Keep,                Leave,          SKIP),
            ("-C of a merge",       Commit,         NO_EDITOR, Ordinary,         TextKind::Merge,      Keep,                Leave,          SKIP),
            ("--fixup",             Message,        NO_EDITOR, Ordinary,         TextKind::Autosquash, Keep,                Leave,          SKIP),
            ("revert --no-edit",    Message,        NO_EDITOR, Ordinary,         TextKind::Revert,     Keep,                AddNow,         CHECK),
            ("revert",              Source::Merge,  EDITOR,    Ordinary,         TextKind::Revert,     Keep,                AddAfterEditor, CHECK),
            ("cherry-pick",         Message,        NO_EDITOR, Pick,             Authored,             Keep,                Leave,          CHECK_AS_REPLAYED),
            ("pick of no message",  Message,        NO_EDITOR, Pick,             NoSubject,            Keep,                Leave,          CHECK_AS_REPLAYED),
            ("reword",              Commit,         EDITOR,    Rebase,           Authored,             Keep,                Leave,          CHECK_AS_REPLAYED),
            ("rebase --continue",   Message,        EDITOR,    Rebase,           NoSubject,            Keep,                Leave,          CHECK_AS_REPLAYED),
            ("commit in a rebase",  Plain,          EDITOR,    Rebase,           NoSubject,            Draft,               Leave,          CHECK_AS_REPLAYED),
        ];
        for (command, source, editor_opens, operation, text, subject, footer, check) in table {
            let situation = situation(source, editor_opens, operation, text);
            assert_eq!(
                plan(&situation),
                Plan {
                    subject,
                    footer,
                    check
                },
                "{command}"
            );
        }
    }

    #[test]
    fn a_refused_text_reopens_only_in_an_editor_of_its_own_commit() {
        for (editor_opens, saved, subject) in [
            (EDITOR, SavedFor::ThisCommit, Reopen),
            (EDITOR, SavedFor::AnotherCommit, Draft),
            (NO_EDITOR, SavedFor::ThisCommit, Draft),
        ] {
            let situation = Situation {
                saved: Some(saved),
                ..situation(Plain, editor_opens, Ordinary, NoSubject)
            };
            assert_eq!(plan(&situation).subject, subject);
        }
    }

    #[test]
    fn a_refused_rewording_of_a_fixup_reopens() {
        let amend = situation(Commit, EDITOR, Ordinary, TextKind::Autosquash);
        assert_eq!(
            plan(&Situation {
                saved: Some(SavedFor::ThisCommit),
                ..amend
            })
            .subject,
            Reopen
        );
    }

    #[test]
    fn an_edited_revert_gets_a_footer_that_every_commit_must_have() {
        let revert = situation(Source::Merge, EDITOR, Ordinary, TextKind::Revert);
        assert_eq!(
            plan(&Situation {
                footer: FooterWhen::Always,
                ..revert
            })
            .footer,
            AddNow
        );
    }
}
