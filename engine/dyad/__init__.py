"""Two agents of coupled simple recurrent networks that learn from dialogue (Dale et al. 2016)."""
