//! Files that hold secrets, by their names.

const COPY_ENDINGS: &[&str] = &[".bak", ".old", ".orig", "~"];
const SECRET_NAMES: &[&str] = &["_netrc", "kubeconfig", ".dev.vars"];
#[rustfmt::skip]
const SECRET_EXTENSIONS: &[&str] = &[
    "env", "pem", "key", "p8", "p12", "pfx", "jks", "keystore", "ppk", "kdbx", "tfvars", "tfstate", "netrc",
    "npmrc", "pypirc", "pgpass", "htpasswd", "git-credentials", "kubeconfig", "ovpn", "secret", "secrets", "gpg",
];
/// `secrets.json` holds secrets, and `secrets.rs` only handles them.
const DATA_EXTENSIONS: &[&str] = &[
    "",
    "json",
    "yml",
    "yaml",
    "toml",
    "ini",
    "txt",
    "xml",
    "properties",
];
const SECRET_STEMS: &[&str] = &["credentials", "secrets", "secret"];
const ENVIRONMENTS: &[&str] = &["local", "production", "prod", "dev"];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const CLOUD_ACCOUNTS: &[&str] = &["service-account", "service_account", "client_secret"];

/// Whether a path is a key or an environment file, whose content is never shown.
pub fn is_secret_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let name = COPY_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let first_word = stem
        .trim_start_matches('.')
        .split('.')
        .next()
        .unwrap_or_default();
    let is_data = DATA_EXTENSIONS.contains(&extension);

    let is_environment = name.starts_with(".env")
        || (stem.ends_with(".env") && (is_data || ENVIRONMENTS.contains(&extension)));
    let is_ssh_key =
        matches!(extension, "" | "pub") && SSH_KEYS.iter().any(|start| stem.starts_with(start));
    let is_account = extension == "json" && CLOUD_ACCOUNTS.iter().any(|part| stem.contains(part));
    let is_named_so = SECRET_NAMES.contains(&name)
        || SECRET_EXTENSIONS.contains(&extension)
        || (is_data && SECRET_STEMS.contains(&first_word));
    is_environment || is_ssh_key || is_account || is_named_so
}
