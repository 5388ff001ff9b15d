"""The kit that the samples are drawn with. A layout returns a `Drawing`; `render` makes it a PDF."""

from .marks import Box, Drawing, Mark, Page, Rule, Text
from .pdf import render
from .series import SERIES, Series

__all__ = ["SERIES", "Box", "Drawing", "Mark", "Page", "Rule", "Series", "Text", "render"]
