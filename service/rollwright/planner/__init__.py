"""Runs a Strawberry schema's operations from plans that are compiled once.

graphql-core parses, validates and introspects. The planner asks two things of a schema: only root
fields have resolvers, and a field of a built-in scalar type holds a value of that type.
"""

from rollwright.planner.answers import Answer
from rollwright.planner.errors import LocatedError, RequestError, masked
from rollwright.planner.operations import Operation
from rollwright.planner.planner import Planner
from rollwright.planner.scheduler import Scheduler, overloaded
from rollwright.planner.selections import Prices

__all__ = [
    "Answer",
    "LocatedError",
    "Operation",
    "Planner",
    "Prices",
    "RequestError",
    "Scheduler",
    "masked",
    "overloaded",
]
