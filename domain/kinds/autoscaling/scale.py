"""Scale, which is only ever seen as a subresource."""

from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

V1 = Rules(
    table=Table(
        (
            NAME._replace(format=""),
            Column("Desired", lambda scale, _: scale["spec"].get("replicas", 0), "integer"),
            Column("Available", lambda scale, _: scale["status"]["replicas"], "integer"),
            AGE,
        )
    )
)
