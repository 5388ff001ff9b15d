"""This package finds, validates and compiles templates."""
