"""MutatingWebhookConfiguration."""

from .webhooks import webhook_rules

V1 = webhook_rules("MutatingWebhook", reinvocationPolicy="Never")
