from kubeling import Request, Response
from kubeling.adapters.k8s.limits import Allowance, Impatient, Throttled
from support.fakes import FakeApi, HeldApi

GET = Request("GET", "/api/v1/pods")


def test_a_burst_passes_and_the_rest_queue_at_the_rate():
    now, waits = [0], []
    api = Throttled(FakeApi(), Allowance(4, 2, timer=lambda: now[0], sleep=waits.append))
    for _ in range(4):
        api.send(GET)
    api.send(Request("GET", "/api/v1/pods?watch=true"))
    now[0] = 100
    for _ in range(3):
        api.send(GET)
    assert waits == [0.25, 0.5, 0.25]


def test_a_request_that_would_wait_too_long_is_refused_and_uses_nothing_up():
    waits, inner = [], FakeApi()
    allowance = Allowance(1, 1, timer=lambda: 0, sleep=waits.append)
    hurried = Throttled(inner, allowance, patience=1)
    assert [hurried.send(GET).status for _ in range(4)] == [200, 200, 429, 429]
    Throttled(inner, allowance).send(GET)
    assert (waits, len(inner.requests)) == ([1, 2], 3)


def test_a_slow_answer_is_given_up():
    held = HeldApi()
    assert Impatient(held, 0.01).send(GET).status == 504
    held.release(Response(200))
