def hire():
    """Hires."""
