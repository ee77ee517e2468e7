"""Where a student is: a link's `lesson.` keys."""

from typing import ClassVar

from sgdviz.settings.base import Settings, setting
from sgdviz.settings.knobs import Choice, Number, Text

#: What a student has set in the challenge goes under this prefix: `try.beta=200`.
ATTEMPT = "try."


class Progress(Settings):
    prefix: ClassVar[str] = "lesson."

    #: Empty for the first of the course.
    name: str = setting(Text("Lesson", ""))
    stage: str = setting(
        Choice("Stage", "predict", {"predict": "Predict", "see": "See", "try": "Try"})
    )
    #: The student's choice, from 1; 0 until they commit.
    guess: int = setting(Number("Guess", 0, 0, 6, whole=True))
