"""The examples in README.md and docs/ run, and their links lead somewhere.

CONTRIBUTING.md says which blocks are run, and how to mark one that cannot be.
"""

import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator.core.contract.game import find_game, game_names
from simulator.core.notation.value_types import parse_games

pytestmark = pytest.mark.slow


ROOT = Path(__file__).parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))
BESIDE_IT = ("README.md", "CONTRIBUTING.md", "benchmarks/README.md", "strategies/README.md")
PAGES = [*MANUAL, *(ROOT / each for each in BESIDE_IT)]
MOST_WORDS = 35_000
MOST_GAMES = 100

SHORT_SEARCH = {"--generations": "1", "--population": "4"}

_BLOCK = re.compile(
    r"^( *<!-- skip: \S[^\n]* -->\n+)?^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL
)
_FILE_NAME = re.compile(r"# ([\w-]+\.\w+)\n")
_COMMAND = re.compile(r"(?:scripts/)?upcard ((?:'[^']*'|[^|>])*)(?:> *(\S+))?")
_VARIABLE = re.compile(r"\w+\+?=\S*")
_LINK = re.compile(r"\]\(([^)#\s]*)(?:#([^)\s]*))?\)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def few_games(monkeypatch):
    """Counts are still read and checked as they are written, and then cut down."""
    for name in simulator.__all__:
        getattr(simulator, name)
    for name, module in list(sys.modules.items()):
        if name.startswith("simulator.") and getattr(module, "parse_games", None) is parse_games:
            monkeypatch.setattr(
                module, "parse_games", lambda *given: min(parse_games(*given), MOST_GAMES)
            )
    for name in game_names():
        monkeypatch.setitem(vars(find_game(name)), "default_games", MOST_GAMES)
        monkeypatch.setitem(vars(find_game(name).rollouts), "advice_games", lambda _: MOST_GAMES)


@each_page
def test_examples_run(page, upcard, few_games, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    run_blocks(page, upcard)


def run_blocks(page, upcard):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in _BLOCK.finditer(text):
        skipped, language, code = block.groups()
        line = text.count("\n", 0, block.start(3))
        if skipped or language == "text":
            continue
        if saved := _FILE_NAME.match(code):
            Path(saved[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            # Blank lines in front make a traceback point into the page.
            exec(compile("\n" * line + code, page, "exec"), names)
        else:
            commands = list(_commands(language, code))
            assert commands, f"{page.name}:{line}: this block is neither run nor marked as skipped"
            for words, file in commands:
                outcome = upcard(shlex.join(words))
                assert outcome.status == 0, f"{page.name}:{line}: upcard {words}\n{outcome.err}"
                if file:
                    Path(file).write_text(outcome.out, encoding="utf-8")


def _commands(language, code):
    """The words of each `upcard` line, with the file that its output goes to."""
    lines, variables = code.replace("\\\n", " ").splitlines(), []
    if language == "console":
        lines = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    for line in lines if language in ("console", "sh") else ():
        line = line.partition(" # ")[0].strip()
        if _VARIABLE.fullmatch(line):
            variables.append(line)
        elif command := _COMMAND.match(line):
            words = _expanded(variables, command[1])
            pairs = zip(["", *words], words, strict=False)
            yield [SHORT_SEARCH.get(option, word) for option, word in pairs], command[2]


def _expanded(variables, arguments):
    """The words that Bash makes of quotes, braces and variables. It runs none of the lines."""
    script = "\n".join([*variables, f"printf '%s\\0' {arguments}"])
    printed = subprocess.check_output(["bash", "-euc", script], encoding="utf-8")
    return printed.split("\0")[:-1]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("```python\nassert 1 == 2, 'wrong sum'\n```", "wrong sum"),
        ("```console\n$ upcard rules chess\n```", "chess"),
        ("```sh\ngame=ch\ngame+=ess\nupcard rules \\\n  $game\n```", "chess"),
        ("```sh\nscripts/test\n```", "page.md:1: this block is neither run nor marked"),
        ("```\nupcard rules palace\n```", "neither run nor marked"),
        ("```toml\nskip = 8\n```", "neither run nor marked"),
        ("<!-- skip: -->\n```sh\nscripts/test\n```", "neither run nor marked"),
        ("<!-- skip: slow -->\n```sh\na\n```\n\n```sh\nb\n```", "page.md:6"),
    ],
)
def test_a_fault_in_a_block_would_be_seen(text, fault, upcard, tmp_path):
    (page := tmp_path / "page.md").write_text(text)
    with pytest.raises(AssertionError, match=fault):
        run_blocks(page, upcard)


def _prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_relative_links_lead_somewhere(page):
    check_links(page)


def test_the_index_leads_to_every_page():
    linked = {path for path, _ in _LINK.findall(_prose(ROOT / "docs/README.md"))}
    assert {page.name for page in MANUAL} - linked == {"README.md"}


def test_the_manual_stays_short():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in MANUAL) <= MOST_WORDS


def check_links(page):
    for path, anchor in _LINK.findall(_prose(page)):
        if ":" not in path:
            target = page.parent / path if path else page
            assert target.exists(), path
            assert not anchor or target.suffix != ".md" or anchor in _anchors(target), anchor


@pytest.mark.parametrize("link", ["gone.md", "#gone", "page.md#gone"])
def test_a_broken_link_would_be_seen(link, tmp_path):
    (page := tmp_path / "page.md").write_text(f"# Here\n\n[one](#here), [two]({link})")
    with pytest.raises(AssertionError, match="gone"):
        check_links(page)


def marked(text, name):
    """The table that `scripts/rewrite` keeps between two markers."""
    found = re.findall(f"<!-- {name} -->(.*?)<!-- /{name} -->", text, re.DOTALL)
    assert len(found) == 1 and "|" in found[0], f"one table belongs between the markers of {name}"
    return found[0]


@pytest.mark.parametrize("game", game_names())
def test_every_generated_table_has_its_markers(game):
    tables = {game: ["keys", "presets"], "policy-reference": [f"{game} view", f"{game} helpers"]}
    for page, names in tables.items():
        for name in names:
            marked((ROOT / f"docs/{page}.md").read_text(encoding="utf-8"), name)


@pytest.mark.parametrize("text", ["<!-- a -->|", "|<!-- /a -->", "<!-- a --><!-- /a -->", "|"])
def test_a_missing_marker_would_be_seen(text):
    with pytest.raises(AssertionError, match="markers of a"):
        marked(text, "a")


@pytest.mark.parametrize("game", game_names())
def test_every_name_that_a_policy_may_use_is_described(game):
    text = (ROOT / "docs/policy-reference.md").read_text(encoding="utf-8")
    module = importlib.import_module(f"simulator.{game}")
    names = set(module.__all__) - {"View"}
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", text)] == []
    fields = marked(text, f"{game} view")
    assert "|  |" not in fields, "A field of the view lacks its comment."
