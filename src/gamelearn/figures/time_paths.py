"""Choices and predictions round by round: Nyarko and Schotter's Figure 1 and Appendix A."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from gamelearn.analyses.score_grid import PLAYER
from gamelearn.figures.choices import applicable_models, check_action, check_models, featured_players
from gamelearn.figures.legend import add_legend
from gamelearn.figures.timeline import Panel, Timeline, legend_entries
from gamelearn.presentation.figures import blank_figure, new_figure, stamp
from gamelearn.presentation.outputs import BookOutput, FigureOutput, Output
from gamelearn.presentation.style import PAGE_WIDTH, journal_style, model_title, wrap
from gamelearn.study.equilibria import reference_mix

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from gamelearn.estimation.results import Results
    from gamelearn.study.players import Player
    from gamelearn.study.study import Study

MODELS_IN_A_PANEL = 5
ROUNDS_IN_A_PANEL = 120
PANELS = 6  # in one subject's figure, and down a page of the book
PAGE = (8.27, 11.0)  # inches: prints on A4 and on Letter
NOTHING = "No model applies, so there are no predictions to draw."


def outputs(study: Study) -> list[Output]:
    if not study.players:
        return []
    settings = study.settings.figures
    check_action(study)
    check_models(study, "paths", settings.paths)
    figures: list[Output] = []
    for group, player in product(settings.paths or [list(study.models)], featured_players(study)):
        if models := [name for name in applicable_models(study, [player]) if name in group]:
            name = settings.name_of("time_path", *player.path.split("/"), *(group if settings.paths else ()))
            caption = (
                f"{_title(study, player)}: choices, and predictions of {', '.join(map(model_title, models))}"
            )
            figures.append(FigureOutput(name, caption, partial(subject_figure, player=player, models=models)))
    for experiment in dict.fromkeys(player.experiment for player in study.players):
        caption = f"Choices and predictions for every subject of experiment {experiment}"
        name = settings.name_of("time_paths", experiment)
        figures.append(BookOutput(name, caption, partial(book, experiment=experiment)))
    return figures


def subject_figure(results: Results, player: Player, models: Sequence[str] | None = None) -> Figure:
    """One player's time path, by default under every model that applies."""
    study = results.study
    timelines = _timelines(results, [player])
    if not timelines:
        return blank_figure(NOTHING)
    models = models or applicable_models(study, [player])
    figure = time_path(timelines[player], models, _title(study, player), study.settings.figures.action)
    return stamp(figure, study.origin)


