"""The books say, for many documents, which accounts there are, which rows count once, and what is paid or missing."""
