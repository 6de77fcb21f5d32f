"""Path templates and their ranking; what a request asks for."""
