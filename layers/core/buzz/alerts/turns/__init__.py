"""Which fresh headlines report a new fact that matters."""
