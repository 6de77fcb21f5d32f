"""What a simulated node reports, and what follows when it is lost."""
