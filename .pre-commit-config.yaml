# The linters of scripts/test, at the versions that it installs. Run that once first.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types_or: [python, pyi, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --check --force-exclude
        language: system
        types_or: [python, pyi, jupyter]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        types_or: [python, pyi]
        pass_filenames: false
      - id: browser
        name: ESLint, Prettier and TypeScript
        entry: npm run --silent check
        language: system
        files: \.(js|ts|css|html)$
        pass_filenames: false
