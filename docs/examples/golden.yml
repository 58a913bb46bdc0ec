# Copy to .github/workflows/. Model calls cost money, so it runs only when a prompt or a case changes.
name: golden
on:
  pull_request:
    paths:
      - ibgamer/llm/templates/**
      - ibgamer/llm/prompt.py
      - ibgamer/llm/schemas.py
      - ibgamer/golden/shipped/**
  push:
    branches: [main]
    paths:
      - ibgamer/llm/templates/**
      - ibgamer/llm/prompt.py
      - ibgamer/llm/schemas.py
      - ibgamer/golden/shipped/**
  workflow_dispatch:

permissions:
  contents: read

jobs:
  golden:
    # A fork's pull request gets no secrets.
    if: ${{ !github.event.pull_request.head.repo.fork }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      IBGAMER_TRAINER_PROVIDER: openai
      IBGAMER_TRAINER_URL: ${{ vars.TRAINER_URL }}
      IBGAMER_TRAINER_MODEL: ${{ vars.TRAINER_MODEL }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install .
      - name: Keep the sentence model and earlier reports
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/huggingface
            golden-reports
          key: golden-${{ github.run_id }}
          restore-keys: golden-
      - run: ibgamer golden prompts --reports golden-reports
        env:
          IBGAMER_TRAINER_API_KEY: ${{ secrets.TRAINER_API_KEY }}
      - run: ibgamer golden history --reports golden-reports
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: golden-reports
          path: golden-reports
