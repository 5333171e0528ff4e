"""The methods of `Pacini` that most programs never call, which stay in flash until one does."""
