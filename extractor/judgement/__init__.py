"""What a page's words and figures look like, and the fitted models that judge their roles from that."""
