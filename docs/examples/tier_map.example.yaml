# Copy this to ~/.config/owl/tier_map.yaml, or name it in OWL_TIER_MAP_PATH.
# Each value is a model's name as your agent's host spells it. A tier that is left out gets the host's default.
tier_map:
  standard: my-fast-model
  advanced: my-strongest-model
