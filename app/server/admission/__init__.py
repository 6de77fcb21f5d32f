"""What may change or refuse a write, besides the rules of its kind."""
