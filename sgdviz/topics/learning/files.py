"""A training's results as tables and as a script."""

from sgdviz.common.arrays import Columns
from sgdviz.common.jobs import Job
from sgdviz.interface import exports
from sgdviz.learning.settings import Training
from sgdviz.settings.base import Settings
from sgdviz.topics.learning.training_report import TrainingReport


def runs_table(report: TrainingReport) -> Job[Columns]:
    """One row for each run of every method."""
    tables = [
        {"method": [name] * len(columns["run"]), **columns}
        for name, columns in report.endings.items()
    ]
    yield 1
    return exports.stacked(tables)


def shown_weights(report: TrainingReport) -> Job[exports.Headed]:
    """The table "Weights" with all its digits. Its first heading names the run."""
    assert report.weights is not None
    rows, columns, values = report.weights
    yield 1
    return exports.Headed([report.tables["Weights"].header[0], *columns], [rows, *values.T])


def _reading_table(training: Training, pasted: str) -> str:
    if training.data != "file":
        return ""
    if not pasted:
        return f"table = sgdviz.read_table({training.file!r})  # Keep that file beside this one."
    lines = "".join(f"    {line!r}\n" for line in pasted.splitlines(keepends=True))
    return f"text = (\n{lines})\ntable = sgdviz.read_table(text.encode())"


def _script(
    page: str, training: Training, options: Settings, report: TrainingReport, pasted: str
) -> str:
    table = {"table": "table"} if training.data == "file" else {}
    return exports.script(
        _reading_table(training, pasted),
        f"training = {exports.source(training)}",
        exports.printing_report(page, "training", options, **table),
        "# What the page trains, each by itself, with its best run.\n"
        f"methods = {exports.source(dict(report.trainings))}\n"
        "for name, method in methods.items():\n"
        f"    trained = sgdviz.train({', '.join(['method', *table])})\n"
        '    print(f"\\n{name}: run {trained.best}, cost {trained.cost}")\n'
        "    print(trained.weights.to_string())",
    )


def files(
    page: str, training: Training, options: Settings, report: TrainingReport, pasted: str = ""
) -> exports.Files:
    """A `pasted` table has no file to be read from, so the script holds its text."""
    tables = {"Runs (CSV)": exports.csv_file("runs", runs_table, report)}
    if report.weights is not None:
        tables["Weights (CSV)"] = exports.csv_file("weights", shown_weights, report)
    script = exports.script_file(_script, page, training, options, report, pasted)
    return tables | {"Python script": script}
