"""How a call to another system fails. The class says what the caller may do next."""


class ConfigError(Exception):
    """The configuration is wrong or incomplete. The message names the setting."""


class RemoteError(Exception):
    """Its message holds no secret, so it may be logged and stored."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RefusedError(RemoteError):
    """The other side said no, and will again until someone changes something."""


class DeclinedError(RefusedError):
    """A refusal in words for the person, with the result's `error_code`."""

    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


class UnavailableError(RemoteError):
    """The call provably had no effect, and may work later."""


class OutcomeUnknownError(RemoteError):
    """The call left, and no usable answer came back: it may or may not have had its effect."""
