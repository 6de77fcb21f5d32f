"""The pure side of checking manifests: their order, and where in a file a finding belongs."""
