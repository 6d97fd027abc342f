"""The action sets, one to a file. `base.ActionSet` says what each provides."""
