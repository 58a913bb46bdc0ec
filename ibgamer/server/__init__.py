"""The web UI's server: guards, jobs, and a JSON route for each thing that the command line does."""
