"""More of the composition root: code that joins the application to its adapters."""
