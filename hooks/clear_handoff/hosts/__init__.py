"""One package for each host. `protocols` says what it must provide, and `table` has its row."""
