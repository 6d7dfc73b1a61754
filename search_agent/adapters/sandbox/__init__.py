"""The runners of code that a model wrote."""
