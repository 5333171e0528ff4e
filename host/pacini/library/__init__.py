"""The functions that `import pacini` offers. They call the same code as the command line."""
