"""The checks of `xiaoban doctor`."""
