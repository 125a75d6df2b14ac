"""Rule files and the other ways to name rules, as people type them."""

import codecs
import tomllib
from pathlib import Path

import pytest

from simulator import InputError
from simulator.core.contract.game import find_game
from simulator.core.notation.files import LARGEST_FILE
from simulator.core.rules.rule_sets import resolve_rules, write_rule_file
from tests.games.cases import each_preset

SCHEMA = find_game("palace").schema
CLEAN = '# Chez Zoé\nbase = "pub"\nskip = ["J"]\njokers = 2\nreverse = ["joker"]\nswap = false\n'
MEANT = {**SCHEMA.preset("pub"), "skip": ("J",), "jokers": 2, "reverse": ("joker",), "swap": False}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, schema=SCHEMA):
    Path("ours.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return resolve_rules(schema, "ours.toml")


SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "Notepad's Unicode": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "no last line end": CLEAN.rstrip(),
    "upper case": CLEAN.upper(),
    "no quotes": CLEAN.replace('"', ""),
    "single quotes": CLEAN.replace('"', "'"),
    "curly quotes": CLEAN.replace('"pub"', "“pub”").replace('"J"', "‘J’"),
    "stray space": CLEAN.replace("\n", " \t\n\n  ").replace(" = ", "\u00a0=\t"),
    "comments": CLEAN.replace("\n", " # it's = [so\n"),
    "base last": CLEAN.replace('base = "pub"\n', "") + 'base = "pub"',
    "a list over lines": CLEAN.replace('["J"]', '[\n  "J",  # jacks\n]'),
    "copied from Markdown": f"```toml\n{CLEAN}```\n",
    "full-width letters": CLEAN.replace("pub", "ｐｕｂ"),
    "quoted keys": CLEAN.replace("skip", '"skip"'),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_means_the_same_however_it_is_saved(content):
    assert dict(read(content)) == MEANT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_what_no_editor_saves_by_default_is_refused(encoding):
    with pytest.raises(InputError, match=r"not plain text.*save it as UTF-8"):
        read(CLEAN.encode(encoding))


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        *[
            (f"skip = {text}", "skip", (8,))
            for text in ("8", '"8"', "[8]", '["8"]', "eights", "8s")
        ],
        *[(f"skip = {text}", "skip", ("J",)) for text in ('"J"', "j", '"jack"', "Jacks")],
        *[(f"skip = {text}", "skip", (8, "J")) for text in ("8+J", "J, 8", '[8, "J"]', '"8 J"')],
        *[(f"burn = {text}", "burn", ()) for text in ("[]", "none", '"None"', "false")],
        *[(f"skip = {text}", "skip", (8, "J")) for text in ("8 and J", "8 & J", "8's AND J's")],
        ("skip = 10's  # it's ours", "skip", (10,)),
        ("hand_size = Four", "hand_size", 4),
        *[(f"table_size = {text}", "table_size", 0) for text in ("none", "No")],
        ('wild = "T"', "wild", (10,)),
        *[(f"chance_draw = {text}", "chance_draw", True) for text in ("yes", '"Yes"', "ON", "1")],
        *[(f"swap = {text}", "swap", False) for text in ("no", '"no"', "False", "0")],
        *[(f"{key} = 4", "hand_size", 4) for key in ("Hand-Size", "HAND_SIZE", "hand size")],
        *[(f"max_moves = {text}", "max_moves", 2000) for text in ("2_000", '"2000"', "2000.0")],
        ("max_moves = 2,000", "max_moves", 2000),
        ("start = Face-Up", "start", "face_up"),
        ("out_of_turn = no", "out_of_turn", "never"),
    ],
)
def test_spellings(line, key, value):
    assert read(line).changes_from(SCHEMA.preset()) == {key: value}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("skips = 8", "unknown rule key 'skips'; did you mean 'skip'?"),
        ("SWAP = yes", "swap is already set on line 1; keep one"),
        ("base = pbu", "unknown preset 'pbu'; did you mean 'pub'?"),
        ("start = face", "start: unknown value 'face'; did you mean 'face_up'?"),
        ("skip = jakc", "skip: 'jakc' is not a rank; did you mean 'jack'?"),
        ("skip = 11", "skip: '11' is not a rank"),
        ("skip = true", "skip: 'True' is not a rank"),
        ("jokers = 2.5", "jokers: 2.5 is not allowed: give 0 to 4"),
        ("jokers = true", "jokers: True is not allowed: give 0 to 4"),
        ("hand_size = 3,5", "hand_size: '3,5' is not allowed"),
        ("drawn_match = maybe", "drawn_match: 'maybe' is not true or false"),
        ("skip: 8", "expected 'skip = 8', not 'skip: 8'"),
        ("Hand size: 4", "expected 'hand_size = 4', not 'Hand size: 4'"),
        ("Our rules", "expected 'KEY = VALUE', not 'Our rules'; a comment starts with #"),
        ("players = 4", "the number of players is not a rule; give it as --players"),
        ("invisible = 3", "unknown rule key 'invisible'; did you mean 'transparent'?"),
        ("forfeit = 3", "unknown rule key 'forfeit'; `upcard rules GAME` lists the keys"),
        ("hand_size = none", "hand_size: 'none' is not allowed"),
        ("skip = and", "skip: the value is missing"),
        ("skip =", "skip has no value"),
        ('skip = "J', "the value of skip has a quote that is not closed"),
        ("skip = [8, 9\njokers = 2", "the brackets in the value of skip do not match"),
        ("skip = 8 lower = 7", "skip: 'lower' is not a rank"),
        ("[rules]", "this file has no sections"),
    ],
)
def test_a_mistake_gets_the_file_the_line_and_the_way_out(line, message):
    with pytest.raises(InputError) as refusal:
        read(f"swap = no\n\n{line}\n")
    assert str(refusal.value).startswith(f"ours.toml, line 3: {message}")


