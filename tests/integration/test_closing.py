"""Closing takes time while controllers stop, and requests go on coming meanwhile."""

import pytest

import kubeling
from support.objects import config_map, widget
from support.resources import widgets


class SlowToStop:
    """Stands for a controller. Being installed first, it is stopped last."""

    def __init__(self, meanwhile):
        self._meanwhile = meanwhile

    def _install(self, api, plane):
        return self._meanwhile


def answer_while_closing(cluster, extension, obj):
    answers = []

    def create():
        try:
            answers.append(cluster.create(obj))
        except kubeling.ApiError as error:
            answers.append(error)

    cluster.install(SlowToStop(create))
    cluster.install(extension)
    cluster.close()
    (answer,) = answers
    return answer


def test_a_validator_refuses_to_the_end(cluster):
    answer = answer_while_closing(cluster, kubeling.Validator(lambda _: "never"), config_map())
    assert isinstance(answer, kubeling.ApiError) and "never" in str(answer)


def test_a_mutator_acts_to_the_end(cluster):
    mutator = kubeling.Mutator(lambda request: request.object.update(data={"seen": "yes"}))
    assert answer_while_closing(cluster, mutator, config_map())["data"] == {"seen": "yes"}


def test_a_resource_is_served_to_the_end(cluster):
    assert answer_while_closing(cluster, widgets(), widget("a"))["kind"] == "Widget"
    with pytest.raises(kubeling.ApiError, match="503"):
        cluster.get("widgets", "a")
