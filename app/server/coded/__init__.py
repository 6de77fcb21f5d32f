"""Resources that a program defines in code, with no CustomResourceDefinition."""
