"""Chinese hot lists. Pinned rows and adverts are placed rather than ranked, and are left out."""
