"""How a `Fault` knows a controller's request, and tells its runtime to start afresh."""

AGENT_MARK = "(kubeling runtime)"
RESTART = "Kubeling-Restart"
