"""The controls of a comparison: what differs, a block for each variant, and what they share."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from sgdviz.common.errors import InputError
from sgdviz.drawing.palette import COLOURS
from sgdviz.settings import links
from sgdviz.simulation.comparison import MOST_VARIANTS, Comparison, prefix_of
from sgdviz.simulation.experiment import Experiment
from sgdviz.ui import text
from sgdviz.ui.address import Address, DamagedLink, Form
from sgdviz.ui.controls import controls, held, is_offered
from sgdviz.ui.work import check_work

_DIFFERS = "variants"


def _store(address: Address, comparison: Comparison) -> None:
    check_work(comparison.work)
    pairs = comparison.pairs()
    for prefix in map(prefix_of, range(MOST_VARIANTS)):
        address.store(prefix, links.section(pairs, prefix))


def read_comparison(address: Address, preset: str) -> Comparison:
    """The variants in the address, or those of the preset if it holds no experiment."""
    if all(key.startswith(("show.", "page.", "embed")) for key in address.pairs):
        address.pairs = links.read(preset) | address.pairs
    try:
        comparison = Comparison.from_pairs(address.pairs)
        _store(address, comparison)
    except InputError as error:
        raise DamagedLink(str(error)) from None
    return comparison


def _change(address: Address, change: Callable[[Comparison], Comparison]) -> None:
    with address.editing(_DIFFERS):
        _store(address, change(Comparison.from_pairs(address.pairs)))


@dataclass
class VariantForm(Form[Experiment]):
    """The settings of the variant with this index, or of all of them together."""

    index: int | None = None

    @property
    def prefix(self) -> str:
        return prefix_of(self.index or 0)

    def edit(self, key: str, text: str, **others: str) -> None:
        with self.address.editing(self.prefix + key, text):
            comparison = Comparison.from_pairs(self.address.pairs)
            _store(self.address, comparison.edited({key: text, **others}, self.index))


def variant_controls(address: Address, comparison: Comparison) -> None:
    varied, may_arrange = comparison.varied, is_offered(address, _DIFFERS)
    if may_arrange:
        names = {key: v.knob(key).label for v in comparison.variants for key in v.pairs()}

        def vary(keys: list[str]) -> None:
            _change(address, lambda now: now.varying(keys))

        st.multiselect(
            "What differs",
            list(names),
            format_func=names.__getitem__,
            **held("compare:differs", varied, vary),
        )
    if _DIFFERS in address.refused:
        text.problem(address.refused[_DIFFERS][1])
    for index, variant in enumerate(comparison.variants):
        with st.container(border=True, gap="xxsmall", key=f"variant-{index}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.labelled_swatch(COLOURS[index], f"Variant {index + 1}")
                if may_arrange and len(comparison.variants) > 2:
                    st.button(
                        "Remove",
                        key=f"remove-{index}",
                        type="tertiary",
                        on_click=_change,
                        args=(address, lambda now, index=index: now.without(index)),
                    )
            controls(VariantForm(address, variant, index), *varied)
    if may_arrange and len(comparison.variants) < MOST_VARIANTS:
        add = (address, Comparison.with_one_more)
        st.button("Add a variant", on_click=_change, args=add, width="stretch")
