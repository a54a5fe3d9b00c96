"""GraphQL and REST: translation only, with no rule of any game."""
