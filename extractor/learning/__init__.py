"""Learn a template from the documents that it is to read."""
