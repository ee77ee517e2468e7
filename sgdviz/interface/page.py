"""What every page is: a function from a link, and perhaps an edit, to a link and blocks."""

import contextlib
import functools
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job
from sgdviz.drawing.display import Show
from sgdviz.drawing.report import Report
from sgdviz.interface.blocks import Block, Button, Edit, Group, Picture, Verdict, walk
from sgdviz.interface.visit import ROOM_KEYS, Pairs, State, Surroundings, Visit, owner_of
from sgdviz.learning.examples import Examples
from sgdviz.settings import links
from sgdviz.settings.base import HasFingerprint, Settings, joint_link
from sgdviz.simulation.experiment import Experiment

if TYPE_CHECKING:
    import pandas as pd

#: Yields progress, and the page's main blocks: once, or again each time that more is known.
Showing = Generator[float | list[Block], None, None]


class Change(NamedTuple):
    """Where an edit leads."""

    pairs: Pairs
    #: The link keys that it named. Any other that changed with them is reported, with Undo.
    named: frozenset[str] | None = None
    #: The name of another page to go to.
    page: str = ""


class Preset(NamedTuple):
    link: str
    #: What it shows, where the page's own introduction would not say.
    point: str = ""


class Page(ABC, Generic[State]):
    #: Also the name of its folder and of its script.
    name: ClassVar[str]
    title: ClassVar[str]
    #: Whether an experiment comes along to it from the other pages that say so.
    shows_landscape: ClassVar[bool] = False
    #: The display keys that follow a visitor here from any page.
    room_keys: ClassVar[tuple[str, ...]] = ROOM_KEYS

    @property
    def path(self) -> str:
        """Its name in an address."""
        return self.name

    @abstractmethod
    def opened(self, pairs: Pairs, around: Surroundings) -> tuple[State, Pairs]:
        """What the link says, and the link made whole. Raises `InputError` if it is damaged."""

    @abstractmethod
    def sections(self, state: State) -> Mapping[str, Settings]:
        """The settings behind each prefix of the link."""

    @abstractmethod
    def edited(self, visit: Visit[State], edit: Edit) -> Change:
        """Raises `InputError` for an edit that cannot be made."""

    def editing(self, visit: Visit[State], edit: Edit) -> Job[Change]:
        """Override it for an edit that takes computing."""
        yield from ()
        return self.edited(visit, edit)

    @abstractmethod
    def controls(self, visit: Visit[State]) -> list[Block]:
        """The sidebar. It is shown at once, so it must compute nothing."""

    @abstractmethod
    def showing(self, visit: Visit[State]) -> Showing: ...

    def experiment_in(self, state: State) -> Experiment | None:
        """On a page that shows a landscape."""
        return None

    def is_preset(self, state: State) -> bool:
        return False

    def embedded(self, main: list[Block]) -> list[Block]:
        """What is left of the main blocks in a frame."""
        return main

    def visit(self, pairs: Pairs, around: Surroundings) -> Visit[State]:
        show = Show.from_pairs(links.section(pairs, Show.prefix))
        state, whole = self.opened(pairs, around)
        embedding = {key: text for key, text in pairs.items() if key.startswith("embed")}
        whole = {**whole, **links.prefixed(show.pairs(), Show.prefix), **embedding}
        sections = {**self.sections(state), Show.prefix: show}
        return Visit(self.name, self.path, state, show, sections, whole, around)


class _Subject(HasFingerprint, Protocol):
    @property
    def work(self) -> float: ...


Subject = TypeVar("Subject", bound=_Subject)
Options = TypeVar("Options", bound=Settings)


@dataclass(frozen=True)
class Setup(Generic[Subject, Options]):
    """All that a report depends on."""

    page: "ReportPage[Subject, Options]"
    subject: Subject
    options: Options
    #: Those of a user's table.
    examples: Examples | None = None

    @property
    def sections(self) -> Mapping[str, Settings]:
        return self.page.sections(self)

    @property
    def work(self) -> float:
        """What the app's limit on one request counts."""
        return self.page.work(self)

    def link(self) -> str:
        return joint_link(self.subject, self.options)

    def facts(self, report: Report) -> dict[str, float]:
        """The report's numbers, and every numeric setting by its link key."""
        settings = {
            prefix + name: value
            for prefix, section in self.sections.items()
            for name, value in section.flat_values().items()
            if isinstance(value, int | float)
        }
        return settings | dict(report.facts)


def reporting(setup: Setup[Any, Any]) -> Job[Report]:
    return setup.page.reporting(setup)


