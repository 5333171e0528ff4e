"""What `import pacini` offers, over the same parts as the command line."""
