"""Works out repairs from the visible tables alone. Certification and the solver both use it."""
