"""The running service: settings, app assembly, the common handling of requests, telemetry."""
