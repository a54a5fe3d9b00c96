from tests.support.transcripts import rechain

CORS = {"access-control-allow-origin": "*"}
_SHORT_TIMERS = """{
    const start = setTimeout;
    window.setTimeout = (work, delay) => start(work, delay < 3000 ? delay / 10 : delay);
}"""


def shorten_pauses(page):
    """The page and its profile's tabs retry and save ten times as soon. Timeouts stay."""
    page.evaluate(f"() => {_SHORT_TIMERS}")
    page.context.add_init_script(_SHORT_TIMERS)
    return page


def chained(events):
    """Copies as a forger would leave them: numbered and hashed afresh."""
    copies = list(map(dict, events))
    rechain(copies)
    return copies
