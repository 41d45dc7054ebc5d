"""The hard budget: select on estimates, then render and recount until the output really fits."""
