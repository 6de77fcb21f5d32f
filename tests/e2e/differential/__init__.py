"""Sends the same generated requests to kube-apiserver and to Kubeling, and compares the answers.

A case is a pure function of a kind, a mode and a seed: one of the valid objects in `bases/`, and
operations that change it as its schema suggests. Requests are written as the steps of a
conformance scenario, with `$id`, `$ns` and `$group` standing for names that no one else uses.
"""