class ReportPage(Page[Setup[Subject, Options]]):
    """A page that reports on one subject, such as an experiment. A lesson can run any of them."""

    options: type[Options]
    #: By title. The page opens on the first.
    presets: ClassVar[Mapping[str, Preset]]
    #: Link keys in which a link may differ from a preset and still be it.
    incidental: ClassVar[tuple[str, ...]] = ("seed",)
    #: The advice for a request that is past the limit.
    lightening: ClassVar[str] = "lower the runs or the steps"

    @abstractmethod
    def subject_from(self, pairs: Pairs) -> Subject: ...

    @abstractmethod
    def reporting(self, setup: Setup[Subject, Options]) -> Job[Report]: ...

    @abstractmethod
    def previewing(self, setup: Setup[Subject, Options], around: Surroundings) -> Job[Report]:
        """What is known before anything runs."""

    @abstractmethod
    def subject_edited(self, visit: Visit[Setup[Subject, Options]], texts: Pairs) -> Subject: ...

    @abstractmethod
    def setup_from(
        self, subject: object, options: Options, table: "pd.DataFrame | None"
    ) -> Setup[Subject, Options]:
        """From what a caller of `sgdviz.report` gave."""

    def reporting_in_full(self, setup: Setup[Subject, Options]) -> Job[Report]:
        """With whatever the page shows later than its picture."""
        return self.reporting(setup)

    def work(self, setup: Setup[Subject, Options]) -> float:
        return setup.subject.work

    def admit(self, visit: Visit[Setup[Subject, Options]]) -> None:
        """Refuses what is past the host's limit, before anything is computed."""
        visit.around.host.check_work(visit.state.work, mend=self.lightening)

    def read(self, pairs: Pairs) -> Setup[Subject, Options]:
        options = self.options.from_pairs(links.section(pairs, self.options.prefix))
        return Setup(self, self.subject_from(pairs), options)

    def opened(self, pairs: Pairs, around: Surroundings) -> tuple[Setup[Subject, Options], Pairs]:
        if all(key.startswith(("show.", "page.", "embed")) for key in pairs):
            pairs = {**links.read(next(iter(self.presets.values())).link), **pairs}
        setup = self.read(pairs)
        return setup, links.read(setup.link())

    @functools.cached_property
    def _whole_presets(self) -> dict[str, Pairs]:
        setups = {title: self.read(links.read(each.link)) for title, each in self.presets.items()}
        return {title: links.read(setup.link()) for title, setup in setups.items()}

    def _presets_but_for(self, setup: Setup[Subject, Options], *prefixes: str) -> Iterator[str]:
        pairs = links.read(setup.link())
        for title, whole in self._whole_presets.items():
            differing = {key for key, _ in whole.items() ^ pairs.items()}
            if all(key.startswith(prefixes) for key in differing):
                yield title

    def preset_of(self, setup: Setup[Subject, Options]) -> str:
        """The title of the preset that is shown, or "" if it is none of them."""
        return next(self._presets_but_for(setup, Show.prefix, *self.incidental), "")

    def is_preset(self, state: Setup[Subject, Options]) -> bool:
        return any(self._presets_but_for(state, Show.prefix, "page."))

    def embedded(self, main: list[Block]) -> list[Block]:
        """The sentence and the picture, and the button that reveals a hidden result."""
        blocks = walk(main)
        kept: list[Block] = []
        kept += [each for each in blocks if isinstance(each, Verdict)][:1]
        kept += [each for each in blocks if isinstance(each, Picture)][:1]
        kept += [each for each in blocks if isinstance(each, Button) and each.edit.key == "reveal"]
        return [Group("screen", kept)]

    def earlier(self, visit: Visit[Setup[Subject, Options]]) -> Iterator[Subject]:
        """What the visitor had on this page before, from the latest back."""
        for place in visit.around.trail():
            if place.page in (self.name, self.path):
                with contextlib.suppress(InputError):
                    yield self.subject_from(place.pairs)

    def afresh(self, visit: Visit[Setup[Subject, Options]]) -> str:
        """The link that Reset leads to."""
        return self.presets.get(self.preset_of(visit.state), Preset("")).link

    def texts_for(self, visit: Visit[Setup[Subject, Options]], edit: Edit) -> Pairs:
        """An edit as link keys and their new texts. Override it for clicks and buttons."""
        return {} if edit.key in ("click", "bar") else {edit.key: edit.text}

    def changed(self, visit: Visit[Setup[Subject, Options]], texts: Pairs) -> Change:
        setup = visit.state
        for key in texts:
            owner_of(visit.sections, key)
        if own := {k: text for k, text in texts.items() if not k.startswith(("page.", "show."))}:
            setup = replace(setup, subject=self.subject_edited(visit, own))
            # From a link that is past the limit, any step back towards it is allowed.
            if setup.subject.work > visit.state.subject.work:
                visit.around.host.check_work(setup.subject.work, mend=self.lightening)
        show = visit.show.edited(links.section(texts, Show.prefix))
        options = setup.options.edited(links.section(texts, self.options.prefix))
        pairs = links.read(joint_link(setup.subject, options, show))
        return Change(pairs, frozenset(texts))

    def edited(self, visit: Visit[Setup[Subject, Options]], edit: Edit) -> Change:
        if edit.key == "preset":
            if edit.text not in self.presets:
                raise InputError("preset", f"There is no preset called {quoted(edit.text)}.")
            return Change(links.read(self.presets[edit.text].link) | visit.room)
        if edit.key == "reset":
            return Change(links.read(self.afresh(visit)) | visit.room)
        if edit.key == "carry":
            return Change(links.read(visit.state.subject.fingerprint) | visit.room, page=edit.text)
        return self.changed(visit, self.texts_for(visit, edit))
