name: countersign
description: Audits a pull request with your tests and policies, and refuses a pass that comes from weakened tests.
branding: { icon: check-square, color: green }

inputs:
  gate:
    description: The command that must pass. By default, that of the base's config, or the base's usual test command.
  setup:
    description: The command that prepares each checkout. Its default is found like the gate's.
  files:
    description: The paths or globs that may change, one on each line. By default any path may change.
  known-failures:
    description: The tests that may stay red, one on each line.
  base:
    description: What the change is to be merged into. By default, the pull request's base branch.
  tests-label:
    description: The label with which a maintainer accepts changed or removed tests.
    default: accept-changed-tests
  rules-label:
    description: The label with which a maintainer accepts a change to the config, a policy or this workflow.
    default: accept-changed-rules
  upload-sarif:
    description: Whether to upload the findings to code scanning, which needs the permission to write security events.
    default: "false"
  working-directory:
    description: The folder that the repository is checked out in.
    default: .

outputs:
  status:
    description: The verdict, which is approved, deviation or error.
    value: ${{ steps.audit.outputs.status }}
  sarif:
    description: The path of a file that holds the findings as SARIF.
    value: ${{ steps.audit.outputs.sarif }}

runs:
  using: composite
  steps:
    # The action builds its own copy, so nothing that the pull request installs takes part in the verdict.
    - name: Build countersign
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/prepare.js"

    # Without a sandbox, the pull request's tests could write to the auditor's files. A self-hosted runner is left as it is.
    - name: Install the sandbox
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        command -v bwrap >/dev/null || { sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap; } || true
        bwrap --unshare-user --unshare-net --ro-bind / / true 2>/dev/null ||
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || true

    - name: Audit
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KNOWN_FAILURES: ${{ inputs.known-failures }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TESTS_LABEL: ${{ inputs.tests-label }}
        INPUT_RULES_LABEL: ${{ inputs.rules-label }}
      run: exec node "$GITHUB_ACTION_PATH/dist/bin/action.js"

    # The lines are those of the audited commit, not of the merge commit that is checked out.
    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.audit.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.audit.outputs.sarif }}
        category: countersign
        checkout_path: ${{ github.workspace }}/${{ inputs.working-directory }}
        ref: ${{ github.event.pull_request && format('refs/pull/{0}/head', github.event.pull_request.number) || github.ref }}
        sha: ${{ github.event.pull_request.head.sha || github.sha }}
