"""How a command ends with a message rather than a traceback."""

REFUSED, BAD_INPUT = 1, 2


class Failed(Exception):
    def __init__(self, cause: object, exit_status: int) -> None:
        if isinstance(cause, OSError) and cause.strerror:
            cause = f"{cause.filename}: {cause.strerror}" if cause.filename else cause.strerror
        super().__init__(str(cause))
        self.exit_status = exit_status
