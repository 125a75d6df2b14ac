"""The one evaluator of choices, with the rollouts and the statistics that it rests on."""
