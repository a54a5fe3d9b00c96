"""All use cases, over one catalog and one store."""

from rollwright.play.logs import Logs
from rollwright.play.rooms import Rooms
from rollwright.play.sessions import Sessions
from rollwright.play.stateless import Stateless
from rollwright.rules.catalog import Catalog
from rollwright.store import Store


class Service(Stateless):
    """The stateless use cases are its own methods. Those that store are in its two parts."""

    def __init__(self, catalog: Catalog, store: Store, ttl: int) -> None:
        super().__init__(catalog)
        self.sessions = Sessions(self, Logs(store, "session", ttl))
        self.rooms = Rooms(catalog, Logs(store, "room", ttl))
