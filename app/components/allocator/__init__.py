"""Gives each namespace its own block of user ids and its own SELinux label.

No id is given out while a namespace that the allocator has seen holds it:

- One worker does every allocation and every repair, so neither can overtake the other.
- A block is marked in the record, on condition of its version, before a namespace gets it.
- The record is not trusted alone. The `Ledger` adds what namespaces hold and what is reserved.
- Only a repair frees a block that a namespace has held, and it lists from the server.
- Nothing outlives a crash but a marked block that nobody holds, which the next repair frees.
"""
