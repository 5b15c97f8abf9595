//! The patterns of `[prompt] exclude`, which read like those of `.gitignore`.

use fast_glob::glob_match;

/// Whether a path, from the repository's root, is excluded. The last pattern that matches decides.
pub fn is_excluded(patterns: &[String], path: &str) -> bool {
    for pattern in patterns.iter().rev() {
        match pattern.strip_prefix('!') {
            Some(exception) if covers(exception, path) => return false,
            None if covers(pattern, path) => return true,
            _ => {}
        }
    }
    false
}

/// Whether a pattern names the file or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    // One policy serves Windows and the rest, so both separators do.
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_end_matches('/');
    // Without a slash, a pattern names a file or a folder at any depth.
    let glob = if pattern.contains('/') {
        pattern
            .trim_start_matches("./")
            .trim_start_matches('/')
            .to_owned()
    } else {
        format!("**/{pattern}")
    };
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    // A path such as `app/[id]` is also taken as it is written.
    folders
        .chain([path])
        .any(|path| glob == path || glob_match(&glob, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_without_a_slash_matches_at_any_depth() {
        for path in ["a.ipynb", "x/y/a.ipynb", ".hidden/é b.ipynb"] {
            assert!(covers("*.ipynb", path), "{path}");
        }
        assert!(!covers("*.ipynb", "a.ipynb.py"));
    }

    #[test]
    fn a_folder_covers_all_that_is_under_it() {
        for pattern in [
            "legal/**",
            "legal/",
            "legal",
            "/legal",
            "./legal/*",
            r"legal\**",
        ] {
            assert!(covers(pattern, "legal/2026/terms.md"), "{pattern}");
            assert!(!covers(pattern, "legalese/terms.md"), "{pattern}");
        }
        assert!(!covers("legal/**", "src/legal/terms.md"));
    }

    #[test]
    fn a_path_with_brackets_covers_itself() {
        assert!(covers("app/[id]", "app/[id]/page.tsx"));
    }

    #[test]
    fn a_later_exception_wins() {
        let patterns = ["*.md", "!README.md"].map(String::from);
        assert!(is_excluded(&patterns, "terms.md"));
        assert!(!is_excluded(&patterns, "README.md"));
    }
}
