from tests.support.transcripts import rechain


def chained(events):
    """Copies as a forger would leave them: numbered and hashed afresh."""
    copies = list(map(dict, events))
    rechain(copies)
    return copies
