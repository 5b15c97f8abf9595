name: git-pith
description: Check the commit messages of a push, a pull request or a merge queue. Run it after actions/checkout.
inputs:
  args:
    description: More arguments for `git pith check`, such as `--strict`.
    default: ""
runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
      run: |
        status=0
        "$GITHUB_ACTION_PATH/packaging/fetch-release" "$RELEASES" "$RUNNER_TEMP/git-pith/bin" || status=$?
        if [ "$status" = 1 ]; then echo "must-build=true" >>"$GITHUB_OUTPUT"; else exit "$status"; fi
    - id: source
      if: steps.release.outputs.must-build
      shell: bash
      run: |
        echo "digest=$("$GITHUB_ACTION_PATH/packaging/source-digest")" >>"$GITHUB_OUTPUT"
        # A binary that was built on one image may not start on another, whose C library is older.
        echo "image=${ImageOS:-$(uname -r)}-$(getconf GNU_LIBC_VERSION 2>/dev/null | tr -d ' ' || true)" >>"$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.must-build
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/git-pith
        key: git-pith-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.image }}-${{ steps.source.outputs.digest }}
    - if: steps.release.outputs.must-build && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path . --root "$RUNNER_TEMP/git-pith"
    # Saved now, since a job that the check fails would save nothing at its end.
    - if: steps.release.outputs.must-build && steps.cache.outputs.cache-hit != 'true'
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
