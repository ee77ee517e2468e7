"""What a page needs from wherever it runs, and what the browser sends it."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from sgdviz.common.work import SECOND, check_work
from sgdviz.interface.blocks import Edit

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Host:
    #: Whether others may be using it too.
    is_shared: bool = False
    #: The host and port at which the room reaches it, if that is not what the browser says.
    public_address: str = ""
    lessons_folder: Path | None = None
    #: What follows a page's name in its URL.
    page_ending: str = ""

    def check_work(
        self, work: float, field: str = "runs", mend: str = "lower the runs or the steps"
    ) -> None:
        """Refuses a request that would keep a class, or else its one visitor, waiting too long."""
        check_work(work, (20 if self.is_shared else 600) * SECOND, field, mend)


class HeldTable(BaseModel, frozen=True):
    """A table that the browser holds. Its bytes are sent once, and again if the host asks."""

    name: str
    #: The digest of its bytes, which the host gave; empty until then.
    digest: str = ""


class Request(BaseModel, frozen=True):
    """All that there is to know of a visitor. The host keeps none of it."""

    #: The page's name and its query, as in "compare?beta=50".
    address: str
    edit: Edit | None = None
    #: The name of a file to make, in place of the description.
    file: str = ""
    #: The address as it was first opened, and those that led here, from the latest back.
    opened: str = ""
    trail: tuple[str, ...] = ()
    table: HeldTable | None = None
    #: The URL of the app's first page. A page that is packed ahead of any visit has none.
    root: str = "http://localhost/"

    @property
    def has_link(self) -> bool:
        """Whether it asks for more than a page as it opens."""
        return bool(self.edit or self.address.partition("?")[2])
