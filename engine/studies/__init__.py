"""Each question that Fourfold answers, in one module. `catalogue.py` lists them."""
