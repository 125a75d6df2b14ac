"""The conversation with the person: ask, read, say why not, and ask again."""

import re
from contextlib import suppress
from itertools import dropwhile
from typing import Any

import numpy as np

from simulator.analysis.shared.listings import explained_rules
from simulator.coach.hint import hint
from simulator.coach.review.study import review
from simulator.core.contract.events import Finished, Passage, Role
from simulator.core.contract.words import Actions, Ahead, Option, Row
from simulator.core.notation.cards import NotACardError
from simulator.core.notation.errors import InputError, UpcardError, quoted, suggestion
from simulator.core.rules.schema import RuleSet
from simulator.interactive.game import GameInPlay
from simulator.interactive.human_game import HumanGame
from simulator.observations.answers import LONGEST_MOVE
from simulator.observations.observation import Observation, numbers_of
from simulator.observations.printing import sentence
from simulator.terminal import autosave
from simulator.terminal.autosave import SaveFile
from simulator.terminal.screen import Screen

MOST_OPTIONS = 36
_RECAP = 6
_PIPS = range(2, 11)
_NUMBER = re.compile(r"([0-9]{1,9})[.)]?")
_AROUND_A_NAME = re.compile(
    r"^(?:(?:save|please|it|(?:the|this) game|game$|now|as|to|in)(?: |$))+|,? please$",
    re.IGNORECASE,
)
_YES, _NO = ("y", "yes"), ("n", "no")
_LEAVING = (*_NO, "", "quit", "exit")
_COMMANDS = {
    "hint": "ask the coach for the best move, and why",
    "undo": "take back your last move",
    "rules": "read the rules of this game",
    "table": "draw the table and all the choices again",
    "save": "save the game, and keep saving it; you may add a file's name",
    "quit": "leave the game",
    "help": "show this",
}
_OTHER_WORDS = {"?": "help", "exit": "quit", "back": "table", "": "choices"}


