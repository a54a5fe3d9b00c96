"""Characters: how they get scores, the steps that change them, their receipts and checks."""
