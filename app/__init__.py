"""The application: the server, its client and their wiring."""
