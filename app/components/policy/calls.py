"""The HTTP calls of policies: redirects, limits, tokens and the confinement of hosts."""

from collections.abc import Callable
from functools import partial

from ....domain.policy.hops import REDIRECTS, Hop, first_hop, masked, next_hop
from ....domain.policy.hosts import Hosts, read_url
from ....domain.policy.needs import HttpCall, HttpReply, Unavailable
from ....ports.clock import Clock
from ....ports.fetcher import Fetch, Fetcher
from ....ports.kube_api import Response
from .tokens import Tokens

_MAX_REDIRECTS = 10
_MAX_REPLY = 1024 * 1024


class Caller:
    """An `HttpCaller`. It starts no thread, and asks for `fetcher` only to make a call."""

    def __init__(self, fetcher: Callable[[], Fetcher], clock: Clock, hosts: Hosts) -> None:
        self._fetcher = fetcher
        self._clock = clock
        self._hosts = hosts
        self.tokens = Tokens(self.call, clock)

    def check(self, url: str, /, *, confined: bool) -> None:
        self._hosts.check(read_url(url).origin, confined=confined)

    def call(self, call: HttpCall, /) -> HttpReply:
        destination = read_url(call.url)
        self._hosts.check(destination.origin, confined=call.confined)
        hop = first_hop(call, destination, self._token(call))
        try:
            return self._follow(hop, call)
        except Unavailable as error:
            failure = masked(str(error), hop)
        # Raised here, it does not carry the unmasked error along as its context.
        raise Unavailable(failure)

    def _token(self, call: HttpCall) -> str:
        if call.token or call.credentials is None:
            return call.token
        # The token may be there already, fetched for a policy that may do more.
        self.check(call.credentials.url, confined=call.confined or call.credentials.confined)
        return self.tokens.token(call.credentials)

    def _follow(self, hop: Hop, call: HttpCall) -> HttpReply:
        started, left = self._clock.now(), call.timeout
        for _ in range(1 + _MAX_REDIRECTS):
            self._hosts.check(hop.origin, confined=call.confined)
            reply = self._fetch(hop, call, left)
            locations = reply.headers.get_all("location")
            if reply.status not in REDIRECTS or not locations:
                return _with_trailers_apart(reply)
            hop = next_hop(hop, reply.status, locations[0])
            left = min(left, call.timeout - (self._clock.now() - started))
        raise Unavailable(f"the call was redirected more than {_MAX_REDIRECTS} times")

    def _fetch(self, hop: Hop, call: HttpCall, seconds: float) -> Response:
        request = Fetch(
            hop.method,
            hop.url,
            hop.body,
            hop.headers,
            timeout=seconds,
            ca_bundle=call.ca.encode(),
            max_reply=_MAX_REPLY,
            client_identity=hop.client_identity.encode(),
            trailers=hop.trailers,
            may_dial=partial(self._hosts.may_dial, hop.origin.port),
        )
        try:
            if seconds <= 0:
                raise TimeoutError
            reply = self._fetcher().fetch(request)
        except TimeoutError:
            raise Unavailable(
                f"the call to {hop.origin} timed out after {call.timeout:g} s"
            ) from None
        except Exception as error:  # Whatever a user's fetcher raises may quote the request.
            cause = str(error) or type(error).__name__
            raise Unavailable(f"the call to {hop.origin} failed: {cause}") from None
        if len(reply.body) > _MAX_REPLY:
            raise Unavailable(f"the reply of {hop.origin} is longer than {_MAX_REPLY} bytes")
        return reply


def _with_trailers_apart(reply: Response) -> HttpReply:
    announced = reply.headers.text("trailer").lower().replace(",", " ").split()
    headers = tuple(pair for pair in reply.headers.pairs if pair[0].lower() not in announced)
    trailers = tuple(pair for pair in reply.headers.pairs if pair[0].lower() in announced)
    return HttpReply(reply.status, headers, reply.body, trailers)
