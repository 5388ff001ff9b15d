"""This package writes any document as Markdown, JSON, HTML or CSV, with no template. Only `dump` imports it."""
