"""The plugin as it lies on disk: its own files, and the libraries that it needs."""
