"""What each built-in controller does next, given what it observes."""
