"""`PLSA`, and the steps of its iterations."""
