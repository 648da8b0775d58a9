"""Files, folders and long work: what the engine needs of the machine."""
