"""The one exception that users see."""

# sysexits' EX_CONFIG. A service that exits with it has said why, and a restart would not help.
USER_ERROR_STATUS = 78


class SignwireError(Exception):
    """A fault that the user can mend. Its text is one line that names the cause."""
