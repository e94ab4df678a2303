"""RSS, Atom and JSON Feed, and finding them."""
