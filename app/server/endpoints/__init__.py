"""Resources and subresources that are not served by the standard verbs."""