@journal_style()
def time_path(timeline: Timeline, models: Sequence[str], title: str, action: str | None = None) -> Figure:
    """As room allows: a panel for each few models, each action of a larger game, and each stretch of rounds."""
    groups = _groups(models)
    actions = _actions(timeline, action, max(1, PANELS // len(groups)))
    start, end = timeline.span
    strips = max(1, min(math.ceil((end - start) / ROUNDS_IN_A_PANEL), PANELS // len(groups) // len(actions)))
    length = math.ceil((end - start) / strips)
    contents = list(product(range(strips), actions, groups))
    figure = new_figure(PAGE_WIDTH, 1.5 + 1.2 * len(contents))
    column = figure.subplots(len(contents), squeeze=False)[:, 0]
    for axes, (strip, shown, group) in zip(column, contents, strict=True):
        Panel(axes, group, length / PAGE_WIDTH).show(timeline, shown)
        axes.set(xlim=(start + strip * length, start + (strip + 1) * length), ylabel=wrap(f"P({shown})", 16))
    column[0].set_title(wrap(title, 90))
    column[-1].set_xlabel(_time_label([timeline]))
    add_legend(figure, legend_entries(models, bool(timeline.nash)))
    return figure


def book(results: Results, experiment: str) -> Iterator[Figure]:
    """Every player of an experiment, on pages that are all one figure."""
    study = results.study
    timelines = _timelines(results, [p for p in study.players if p.experiment == experiment])
    if not timelines:
        yield blank_figure(NOTHING)
        return
    groups = _groups(applicable_models(study, list(timelines)))
    page, places = _page(f"Experiment {experiment}", list(timelines.values()), groups)
    players = list(timelines)
    for first in range(0, len(players), len(places)):
        for index, panels in enumerate(places, first):
            for panel in panels:
                panel.axes.set_visible(index < len(players))
                if index < len(players):
                    timeline = timelines[players[index]]
                    (action,) = _actions(timeline, study.settings.figures.action, 1)
                    panel.show(timeline, action)
                    title = f"Subject {_subject(study, players[index])}: P({action})"
                    panel.axes.title.set_text(wrap(title, 50))
        yield page


@journal_style()
def _page(
    title: str, timelines: Sequence[Timeline], groups: list[list[str]]
) -> tuple[Figure, list[list[Panel]]]:
    """A page that is laid out once, by hand, and its panels for each player."""
    from matplotlib.figure import Figure

    start, end = min(t.span[0] for t in timelines), max(t.span[1] for t in timelines)
    columns = 2 if end - start <= ROUNDS_IN_A_PANEL else 1
    rows = max(1, PANELS // len(groups)) * len(groups)
    page = Figure(figsize=PAGE)
    page.suptitle(wrap(title, 90, lines=1), y=0.985)
    models = [model for group in groups for model in group]
    legend = add_legend(page, legend_entries(models, any(timeline.nash for timeline in timelines)))
    floor = legend.get_window_extent().y1 / page.bbox.height
    page.supxlabel(_time_label(timelines), y=floor)
    margins = {
        "left": 0.06,
        "right": 0.96,
        "top": 0.94,
        "bottom": floor + 0.04,
        "wspace": 0.12,
        "hspace": 0.42,
    }
    grid = page.subplots(rows, columns, squeeze=False, gridspec_kw=margins)
    places = []
    for top, column in product(range(0, rows, len(groups)), range(columns)):
        stack = zip(grid[top : top + len(groups), column], groups, strict=True)
        places.append([Panel(axes, group, columns * (end - start) / PAGE_WIDTH) for axes, group in stack])
    for axes in grid.flat:
        axes.set_xlim(start, end)
        # Fixed places spare Matplotlib from measuring the ticks again on every page.
        axes.set_xticks([tick for tick in axes.get_xticks() if start <= tick <= end])
        axes.set_title("", y=1, pad=3)
        axes.xaxis.set_label_coords(0, 0)
        axes.yaxis.set_label_coords(0, 0)
    return page, places


def _timelines(results: Results, players: Sequence[Player]) -> dict[Player, Timeline]:
    """For those of the players that have predictions."""
    frame = results.predictions
    frame = frame[frame["experiment"].isin({p.experiment for p in players})]
    frame = frame[frame["subject"].isin({p.subject for p in players})]
    columns = {name: cells.to_numpy() for name, cells in frame.drop(columns=PLAYER).items()}
    rows_of = frame.groupby(PLAYER).indices
    sides = {(player.side.game, player.side.role) for player in players}
    nash = {(game, role): reference_mix(results.study.games[game], role) for game, role in sides}
    timelines = {}
    for player in players:
        side = (player.side.game, player.side.role)
        if (rows := rows_of.get((player.experiment, player.subject, *side))) is not None:
            own = {name: cells[rows] for name, cells in columns.items()}
            timelines[player] = Timeline.of(own, player.side.actions, nash[side])
    return timelines


def _groups(models: Sequence[str]) -> list[list[str]]:
    parts = np.array_split(np.array(models, dtype=object), math.ceil(len(models) / MODELS_IN_A_PANEL))
    return [list(part) for part in parts]


def _actions(timeline: Timeline, wanted: str | None, room: int) -> list[str]:
    """The study's choice of action; or else the first of two, or the player's most chosen of more."""
    actions = list(timeline.probability)
    if wanted in actions:
        return [wanted]
    return actions[:1] if len(actions) == 2 else timeline.most_chosen(room)


def _time_label(timelines: Sequence[Timeline]) -> str:
    return (
        "Round, counted over all runs (grey lines part them)"
        if any(t.has_runs for t in timelines)
        else "Round"
    )


def _title(study: Study, player: Player) -> str:
    return f"Experiment {player.experiment}, subject {_subject(study, player)}"


def _subject(study: Study, player: Player) -> str:
    """The id, with the game where the study has several, and the role of a column player."""
    details = [player.side.game] * (len(study.games) > 1) + ["column"] * (player.side.role == "column")
    return f"{player.subject} ({', '.join(details)})" if details else player.subject
