"""What the notebooks share: the tables that they test at, and how figures are drawn and saved."""

import os

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import simulator

EFFORT = float(os.environ.get("UPCARD_EFFORT", 1))
ENDS = ["difference", "difference_low", "difference_high"]
ORDINARY = {"palace": "lowest:swap=high", "rummy": "greedy:discard=safe"}
LEVELS = (1, 3, 5, 7, 9, 10) if EFFORT > 0.01 else (1, 10)

plt.style.use(simulator.plot_style())
pd.set_option("display.max_rows", 100, "display.max_colwidth", 120, "display.width", 160)


def scaled(count):
    return max(round(count * EFFORT), 20)


def tables(game, levels=LEVELS):
    """By name, the strategy of everyone at a table."""
    return {"ordinary": ORDINARY[game]} | {str(each): f"master:level={each}" for each in levels}


def gain(game, a, b, among, players, games, **more):
    """What `a` gains over `b`: games won or, in a crowd of Palace, last places saved."""
    metric = "loss_rate" if game == "palace" and players > 2 else "win_rate"
    terms = {"players": players, "metric": metric, "games": scaled(games), "seed": 7} | more
    found = simulator.compare(game, a, b, against=among, progress=False, **terms)
    ends = np.array(found.difference)
    ends = -ends[[0, 2, 1]] if metric == "loss_rate" else ends
    terms.pop("plugins", None)
    row = {"a": a, "b": b, "among": among, **terms, "unfinished": found.to_dict()["unfinished"]}
    return row | dict(zip(ENDS, ends, strict=True))


def card(game, spec, decision, name, games, **terms):
    """Has `explain` write a plug-in among the results. Returns its path, unless no line helps."""
    path = f"../results/{name}.py"
    terms |= {"decision": decision, "games": scaled(games), "seed": 1, "progress": False}
    found = simulator.explain(game, spec, write=path, **terms)
    print(found)
    return path if found.lines else None


def following(game, base, decision):
    """The base, except where a line of the card that was loaded last applies."""
    return getattr(simulator, game).strategy(
        "carded", base=base, **{decision: f"explained_{decision}"}
    )


def saved(rows, name):
    table = pd.DataFrame(rows)
    table.to_csv(f"../results/{name}.csv", index=False, float_format="%.4f")
    return table


def shown(table, index, columns, scale=100):
    """Each difference with its margin, by default in games in 100."""
    values, halves = scale * table.difference, scale * (table[ENDS[2]] - table[ENDS[1]]) / 2
    text = [f"{value:+.1f} ± {half:.1f}" for value, half in zip(values, halves, strict=True)]
    cells = table.assign(text=text).groupby([*index, *columns], sort=False).text.first()
    return cells.unstack(columns, sort=False).fillna("")


def by_level(table, name, title, labels, scale=100):
    """A panel for each size of table, with a line for each way to play."""
    figure, axes = plt.subplots(1, 2, figsize=(11, 4.6))
    colours = {way: f"C{at}" for at, way in enumerate(table.way.unique())}
    for ax, label, (players, rows) in zip(axes, labels, table.groupby("players"), strict=False):
        for way, own in rows.groupby("way", sort=False):
            places = own.level.replace("ordinary", "-1").astype(int).to_numpy()
            value, low, high = scale * own[ENDS].T.to_numpy()
            margins = [value - low, high - value]
            ax.errorbar(places, value, margins, fmt="o", markersize=4, color=colours[way])
            ax.plot(places[places > 0], value[places > 0], color=colours[way], label=way)
        ax.axhline(0, color="0.4", linewidth=0.8, linestyle="--")
        ax.set_xticks([-1, *LEVELS], ["ordinary", *map(str, LEVELS)])
        ax.set(title=f"{players} players", xlabel="Level of the table", ylabel=label)
    figure.suptitle(title)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(f"../results/{name}.png", dpi=100)
    plt.close(figure)
