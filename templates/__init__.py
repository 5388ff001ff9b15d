"""The shipped templates, one JSON file a series, and their JSON Schema."""
