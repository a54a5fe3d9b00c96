"""The production store: one Redis server, or a Redis Cluster."""
