"""The functions of `import ibgamer`. Each is a verb of the command line, and returns its report."""
