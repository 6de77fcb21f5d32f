"""What `KubeApi` promises, over the embedded server and all that wraps it."""

import json
from contextlib import ExitStack

import pytest

import kubeling
from support.kube_api_contract import KubeApiContract

WAYS = ["embedded", "connected", "hybrid-local", "hybrid-remote", "served-hybrid"]


class TestContract(KubeApiContract):
    @pytest.fixture(params=WAYS, scope="class")
    @classmethod
    def api(cls, request):
        with ExitStack() as stack:
            client = stack.enter_context(kubeling.Cluster())
            if request.param != "embedded":
                client = stack.enter_context(kubeling.connect(client.serve().kubeconfig))
            if "hybrid" in request.param:
                local = ["v1" if request.param == "hybrid-local" else "apps/v1"]
                client = stack.enter_context(kubeling.Cluster(upstream=client, local=local))
            if request.param == "served-hybrid":
                client = stack.enter_context(kubeling.connect(client.serve().kubeconfig))
            yield client.api


class TestImpersonating(KubeApiContract):
    @pytest.fixture
    def api(self, cluster):
        return cluster.as_user("ann", groups=["system:masters"]).api

    def test_a_requests_own_headers_cannot_choose_another_user(self, api):
        path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
        request = kubeling.Request("POST", path, "{}", {"Impersonate-User": "bob"})
        seen = json.loads(api.send(request).body)
        assert seen["status"]["userInfo"]["username"] == "ann"


def test_a_wrong_method_is_told_the_right_ones(cluster):
    response = cluster.api.send(kubeling.Request("PUT", "/api/v1/namespaces/default/configmaps"))
    assert response.headers["Allow"] == "DELETE, GET, POST"
