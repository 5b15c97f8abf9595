# .circleci/config.yml
version: 2.1
jobs:
  messages:
    docker:
      - image: rust:latest
    steps:
      - checkout
      - run: |
          cargo install --locked --git URL --root .pith git-pith
          git fetch origin '+refs/heads/*:refs/remotes/origin/*'
          git remote set-head origin --auto
          .pith/bin/git-pith check
workflows:
  messages:
    jobs: [messages]
