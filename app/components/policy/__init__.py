"""The policy engine's application side. Every way to run policies goes through one `Reviewer`.

    reviewer = Reviewer(policies, objects, caller, cue, observe=record, timer=time.monotonic)
    reviewer.mutate_review(body)      # a decoded AdmissionReview in, the answering one out
    reviewer.validate_review(body)    # neither raises: a fault is a refusal with code 400 or 500

| Argument | What it is |
|---|---|
| `policies` | Gives the current `domain.policy.policy_set.PolicySet`; called once a review. |
| `objects` | A `sources.ObjectReader`: the other objects of the cluster. |
| `caller` | A `sources.HttpCaller`: tokens, redirects, limits and confinement of hosts. |
| `cue` | A `ports.cue.CueEvaluator`, such as `adapters.system.cue.CueProgram()`. |
| `observe` | Is given a `reports.Report` after each review: an `Outcome` for each override rule |
|           | and validate policy that matched, the timed steps, and what to log as applied. |

A `PolicySet` is immutable. It takes stored policies of all three kinds, each with its `kind`, and
`changed` gives the set after some writes. Its `policies` have a `kind` and a `name`, and its
`credentials` are those for which tokens must be kept.

The values that sources are asked with, and `Unavailable`, which they raise, are in
`domain.policy.needs`. The reviewer judges whatever it is sent: which requests those are is the
business of a webhook's registration, which `domain.policy.registration` mirrors for a cluster in
this process.
"""
