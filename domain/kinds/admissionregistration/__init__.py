"""The kinds of the `admissionregistration` API group."""
