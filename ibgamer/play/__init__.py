"""Episodes, engines, replays and the pool that plays them."""
