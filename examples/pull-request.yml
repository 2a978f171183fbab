# A GitHub Actions job that grades a change's answers, compares them with those of the main branch, and posts the result.
# It expects recut among the project's packages, its judges in judges.mjs, the change's answers in answers.jsonl, and the
# main branch's graded run in main.jsonl, made by the same `recut grade`. Pass the judges' keys to the first command.
name: Eval
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  eval:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci
      # One seed, fixed beforehand, checks the same questions in both runs, which narrows the interval.
      - run: npx recut grade answers.jsonl --judges ./judges.mjs --max-flipped 0.01 --seed 1 --max-cost 50 --out new.jsonl
      - run: npx recut diff main.jsonl new.jsonl --max-drop 0.02 --brief --markdown comment.md --junit diff.xml
      - if: ${{ !cancelled() && hashFiles('comment.md') != '' }}
        run: gh pr comment "$PULL_REQUEST" --body-file comment.md
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
