"""The ways in which a service says no. Each message is one line for the user."""

from glassnet.errors import InputError


class NotFound(InputError):
    """It does not exist, or it is somebody else's. The two look the same on purpose."""


class Conflict(InputError):
    """Somebody got there first: a newer version was saved, or the name is taken."""


class NotAllowed(InputError):
    """It needs an account or the right password, or the server's settings forbid it."""


class LoggedOut(InputError):
    """The token has ended. Reloading the page gives the browser a new one."""


class OverQuota(InputError):
    """There is no room to store it."""


class TooOften(InputError):
    """Too many attempts in a short time."""


class Busy(InputError):
    """The server has as many Lab tabs, reports or weights as its capacity allows."""


class Unreadable(InputError):
    """A draft is there, but trying again would not open it."""
