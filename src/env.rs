//! The environment, in which an empty variable counts as unset.

pub fn var(name: &str) -> Option<String> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(|value| value.to_string_lossy().into_owned())
}

pub fn is_on(name: &str) -> bool {
    var(name).is_some_and(|value| crate::config::boolean(&value) == Some(true))
}
