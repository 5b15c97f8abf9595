//! Files that hold secrets.

use super::{issued, settings, shape};
use crate::path;

/// What a file's path says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It exists to hold secrets, like `.env`.
    Secrets,
    /// Its name says so, like `credentials.json`, but a translation or a template may have that name too.
    NamedForSecrets,
    /// It holds a private key or a public one, like `tls.pem`.
    Key,
    /// It holds settings, of which a token may be one, like `.npmrc`.
    Settings,
    /// It is safe to commit and of no use to show, like `id_rsa.pub`.
    Opaque,
}

/// How a path ends, in lower case. An ending that starts with `/` is a whole name.
#[rustfmt::skip]
const ENDINGS: &[(Purpose, &[&str])] = &[
    (Purpose::Opaque, &[".gpg", "/debug.keystore", "truststore.jks", "truststore.p12", "/public.key", ".pub.key"]),
    (Purpose::Secrets, &[
        ".env", "/.dev.vars", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".keytab", ".tfstate",
        ".netrc", "/_netrc", ".pgpass", "/pgpass.conf", ".htpasswd", ".git-credentials", "/kubeconfig",
        ".kubeconfig", "/.kube/config", "/.aws/credentials", "/.vault-token", "/.vault_pass", "/.vault-pass",
        "/.vault_password", ".secret", ".secrets",
    ]),
    (Purpose::Key, &[".pem", ".key"]),
    (Purpose::Settings, &[
        ".npmrc", "/.yarnrc", "/.yarnrc.yml", ".pypirc", ".envrc", "/.flaskenv", ".tfvars", ".tfvars.json",
        "/.terraformrc", "/.docker/config.json", "/.dockercfg", ".dockerconfigjson", "/.aws/config", "/.s3cfg",
        "/.boto", "/.my.cnf", "/rclone.conf", "/gh/hosts.yml", "/.m2/settings.xml", "/.bundle/config",
        "/.sentryclirc", "/key.properties", "/keystore.properties", "/local.settings.json", "/kaggle.json",
        "/kubeconfig.yaml", "/kubeconfig.yml", ".ovpn",
    ]),
];
const COPY_ENDINGS: &[&str] = &[".bak", ".backup", ".old", ".orig", ".save", ".swp", "~"];
/// `secrets.json` holds secrets, and `secrets.rs` only handles them.
#[rustfmt::skip]
const DATA_EXTENSIONS: &[&str] = &[
    "", "json", "yml", "yaml", "toml", "ini", "txt", "xml", "properties", "conf", "cfg", "csv",
];
/// `.env.ts` reads the environment, and does not hold it.
const SOURCE_EXTENSIONS: &[&str] = &["ts", "js", "mjs", "cjs", "py", "rb", "go", "rs", "md"];
const SECRET_STEMS: &[&str] = &["credentials", "creds", "secrets", "secret", "passwords"];
const ENVIRONMENTS: &[&str] = &["local", "production", "prod", "dev"];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// Parts of the names under which tools save a login as JSON.
#[rustfmt::skip]
const ACCOUNTS: &[&str] = &["service-account", "service_account", "client_secret", "credentials"];
/// A login is often saved under these names, and so are a site's texts and a design's colours.
const LOGIN_STEMS: &[&str] = &["auth", "token", "tokens"];
#[rustfmt::skip]
const SAMPLE_MARKS: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];
/// A file in one of these folders describes secrets, or holds made-up ones.
#[rustfmt::skip]
const DESCRIBING_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "spec", "testdata", "fixtures", "__fixtures__", "mocks", "doc", "docs", "example",
    "examples", "samples", "templates", "schema", "schemas", "locale", "locales", "lang", "i18n", "translations",
    "workflows",
];
/// Tools write these into a file whose secrets are encrypted or kept elsewhere.
#[rustfmt::skip]
const SEALED_MARKS: &[&str] = &["ENC[AES", "$ANSIBLE_VAULT", "kind: SealedSecret", "kind: ExternalSecret", "DOTENV_PUBLIC_KEY"];
const PUBLIC_KEY_MARKS: &[&str] = &["-----BEGIN ", "ssh-rsa ", "ssh-ed25519 "];
/// How a ZIP file starts. Keynote saves its slides in one named `.key`.
const ZIP_START: &str = "PK\u{3}\u{4}";

/// Whether a file may hold secrets, so that its content is never shown.
pub fn is_secret_file(path: &str) -> bool {
    purpose(&plain(path)).is_some()
}

/// Whether a file holds settings or other data, and no code.
pub fn is_data_file(path: &str) -> bool {
    let path = plain(path);
    let extension = path::extension(&path);
    !extension.is_empty() && DATA_EXTENSIONS.contains(&extension)
}