class Dialogue:
    def __init__(
        self,
        human: HumanGame,
        rules: RuleSet,
        file: SaveFile | None,
        coaching: dict[str, Any],
        *,
        is_new: bool,
    ) -> None:
        """`coaching` holds the keywords of `hint` and `review`."""
        self._human, self._rules, self._file, self._coaching = human, rules, file, coaching
        self._about = human.game._setup.game
        self._moves, self._screen = self._about.facets.typed_moves, Screen()
        self._options: list[Option] = []
        self._saved: GameInPlay | None = None
        self._is_only_looking = not is_new
        self._has_quit = False

    @property
    def _game(self) -> GameInPlay:
        return self._human.game

    @property
    def _is_unsaved(self) -> bool:
        has_moved = bool(self._human.earlier) and not self._is_only_looking
        return has_moved and self._saved is not self._game

    def run(self) -> None:
        """However it ends, the game is kept unless the person said not to."""
        with autosave.ending_after_cleanup():
            try:
                self._welcome()
                while not self._has_quit:
                    self._human.let_others_play()
                    self._keep_up()
                    self._tell(self._human.news())
                    self._finish() if self._game.over else self._decide()
            except BaseException as error:
                self._rescue()
                if not isinstance(error, EOFError):
                    raise
            finally:
                with suppress(OSError):  # The terminal may be gone.
                    self._say_where_saved()

    def _rescue(self) -> None:
        """Each save comes before anything is said, which fails once the terminal is gone."""
        with suppress(OSError):
            self._keep_up()
        with suppress(OSError):
            if self._is_unsaved:
                self._file = SaveFile(autosave.rescue_path(self._game), is_new=True)
                self._keep_up()
            self._screen.say()

    def _say_where_saved(self) -> None:
        is_kept = self._saved is self._game or self._is_only_looking
        if self._file and is_kept and autosave.holds_something(self._file.path):
            way_on = "To review it" if self._game.over else "To take it up again"
            self._screen.say(f"The game is saved. {way_on}:")
            self._screen.command(autosave.next_command(self._game, self._file.path))

    def _welcome(self) -> None:
        game, say = self._game, self._screen.say
        say(f"{self._about.title}, {self._rules.label} rules, seed {game.seed}", "bold")
        seats = (f"Seat {seat} is {spec}." for seat, spec in self._human.opponents.items())
        say(" ".join([f"You are seat {self._human.you}.", *seats]))
        say("Type a choice's number or your cards, or hint, undo, rules, save, quit or help.")
        say()
        if game.history:
            for passage in self._human.news()[-_RECAP:]:
                if passage.events:
                    say(sentence(self._about, passage, self._human.you))

    def _tell(self, news: list[Passage]) -> None:
        for index, passage in enumerate(dropwhile(lambda each: not each.events, news)):
            first = passage.events[0] if passage.events else None
            is_heading = first and first.role is Role.HEADING
            if index and is_heading:
                self._screen.pause("Press Enter for the next hand.")
            is_result = isinstance(first, Finished) and (first.has_won or first.has_lost)
            line = sentence(self._about, passage, self._human.you)
            self._screen.say(line, "bold" if is_heading or is_result else "")

    def _decide(self) -> None:
        game, seen = self._game, self._game.observe()
        self._table(seen)
        while self._game is game and not self._has_quit:
            line = self._screen.ask()
            try:
                if not self._obey(seen, line):
                    self._move(seen, line)
            except InputError as error:
                self._refuse(error)

    def _refuse(self, error: UpcardError) -> None:
        text = str(error) if str(error).endswith((".", "?")) else f"{error}."
        self._screen.say(f"{text[:1].upper()}{text[1:]}", "yellow")

    def _table(self, seen: Observation) -> None:
        self._screen.special = self._about.facets.text.special(seen)
        self._screen.table(self._about.title, self._about.facets.text.table(seen))
        self._offer(seen, numbers_of(seen.legal_actions), seen._asked.question(seen))

    def _offer(self, seen: Observation, actions: Actions, question: str) -> None:
        options = self._moves.menu(seen, actions)
        if len(options) > MOST_OPTIONS:
            rest = np.concatenate([each.actions for each in options[MOST_OPTIONS - 1 :]])
            options[MOST_OPTIONS - 1 :] = [Option("more", rest)]
        self._options = options
        self._screen.say(question, "bold")
        self._screen.menu(options)

    def _obey(self, seen: Observation, line: str) -> bool:
        """Returns whether the line was a command."""
        word, _, rest = line.partition(" ")
        word = word.casefold()
        if isinstance(seen.legal_actions, tuple) and word in seen.legal_actions:
            return False
        match _OTHER_WORDS.get(word, word), rest:
            case "hint", "":
                self._hint()
            case "undo", "":
                self._undo()
            case "rules", "":
                self._screen.blocks(explained_rules(self._about, self._rules))
                self._screen.say()
                self._table(seen)
            case "table", "":
                self._table(seen)
            case "choices", "":
                self._screen.menu(self._options)
            case "save", _:
                self._save(rest)
            case "quit", "":
                self._quit()
            case "help", "":
                self._help()
            case _:
                return False
        return True

    def _move(self, seen: Observation, line: str) -> None:
        if len(line) > LONGEST_MOVE:
            raise InputError("that is too long to be a move")
        number = _NUMBER.fullmatch(line)
        meant = self._chosen(seen, int(number[1])) if number else self._read(seen, line)
        first: list[int] = []
        if isinstance(meant, Ahead):
            ahead, first = self._human.after(meant.action).observe(), [meant.action]
            meant = self._moves.read(ahead, line)
            assert not isinstance(meant, Ahead)
            if len(meant) > 1:
                raise InputError("that could be several cards; give the suit too")
        if len(meant) > 1:
            self._offer(seen, meant, "Which? (back shows all the choices again)")
        else:
            self._is_only_looking = False
            self._human.make(*first, int(meant[0]))
            self._screen.say()

    def _read(self, seen: Observation, line: str) -> Actions | Ahead:
        try:
            return self._moves.read(seen, line)
        except NotACardError as error:
            way_out = suggestion(line, _COMMANDS, "type help to see what you can type")
            raise InputError(f"{quoted(error.word)} is not a card or a move; {way_out}") from None

    def _chosen(self, seen: Observation, number: int) -> Actions | Ahead:
        """A number is a choice if there is such a choice, and otherwise it may be a card."""
        is_card = self._moves.RANKS_ARE_CARDS and number in _PIPS
        if not 1 <= number <= len(self._options):
            refusal = f"there is no choice {number}; choose from 1 to {len(self._options)}"
            if not is_card:
                raise InputError(refusal)
            try:
                return self._moves.read(seen, str(number))
            except InputError as error:
                raise InputError(f"{refusal}, or name cards: {error}") from None
        label, actions = self._options[number - 1]
        with suppress(InputError):
            if is_card and not np.array_equal(self._moves.read(seen, str(number)), actions):
                note = f"If you meant the card, undo and type play {number}."
                self._screen.say(f"Choice {number} is {label}. {note}", "yellow")
        return actions

    def _hint(self) -> None:
        with self._screen.waiting("The coach is thinking"):
            found = hint(self._game, **self._coaching, progress=False)
        self._screen.say(found.sentence)

    def _undo(self) -> None:
        if not self._human.earlier:
            raise InputError("you have made no move to take back")
        action = self._human.undo()
        self._human.news()
        self._screen.say(f"Taken back: {self._moves.label(self._game.observe(), action)}.")

    def _help(self) -> None:
        rows = [("1, 2, 3", "take that choice from the list"), *self._moves.EXAMPLES]
        rows += _COMMANDS.items()
        indent = max(len(typed) for typed, _ in rows) + 3
        for typed, meaning in rows:
            self._screen.row(Row(typed, meaning.split()), indent)

    def _save(self, typed: str) -> None:
        file = self._file or SaveFile(autosave.free_name(self._game), is_new=True)
        if (name := _file_name(typed)) and autosave.path_of(name) != file.path:
            file = SaveFile(autosave.path_of(name), is_new=True)
            if autosave.holds_something(file.path):
                raise InputError(f"there is already a file {file.path}; give another name")
        self._write(file)
        self._is_only_looking = False
        self._screen.say(f"Saved as {file.path}.")

    def _write(self, file: SaveFile) -> None:
        wanted = file.path
        file.save(self._game)
        self._file, self._saved = file, self._game
        if file.path != wanted:
            self._screen.say(
                f"{wanted} was changed elsewhere, so this game is now saved as {file.path}.",
                "yellow",
            )

    def _keep_up(self) -> None:
        """Save any change. A full disk is reported, and does not end the game."""
        if self._file and self._saved is not self._game and not self._is_only_looking:
            try:
                self._write(self._file)
            except InputError as error:
                self._refuse(error)

    def _quit(self) -> None:
        while self._is_unsaved:
            name = self._file.path if self._file else autosave.free_name(self._game)
            self._screen.say(f"Save the game as {name}? Type yes, no, or save and a name.", "bold")
            line = self._screen.ask()
            word, rest = _first_word(line)
            if word in (*_NO, "quit"):
                break
            try:
                if word == "save" or (word in _YES and rest.casefold().startswith(("save", "as "))):
                    self._save(rest)
                elif word in (*_YES, ""):
                    self._save(rest if rest.endswith(".json") else "")
                elif line.endswith(".json"):
                    self._save(line)
            except InputError as error:
                self._refuse(error)
        self._has_quit = True

    def _finish(self) -> None:
        while self._human.earlier and self._game.over:
            self._screen.say()
            self._screen.say("Review your play? Type yes or no, or undo or save.", "bold")
            word, rest = _first_word(self._screen.ask())
            try:
                match word:
                    case "undo":
                        self._undo()
                        return
                    case "save":
                        self._save(rest)
                        continue
                    case "y" | "yes" | "review":
                        found = review(self._game, seat=self._human.you, **self._coaching)
                        self._screen.blocks(found._blocks())
                    case other if other not in _LEAVING and not _NUMBER.fullmatch(other):
                        # A number leaves, so that `yes 1 | upcard play` comes to an end.
                        raise InputError("the game is over; type yes for a review, or no to leave")
                break
            except InputError as error:
                self._refuse(error)
        self._has_quit = True


def _first_word(line: str) -> tuple[str, str]:
    word, _, rest = line.partition(" ")
    return word.casefold().rstrip(",.!"), rest


def _file_name(typed: str) -> str:
    """That of `it as mine.json please`. It is empty if the words name none."""
    return _AROUND_A_NAME.sub("", typed).strip("'\" ")
