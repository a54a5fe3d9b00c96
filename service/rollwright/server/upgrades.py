"""Answers a request that offers HTTP/2, or any upgrade but a WebSocket, as if it offered none.

Java's HTTP client and `curl --http2` make such offers. httptools stops at their headers, so
uvicorn would answer them without their body.
"""

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class UpgradeProtocol(HttpToolsProtocol):
    def parse(self, data: bytes) -> None:
        """In place of uvicorn's `data_received`."""
        try:
            self.parser.feed_data(data)
        except HttpParserError:
            self._refuse()
        except HttpParserUpgrade as upgrade:
            if self._get_upgrade() == b"websocket":
                self.handle_websocket_upgrade()
            elif self.parser.get_method() == b"CONNECT":  # It is an upgrade with any headers.
                self._refuse()
            else:
                self._parse_again(data[upgrade.args[0] :])

    def _should_upgrade(self) -> bool:
        """So that uvicorn starts to answer no request that offers an upgrade."""
        return True

    def _parse_again(self, rest: bytes) -> None:
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (method, self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's has.
        self.parse(b"\r\n".join([*lines, b"", rest]))

    def _refuse(self) -> None:
        message = "Invalid HTTP request received."
        self.logger.warning(message)
        self.send_400_response(message)
