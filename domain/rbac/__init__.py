"""Role-based access control: what a request asks for, and what rules and bindings grant."""
