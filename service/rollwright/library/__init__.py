"""What `import rollwright` offers: the domain in Python's own terms, with no store or server."""
