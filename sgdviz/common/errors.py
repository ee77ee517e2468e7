"""The one error that bad input raises."""


class InputError(ValueError):
    """One plain sentence for the user; `field` says which control or link key it belongs to.

    Where the message names a link key, `at_control` says the same in the control's own words.
    """

    def __init__(self, field: str, message: str, at_control: str = "") -> None:
        super().__init__(field, message, at_control)
        self.field = field
        self.message = message
        self.at_control = at_control or message

    def __str__(self) -> str:
        return self.message


def quoted(value: object, longest: int = 40) -> str:
    """A user's value, cut short enough to sit in a sentence."""
    text = " ".join(str(value).split())
    return f"'{text if len(text) <= longest else text[:longest] + '…'}'"
