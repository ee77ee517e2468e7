"""What the Learning and Networks pages have in common: a model, its data and the user's table."""

import contextlib
import functools
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

from sgdviz.common.errors import InputError
from sgdviz.common.jobs import Job, shared
from sgdviz.drawing.preview import preview_of
from sgdviz.drawing.report import Report
from sgdviz.interface import parts
from sgdviz.interface.answering import PASTED
from sgdviz.interface.blocks import Block, Edit, Heading, Picks, Upload, Verdict, Words
from sgdviz.interface.page import Change, Options, ReportPage, Setup, Showing, reporting
from sgdviz.interface.visit import Pairs, Surroundings, Visit
from sgdviz.learning.catalogue import MODELS
from sgdviz.learning.columns import chosen_columns, class_names
from sgdviz.learning.datasets import PENGUINS_CREDIT
from sgdviz.learning.effort import check_memory, whole_work
from sgdviz.learning.examples import Examples
from sgdviz.learning.settings import QUICK_WORK, Training, joined_names
from sgdviz.learning.sources import examples_of, penguins
from sgdviz.learning.studies import Variants
from sgdviz.settings import links
from sgdviz.settings.base import Settings
from sgdviz.tables.columns import Table
from sgdviz.tables.roles import MOST_CLASSES, holds_numbers
from sgdviz.topics.learning import words
from sgdviz.topics.learning.files import files
from sgdviz.topics.learning.preview import examples_panel
from sgdviz.topics.learning.training_report import TrainingReport

if TYPE_CHECKING:
    import pandas as pd

#: Rows of link keys for "More settings".
FOLDED = [
    ("steps", "runs"),
    ("seed", "sample"),
    ("dimensions", "spread"),
    ("warmup", "clip"),
    ("average",),
    ("task",),
]
_LABEL_KEYS = ("label", "positive", "task")
_KEPT_PRIVATE = "Your browser holds it, and no other visitor can see it."
_NOT_IN_THE_LINK = "This page's link holds the settings but not the table: send the file with it."


def _own_rows(training: Training, around: Surroundings) -> Table | None:
    """The visitor's table, unless the link asks for one of another name."""
    table = around.table
    if table and training.data == "file" and training.file in ("", table.name):
        return table.rows
    return None


def _rows(training: Training, around: Surroundings) -> Table | None:
    return penguins() if training.data == "penguins" else _own_rows(training, around)


def _columns(training: Training, table: Table) -> tuple[list[str], str]:
    """The features and the label in use."""
    try:
        chosen = chosen_columns(table, training)
    except InputError:  # The page says why, and the pickers are the mend.
        return [name for name in training.feature_names if name in table.names], ""
    return chosen.features, chosen.label


def _column_controls(visit: Visit[Any], training: Training, table: Table) -> list[Block]:
    features, label = _columns(training, table)
    found: list[Block] = []
    if visit.offers("features"):
        names = [
            n for n in table.names if n != label and (n in features or holds_numbers(table[n]))
        ]
        options = [(name, name) for name in names]
        found.append(
            Picks(key="feature", label="Features", text="", options=options, chosen=features)
        )
    labels = {name: name for name in table.names} | ({} if label else {"": "Choose"})
    found += [replace(menu, text=label) for menu in visit.control("label", options=labels)]
    classes = class_names(table[label]) if label else []
    if 2 < len(classes) <= MOST_CLASSES or training.positive:
        named = filter(None, [*classes[:MOST_CLASSES], training.positive])
        kinds = {"": "All classes"} | {name: f"{name} or not" for name in named}
        found += visit.control("positive", label="Tell apart", options=kinds)
    return found + visit.controls("standardise", "decimal")


def _choosing(training: Training, table: Table | None) -> Job[Examples]:
    yield 0
    return examples_of(training, table)


def _examples(training: Training, around: Surroundings) -> Job[Examples]:
    table = _own_rows(training, around)
    key = (_choosing, training, around.table.digest if around.table and table is not None else "")
    return shared(key, functools.partial(_choosing, training, table))


