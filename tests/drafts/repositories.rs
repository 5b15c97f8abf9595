//! Reading the change and the history wherever git works, and whatever is staged.

use git_pith::internal::draft::change::diff;
use git_pith::internal::git::program::Git;

use crate::support::Repo;

const LEARNED: &str = "feat(net): add retry_later";

/// Twelve commits that teach a scope.
fn taught(options: &str) -> Repo {
    let repo = Repo::folder();
    repo.sh(&format!(
        "git init -q --template= {options}; mkdir src; for n in 1 2 3 4 5 6 7 8 9 10 11 12; do
            echo \"x = $n\" >>src/client.py; git add .; git commit -qm 'feat(net): grow'; done"
    ));
    repo
}

fn stage_function(repo: &Repo) {
    repo.sh("printf '\\ndef retry_later():\\n    pass\\n' >>src/client.py; git add src");
}

#[test]
fn the_users_settings_and_folder_change_nothing() {
    let repo = taught("");
    stage_function(&repo);
    assert_eq!(repo.draft(), LEARNED);
    repo.sh("mkdir elsewhere; echo '*.py diff=odd' >.gitattributes");
    let settings = "color.ui=always diff.noprefix=true diff.external=false diff.odd.textconv=false diff.relative=true \
        diff.suppressBlankEmpty=true diff.renames=copies log.showSignature=true log.decorate=full log.follow=true \
        format.pretty=oneline i18n.logOutputEncoding=UTF-16 diff.orderFile=missing";
    for (key, value) in settings
        .split(' ')
        .filter_map(|setting| setting.split_once('='))
    {
        repo.config(key, value);
    }
    assert_eq!(
        repo.at("elsewhere").env("GIT_DIFF_OPTS", "-u0").draft(),
        LEARNED
    );
}

#[test]
fn sha256_repositories_are_read() {
    let repo = taught("--object-format=sha256");
    stage_function(&repo);
    assert_eq!(repo.draft(), LEARNED);
    repo.git(&["checkout", "-q", "--orphan", "fresh"]).ok();
    assert_eq!(repo.draft(), "feat: add client module");
}

#[test]
fn shallow_and_partial_clones_are_read_without_their_remote() {
    let origin = taught("");
    origin.config("uploadpack.allowFilter", "true");
    for (folder, option) in [
        ("shallow", "--depth=11"),
        ("blobless", "--filter=blob:none"),
        ("treeless", "--filter=tree:0"),
    ] {
        origin.sh(&format!(
            "git clone -q {option} \"file://$PWD\" ../{folder}"
        ));
        let clone = origin.at(format!("../{folder}"));
        clone.git(&["remote", "set-url", "origin", "gone"]).ok();
        stage_function(&clone);
        assert_eq!(clone.draft(), LEARNED, "{folder}");
    }
    let blobless = origin.at("../blobless");
    blobless.git(&["reset", "-q", "--soft", "HEAD~"]).ok();
    assert_eq!(blobless.draft(), "feat(net): update client");
}

#[test]
fn big_binary_and_minified_files_get_a_draft() {
    let minified = "var a=function(){};".repeat(40_000);
    for (path, content, description) in [
        ("logo.png", b"\x89PNG\0\x01".to_vec(), ": add logo.png"),
        ("data.csv", b"1,2,3\n".repeat(400_000), ": add data.csv"),
        ("bundle.js", minified.into_bytes(), ": add bundle module"),
        (
            "latin.py",
            b"# caf\xe9\ndef brew_tea():\n    pass\n".to_vec(),
            ": add brew_tea",
        ),
    ] {
        let repo = Repo::with(&[]);
        repo.stage(path, content);
        assert!(repo.draft().ends_with(description), "{}", repo.draft());
    }
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn odd_bytes_in_a_path_stay_out_of_the_draft() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    for name in [&b"caf\xe9.txt"[..], b"two\nlines.txt", b"\x1b[2Jclear.txt"] {
        let repo = Repo::with(&[]);
        std::fs::write(repo.dir.join(OsStr::from_bytes(name)), "text\n").unwrap();
        repo.git(&["add", "-A"]).ok();
        assert_eq!(repo.draft(), "docs: add 1 file");
    }
}

#[test]
fn a_small_edit_is_sampled_beside_many_files() {
    let repo = Repo::with(&[("zone/app.py", "x = 1\n", "x = 2\n")]);
    (0..300)
        .for_each(|number| repo.write(&format!("bulk/file{number}.py"), format!("y = {number}\n")));
    repo.git(&["add", "-A"]).ok();
    let change = diff::read(
        &Git {
            dir: Some(repo.dir.join("bulk")),
            index: None,
        },
        Some(&repo.id("HEAD")),
    )
    .unwrap();
    let edited = change.files.last().unwrap();
    assert_eq!(
        (
            change.files.len(),
            change.files.iter().filter(|file| file.counted).count()
        ),
        (301, 100)
    );
    assert_eq!(
        (edited.whole, edited.added_lines().collect()),
        (true, vec!["x = 2"])
    );
    assert_eq!(repo.draft(), "feat(bulk): add 300 source files");
}

#[test]
fn each_patch_goes_with_its_file_past_links_and_submodules() {
    let repo = Repo::with(&[
        ("a", "text\n", "text\n"),
        ("z.py", "x = 1\n", "x = 1\ndef last_one():\n    pass\n"),
    ]);
    repo.sh("rm a; ln -s z.py a; git add a; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),module");
    let change = diff::read(
        &Git {
            dir: Some(repo.dir.clone()),
            index: None,
        },
        Some(&repo.id("HEAD")),
    )
    .unwrap();
    let counts: Vec<_> = change
        .files
        .iter()
        .map(|file| (file.path.as_str(), file.added, file.deleted))
        .collect();
    assert_eq!(counts, [("a", 1, 1), ("module", 1, 0), ("z.py", 2, 0)]);
}