/// Whether a new file is left out when a command takes all changes. Leaving out a file that was wanted is a fault
/// too, so the start of its content decides wherever its name leaves a doubt.
pub fn is_secret_to_commit(path: &str, start_of_content: &str) -> bool {
    let content = start_of_content.trim_start_matches('\u{feff}');
    if starts_with_private_key(content) {
        return true;
    }
    let path = plain(path);
    let name = path::name(&path);
    let is_sample = name
        .split(['.', '-', '_'])
        .any(|part| SAMPLE_MARKS.contains(&part));
    if is_sample || SEALED_MARKS.iter().any(|mark| content.contains(mark)) {
        return false;
    }
    let is_described = path::folders(&path).any(|folder| DESCRIBING_FOLDERS.contains(&folder));
    let is_data = DATA_EXTENSIONS.contains(&path::extension(name)) && !content.starts_with("#!");
    let has_private_key = content.contains("PRIVATE KEY-----");
    match purpose(&path) {
        Some(Purpose::Secrets) => true,
        Some(Purpose::Opaque) => false,
        Some(Purpose::Key) => {
            let is_public = PUBLIC_KEY_MARKS.iter().any(|mark| content.contains(mark));
            has_private_key || !(is_public || content.starts_with(ZIP_START))
        }
        Some(Purpose::Settings) => {
            has_private_key || holds_live_token(content) || settings::file_holds_secret(content)
        }
        Some(Purpose::NamedForSecrets) => {
            has_private_key || holds_live_token(content) || (is_data && !is_described)
        }
        // A cloud's service account comes as JSON under any name, and so does a cluster's login as YAML.
        None if has_private_key && content.contains("\"private_key\"") => name.ends_with(".json"),
        None if !is_data || is_described => false,
        None if content.contains("client-key-data: ") && content.contains("kind: Config") => true,
        None => {
            holds_live_token(content)
                || (LOGIN_STEMS.contains(&path::stem(name)) && holds_login(content))
        }
    }
}

/// The path in lower case, from a `/`, and as it was before it was copied.
fn plain(path: &str) -> String {
    let path = format!("/{}", path.to_ascii_lowercase());
    let original = COPY_ENDINGS
        .iter()
        .find_map(|ending| path.strip_suffix(ending));
    original.map(str::to_owned).unwrap_or(path)
}

fn purpose(path: &str) -> Option<Purpose> {
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    if let Some((purpose, _)) = ENDINGS.iter().find(|(_, endings)| has_ending(endings)) {
        return Some(*purpose);
    }
    let (name, stem, extension) = (path::name(path), path::stem(path), path::extension(path));
    let is_data = DATA_EXTENSIONS.contains(&extension);
    let is_ssh_key = SSH_KEYS.iter().any(|start| name.starts_with(start));
    let is_environment = [".env.", ".env-", ".env_", ".dev.vars."]
        .iter()
        .any(|start| name.starts_with(start))
        || (name.contains(".env.") && (is_data || ENVIRONMENTS.contains(&extension)));
    if SOURCE_EXTENSIONS.contains(&extension) {
        is_environment.then_some(Purpose::Settings)
    } else if is_environment || (is_ssh_key && extension.is_empty()) || name.contains(".tfstate.") {
        Some(Purpose::Secrets)
    } else if is_ssh_key && extension == "pub" {
        Some(Purpose::Opaque)
    } else if is_data && SECRET_STEMS.contains(&stem) {
        Some(Purpose::NamedForSecrets)
    } else if name.starts_with(".envrc")
        || (extension == "json" && ACCOUNTS.iter().any(|part| name.contains(part)))
    {
        Some(Purpose::Settings)
    } else {
        None
    }
}

/// Further down, the marker may only be mentioned, as in a test or a manual.
fn starts_with_private_key(content: &str) -> bool {
    let first_line = content.trim_start().lines().next().unwrap_or_default();
    (first_line.starts_with("-----") && super::opens_private_key(first_line))
        || first_line.starts_with("PuTTY-User-Key-File")
}

/// Whether a token has its issuer's prefix and a random rest, as a made-up one such as `sk-xxxx` has not.
fn holds_live_token(content: &str) -> bool {
    super::find(content).into_iter().any(|span| {
        let secret = &content[span];
        issued::is_private_token(secret)
            && shape::has_digit(secret)
            && shape::has_random_case(secret)
    })
}

fn holds_login(content: &str) -> bool {
    let is_random = |secret: &str| {
        shape::has_digit(secret) && !secret.contains(' ') && shape::looks_random(secret)
    };
    super::find(content)
        .into_iter()
        .any(|span| is_random(&content[span]))
}
