"""Where an embedded server tells its own controllers which resources are in use."""

IN_USE_PATH = "/kubeling/resources-in-use"