def test_an_empty_file_is_pointed_out(capsys):
    assert read("") == SCHEMA.preset()
    assert "ours.toml sets no key" in capsys.readouterr().err


def test_the_size_limit():
    assert read("#" * LARGEST_FILE) == SCHEMA.preset()
    with pytest.raises(InputError, match="larger than the limit of 1 MiB"):
        read("#" * (LARGEST_FILE + 1))


def test_a_file_that_is_not_text():
    with pytest.raises(InputError, match="not plain text; save it as UTF-8"):
        read(b"PK\x03\x04\x14\x00\x00\x00")


@each_preset
def test_a_printed_file_is_toml_and_gives_its_rules_back(game, preset):
    schema, rules = game.schema, game.schema.preset(preset)
    for labelled in (rules, resolve_rules(schema, rules.to_dict())):
        text = write_rule_file(schema, labelled, game.title)
        assert read(text, schema) == resolve_rules(schema, tomllib.loads(text)) == rules
    for key in schema.keys:
        text = text.replace(f"\n# {key.name} = ", f"\n{key.name} = ")
    assert len(tomllib.loads(text)) == len(schema.keys) + 1
    assert read(text, schema) == rules


def test_every_way_to_name_rules_agrees():
    Path("part.toml").write_text("base = pub\nskip = J\njokers = 2")
    read(CLEAN)
    changes = {"skip": "J", "Jokers": 2, "reverse": ["joker"], "swap": "no"}
    for rules in (
        Path("ours.toml"),
        "./ours.toml",
        "PUB: skip=J, jokers=2, reverse=joker, swap=no",
        "part.toml:reverse=joker,swap=no",
        {"base": "pub", **changes},
        {"base": "part.toml", **changes},
        SCHEMA.spec(read(CLEAN)),
    ):
        assert dict(resolve_rules(SCHEMA, rules)) == MEANT


def test_a_file_named_without_its_ending_is_suggested():
    read(CLEAN)
    with pytest.raises(InputError, match=r"did you mean 'ours\.toml'"):
        resolve_rules(SCHEMA, "ours")


def test_a_short_name_is_suggested_too():
    Path("ok.toml").write_text(CLEAN)
    with pytest.raises(InputError, match=r"did you mean 'ok\.toml'"):
        resolve_rules(SCHEMA, "ok")


def test_the_ending_that_notepad_adds_is_pointed_out():
    Path("ours.toml.txt").write_text(CLEAN)
    with pytest.raises(InputError, match=r"did you mean 'ours\.toml\.txt'"):
        resolve_rules(SCHEMA, "ours.toml")


def test_a_dict_may_not_set_a_key_twice():
    with pytest.raises(InputError, match="hand_size is set twice"):
        resolve_rules(SCHEMA, {"hand_size": 4, "hand-size": 5})


@pytest.mark.parametrize(
    ("rules", "note"),
    [
        ("standard:reverse=joker", "reverse=joker does nothing for jokers while jokers=0"),
        ("standard:lower_blocks=10", "lower_blocks=10 does nothing while lower=none"),
        ("pub:skip=8+10", "skip=8+10 does nothing for 10, as a burn cancels other effects"),
        ("standard:reverse=joker,jokers=2", None),
        ("pub:reset=none", None),
    ],
)
def test_a_key_that_can_do_nothing_is_pointed_out(rules, note, capsys):
    resolve_rules(SCHEMA, rules)
    assert capsys.readouterr().err == (f"Note: {note}.\n" if note else "")
