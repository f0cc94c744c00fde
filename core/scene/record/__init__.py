"""The stored scene: its cast, its tree of moves and takes, and the SQLite file that holds them."""
