"""An embedded cluster whose own faults fail the test."""

import logging

from e2e.differential.servers import CRASHED, Embedded


class Watched(Embedded, logging.Handler):
    """Fails on an exception, where a server that is in use would log it and answer 500."""

    def __init__(self):
        Embedded.__init__(self)
        logging.Handler.__init__(self, logging.ERROR)
        self.faults = []

    def emit(self, record):
        self.faults.append(self.format(record))

    def send(self, *request):
        logging.getLogger("kubeling").addHandler(self)
        try:
            code, content, warnings = super().send(*request)
        finally:
            logging.getLogger("kubeling").removeHandler(self)
        faults, self.faults = self.faults, []
        assert code != CRASHED, content
        assert not faults, faults[0]
        return code, content, warnings
