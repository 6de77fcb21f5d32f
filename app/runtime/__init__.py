"""Runs controllers over a `KubeApi`, in threads or in a simulation.

A component is a function that declares its parts on a `Runtime`:

    def set_up(runtime: Runtime) -> None:
        sets, pods = runtime.cache("replicasets.apps"), runtime.cache("pods")
        owned = pods.index(controller_uid)

        def reconcile(kube: Kube, name: Name) -> Reconciling:
            if replica_set := sets.get(name):
                for pod in missing_pods(replica_set, owned.get(replica_set["metadata"]["uid"])):
                    yield kube.create(pod)
            return None

        loop = runtime.loop("replicaset-controller", reconcile)
        loop.watch(sets)
        loop.watch(pods, controllers_of_kind("ReplicaSet"))

    running = start(api, "replicas", set_up)

- Every task is a generator of effects. The code between two yields is atomic: the tasks of one
  runtime take turns, so they share state without locks. Slow or foreign code goes in a `Call`.
- Cached objects are shared. Nobody changes them.
- `set_up` runs again, on a new `Runtime`, after a restart and for each term as leader. So all
  state is made inside it.
- A loop starts once the caches that `set_up` declared are filled, and does not take its next name
  before they show its own writes. A reconciler therefore needs no count of what it expects.
- A reconciler never sleeps or retries. It returns the seconds until it wants to run again, or
  lets an `ApiError` or a `Retry` through.
"""
