"""One person's fit in plain words, in either task: read-outs, what-ifs and the change between two visits."""
