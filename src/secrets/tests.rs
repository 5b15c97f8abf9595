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
        ("curl -u bob:§ host", "x9"),
        ("curl --user 'bob:§' host", "x9"),
        ("curl --user=bob:§", "x9"),
        ("curl -U \"bob:§\" host", "x9"),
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
        "docker run -u 1000:1000 --user node:node app",
        "git push -u origin main:next",
        "curl -u \"$NAME:$PASSWORD\" host",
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

fn pem(label: &str) -> String {
    format!("-----BEGIN {label}-----\nabc\n-----END {label}-----\n")
}

#[test]
fn files_that_exist_to_hold_secrets_are_not_committed() {
    let paths = ".env api/.env.local prod.env examples/.ENV .env.bak .env-prod .dev.vars id_rsa id_ed25519_work \
                 tls.key config/master.key a.p12 .netrc _netrc .pgpass .git-credentials .aws/credentials kubeconfig \
                 .kube/config terraform.tfstate terraform.tfstate.backup terraform.tfstate.17.backup \
                 credentials.json .cargo/credentials.toml .streamlit/secrets.toml secrets.prod.yml .vault-token";
    for path in paths.split(' ') {
        assert!(is_secret_to_commit(path, "x"), "{path}");
        assert!(is_secret_file(path), "{path}");
    }
}

