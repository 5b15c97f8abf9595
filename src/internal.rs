//! For this package's own binary, trainer, fuzzers and tests. Anything here may change in any release.
//!
//! Items are listed one by one, so that the compiler still finds the code that nothing uses.

pub mod check {
    pub mod report {
        pub mod rule_docs {
            pub use crate::check::report::rule_docs::page;
        }
        pub mod human {
            pub use crate::check::report::human::snippet;
        }
    }
}
pub mod cli {
    pub use crate::cli::run;
}
pub mod draft {
    pub use crate::draft::{Evidence, Guess, History, Lesson, Record, guess};
    pub mod change {
        pub use crate::draft::change::{Change, File, Sampler, Side, Status};
        pub mod diff {
            pub use crate::draft::change::diff::{of_commit, read};
        }
        pub mod patch {
            pub use crate::draft::change::patch::{read_list, read_patch};
        }
    }
    pub mod classify {
        pub use crate::draft::classify::{Clues, Evidence, Model, WEIGHTS};
        pub mod choice {
            pub use crate::draft::classify::choice::{Signals, Weights};
        }
        pub mod content {
            pub use crate::draft::classify::content::content;
        }
        pub mod features {
            pub use crate::draft::classify::features::{Group, Key, KeyMap, key};
        }
        pub mod index {
            pub use crate::draft::classify::index::Index;
        }
        pub mod model {
            pub use crate::draft::classify::model::{
                Learner, Row, STANDARD_TYPES, WIDTH, add_scaled, log, softmax,
            };
        }
        pub mod prior {
            pub use crate::draft::classify::prior::{Prior, Table, encode};
        }
        pub mod scopes {
            pub use crate::draft::classify::scopes::{Names, signals};
        }
        pub mod types {
            pub use crate::draft::classify::types::{known_types, rank, signals};
        }
        pub mod wording {
            pub use crate::draft::classify::wording::features;
        }
    }
    pub mod facts {
        pub use crate::draft::facts::Facts;
    }
    pub mod git_log {
        pub use crate::draft::git_log::records;
    }
    pub mod intent {
        pub use crate::draft::intent::Intent;
    }
    pub mod merges {
        pub use crate::draft::merges::{Node, merged_branches};
    }
}
pub mod git {
    pub mod program {
        pub use crate::git::program::Git;
    }
}
pub mod message {
    pub mod buffer {
        pub use crate::message::buffer::Buffer;
    }
    pub mod cleanup {
        pub use crate::message::cleanup::{Cleanup, Editor, Mode, Settings};
    }
    pub mod footer {
        pub use crate::message::footer::Footer;
    }
    pub mod header {
        pub use crate::message::header::Prefix;
    }
    pub mod record {
        pub use crate::message::record::of;
    }
    pub mod sections {
        pub use crate::message::sections::{Message, normalize};
    }
    pub mod snapshot {
        pub use crate::message::snapshot::Snapshot;
    }
    pub mod task_id {
        pub use crate::message::task_id::{fault, placeholder};
    }
    pub mod trailers {
        pub use crate::message::trailers::Key;
    }
}
pub mod policy {
    pub mod branch_rules {
        pub use crate::policy::branch_rules::BranchRules;
    }
    pub mod subject_format {
        pub use crate::policy::subject_format::SubjectFormat;
    }
}
pub mod provider {
    pub mod reply {
        pub use crate::provider::reply::clean;
    }
}
pub mod rules {
    pub use crate::rules::{Linter, Stage, all};
    pub mod fix {
        pub use crate::rules::fix::fix_header;
    }
    pub mod setting {
        pub use crate::rules::setting::{Level, Setting, Settings, Value, When};
    }
}
