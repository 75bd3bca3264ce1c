name: driftgate
description: Check the configuration of coding agents, and annotate what a pull request breaks.

inputs:
  base:
    description: The branch, tag or commit that the change starts from. Empty checks the whole repository.
    default: ${{ github.base_ref || github.event.merge_group.base_sha }}
  args:
    description: Further flags of `driftgate check`, such as `--strict`, separated by spaces.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF too, from the working directory.
    default: ""
  working-directory:
    description: A folder of the checkout.
    default: .
  python:
    description: Python 3.10 or later.
    default: python3

# Values reach the scripts only as variables, so that none is ever read as code.
runs:
  using: composite
  steps:
    - name: Install driftgate
      id: install
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        # Without -I, Python would run a venv.py of the checkout's.
        venv=$(mktemp -d "$RUNNER_TEMP/driftgate.XXXXXX")
        "$PYTHON" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then scripts=$venv/Scripts; else scripts=$venv/bin; fi
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$scripts/driftgate" >>"$GITHUB_OUTPUT"

    - name: Fetch the base
      id: base
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        fetch() {
          git fetch --quiet --no-tags --no-recurse-submodules "$@" && return
          echo "::error::driftgate cannot fetch the base. Check its name, or check out with fetch-depth: 0."
          exit 2
        }
        commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }

        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin "$(git rev-parse HEAD)"
        fi
        if ! commit=$(commit_of "refs/remotes/origin/$BASE" || commit_of "$BASE"); then
          fetch origin "+${BASE#origin/}:"
          commit=$(commit_of FETCH_HEAD)
        fi
        echo "commit=$commit" >>"$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        COMMIT: ${{ steps.base.outputs.commit }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -f
        # shellcheck disable=SC2206 # split into words, with globs off
        check=("$PROGRAM" check --check ${COMMIT:+--base "$COMMIT"} $ARGS)
        status=0
        "${check[@]}" --format github || status=$?
        if [ -n "$SARIF_FILE" ] && [ "$status" -le 1 ]; then
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          "${check[@]}" --format sarif >"$SARIF_FILE" || [ "$status" = 1 ]
        fi
        exit "$status"