#[test]
fn the_content_decides_where_the_name_leaves_a_doubt() {
    struct Case<'a> {
        path: &'a str,
        left_out: &'a str,
        committed: &'a str,
    }
    let (key, certificate) = (pem("RSA PRIVATE KEY"), pem("CERTIFICATE"));
    let chain = format!("{certificate}{key}");
    let account = serde_json::json!({"private_key": key}).to_string();
    let mention = format!("# Keys\n{key}");
    let token = format!(r#"{{"env": {{"GH": "ghp_{BODY}"}}}}"#);
    let login = format!(r#"{{"refresh_token": "{BODY}"}}"#);
    let cases = [
        Case {
            path: ".npmrc",
            left_out: "//r.test/:_authToken=x9\n",
            committed: "//r.test/:_authToken=${NPM_TOKEN}\n",
        },
        Case {
            path: "web/.npmrc",
            left_out: "\u{feff}_auth = \"eDk=\"\r\n",
            committed: "always-auth=true\nauth-type=legacy\n",
        },
        Case {
            path: ".yarnrc.yml",
            left_out: "npmAuthToken: x9",
            committed: "nodeLinker: node-modules",
        },
        Case {
            path: ".pypirc",
            left_out: "[pypi]\npassword = x9",
            committed: "[pypi]\nusername = __token__",
        },
        Case {
            path: ".envrc",
            left_out: "export STRIPE_KEY=x9",
            committed: "use flake\nexport TOKEN=\"$(pass show a)\"\n# export TOKEN=yours",
        },
        Case {
            path: ".envrc",
            left_out: "export DB=postgres://a:x9@localhost/b",
            committed: "export PATH=$PWD/bin:$PATH",
        },
        Case {
            path: ".docker/config.json",
            left_out: r#"{"auths":{"r":{"auth":"eDk="}}}"#,
            committed: r#"{"auths":{},"credsStore":"pass"}"#,
        },
        Case {
            path: "prod.tfvars",
            left_out: "db_password = \"x9\"",
            committed: "region = \"eu-west-1\"\nkey_name = \"deploy\"",
        },
        Case {
            path: "secrets.yaml",
            left_out: "db: x9",
            committed: "db: ENC[AES256_GCM,data:eDk=]",
        },
        Case {
            path: "bin/secrets",
            left_out: "db=x9",
            committed: "#!/bin/sh\n",
        },
        Case {
            path: "locales/en/credentials.json",
            left_out: &token,
            committed: r#"{"password": "Password"}"#,
        },
        Case {
            path: "cluster.yaml",
            left_out: "kind: Config\nuser:\n  client-key-data: eDk=",
            committed: "kind: Config",
        },
        Case {
            path: "token.json",
            left_out: &login,
            committed: r#"{"token": "primary-500"}"#,
        },
        Case {
            path: ".mcp.json",
            left_out: &token,
            committed: r#"{"env": {"GH": "ghp_xxxxxxxxxxxxxxxxxxxxxxxx"}}"#,
        },
        Case {
            path: "project-1a2b.json",
            left_out: &account,
            committed: "{}",
        },
        Case {
            path: "tls.pem",
            left_out: &chain,
            committed: &certificate,
        },
        Case {
            path: "talk.key",
            left_out: "x9",
            committed: "PK\u{3}\u{4}",
        },
        Case {
            path: "deploy",
            left_out: &key,
            committed: &mention,
        },
        Case {
            path: "sample.key",
            left_out: &key,
            committed: "",
        },
    ];
    for Case {
        path,
        left_out,
        committed,
    } in cases
    {
        assert!(is_secret_to_commit(path, left_out), "{path}: {left_out}");
        assert!(!is_secret_to_commit(path, committed), "{path}: {committed}");
    }
}

#[test]
fn samples_source_tests_and_docs_are_committed() {
    let paths = ".env.example .env.local.sample .env.dist template.env .npmrc.example credentials.example.json \
                 credentials.schema.json id_ed25519.pub debug.keystore secrets.yml.gpg credentials.yml.enc \
                 src/env.rs src/secrets.rs src/id_rsa.rs docs/credentials.md tests/fixtures/login.json";
    let content = format!("password = \"open sesame\"\ntoken = ghp_{BODY}\n");
    for path in paths.split(' ') {
        assert!(!is_secret_to_commit(path, &content), "{path}");
    }
    assert!(!is_secret_to_commit(
        ".github/workflows/secrets.yml",
        "on: push"
    ));
    assert!(!is_secret_to_commit(
        ".env.d.ts",
        "declare const PORT: number"
    ));
}

#[test]
fn a_secret_in_json_is_known_by_its_keys_its_neighbours_or_its_shape() {
    let random = format!(r#"{{"note":"{BODY}"}}"#);
    let long = format!(r#"{{"value":"{}","name":"TLS_KEY"}}"#, "x9".repeat(50_000));
    for json in [
        r#"{"secrets":{"db":"x9"}}"#,
        r#"{"a":[{"Credentials":{"b":[{"c":"x9"}]}}]}"#,
        r#"{"secrets":{"db":4711}}"#,
        r#"{"STRIPE_KEY":"x9"}"#,
        r#"{"stripeKey":"x9"}"#,
        r#"{"stripekey":"x9"}"#,
        r#"{"api-keys":["x9"]}"#,
        r#"{"API.KEY.PROD":"x9"}"#,
        r#"{"keys":{"stripe":"x9"}}"#,
        r#"{"tokens":["x9"]}"#,
        r#"{"password":"$x9!"}"#,
        r#"{"PassWord2":"/x9"}"#,
        r#"{"pass word":"{x9"}"#,
        r#"{"db":{"pass":"x9"}}"#,
        r#"{"pin":123}"#,
        r#"{"auth":"x9"}"#,
        r#"{"cookie":"a=x9"}"#,
        r#"{"key":"4f9a1c7e22"}"#,
        r#"{"name":"DB_PASSWORD","value":"x9"}"#,
        r#"{"ParameterValue":"x9","ParameterKey":"apiKey"}"#,
        r#"{"kind":"Secret","data":{"a":"x9"}}"#,
        r#"{"sensitive":true,"value":"x9"}"#,
        r#"{"env":[["db.password","x9"]]}"#,
        r#"{"env":["STRIPE_KEY=x9"]}"#,
        r#"{"args":["login","--token","x9"]}"#,
        r#"{"run":"login --password x9"}"#,
        r#"{"header":"X-Api-Key: x9"}"#,
        r#"{"db":"Server=a;Pwd=x9"}"#,
        r#"{"body":"{\"secrets\":[\"x9\"]}"}"#,
        &random,
        &long,
    ] {
        assert!(json_holds_secret(json), "{json:.80}");
    }
}

#[test]
fn ordinary_states_hold_no_secret() {
    for json in [
        r#"{"step":2,"author":"ann","key":"PROJ-12"}"#,
        r#"{"tokens_used":1200,"maxTokens":4096,"tokens":{"input":12000},"token_type":"bearer"}"#,
        r#"{"tests":{"pass":1200,"fail":0},"tests_pass":true,"secrets_found":0,"secrets":3}"#,
        r#"{"issue_key":"PROJ-12","cacheKey":"v2","keys":["PROJ-1"],"key_files":["a.rs"],"keywords":["a"]}"#,
        r#"{"key":"theme","value":"dark"}"#,
        r#"{"tasks":{"auth":"done","reset-password":"pending"},"tags":["auth","ui"]}"#,
        r#"{"name":"refresh-token","status":"review","title":"fix: reset the password"}"#,
        r#"{"files":["src/token.rs","src/lib.rs"],"tokenizer":"bpe","pwd":"/home/ann"}"#,
        r#"{"password":null,"token":"","api_key":"${API_KEY}","secrets":{}}"#,
        r#"{"commit":"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b","id":"3f2504e0-4f89-11d3-9a0c-0305e82c3301"}"#,
    ] {
        assert!(!json_holds_secret(json), "{json}");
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
