//! The names of the rules. Code names a rule by its `RuleId`, so a mistyped one does not compile.

macro_rules! rule_ids {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum RuleId {
            $($variant,)*
        }

        impl RuleId {
            /// The name in `.pith.toml` and in reports.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

rule_ids! {
    MessageEmpty = "message-empty",
    AutosquashPending = "autosquash-pending",
    HeaderTrim = "header-trim",
    HeaderBreakingChange = "header-breaking-change",
    HeaderCase = "header-case",
    HeaderFullStop = "header-full-stop",
    HeaderMaxLength = "header-max-length",
    HeaderMinLength = "header-min-length",
    HeaderPattern = "header-pattern",
    TypeEmpty = "type-empty",
    TypeCase = "type-case",
    TypeEnum = "type-enum",
    TypeMaxLength = "type-max-length",
    TypeMinLength = "type-min-length",
    ScopeEmptyParentheses = "scope-empty-parentheses",
    ScopeEmpty = "scope-empty",
    ScopeCase = "scope-case",
    ScopeEnum = "scope-enum",
    ScopeDelimiterStyle = "scope-delimiter-style",
    ScopeMaxLength = "scope-max-length",
    ScopeMinLength = "scope-min-length",
    ScopePattern = "scope-pattern",
    SubjectEmpty = "subject-empty",
    SubjectCase = "subject-case",
    SubjectFullStop = "subject-full-stop",
    SubjectExclamationMark = "subject-exclamation-mark",
    SubjectMaxLength = "subject-max-length",
    SubjectMinLength = "subject-min-length",
    BodyLeadingBlank = "body-leading-blank",
    BodyEmpty = "body-empty",
    BodyCase = "body-case",
    BodyFullStop = "body-full-stop",
    BodyMaxLineLength = "body-max-line-length",
    BodyMaxLength = "body-max-length",
    BodyMinLength = "body-min-length",
    BodyPattern = "body-pattern",
    FooterLeadingBlank = "footer-leading-blank",
    FooterEmpty = "footer-empty",
    FooterMaxLineLength = "footer-max-line-length",
    FooterMaxLength = "footer-max-length",
    FooterMinLength = "footer-min-length",
    BreakingChangeExclamationMark = "breaking-change-exclamation-mark",
    ReferencesEmpty = "references-empty",
    SignedOffBy = "signed-off-by",
    TrailerExists = "trailer-exists",
    MessageMaxBytes = "message-max-bytes",
    TaskIdRequired = "task-id-required",
    TaskFooterFormat = "task-footer-format",
}
