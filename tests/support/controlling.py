"""Small controllers, and a bare simulation to run them in."""

import itertools

import kubeling


def bare(seed=0, **options):
    return kubeling.Simulation(seed, controllers=False, **options)


def secret(**metadata):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}


def mirror(kube, namespace, name):
    """Each ConfigMap has a Secret of its name."""
    if config := kube.cached("configmaps", name, namespace=namespace):
        yield kube.apply(secret(name=name) | {"stringData": config.get("data", {})}, owner=config)


def mirroring(**options):
    return kubeling.Controller("configmaps", mirror, owns="secrets", namespace="default", **options)


class Rounds(list):
    """A reconciler that notes each round's time and name, and then does as `then` does."""

    def __init__(self, then=lambda kube, name: None):
        self.then = then

    def __call__(self, kube, namespace, name):
        self.append((kube.now(), name))
        return self.then(kube, name)

    def install(self, client, **options):
        return client.install(kubeling.Controller("cm", self, namespace="default", **options))

    @property
    def names(self):
        return [name for _, name in self]

    @property
    def pauses(self):
        return [round(b[0] - a[0], 3) for a, b in itertools.pairwise(self)]
