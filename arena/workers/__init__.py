"""Running tasks: in processes of their own, in this process, or on a cluster. It knows no game."""
