"""`buzz forget`: items leave the ledger, and all that was made from them."""
