"""A short course: predict, see, then meet a challenge."""

import streamlit as st

from sgdviz.common.errors import quoted
from sgdviz.lessons.library import read_library
from sgdviz.lessons.progress import Progress
from sgdviz.ui import lessons, text
from sgdviz.ui.address import DamagedLink, current_address
from sgdviz.ui.controls import held, is_offered
from sgdviz.ui.hosting import lessons_folder
from sgdviz.ui.share import share_menu

address = current_address()
library = read_library(lessons_folder())
names = list(library.lessons)
for key in address.pairs:
    if not key.startswith(("lesson.", "try.", "show.", "embed")):
        raise DamagedLink(f"{quoted(key)} is not a key of a lesson's link; use lesson.name.")
progress = address.form(Progress, Progress(name=names[0]).link())
name, stage = progress.value.name or names[0], progress.value.stage
titles = {
    key: f"{n}. {file.lesson.title}" for n, (key, file) in enumerate(library.lessons.items(), 1)
}


def open_lesson(chosen: str) -> None:
    address.go(Progress(name=chosen).link())


with st.sidebar:
    if name in names and is_offered(address, "lesson.name"):
        labels = {key: text.literal(title) for key, title in titles.items()}
        st.radio("Lessons", names, format_func=labels.get, **held("lesson", name, open_lesson))
    for fault in library.faults:
        text.problem(fault)
if name not in names:
    raise DamagedLink(f"lesson.name is {quoted(name)}, and this server has no such lesson.")

file = library.lessons[name]
text.heading(titles[name], file.lesson.source)
# Each stage has a container of its own, so that none inherits another's picture.
with st.container(gap="xsmall", key=f"lesson-{stage}"):
    if stage == "predict":
        lessons.predict(file, progress)
    elif stage == "see":
        lessons.see(file, progress)
    else:
        lessons.challenge(file, address)

with st.container(horizontal=True, gap="xsmall"):
    if stage == "try":
        for following in names[names.index(name) + 1 :][:1]:
            st.button("Next lesson", on_click=open_lesson, args=(following,), type="primary")
        lessons.challenge_help(file, address)
    if stage != "predict":
        st.button("Start again", on_click=open_lesson, args=(name,))
    share_menu()
