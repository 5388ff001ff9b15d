"""Any document as Markdown, JSON, HTML or CSV, with no template. Only `proofsum dump` imports this."""
