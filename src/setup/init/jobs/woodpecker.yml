# .woodpecker/commit-messages.yml
when:
  - event: [push, pull_request]
clone:
  git:
    image: woodpeckerci/plugin-git
    settings:
      partial: false
      depth: 0
steps:
  - name: messages
    image: rust:latest
    commands:
      - cargo install --locked --git URL --root .pith git-pith
      - git fetch origin '+refs/heads/*:refs/remotes/origin/*'
      - .pith/bin/git-pith check
