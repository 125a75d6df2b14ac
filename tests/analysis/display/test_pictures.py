import re

import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import simulator
from simulator.analysis.display.picture_files import sheet
from simulator.analysis.display.style import WIDTH, height_for
from simulator.cli.main import run
from tests.analysis.helpers import LONG, QUESTIONS, QUIET, ask


def drawn(picture):
    figure = Figure((WIDTH, height_for(picture.rows)), layout="constrained")
    ax = figure.add_subplot()
    assert picture.draw(ax) is ax
    FigureCanvasAgg(figure).draw()
    return ax


@pytest.mark.parametrize("command", QUESTIONS)
def test_every_picture_has_a_title_a_labelled_axis_and_the_game_count(command):
    for picture in ask(command)._pictures():
        ax = picture.draw(Figure().add_subplot())
        assert ax.get_title("left")
        assert ax.get_xlabel()
        assert re.match("300? games|150 games for each pair", ax.texts[0].get_text())


def test_long_names_at_a_table_of_eight_neither_overlap_nor_spill():
    seats = [LONG.replace("0.5", f"0.{digit}") for digit in range(1, 9)]
    result = simulator.simulate("palace", seats, rules="standard:packs=2", games=100, **QUIET)
    for ax in map(drawn, result._pictures()):
        names = [label.get_window_extent() for label in ax.get_yticklabels()]
        assert all(name.count_overlaps(names) == 1 for name in names)
        whole, sheet_edge = ax.get_tightbbox(), ax.figure.bbox.padded(1)
        assert sheet_edge.contains(whole.x0, whole.y0)
        assert sheet_edge.contains(whole.x1, whole.y1)


def test_a_curve_is_drawn_in_the_order_of_its_values():
    result = ask("sweep", vary="play.split_from=12,3,7")
    table = result.summary().sort_values("play.split_from")
    line = result.plot(Figure().add_subplot()).lines[0]
    assert line.get_xydata().tolist() == table[["play.split_from", "win_rate"]].to_numpy().tolist()


def test_a_heat_map_has_the_first_key_across():
    result = ask("sweep")
    table = result.summary().pivot(index="recall", columns="play.split_from", values="win_rate")
    cells = result.plot_heat_map(Figure().add_subplot()).images[0].get_array()
    assert cells.tolist() == table.to_numpy().tolist()


def test_a_table_of_ones_own_gets_the_same_chart():
    table = ask("tournament").summary()
    ax = simulator.plot_intervals(table, "win_rate", ["rank", "strategy"], Figure().add_subplot())
    bars = [segment[:, 0].tolist() for segment in ax.collections[0].get_segments()]
    assert bars == table[["win_rate_low", "win_rate_high"]].to_numpy().tolist()
    assert ax.get_yticklabels()[2].get_text() == "3, lowest"
    with pytest.raises(simulator.InputError, match="no column 'games_low'"):
        simulator.plot_intervals(table, "games", "strategy")


@pytest.mark.parametrize(
    ("by", "label"), [("rank", "rank"), (["rank", "strategy"], "rank, strategy"), ("strategy", "")]
)
def test_rows_that_are_named_by_numbers_say_what_the_numbers_are(by, label):
    table = ask("tournament").summary()
    ax = simulator.plot_intervals(table, "win_rate", by, Figure().add_subplot())
    assert ax.get_ylabel() == label


def test_a_difference_of_rates_in_ones_own_table_is_shown_as_games_in_100():
    ax = Figure().add_subplot()
    simulator.plot_intervals(ask("compare").summary(), "difference", "strategy_a", ax)
    assert ax.get_xlabel() == "Difference (games in 100)"


def test_drawing_on_new_axes_leaves_the_users_settings_alone():
    pyplot.switch_backend("agg")
    before = dict(matplotlib.rcParams)
    ax = ask("compare").plot()
    assert ax is pyplot.gca()
    pyplot.close(ax.figure)
    assert dict(matplotlib.rcParams) == before


def test_a_name_is_never_read_as_a_formula():
    result = simulator.variants("palace", {r"$\oops$": "pub", "_b\0": "pub"}, games=20, **QUIET)
    svg = sheet(result._pictures()[-2:], "svg", live_text=True).decode()
    assert r">$\oops$<" in svg
    assert ">_b<" in svg


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_the_same_command_draws_the_same_file(name, start, tmp_path):
    line = ["sweep", "palace", "--vary", "recall=0,1", "--games", "20", "--seed", "1", "--plot"]
    contents = []
    for settings in ({}, {"font.size": 30}):
        with matplotlib.rc_context(settings):
            assert run([*line, str(tmp_path / name)]) == 0
        contents.append((tmp_path / name).read_bytes())
    assert contents[0].startswith(start)
    assert contents[0] == contents[1]
