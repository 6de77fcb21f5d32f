"""The EndpointSlices and Endpoints that say where a Service leads."""
