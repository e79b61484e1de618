"""What a generated character looks like."""

from typing import Annotated

from pydantic import Field

from greenroom.content.schema import Number, Schema


class Look(Schema):
    age: str = "teen"
    build: str = "average"
    height: Annotated[Number, Field(ge=1.2, le=2.2)] | None = None
