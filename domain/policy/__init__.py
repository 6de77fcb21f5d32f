"""Policies that change or refuse objects, in the format of Kinitiras.

A policy is read once (`reading`) into plain values, and an index (`policy_set`) finds those that
select an object. Evaluation (`engine`) is a generator: it yields what it needs (`needs`), and the
application sends the answer, or throws `Unavailable` in. Objects are never changed in place, so a
step that changes nothing gives back the very object that it got.
"""
