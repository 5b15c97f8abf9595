//! New private keys and `.env` files, which "all changes" does not take.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use crate::change::path;
use crate::git::program::Git;
use crate::git::repo::Repo;
use crate::secrets;

/// Enough to reach a key that follows a chain of certificates.
const READ_BYTES: u64 = 16 * 1024;
const SAMPLE_MARKS: &[&str] = &["example", "sample", "template"];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const KEY_STORES: &[&str] = &["p8", "p12", "pfx", "ppk", "jks", "keystore"];
/// These hold a private key, unless their content shows a public one.
const KEY_OR_CERTIFICATE: &[&str] = &["pem", "key"];

/// The untracked files, from the repository's root, that hold secrets.
pub fn find(repo: &Repo) -> Result<Vec<String>> {
    let Some(root) = &repo.work_tree else {
        return Ok(Vec::new());
    };
    let at_root = Git {
        dir: Some(root.clone()),
        ..repo.git.clone()
    };
    let listing = at_root.text(["ls-files", "-z", "--others", "--exclude-standard"])?;
    let untracked = listing.split_terminator('\0');
    let secret = untracked
        .filter(|path| start_of(&root.join(path)).is_some_and(|start| is_secret(path, &start)));
    Ok(secret.map(str::to_owned).collect())
}

/// `None` for a link or a nested repository, whose content a commit does not take.
fn start_of(file: &Path) -> Option<String> {
    if !file.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    // A file that cannot be read is judged by its name.
    let _ = File::open(file).and_then(|file| file.take(READ_BYTES).read_to_end(&mut bytes));
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn is_secret(path: &str, content: &str) -> bool {
    let name = path::name(path).to_ascii_lowercase();
    if name.split('.').any(|part| SAMPLE_MARKS.contains(&part)) && !starts_with_private_key(content)
    {
        return false;
    }
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_env = extension == "env" || name.starts_with(".env.");
    let is_ssh_key = extension.is_empty() && SSH_KEYS.iter().any(|start| name.starts_with(start));
    let shows_private_key = content.contains("PRIVATE KEY-----");
    let is_key_by_name =
        KEY_OR_CERTIFICATE.contains(&extension) && !content.contains("-----BEGIN ");
    // A cloud's service account comes as JSON under any name.
    let is_account_key =
        extension == "json" && shows_private_key && content.contains("\"private_key\"");
    is_env
        || is_account_key
        || is_ssh_key
        || is_key_by_name
        || KEY_STORES.contains(&extension)
        || (shows_private_key && secrets::is_secret_file(path))
        || starts_with_private_key(content)
}

/// Further down, the marker may only be mentioned, as in a test or a manual.
fn starts_with_private_key(content: &str) -> bool {
    let first_line = content.trim_start().lines().next().unwrap_or_default();
    first_line.starts_with("-----") && secrets::opens_private_key(first_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(label: &str) -> String {
        format!("-----BEGIN {label}-----\nabc\n-----END {label}-----\n")
    }

    #[test]
    fn env_files_are_secret_but_not_their_samples() {
        for path in [".env", "api/.env.local", "prod.env", "examples/.ENV"] {
            assert!(is_secret(path, ""), "{path}");
        }
        for path in [
            ".env.example",
            ".env.local.sample",
            "template.env",
            ".envrc",
            "src/env.rs",
            "env",
        ] {
            assert!(!is_secret(path, ""), "{path}");
        }
    }

    #[test]
    fn a_private_key_is_known_by_its_name_or_its_content() {
        let key = block("RSA PRIVATE KEY");
        assert!(is_secret("id_ed25519", "") && is_secret("tls.key", "") && is_secret("a.p12", ""));
        assert!(is_secret("deploy", &key));
        let account = serde_json::json!({"private_key": key}).to_string();
        assert!(is_secret("project-1a2b.json", &account));
        assert!(is_secret("tls.pem", &(block("CERTIFICATE") + &key)));
    }

    #[test]
    fn public_keys_and_mentions_are_committed() {
        assert!(!is_secret("id_ed25519.pub", "ssh-ed25519 abc"));
        assert!(!is_secret("ca.pem", &block("CERTIFICATE")));
        assert!(!is_secret(
            "keys.md",
            &format!("# Keys\n{}", block("PRIVATE KEY"))
        ));
    }
}
