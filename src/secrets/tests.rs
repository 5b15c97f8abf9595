use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::issued::PREFIXES;
use super::*;

/// Joined to a prefix only when a test runs, so that no scanner takes this file for a leak.
const BODY: &str = "q7Zr2LmX9vTb4KdW8sNp3YhC6gFj1AeU5oRi";

#[test]
fn issued_tokens_are_masked_wherever_they_stand() {
    for (prefix, _) in PREFIXES {
        let token = format!("{prefix}{BODY}{BODY}");
        for frame in ["@", "use \"@\".", "é@é", "KEY_@", "a\\n@ b", "?q=%20@&b"] {
            assert_eq!(
                mask(&frame.replace('@', &token)),
                frame.replace('@', MASK),
                "{prefix}"
            );
        }
    }
}

#[test]
fn a_value_is_masked_by_what_names_it() {
    for (frame, value) in [
        ("password = \"§\"", "open sesame"),
        ("DB_PASSWORD=§", "correcthorse"),
        ("export DB_PASS=§ # local", "hunter22"),
        ("  client_secret: §", BODY),
        ("{\"apiKey\":\"§\",\"n\":1}", BODY),
        ("const TOKEN: &str = \"§\";", BODY),
        ("var token string = \"§\"", BODY),
        ("'secret' => '§',", BODY),
        ("<password>§</password>", "sesame"),
        ("login --password § --quiet", "hunter22"),
        ("Authorization: Bearer §", BODY),
        ("Authorization: token §", BODY),
        ("Authorization: Basic §", "dGVzczp3b3Jk"),
        ("postgres://tess:§@localhost/db", "p@ss"),
        ("https://§@localhost/repo.git", BODY),
        (concat!("https://hooks.", "slack.com/services/§"), BODY),
    ] {
        assert_eq!(mask(&frame.replace('§', value)), frame.replace('§', MASK));
    }
}

#[test]
fn a_private_key_is_masked_to_its_end() {
    let label = ["RSA PRIVATE", "KEY-----"].join(" ");
    let key = format!("-----BEGIN {label}\n{BODY}\n-----END {label}");
    assert_eq!(mask(&key), format!("-----{MASK}-----END {label}"));
    assert!(opens_private_key(key.lines().next().unwrap()) && !opens_private_key(&key));
    assert_eq!(
        mask_line(&format!("  \"{BODY}+/==\\n\" +")),
        format!("  \"{MASK}\\n\" +")
    );
}

#[test]
fn a_line_that_leaves_the_machine_is_held_to_more() {
    for frame in ["  password: §", "api_key = '§'"] {
        let line = frame.replace('§', "correcthorse");
        assert!(!holds_secret(&line));
        assert_eq!(mask_line(&line), frame.replace('§', MASK));
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for text in [
        "feat: add sk-learn-style-Estimators-everywhere",
        "fix(token): refresh it before it expires",
        "fix: accept a bearer authentication_scheme",
        "docs: add Basic TypeScript/JavaScript usage",
        "deploy to ASIA-PACIFIC-SOUTHEAST-2",
        "npm_config_registry_override_for_tests_2",
        "task-042 risk-assessment-2026-final-review",
        "let token = self.tokens2.next();",
        "secret = config.s3_secret",
        "password: String,",
        "func TestFileIsOnTheWayOutOfItsOwnDir(t *T) {",
        "connect(password=password)",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        r#"{"max_token":"100000000","pwd":"/home/tess/project2","next_page_token":"abcdef123456"}"#,
        r#"{"hash":"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08","tokens":123456789}"#,
        "ssh://git@localhost:22/repo.git",
        "class AbstractSingletonProxyFactoryBeanV2Adapter in src/main/java/org/Example/HttpClient2",
    ] {
        assert_eq!(mask_line(text), text);
    }
}

#[test]
fn key_files_are_known_by_name() {
    for path in [
        ".env",
        "app/.env.local",
        "prod.env",
        "a/TLS.KEY",
        "id_ed25519_work",
        "tls.pem.bak",
        "secrets.prod.yml",
    ] {
        assert!(is_secret_file(path), "{path}");
    }
    for path in [
        "src/secrets.rs",
        "src/env.ts",
        "vite.env.ts",
        "docs/credentials.md",
        "keys/readme.txt",
    ] {
        assert!(!is_secret_file(path), "{path}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn spans_are_whole_characters_in_order(
        text in r#"(password|TOKEN|Bearer |sk-|SG\.|a://|q7Zr2LmX9vTb|é{130}|[=:@"<>\\% é😀_-]){0,30}"#
    ) {
        let mut end = 0;
        for span in find(&text) {
            prop_assert!(end <= span.start && text.get(span.clone()).is_some_and(|secret| !secret.is_empty()));
            end = span.end;
        }
    }
}
