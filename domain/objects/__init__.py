"""What all Kubernetes objects share: metadata, selectors, quantities and errors."""
