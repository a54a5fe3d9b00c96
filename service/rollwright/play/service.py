"""All use cases, over one catalog and one store."""

from rollwright.play.hosting import Hosting
from rollwright.play.logs import Logs
from rollwright.play.room_reader import RoomReader
from rollwright.play.room_writer import RoomWriter
from rollwright.play.rooms import Rooms
from rollwright.play.seat_sessions import SeatSessions
from rollwright.play.seats import Seats
from rollwright.play.sessions import Sessions
from rollwright.play.stateless import Stateless
from rollwright.rules.catalog import Catalog
from rollwright.store import Store


class Service(Stateless):
    """The stateless use cases are its own methods. Those that store are in its parts."""

    def __init__(self, catalog: Catalog, store: Store, ttl: int, room_ttl: int = 0) -> None:
        super().__init__(catalog)
        reader = RoomReader(catalog, Logs(store, "room", room_ttl or ttl))
        writer = RoomWriter(reader)
        self.rooms = Rooms(reader)
        self.hosting = Hosting(writer)
        self.seats = Seats(reader, writer)
        self.seat_sessions = SeatSessions(reader, writer)
        self.sessions = Sessions(self, Logs(store, "session", ttl), self.seat_sessions)
