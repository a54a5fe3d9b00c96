"""The Strawberry schema, over HTTP and WebSocket."""
