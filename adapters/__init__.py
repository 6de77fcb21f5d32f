"""The ports, implemented on real things. Only the composition root imports these."""
