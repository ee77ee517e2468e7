"""The one error that bad input raises."""


class InputError(ValueError):
    """One plain sentence for the user; `field` says which control or link key it belongs to."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message


def quoted(value: object, longest: int = 40) -> str:
    """A user's value, cut short enough to sit in a sentence."""
    text = " ".join(str(value).split())
    return f"'{text if len(text) <= longest else text[:longest] + '…'}'"
