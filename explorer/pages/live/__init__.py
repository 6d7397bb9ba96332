"""What the two live pages, Self-esteem and Trait network, have in common."""
