"""An evaluation as sentences, tables and charts."""
