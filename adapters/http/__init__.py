"""httpx transports, the TLS server and its certificates."""
