"""How often `analyse`, with no options, is right about data whose links are known."""
