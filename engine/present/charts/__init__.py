"""Result → artists on an Axes that is handed in. Only `figures` imports matplotlib."""
