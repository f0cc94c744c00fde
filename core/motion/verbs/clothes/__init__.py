"""The verbs for clothes: putting on, taking off and adjusting."""
