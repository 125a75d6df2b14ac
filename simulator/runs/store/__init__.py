"""Stored runs: a folder of Parquet chunks and a JSON manifest. See docs/stored-runs.md."""
