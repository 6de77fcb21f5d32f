"""Converting custom objects between versions by the webhook that their definition names."""

from returns.result import Failure

from ...domain.json_types import Object
from ...domain.kinds.custom.conversion import converted_objects, review_of
from ...domain.objects import status
from .catalog.custom import Converter, relabelled
from .plane import Plane
from .refusal import or_refuse
from .webhook_client import config_problem, post_review, skips

_TIMEOUT = 30


def webhook_converter(plane: Plane, definition: Object) -> Converter:
    name, webhook = definition["metadata"]["name"], definition["spec"]["conversion"]["webhook"]
    config = webhook["clientConfig"]

    def convert(objects: list[Object], api_version: str) -> list[Object]:
        if skips(plane, name):
            return relabelled(objects, api_version)
        review, problem = (
            review_of(webhook, plane.new_uid(), objects, api_version),
            config_problem(config),
        )
        reply = Failure(problem) if problem else post_review(plane, config, review, _TIMEOUT)
        return or_refuse(converted_objects(review, reply).alt(status.failure))

    return convert
