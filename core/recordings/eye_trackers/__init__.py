"""Eye trackers' exports: reading them, and lining them up with recordings of the same session."""
