"""Rule packs: their format, their loading, and lookups and sheets against them."""
