"""Runs a Strawberry schema's operations from plans that are compiled once.

graphql-core parses, validates and introspects. The planner asks two things of a schema: only root
fields have resolvers, and a field of a built-in scalar type holds a value of that type.
"""

from rollwright.planner.answers import Answer
from rollwright.planner.capacity import Capacity, overloaded
from rollwright.planner.faults import Fault, RequestError, masked
from rollwright.planner.operations import Operation
from rollwright.planner.planner import Planner
from rollwright.planner.plans import Plan
from rollwright.planner.selections import Prices

__all__ = [
    "Answer",
    "Capacity",
    "Fault",
    "Operation",
    "Plan",
    "Planner",
    "Prices",
    "RequestError",
    "masked",
    "overloaded",
]
