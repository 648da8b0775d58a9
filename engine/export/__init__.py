"""Result → neutral blocks → one small renderer a format."""
