"""REST under /v1. Each route runs one root field of the schema, so both give the same answers."""
