"""What the views that count work in example gradients have in common."""

from collections.abc import Mapping, Sequence

from sgdviz.common.arrays import Ints
from sgdviz.drawing.scene import Panel, Scene
from sgdviz.engine.recording import spaced_steps
from sgdviz.learning.studies import Course
from sgdviz.topics.learning import charts
from sgdviz.topics.learning.training_report import Columns, endings_of

Courses = Mapping[str, Course]


def quantity_of(courses: Courses) -> str:
    return "cost above the least" if next(iter(courses.values())).is_excess else "cost"


def work_panel(courses: Courses, colours: Sequence[str]) -> Panel:
    series = [
        charts.Series(name, colour, course.gradients, course.costs)
        for (name, course), colour in zip(courses.items(), colours, strict=True)
    ]
    return charts.curves("Cost for the work done", quantity_of(courses), series, charts.WORK)


def work_clock(courses: Courses) -> Ints:
    return spaced_steps(max(course.work for course in courses.values()), 150)


def work_scene(columns: list[list[Panel]], courses: Courses) -> Scene:
    return Scene(columns=columns, clock=work_clock(courses), unit="example gradient", seconds=10)


def endings(courses: Courses) -> dict[str, Columns]:
    return {
        name: endings_of(course.trained, cost_above_least=course.costs[-1])
        if course.is_excess
        else endings_of(course.trained)
        for name, course in courses.items()
    }
