"""Which release a server runs, and which features a program may rely on."""
