# bitbucket-pipelines.yml
definitions:
  steps:
    - step: &messages
        name: Check the commit messages
        image: rust:latest
        clone:
          depth: full
        script:
          - cargo install --locked --git URL --root .pith git-pith
          - git fetch origin '+refs/heads/*:refs/remotes/origin/*'
          - git remote set-head origin --auto
          - .pith/bin/git-pith check
pipelines:
  default:
    - step: *messages
  pull-requests:
    "**":
      - step: *messages
