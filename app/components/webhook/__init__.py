"""The policy engine as an admission webhook: all of `kubeling webhook` but its sockets.

| Module | Job |
|---|---|
| `service` | Starts the parts on one runtime, and knows when they are ready. |
| `routes` | Answers the requests of the TLS port. |
| `stored` | Keeps the stored policies read, and their tokens fetched. |
| `objects` | Gives policies the other objects of the cluster, from watch caches. |
| `rotation` | Keeps the certificates good, trusted and served. |
| `telemetry` | Turns reviews into metrics and logs. |

Reviews run on the threads of their connections, outside the runtime's turns.
"""
