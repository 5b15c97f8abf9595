//! What there is to say of `[state] ignore`.

use crate::lint::rules::misspelling_of;
use crate::state::Kind;
use crate::text;
use crate::workspace::Workspace;

/// A name that matches nothing is most likely misspelled, and what it meant is then still part of the state.
pub fn ignore_warnings(workspace: &Workspace) -> Vec<String> {
    let ignore = &workspace.policy.state_ignore;
    if ignore.is_empty() {
        return Vec::new();
    }
    // A state that cannot be read is reported with the next commit's footer.
    let Ok(file) = workspace.state_file() else {
        return Vec::new();
    };
    let no_effect = |reason: &str| {
        let names: Vec<String> = ignore.iter().map(|name| text::quoted(name)).collect();
        let names = names.join(", ");
        vec![format!(
            "[state] ignore ({names}) matches nothing: {reason}"
        )]
    };
    let file = match file {
        None => return no_effect(&format!("there is no {}", workspace.state_file_name())),
        Some(file) if file.kind != Kind::Database => {
            return no_effect(&format!("{} is not a database", file.name));
        }
        Some(_) if workspace.policy.summarizes_state => {
            return no_effect("`form = \"summary\"` records two counts only");
        }
        Some(file) => file,
    };
    let Ok(known) = file.ignorable_names() else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    for name in ignore {
        if known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            continue;
        }
        let nearest = misspelling_of(name, &known);
        let hint = nearest.map(|nearest| format!("; did you mean {}?", text::quoted(nearest)));
        warnings.push(format!(
            "{} in [state] ignore matches no table or column of {}{}",
            text::quoted(name),
            file.name,
            hint.unwrap_or_default()
        ));
    }
    warnings
}
