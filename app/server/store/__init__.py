"""Objects in memory, their revisions and the recent history behind watches and paging."""
