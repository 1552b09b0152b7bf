"""Running code apart from its caller: in other processes, here or on a cluster."""
