"""All use cases, over one catalog and one store."""

from rollwright.play.feed import Feeds
from rollwright.play.logs import Logs
from rollwright.play.rooms import Rooms
from rollwright.play.sessions import Sessions
from rollwright.rules.catalog import Catalog
from rollwright.store import Store


class Service(Sessions, Rooms):
    def __init__(self, catalog: Catalog, store: Store, ttl: int) -> None:
        super().__init__(catalog)
        self.session_logs = Logs(store, "session", ttl)
        self.room_logs = Logs(store, "room", ttl)
        self.feeds = Feeds(catalog, self.room_logs)
