"""A stand-in for the browser: it holds the link, sends it with each edit, and reads the answer."""

import numpy as np

from sgdviz.common.jobs import MEMORY_BYTES, Memory, remembering
from sgdviz.interface.answering import Saved, View, answering
from sgdviz.interface.blocks import Edit, walk
from sgdviz.interface.host import Host, Request
from sgdviz.interface.visit import Place
from sgdviz.topics.registry import PAGES


class Browser:
    def __init__(self, address="", **host):
        self.address, self.opened, self.trail = address, address, ()
        self.host, self.memory = Host(**host), Memory(MEMORY_BYTES)
        self.table = self.content = None
        self.edit()

    def _ask(self, **fields):
        past = dict(opened=self.opened, trail=self.trail, table=self.table)
        request = Request(address=self.address, **past, **fields)
        with remembering(self.memory), np.errstate(all="ignore"):
            steps = list(answering(PAGES, request, self.host, self.content))
        return [step for step in steps if isinstance(step, View | Saved)][-1]

    def edit(self, key=None, text=""):
        self.view = self._ask(edit=key and Edit(key, str(text)))
        if key and self.view.address != self.address:
            self.trail = (self.address, *self.trail)
        self.address = self.view.address
        return self

    def upload(self, name, text, key="upload"):
        self.table, self.content = dict(name=name), text.encode()
        return self.edit(key, name)

    def blocks(self, kind):
        view = self.view
        everything = walk([*view.sidebar, *view.main, *view.notice])
        return [block for block in everything if type(block).__name__ == kind]

    def press(self, label):
        return self.edit(*next(each.edit for each in self.blocks("Button") if each.label == label))

    def download(self, label):
        block = next(each for each in self.blocks("Download") if each.label == label)
        return self._ask(file=block.file.name).content

    @property
    def page(self):
        return Place.at(self.address).page

    @property
    def pairs(self):
        return Place.at(self.address).pairs

    def texts(self, *keys):
        return tuple(self.pairs.get(key) for key in keys)

    @property
    def sentence(self):
        verdict = self.blocks("Verdict")[0]
        return f"{verdict.sentence} {verdict.reason}".strip()

    @property
    def notice(self):
        return self.view.notice[0].text if self.view.notice else ""
