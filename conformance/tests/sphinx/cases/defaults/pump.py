class Pump:
    def __enter__(self):
        """Enters."""

    def start(self):
        """Starts."""

    def stop(self):
        """Stops."""

    def stop_legacy(self):
        """Skipped by the handler."""

    def drain(self):
        """Excluded by default."""


class Valve(Pump):
    def turn(self):
        """Turns."""


class Pipe:
    def start(self):
        """Excluded here."""

    def drain(self):
        """Excluded by default."""

    def bend(self):
        """Bends."""
