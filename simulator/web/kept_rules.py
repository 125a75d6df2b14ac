"""The rules that were saved in the app. Each is a rule file, whose first line has its name."""

import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from simulator.core.contract.game import Game
from simulator.core.notation.errors import InputError
from simulator.core.notation.files import read_text
from simulator.core.rules.rule_sets import read_rule_file, write_rule_file
from simulator.core.rules.schema import RuleSet
from simulator.interactive.frames import Json
from simulator.web.choices import described
from simulator.web.kept_games import checked_name, write_file

MOST_RULE_SETS = 200
_CALLED = "# Called "


def rule_file(game: Game, rules: RuleSet) -> str:
    return f"{_CALLED}{json.dumps(rules.label)}\n{write_rule_file(game.schema, rules, game.title)}"


def rules_in(game: Game, content: bytes) -> RuleSet:
    """Of a file that was sent. It is read as any rule file is."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "rules.toml")).write_bytes(content)
        try:
            return read_rule_file(game.schema, path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "that file")) from None


class KeptRules:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, game: Game, rules: RuleSet) -> None:
        """In place of any that have the same name."""
        path = self._path(
            game, hashlib.sha256(rules.label.encode(errors="replace")).hexdigest()[:16]
        )
        if not path.exists() and len(self.listed(game)) >= MOST_RULE_SETS:
            raise InputError(f"the limit is {MOST_RULE_SETS} sets of rules; delete one")
        write_file(path, rule_file(game, rules))

    def delete(self, game: Game, name: str) -> None:
        self._path(game, name).unlink(missing_ok=True)

    def listed(self, game: Game) -> list[Json]:
        found = []
        for path in self._folder.glob(f"{game.name}-*.toml"):
            with suppress(InputError, ValueError):
                name = str(
                    json.loads(
                        read_text(path, "rule file").partition("\n")[0].removeprefix(_CALLED)
                    )
                )
                rules = described(game, read_rule_file(game.schema, path))
                found.append({"id": path.stem.partition("-")[2], "name": name, **rules})
        return sorted(found, key=lambda each: each["name"].casefold())

    def _path(self, game: Game, name: str) -> Path:
        return self._folder / f"{game.name}-{checked_name(name)}.toml"
