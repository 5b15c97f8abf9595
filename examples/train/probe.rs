//! A digest of the features and signals that a few fixed changes give. The trainer writes it into
//! `weights.txt`, and a test computes it again: it differs once the code and the weights part ways.

use git_pith::internal::draft::change::{Change, File, Sampler, Side, Status};
use git_pith::internal::draft::classify::features::key;
use git_pith::internal::draft::classify::{
    Clues, Evidence, content, prior, scopes, types, wording,
};
use git_pith::internal::draft::facts::Facts;
use git_pith::internal::draft::intent::Intent;
use git_pith::internal::draft::{History, Record};

/// Each change is files, and each file is a path and the lines of its diff.
const CHANGES: &[&[(&str, &str)]] = &[
    &[
        (
            "src/upload.py",
            " class Client:\n     def send(self, url):\n+        # Skip files that are gone.\n+        if url is None:\n+            return None\n-        post(url)\n+        post(url, retries=3)\n+\n+def retry_dropped_upload():\n+    pass",
        ),
        (
            "tests/test_upload.py",
            " import upload\n+def test_retries_dropped_upload():\n+    assert True",
        ),
        ("CHANGELOG.md", " ### Fixed\n+- Retry dropped uploads"),
    ],
    &[(
        "src/config.rs",
        " pub struct Config {\n+    pub dry_run: bool,\n }\n-pub fn old_name() {}\n-const LIMIT: u8 = 1;\n+const LIMIT: u8 = 2;",
    )],
    &[(
        "Cargo.toml",
        " [dependencies]\n-serde = \"1.0.1\"\n+serde = \"1.0.2\"",
    )],
    &[
        ("README.md", " # App\n+## Known limits\n+Few."),
        (
            ".github/workflows/ci.yml",
            " jobs:\n+  lint:\n+    steps: []",
        ),
    ],
];

fn file(path: &str, diff: &str) -> File {
    let mut file = File::new(path.to_owned(), Status::Modified);
    let mut sampler = Sampler::new(&mut file, usize::MAX);
    for line in diff.lines() {
        let side = match line.as_bytes()[0] {
            b'+' => Side::Added,
            b'-' => Side::Deleted,
            _ => Side::Both,
        };
        sampler.line(side, &line[1..]);
    }
    sampler.finish();
    file
}

/// The first line of `weights.txt`.
pub fn stamp() -> String {
    let mut history = History::default();
    history.push(&Record {
        author: "Tess".into(),
        subject: "fix(upload): wait longer".into(),
        paths: vec![(Status::Modified, "src/upload.py".into())],
        ..Record::default()
    });
    let intent = Intent {
        branch: Some("fix/dropped-uploads".into()),
        starts_branch: true,
        ..Intent::default()
    };
    let mut names: Vec<String> = Vec::new();
    let cases = CHANGES
        .iter()
        .flat_map(|files| [(files, None), (files, Some("Retried 2 uploads."))]);
    for (files, words) in cases {
        let change = Change {
            files: files.iter().map(|(path, diff)| file(path, diff)).collect(),
            is_first: false,
        };
        let facts = Facts::of(&change);
        let clues = Clues::of(Evidence {
            facts: &facts,
            history: &history,
            author: "Tess",
            intent: &intent,
            words,
            types: &[],
            scopes: &[],
        });
        let groups = [
            clues.commit_features.to_vec(),
            content::content(&facts),
            wording::features(words.unwrap_or_default(), None).to_vec(),
        ]
        .concat();
        names.extend(
            groups
                .iter()
                .map(|group| format!("{:?} {:?}", group.weight, group.keys)),
        );
        // With an empty prior, no signal depends on what was fitted.
        let types = types::signals(&clues, prior::Prior(&[]), &types::known_types(&clues));
        let scopes = scopes::signals(&clues, &scopes::Names::of(&clues), &[("fix".into(), 1.0)])
            .into_iter()
            .map(|(_, signals)| signals);
        let signals = types.into_iter().chain(scopes);
        names.extend(signals.flat_map(|signals| signals.0).map(|(name, _)| name));
    }
    format!(
        "# Written by examples/train, for the features {:08x}.\n",
        key("", &names.join("\n"))
    )
}
