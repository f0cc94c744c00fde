"""Motion programs: the schema, both written forms and the rule planner."""
