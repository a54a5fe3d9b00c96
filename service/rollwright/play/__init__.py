"""The use cases. GraphQL and REST are made from their signatures and docstrings."""
