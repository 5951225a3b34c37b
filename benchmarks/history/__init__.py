"""How exact and how costly lookups in release history are."""
