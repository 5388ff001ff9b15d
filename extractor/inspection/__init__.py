"""What the template sees, as text or a picture."""
