name: git-pith
description: Check the commit messages of a push, a pull request or a merge queue. Run it after actions/checkout.
inputs:
  args:
    description: More arguments for `git pith check`, such as `--strict`.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "digest=$(find Cargo.toml Cargo.lock src hooks -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
        # A binary that was built on one image may not start on another, whose C library is older.
        echo "image=${ImageOS:-$(uname -r)}-$(getconf GNU_LIBC_VERSION 2>/dev/null | tr -d ' ' || true)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/git-pith
        key: git-pith-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.image }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/git-pith"
    # Saved now, since a job that the check fails would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/git-pith
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # The checkout holds one commit. On pull_request_target that is the base, and a fork's commits are on no branch here.
    - id: fetch
      shell: bash
      env:
        REQUEST: ${{ github.event.pull_request.number }}
        REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
        fi
        if [ -n "$REQUEST_HEAD" ] && ! git cat-file -e "$REQUEST_HEAD" 2>/dev/null; then
          git fetch --quiet --no-tags origin "$REQUEST_HEAD" || git fetch --quiet --no-tags origin "refs/pull/$REQUEST/head"
        fi
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<<"$ARGS"
        "$RUNNER_TEMP/git-pith/bin/git-pith" check "${args[@]}"
