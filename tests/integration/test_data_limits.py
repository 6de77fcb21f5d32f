"""The size limit of ConfigMaps and Secrets, which takes bodies too large for a scenario."""

from base64 import b64encode

import pytest

import kubeling

MEBIBYTE = 1 << 20


def encoded(size):
    return b64encode(bytes(size)).decode()


@pytest.mark.parametrize(
    ("kind", "text_field", "binary_field", "path"),
    [("ConfigMap", "data", "binaryData", "[]"), ("Secret", "stringData", "data", "data")],
)
def test_the_bytes_of_all_values_count_together(kind, text_field, binary_field, path):
    def holding(size):
        values = {text_field: {"a": "é"}, binary_field: {"b": encoded(size - 2)}}
        return {"apiVersion": "v1", "kind": kind, "metadata": {"generateName": "a"}, **values}

    with kubeling.Cluster() as cluster:
        cluster.create(holding(MEBIBYTE))
        with pytest.raises(kubeling.ApiError) as refusal:
            cluster.create(holding(MEBIBYTE + 1))
    (cause,) = refusal.value.status["details"]["causes"]
    assert (cause["field"], cause["reason"]) == (path, "FieldValueTooLong")
