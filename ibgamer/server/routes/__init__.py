"""One file for each group of routes. They check a request, call a job's function and answer."""
