"""Rollwright beside other GraphQL servers that do the same work."""