class TrainingPage(ReportPage[Training, Options]):
    incidental = ("seed", "page.run", "page.across", "page.up", "page.method", "page.cure")
    lightening = "examples and weights count too, so lower the runs, steps or batch"
    #: The names of the models on offer. A link with none gets the first.
    models: ClassVar[tuple[str, ...]]

    @abstractmethod
    def heading(self, setup: Setup[Training, Options]) -> Heading: ...

    @abstractmethod
    def tools(self, visit: Visit[Setup[Training, Options]], examples: Examples) -> list[Block]:
        """The controls under the picture."""

    @abstractmethod
    def notes(self, options: Options) -> str:
        """How to read the picture."""

    @abstractmethod
    def variants(self, setup: Setup[Training, Options], examples: Examples) -> Variants:
        """The trainings behind the chosen view."""

    def work(self, setup: Setup[Training, Options]) -> float:
        examples = setup.examples or examples_of(setup.subject)
        return sum(whole_work(each, examples) for each in self.variants(setup, examples).values())

    def subject_from(self, pairs: Pairs) -> Training:
        return Training.from_pairs(links.section(pairs, ""))

    def setup_from(
        self, subject: object, options: Options, table: "pd.DataFrame | None"
    ) -> Setup[Training, Options]:
        if not isinstance(subject, Training):
            raise InputError("page", f"The {self.name} page reports on one Training.")
        return Setup(self, subject, options, examples_of(subject, table))

    def sections(self, state: Setup[Training, Options]) -> Mapping[str, Settings]:
        return {"": state.subject, state.options.prefix: state.options}

    def subject_edited(self, visit: Visit[Setup[Training, Options]], texts: Pairs) -> Training:
        old, table = visit.state.subject, visit.around.table
        training = old.edited(texts)
        if training.data == "file" and not training.file and table:
            training = training.replace(file=table.name)
        if training.applies("label") and not old.applies("label"):
            # K-means has no label, so the one that was chosen before it comes back.
            for each in self.earlier(visit):
                is_same_table = each.data == training.data and each.file == training.file
                if is_same_table and each.applies("label"):
                    features = [name for name in training.feature_names if name != each.label]
                    chosen = {key: getattr(each, key) for key in _LABEL_KEYS}
                    return training.replace(**chosen, features=features)
        return training

    def texts_for(self, visit: Visit[Setup[Training, Options]], edit: Edit) -> Pairs:
        training, own = visit.state.subject, visit.around.table
        if edit.key in ("upload", "paste") and own:
            # A link's columns are kept if the table has them.
            fits = {*training.feature_names, training.label} <= {"", *own.rows.names}
            return {"file": own.name} | ({} if fits else {"features": "", "label": ""})
        table = _rows(training, visit.around)
        if edit.key not in ("feature", "label") or table is None:
            return super().texts_for(visit, edit)
        features, _ = _columns(training, table)
        if edit.key == "label":
            if not training.features:  # They stay automatic, and so come to hold the old label.
                return {"label": edit.text}
            others = joined_names(name for name in features if name != edit.text)
            return {"label": edit.text, "features": others}
        names = [name for name in features if name != edit.text[1:]]
        if edit.text.startswith("+"):
            names.append(edit.text[1:])
        if not names:  # An empty list in the link would bring every column back.
            raise InputError("features", "Pick at least one feature.")
        return {"features": joined_names(names)}

    def suited(self, setup: Setup[Training, Options], around: Surroundings) -> Training:
        """A default rule for a table gives way to one that suits the table's size."""
        training, table = setup.subject, _own_rows(setup.subject, around)
        if table is not None and training.settles:
            most_work = QUICK_WORK / 10 if around.host.is_shared else QUICK_WORK
            with contextlib.suppress(InputError):  # The page says why.
                return training.sized_for(examples_of(training, table), most_work)
        return training

    def changed(self, visit: Visit[Setup[Training, Options]], texts: Pairs) -> Change:
        change = super().changed(visit, texts)
        if not texts.keys() & {"file", "data", "model", "features", "k", "page.view"}:
            return change
        setup = self.read(change.pairs)
        own = setup.subject.pairs()
        others = {key: text for key, text in change.pairs.items() if key not in own}
        return change._replace(pairs=links.read(self.suited(setup, visit.around).link()) | others)

    def subject_controls(self, visit: Visit[Setup[Training, Options]]) -> list[Block]:
        """The preset, the model and the data."""
        training = visit.state.subject
        models = {name: MODELS[name].label for name in (*self.models, training.model)}
        found = [*parts.preset_menu(self, visit), *visit.control("model", options=models)]
        found += visit.control("data")
        table = _rows(training, visit.around)
        if training.data == "file":
            held = training.file if table is not None and training.file != PASTED else ""
            found.append(Upload(key="upload", label="CSV, TSV, text or xlsx", text=held))
            found.append(Upload(key="paste", label="Or paste a table", text=PASTED, is_pasted=True))
        return found if table is None else found + _column_controls(visit, training, table)

    def admit(self, visit: Visit[Setup[Training, Options]]) -> None:
        """The rest of the work is known only with the examples."""
        visit.around.host.check_work(visit.state.subject.work, mend=self.lightening)

    def previewing(self, setup: Setup[Training, Options], around: Surroundings) -> Job[Report]:
        examples = yield from _examples(setup.subject, around)
        equations = words.equations(setup.subject, examples)
        return preview_of(examples_panel(examples), setup.link(), equations)

    def showing(self, visit: Visit[Setup[Training, Options]]) -> Showing:
        training, options, own = visit.state.subject, visit.state.options, visit.around.table
        try:
            examples = yield from _examples(training, visit.around)
        except InputError as error:
            if error.field != "file":
                raise
            how = "Upload or paste it among the controls, with one example in each row."
            yield [Heading("Your own table", _KEPT_PRIVATE), Verdict(str(error), how)]
            return
        setup = replace(visit.state, examples=examples)
        visit.around.host.check_work(setup.work, mend=self.lightening)
        if visit.around.host.is_shared:
            check_memory(self.variants(setup, examples).values(), examples)
        report = yield from visit.around.compute(reporting, setup)
        assert isinstance(report, TrainingReport)
        heading, notes = self.heading(setup), [self.notes(options)]
        if training.uses_table:
            heading = replace(heading, intro=f"{heading.intro} {words.rows_used(examples)}")
        if training.data == "penguins":
            notes.append(PENGUINS_CREDIT)
        if training.data == "file":
            notes.append(_NOT_IN_THE_LINK)
        own_files = files(self.name, training, options, report, own.pasted if own else "")
        menus = parts.menus(visit, report, training.kind.label, own_files)
        tools = [*parts.options(visit, self.tools(visit, examples)), menus]
        yield [
            parts.screen(heading, report, parts.picture(visit, report.scene), tools),
            *parts.tables(report),
            *(Words(note, "caption") for note in notes if note),
        ]
