"""The kinds of the `apiextensions` API group."""

DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io"
