"""Words, tables and equations on a page. Whatever a user typed stays text in all of them."""

import html
import re
from collections.abc import Sequence

import streamlit as st

from sgdviz.drawing.palette import DARK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import Table


def literal(text: str) -> str:
    """Text for anywhere that Streamlit reads Markdown, such as a label, with nothing read in it."""
    # Links, icons and emoji are found after escapes are undone; a word joiner breaks them up.
    text = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", "\u2060", text, flags=re.IGNORECASE)
    return re.sub(
        r"([\\`*_{}\[\]<>#|~$&!]|^[-+=]|(?<=\d)[.)](?= |$))", r"\\\1", " ".join(text.split())
    )


def problem(message: str) -> None:
    st.error(literal(message))


def heading(title: str, intro: str = "") -> None:
    """A page's title, and a few lines on what it shows."""
    st.html(
        f'<div class="sgdviz-title"><h1>{html.escape(title)}</h1> <p>{html.escape(intro)}</p></div>'
    )


def verdict(sentence: str, reason: str = "", tone: str = "") -> None:
    """The computed sentence that says what happened, and why. The tone may be "good"."""
    st.html(
        f'<p class="sgdviz-verdict {tone}" role="status"><strong>{html.escape(sentence)}</strong> '
        f"{html.escape(reason)}</p>"
    )


def paragraphs(prose: str) -> None:
    """Plain text, in which a blank line starts a paragraph."""
    parts = "".join(f"<p>{html.escape(part)}</p>" for part in re.split(r"\n\s*\n", prose))
    st.html(f'<div class="sgdviz-prose">{parts}</div>')


def lead(report: Report) -> None:
    """What stands between a page's title and its picture."""
    if report.equations:
        equations(report.equations)
    verdict(report.sentence, report.reason)


def tables(report: Report) -> None:
    for label, content in report.tables.items():
        table(content, label)


def equations(parts: Sequence[str]) -> None:
    """LaTeX pieces in a row, which wraps between them. Never pass it a user's raw text."""
    st.markdown(" &emsp; ".join(f"${part.strip()}$" for part in parts))


def _swatch(colour: str) -> str:
    paint = html.escape(f"light-dark({colour}, {DARK.get(colour, colour)})")
    return f'<i class="sgdviz-swatch" style="background: {paint}"></i>' if colour else ""


def labelled_swatch(colour: str, label: str) -> None:
    st.html(f"{_swatch(colour)}<strong>{html.escape(label)}</strong>")


def table(content: Table, label: str) -> None:
    """`label` names the table for those who cannot see it."""
    head = "".join(f'<th scope="col">{html.escape(name)}</th>' for name in content.header)
    body = "".join(
        f'<tr><th scope="row">{_swatch(colour)}{html.escape(row[0])}</th>'
        + "".join(f"<td>{html.escape(cell)}</td>" for cell in row[1:])
        + "</tr>"
        for row, colour in zip(
            content.rows, content.colours or [""] * len(content.rows), strict=True
        )
    )
    st.html(
        f'<div class="sgdviz-table" tabindex="0" role="region" aria-label="{html.escape(label)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
