"""The `ibgamer` command: one small file a verb. They parse and render; the jobs live elsewhere."""
