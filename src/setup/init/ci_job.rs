//! A complete job for each CI service, and which one a repository needs.

use std::path::Path;

pub struct Job {
    pub service: &'static str,
    /// Its first line names the file that it goes in.
    pub text: &'static str,
    /// Parts of a remote's address that show the service's own forge.
    hosts: &'static [&'static str],
    /// Files and folders that show that the service is in use.
    configs: &'static [&'static str],
}

const JOBS: &[Job] = &[
    Job {
        service: "GitHub Actions",
        text: include_str!("jobs/github.yml"),
        hosts: &["github"],
        configs: &[".github/workflows"],
    },
    Job {
        service: "GitLab CI",
        text: include_str!("jobs/gitlab.yml"),
        hosts: &["gitlab"],
        configs: &[".gitlab-ci.yml"],
    },
    Job {
        service: "Azure Pipelines",
        text: include_str!("jobs/azure.yml"),
        hosts: &["dev.azure.com", "visualstudio.com"],
        configs: &["azure-pipelines.yml"],
    },
    Job {
        service: "Bitbucket Pipelines",
        text: include_str!("jobs/bitbucket.yml"),
        hosts: &["bitbucket.org"],
        configs: &["bitbucket-pipelines.yml"],
    },
    Job {
        service: "Woodpecker",
        text: include_str!("jobs/woodpecker.yml"),
        hosts: &["codeberg.org"],
        configs: &[".woodpecker", ".woodpecker.yml", ".woodpecker.yaml"],
    },
    Job {
        service: "Jenkins",
        text: include_str!("jobs/jenkins.groovy"),
        hosts: &[],
        configs: &["Jenkinsfile"],
    },
    Job {
        service: "Buildkite",
        text: include_str!("jobs/buildkite.yml"),
        hosts: &[],
        configs: &[".buildkite"],
    },
    Job {
        service: "CircleCI",
        text: include_str!("jobs/circleci.yml"),
        hosts: &[],
        configs: &[".circleci"],
    },
];

/// The job for the forge's own service, or else for one that the repository is set up for.
pub fn for_repository(root: &Path, remote_url: &str) -> Option<&'static Job> {
    let host = host(remote_url).to_lowercase();
    let on_forge = |job: &&Job| job.hosts.iter().any(|name| host.contains(name));
    let is_set_up = |job: &&Job| job.configs.iter().any(|name| root.join(name).exists());
    JOBS.iter()
        .find(on_forge)
        .or_else(|| JOBS.iter().find(is_set_up))
}

/// Of `https://host/path` or `user@host:path`; empty for a local path.
fn host(url: &str) -> &str {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let authority = address.split('/').next().unwrap_or_default();
    let host_and_more = authority.rsplit('@').next().unwrap_or_default();
    host_and_more.split(':').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_of_an_address_counts() {
        assert_eq!(
            host("git@gitlab.example.com:github/a.git"),
            "gitlab.example.com"
        );
        assert_eq!(
            host("https://me:token@example.com:8443/github/a"),
            "example.com"
        );
        assert_eq!(host("/srv/github/a"), "");
    }
}
