//! The one list of names that a secret goes by.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    /// A person chose the value, so it may be any word.
    Password,
    /// A program made the value.
    Token,
    /// As a whole word, it may mean a secret or something harmless.
    Doubtful,
}

/// How a name ends, in lower case and without separators.
#[rustfmt::skip]
const NAMES: &[(Sign, &[&str])] = &[
    (Sign::Password, &["password", "passwd", "passphrase", "passwort", "kennwort", "contrasena"]),
    (Sign::Token, &[
        "pwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "signingkey",
        "encryptionkey", "accountkey", "authkey", "masterkey", "licensekey", "clientkey", "appkey",
        "subscriptionkey", "keybase", "keydata", "credential", "credentials", "authorization",
    ]),
    (Sign::Doubtful, &["pass", "passcode", "pw", "key", "pin", "salt", "auth", "dsn", "otp", "cred", "psk"]),
];

fn names() -> impl Iterator<Item = (Sign, &'static str)> {
    NAMES
        .iter()
        .flat_map(|(sign, names)| names.iter().map(|name| (*sign, *name)))
}

/// `Some` for a name whose value is a secret, and `true` if a person chose it, so that it may be any word.
pub(super) fn names_password(name: &str) -> Option<bool> {
    let name = name.to_ascii_lowercase();
    if name.ends_with("_pass") {
        return Some(true);
    }
    let letters = name.replace(['_', '-'], "");
    // A cursor into a listing is called a token too.
    if letters.ends_with("pagetoken") {
        return None;
    }
    let (sign, _) =
        names().find(|(sign, ending)| *sign != Sign::Doubtful && letters.ends_with(ending))?;
    Some(sign == Sign::Password)
}

/// Whether one word of a name suggests that its value is a secret. It errs towards yes, for callers
/// that lose little by leaving a value out.
pub fn may_name_secret(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    // `smtppass` is a password, and `bypass` is a word.
    let is_joined =
        word.ends_with("pass") && !["bypass", "compass", "surpass"].contains(&word.as_str());
    is_joined
        || names().any(|(sign, name)| match sign {
            Sign::Doubtful => word.strip_suffix('s').unwrap_or(&word) == name || word == name,
            Sign::Password | Sign::Token => word.contains(name),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secrets_name_is_found_inside_a_longer_word() {
        for word in ["dbpassword", "APITOKENS", "keys", "pass", "requirepass"] {
            assert!(may_name_secret(word), "{word}");
        }
        for word in ["keyboard", "passenger", "author", "bypass"] {
            assert!(!may_name_secret(word), "{word}");
        }
    }
}
