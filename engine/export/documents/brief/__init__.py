"""The one page for a manager: Fourfold drafts it, and the user composes it."""
