from tests.support.nginx import gateway

__all__ = ["gateway"]
