"""Bytes from a connection in, HTTP requests out. Nothing here touches a socket."""

from collections import deque

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser

_FRAMING = ("content-length", "transfer-encoding")


class Incoming:
    """A request as far as it has arrived. Until `method` is set, its head is still coming."""

    __slots__ = (
        "body",
        "complete",
        "headers",
        "keep_alive",
        "method",
        "size",
        "target",
        "version",
    )

    def __init__(self) -> None:
        self.method = ""
        self.target = b""
        self.version = ""
        self.headers: list[tuple[str, str]] = []
        self.keep_alive = False
        self.body: list[bytes] = []
        self.size = 0
        self.complete = False


class RequestParser:
    """Fills `requests`, oldest first. Those that came before malformed bytes stay good."""

    def __init__(self) -> None:
        self.requests: deque[Incoming] = deque()
        self.malformed = False
        # Bytes since a head or a piece of body ended: headers, trailers or padding.
        self.overhead = 0
        # What came with the head of the latest Upgrade request, and after it.
        self.after_upgrade = b""
        self._current = Incoming()
        self._parser = HttpRequestParser(self)

    def feed(self, data: bytes) -> None:
        self.overhead += len(data)
        while data and not self.malformed:
            try:
                self._parser.feed_data(data)
                return
            except HttpParserUpgrade as upgrade:
                data = self.after_upgrade = data[upgrade.args[0] :]
                self._decline_upgrade()
            except HttpParserError:
                self.malformed = True

    def _decline_upgrade(self) -> None:
        """httptools stops at the head of an Upgrade: bring a new parser to the same point."""
        request = self._current
        framing = [f"{n}: {v}\r\n" for n, v in request.headers if n.lower() in _FRAMING]
        self._parser = HttpRequestParser(self)
        try:
            self._parser.feed_data(f"POST / HTTP/1.1\r\n{''.join(framing)}\r\n".encode())
        except HttpParserError:
            self.malformed = True
        request.complete = self.requests.pop().complete
        self._current = request

    def on_message_begin(self) -> None:
        self._current = Incoming()
        self.requests.append(self._current)

    def on_url(self, part: bytes) -> None:
        self._current.target += part

    def on_header(self, name: bytes, value: bytes) -> None:
        request = self._current
        if not request.method:  # What comes later is a trailer, which must not pass for a header.
            request.headers.append((name.decode(), value.rstrip().decode(errors="replace")))

    def on_headers_complete(self) -> None:
        request, parser = self._current, self._parser
        request.method = parser.get_method().decode()
        request.version = parser.get_http_version()
        request.keep_alive = request.version == "1.1" and parser.should_keep_alive()
        self.overhead = 0

    def on_body(self, part: bytes) -> None:
        self._current.body.append(part)
        self._current.size += len(part)
        self.overhead = 0

    def on_message_complete(self) -> None:
        self._current.complete = True
