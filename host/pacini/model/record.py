"""The base class of the records that Pacini reads from files, such as models and boards."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A record is checked as it is made, cannot be changed, and refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid")
