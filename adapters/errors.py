"""How a call to another system fails. The class says what the caller may do next."""


class ConfigError(Exception):
    """The configuration is wrong or incomplete. The message names the setting."""


class RemoteError(Exception):
    """Its message holds no secret, so it may be logged and stored."""


class RefusedError(RemoteError):
    """The other side said no, and will again until someone changes something."""


class UnavailableError(RemoteError):
    """The call provably had no effect, and may work later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class OutcomeUnknownError(RemoteError):
    """The call left, and no usable answer came back: it may or may not have had its effect."""
