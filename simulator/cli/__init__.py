"""The `upcard` command: one thin module for each subcommand."""
