"""Many clients at once, and the bookkeeping that shows whether they were all served right."""
