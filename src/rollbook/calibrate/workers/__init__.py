"""Where games are played: the processes, what they host, and the pool or cluster of them."""
